#pragma once

#include "array.h"

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>

namespace cgscene {

/// Rows from the top, RGBA with straight alpha, encoded as the image file had them.
struct Pixels {
    int width = 0;
    int height = 0;
    Array<glm::u8vec4> rgba;
};

struct Image {
    std::string name;
    std::string path;     ///< As the model spells it; empty for an embedded image.
    std::string mimeType; ///< Found from the content.
    Bytes encoded;        ///< The image file. Empty if it was not found.
    /// Only after `decodeImages`, and null for an image that cannot be decoded, which is drawn as a placeholder.
    std::shared_ptr<const Pixels> pixels;

    bool missing() const { return encoded.empty(); }
};

enum class Wrap { Repeat, Clamp, Mirror };

/// A material's use of an image. Coordinates are scaled, rotated, then offset, as in KHR_texture_transform.
struct Texture {
    int image = -1;
    int uvSet = 0;
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    bool nearest = false; ///< Magnified without smoothing.
    glm::vec2 offset{0};
    glm::vec2 scale{1};
    float rotation = 0;
    float strength = 1; ///< Of a normal or occlusion map.

    explicit operator bool() const { return image >= 0; }
    bool operator==(const Texture&) const = default;
};

enum class AlphaMode { Opaque, Mask, Blend };

/// glTF's metallic-roughness model. Colours are linear.
struct Material {
    enum Slot { BaseColor, MetallicRoughness, Normal, Occlusion, Emissive, SlotCount };

    std::string name;
    glm::vec4 baseColor{1};
    float metallic = 0;
    float roughness = 0.6F;
    glm::vec3 emissive{0}; ///< May exceed 1.
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5F;
    float transmission = 0; ///< How much light passes through, as in glass.
    bool doubleSided = false;
    bool unlit = false;
    std::array<Texture, SlotCount> textures;
    std::string properties; ///< Custom properties as JSON text, or empty.

    bool operator==(const Material&) const = default;
};

float srgbToLinear(float encoded);
float linearToSrgb(float linear);

} // namespace cgscene
