#pragma once

#include <array>
#include <string_view>

/// The names and numbers of glTF that both the reader and the writer use.
namespace cgscene::gltf {

enum ComponentType { Int8 = 5120, Uint8 = 5121, Int16 = 5122, Uint16 = 5123, Uint32 = 5125, Float = 5126 };
enum Mode { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };
constexpr int nearestFilter = 9728;

// Each in the order of the scene's enum.
constexpr std::array<int, 3> wrapCodes{10497, 33071, 33648};
constexpr std::array<std::string_view, 3> alphaModeNames{"OPAQUE", "MASK", "BLEND"};
constexpr std::array<std::string_view, 3> lightKindNames{"directional", "point", "spot"};
constexpr std::array<std::string_view, 4> propertyNames{"translation", "rotation", "scale", "weights"};
constexpr std::array<std::string_view, 3> interpolationNames{"STEP", "LINEAR", "CUBICSPLINE"};

constexpr std::string_view dracoExtension = "KHR_draco_mesh_compression";
constexpr std::string_view meshoptExtension = "EXT_meshopt_compression";
constexpr std::string_view instancingExtension = "EXT_mesh_gpu_instancing";
constexpr std::string_view lightsExtension = "KHR_lights_punctual";
constexpr std::string_view textureTransformExtension = "KHR_texture_transform";
constexpr std::string_view unlitExtension = "KHR_materials_unlit";
constexpr std::string_view emissiveStrengthExtension = "KHR_materials_emissive_strength";
constexpr std::string_view transmissionExtension = "KHR_materials_transmission";
constexpr std::string_view specularGlossinessExtension = "KHR_materials_pbrSpecularGlossiness";

/// The extensions that let a texture use an image of another type than PNG and JPEG.
struct ImageExtension {
    std::string_view name;
    std::string_view mimeType;
};
constexpr std::array<ImageExtension, 4> imageExtensions{{{"EXT_texture_webp", "image/webp"},
                                                         {"KHR_texture_basisu", "image/ktx2"},
                                                         {"MSFT_texture_dds", "image/vnd-ms.dds"},
                                                         {"EXT_texture_avif", "image/avif"}}};

/// Null for any other type.
inline const ImageExtension* extensionFor(std::string_view mimeType) {
    for (const ImageExtension& extension : imageExtensions) {
        if (extension.mimeType == mimeType)
            return &extension;
    }
    return nullptr;
}

} // namespace cgscene::gltf
