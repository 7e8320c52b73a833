#include "portable.h"

#include "formats/formats.h"
#include "formats/images.h"
#include "vertices.h"

#include <algorithm>

namespace cgscene {
namespace {

void fitColors(Material& material, std::uint32_t keeps) {
    material.baseColor = glm::clamp(material.baseColor, 0.0F, 1.0F);
    material.emissive = glm::max(material.emissive, 0.0F);
    // Programs that let a texture replace its colour would make this one glow.
    if (material.emissive == glm::vec3(0))
        material.textures[Material::Emissive] = {};
    if (material.textures[Material::BaseColor] && !(keeps & Tints))
        material.baseColor = {1, 1, 1, material.baseColor.a};
    if (material.textures[Material::Emissive] && !(keeps & Tints))
        material.emissive = glm::vec3(1);
}

/// Returns whether any changed.
bool fitColors(Primitive& primitive, std::uint32_t keeps) {
    const glm::vec4 lowest(0, 0, 0, keeps & VertexAlpha ? 0 : 1);
    const auto fitted = [&](const glm::vec4& color) {
        return isFinite(color) ? glm::clamp(color, lowest, glm::vec4(1)) : glm::vec4(1);
    };
    if (std::ranges::all_of(primitive.indices,
                            [&](std::uint32_t i) { return fitted(primitive.colors[i]) == primitive.colors[i]; }))
        return false;
    primitive = withoutUnusedVertices(primitive);
    Buffer<glm::vec4> colors(primitive.colors.size());
    std::ranges::transform(primitive.colors, colors.begin(), fitted);
    primitive.colors = std::move(colors);
    return true;
}

/// Returns whether that changed anything.
bool place(Primitive& primitive, const Texture& placement) {
    if (placement == Texture() || primitive.uvs.empty())
        return false;
    primitive = withoutUnusedVertices(primitive);
    const std::span<const glm::vec2> uvs = uvsOf(primitive, placement.uvSet);
    const float cosine = std::cos(placement.rotation), sine = std::sin(placement.rotation);
    const glm::mat2 turn(cosine, -sine, sine, cosine);
    Buffer<glm::vec2> placed(primitive.positions.size(), placement.offset);
    for (std::size_t i = 0; i < uvs.size(); ++i)
        placed[i] += turn * (uvs[i] * placement.scale);
    if (!uvs.empty())
        std::swap(primitive.uvs[0], primitive.uvs[placement.uvSet]);
    primitive.uvs[0] = std::move(placed);
    return true;
}

} // namespace

Texture takePlacement(Material& material) {
    const auto found = std::ranges::find_if(material.textures, [](const Texture& texture) { return bool(texture); });
    if (found == material.textures.end())
        return {};
    const Texture first{
        .uvSet = found->uvSet, .offset = found->offset, .scale = found->scale, .rotation = found->rotation};
    for (Texture& texture : material.textures) {
        if (texture && texture.uvSet == first.uvSet) {
            // Exact unless a rotated texture differs from the first, which these formats cannot say anyway.
            for (int axis = 0; axis < 2; ++axis)
                texture.scale[axis] = first.scale[axis] == 0 ? 1 : texture.scale[axis] / first.scale[axis];
            texture.offset -= first.offset * texture.scale;
            texture.rotation -= first.rotation;
            texture.uvSet = 0;
        } else if (texture && texture.uvSet == 0) {
            texture.uvSet = first.uvSet;
        }
    }
    return first;
}

Scene withPortableLooks(Scene scene, std::uint32_t keeps) {
    std::vector<Texture> placements;
    for (Material& material : scene.materials.edit()) {
        fitColors(material, keeps);
        placements.push_back(takePlacement(material));
        for (const Texture& texture : material.textures) {
            if (texture && scene.images[texture.image].mimeType == "image/webp")
                scene.images.edit()[texture.image] = asPngOrJpeg(scene.images[texture.image]);
        }
    }
    for (MeshPtr& mesh : scene.meshes.edit()) {
        MeshData data = mesh->data();
        bool changed = false;
        for (Primitive& primitive : data.primitives) {
            changed |= !primitive.colors.empty() && fitColors(primitive, keeps);
            changed |= primitive.material >= 0 && place(primitive, placements[primitive.material]);
        }
        if (changed)
            mesh = makeMesh(std::move(data));
    }
    return scene;
}

} // namespace cgscene
