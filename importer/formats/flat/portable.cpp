#include "portable.h"

#include "formats/images.h"
#include "vertices.h"

#include <algorithm>

namespace cgscene {
namespace {

Texture placementOf(const Texture& texture) {
    return {.uvSet = texture.uvSet, .offset = texture.offset, .scale = texture.scale, .rotation = texture.rotation};
}

/// Takes from the material's textures the placement that they share, if they do.
Texture takePlacement(Material& material) {
    const auto first = std::ranges::find_if(material.textures, [](const Texture& texture) { return bool(texture); });
    const Texture shared = first == material.textures.end() ? Texture() : placementOf(*first);
    if (std::ranges::any_of(material.textures,
                            [&](const Texture& texture) { return texture && placementOf(texture) != shared; }))
        return {};
    for (Texture& texture : material.textures)
        texture = {texture.image, 0, texture.wrapU,   texture.wrapV, texture.nearest, {0, 0},
                   {1, 1},        0, texture.strength};
    return shared;
}

void place(Primitive& primitive, const Texture& placement) {
    primitive = withoutUnusedVertices(primitive);
    const std::span<const glm::vec2> uvs = uvsOf(primitive, placement.uvSet);
    if (uvs.empty())
        return;
    const float cosine = std::cos(placement.rotation), sine = std::sin(placement.rotation);
    const glm::mat2 turn(cosine, -sine, sine, cosine);
    Buffer<glm::vec2> placed(uvs.size());
    std::ranges::transform(uvs, placed.begin(),
                           [&](glm::vec2 uv) { return turn * (uv * placement.scale) + placement.offset; });
    std::swap(primitive.uvs[0], primitive.uvs[placement.uvSet]);
    primitive.uvs[0] = std::move(placed);
}

} // namespace

Scene withPortableTextures(const Evaluation& evaluation, bool /*bake*/) {
    Scene scene = evaluation.scene();
    std::vector<Texture> placements;
    for (Material& material : scene.materials.edit()) {
        placements.push_back(takePlacement(material));
        for (const Texture& texture : material.textures) {
            if (texture && scene.images[texture.image].mimeType == "image/webp")
                scene.images.edit()[texture.image] = asPngOrJpeg(scene.images[texture.image]);
        }
    }
    const auto needsPlacing = [&](const Primitive& primitive) {
        return primitive.material >= 0 && placements[primitive.material] != Texture();
    };
    for (MeshPtr& mesh : scene.meshes.edit()) {
        if (std::ranges::none_of(mesh->primitives(), needsPlacing))
            continue;
        MeshData data = mesh->data();
        for (Primitive& primitive : data.primitives) {
            if (needsPlacing(primitive))
                place(primitive, placements[primitive.material]);
        }
        mesh = makeMesh(std::move(data));
    }
    return scene;
}

} // namespace cgscene
