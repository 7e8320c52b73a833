#pragma once

#include "renderer.h"
#include "textures.h"

#include <glm/mat3x2.hpp>

namespace cgscene::raster {

/// What a primitive brings to its shading.
struct Look {
    int material = -1;
    int uvSets = 0;
    bool hasColors = false;
    bool hasFaces = false;
    bool hasNormals = false;

    static Look of(const Primitive& primitive);
    auto operator<=>(const Look&) const = default;
};

/// Transformed texture coordinates, shared by the maps that agree on them.
struct UvChannel {
    int uvSet = 0;
    glm::mat3x2 transform{1};
    float aspect = 1; ///< Of the images: height over width.

    bool operator==(const UvChannel&) const = default;
};

struct Map {
    const MipChain* image = nullptr;
    int channel = 0;
    Texture settings;

    explicit operator bool() const { return image != nullptr; }
};

/// A triangle's record holds each value that varies over it as four floats: a, b and c of a·x + b·y + c, and a
/// spare. It starts with the normal, whose spares hold the colour. These are the places of the rest, or 0 for none.
struct RecordLayout {
    static constexpr int planeSize = 4;

    int weight = 0; ///< Dividing by it corrects the others for perspective.
    int uvs = 0;    ///< Two planes a channel.
    int color = 0;
    int tangent = 0; ///< Its first spare holds the handedness.
    int edges = 0;   ///< Distances in pixels, for a wireframe.
    int size = 3 * planeSize;
};

/// How fragments get their colour. Surfaces that differ only in colour share one, so they are shaded together.
struct Shader {
    enum class Lighting { Studio, None, Normals };
    enum class Coverage { Opaque, Cutout, Blended };

    Lighting lighting = Lighting::Studio;
    Coverage coverage = Coverage::Opaque;
    float metallic = 0;
    float roughness = 0.6F;
    glm::vec3 emissive{0};
    bool usesAlpha = false;
    float alpha = 1;
    float alphaCutoff = 0;   ///< Above 0, alpha is all or nothing.
    bool alphaFirst = false; ///< Blended, but so often solid or clear that it pays to find the alpha before the colour.
    float transmission = 0;
    std::array<Map, Material::SlotCount> maps;
    std::vector<UvChannel> channels;
    RecordLayout layout;
};

/// A look in one shading mode.
struct Surface {
    enum class Tint { Fixed, Palette, Facing };

    std::shared_ptr<const Shader> shader;
    glm::vec3 color{1};
    Tint tint = Tint::Fixed;
    bool doubleSided = false;
};

struct SurfaceSet {
    std::vector<Surface> surfaces; ///< One for each look.
    TextureSet textures;
};

/// Without a shading mode, the surfaces are those of a ghost. Textures are taken from `earlier` where it has them.
std::shared_ptr<const SurfaceSet> buildSurfaces(const Scene& scene, std::span<const Look> looks,
                                                std::optional<Shading> shading, const SurfaceSet* earlier);

/// Linear. It starts orange, blue.
glm::vec3 paletteColor(int index);

} // namespace cgscene::raster
