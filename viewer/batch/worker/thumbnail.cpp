#include "thumbnail.h"

#include "formats/images.h"
#include "raster/renderer.h"

namespace cgscene::batch {
namespace {

constexpr glm::ivec2 size{192, 144};
constexpr int textureSide = 256;

/// Decoding costs more than all the rest of a conversion, and at this size only the colours show.
void dropFineMaps(Scene& scene) {
    constexpr std::size_t cheapBytes = 256 << 10;
    for (Material& material : scene.materials.edit()) {
        material.textures[Material::Normal] = material.textures[Material::Occlusion] = {};
        Texture& finish = material.textures[Material::MetallicRoughness];
        if (finish && scene.images[finish.image].encoded.size() > cheapBytes) {
            finish = {};
            // The factors only scaled the map, and are usually 1.
            material.metallic *= 0.2F;
            material.roughness *= 0.6F;
        }
    }
}

EvaluationPtr withTextures(const EvaluationPtr& evaluation, Diagnostics& diagnostics) {
    Scene scene = evaluation->scene();
    if (scene.images.empty())
        return evaluation;
    dropFineMaps(scene);
    decodeDrawnImages(scene, diagnostics, textureSide);
    return evaluate(std::move(scene));
}

} // namespace

std::string thumbnailOf(const EvaluationPtr& evaluation, Diagnostics& diagnostics) {
    Renderer renderer;
    renderer.setScene(withTextures(evaluation, diagnostics));
    Frame frame;
    renderer.render(Camera::overview(*evaluation, double(size.x) / size.y), {.size = size, .samples = 4}, frame);
    return std::string(viewOf(encodeJpeg({size.x, size.y, std::move(frame.rgba)})));
}

} // namespace cgscene::batch
