#include "thumbnail.h"

#include "formats/images.h"
#include "raster/renderer.h"

#include <QBuffer>
#include <QImageReader>
#include <stb_image_write.h>

namespace cgscene::batch {
namespace {

constexpr glm::ivec2 size{192, 144};
constexpr int textureSide = 256;

/// Decoding costs more than all the rest of a conversion, and at this size only the colours show.
void dropFineMaps(Scene& scene) {
    constexpr std::size_t cheapBytes = 256 << 10;
    std::vector<bool> used(scene.images.size());
    for (Material& material : scene.materials.edit()) {
        material.textures[Material::Normal] = material.textures[Material::Occlusion] = {};
        Texture& finish = material.textures[Material::MetallicRoughness];
        if (finish && scene.images[finish.image].encoded.size() > cheapBytes) {
            finish = {};
            // The factors only scaled the map, and are usually 1.
            material.metallic *= 0.2F;
            material.roughness *= 0.6F;
        }
        for (const Texture& texture : material.textures) {
            if (texture)
                used[texture.image] = true;
        }
    }
    for (int image = 0; image < scene.images.size(); ++image) {
        if (!used[image])
            scene.images.edit()[image] = {};
    }
}

/// A JPEG decodes several times faster at a half, quarter or eighth of its size. Null for any other image.
std::shared_ptr<const Pixels> decodeReduced(const Image& image) {
    if (image.mimeType != "image/jpeg")
        return nullptr;
    QBuffer buffer;
    buffer.setData(QByteArray::fromRawData(image.encoded.data(), qsizetype(image.encoded.size())));
    QImageReader reader(&buffer, "jpg");
    const QSize full = reader.size();
    if (full.isEmpty() || std::min(full.width(), full.height()) < 2 * textureSide)
        return nullptr;
    reader.setScaledSize(full.scaled(textureSide, textureSide, Qt::KeepAspectRatioByExpanding));
    const auto small = std::make_shared<const QImage>(reader.read().convertToFormat(QImage::Format_RGBA8888));
    if (small->isNull())
        return nullptr;
    const std::span rgba(reinterpret_cast<const glm::u8vec4*>(small->constBits()), small->sizeInBytes() / 4);
    return std::make_shared<const Pixels>(Pixels{small->width(), small->height(), {rgba, small}});
}

EvaluationPtr withTextures(const EvaluationPtr& evaluation, Diagnostics& diagnostics) {
    Scene scene = evaluation->scene();
    if (scene.images.empty())
        return evaluation;
    dropFineMaps(scene);
    for (Image& image : scene.images.edit())
        image.pixels = decodeReduced(image);
    decodeImages(scene, diagnostics);
    return evaluate(std::move(scene));
}

std::string jpegOf(const Frame& frame) {
    std::string bytes;
    const auto append = [](void* to, void* data, int count) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), count);
    };
    stbi_write_jpg_to_func(append, &bytes, frame.size.x, frame.size.y, 4, frame.rgba.data(), 85);
    return bytes;
}

} // namespace

std::string thumbnailOf(const EvaluationPtr& evaluation, Diagnostics& diagnostics) {
    Renderer renderer;
    renderer.setScene(withTextures(evaluation, diagnostics));
    Frame frame;
    renderer.render(Camera::overview(*evaluation, double(size.x) / size.y), {.size = size, .samples = 4}, frame);
    return jpegOf(frame);
}

} // namespace cgscene::batch
