#include "images.h"

#include "codecs/codecs.h"
#include "imagekinds.h"
#include "scene/capacity.h"
#include "scene/parallel.h"

#include <algorithm>
#include <map>

namespace cgscene {
namespace {

/// 0 × 0 if the header cannot be read.
glm::ivec2 sizeOf(const Bytes& encoded) {
    switch (kindOf(encoded).decoder) {
    case Decoder::Png:
        return codecs::pngSize(encoded);
    case Decoder::Jpeg:
        return codecs::jpegSize(encoded);
    case Decoder::Qt:
        return codecs::sizeByQt(encoded);
    case Decoder::Stb:
        return codecs::sizeByStb(encoded);
    case Decoder::None:
        break;
    }
    return {0, 0};
}

Pixels pixelsOf(const Bytes& encoded, const glm::ivec2& size, int leastSide) {
    const Decoder decoder = kindOf(encoded).decoder;
    if (decoder == Decoder::Stb)
        return codecs::decodeByStb(encoded);
    Pixels plain = decoder == Decoder::Png    ? codecs::decodePlainPng(encoded, leastSide)
                   : decoder == Decoder::Jpeg ? codecs::decodePlainJpeg(encoded, leastSide)
                                              : Pixels();
    return plain.rgba.empty() ? codecs::decodeByQt(encoded, size) : plain;
}

bool isPastLimit(const glm::ivec2& size) {
    return std::max(size.x, size.y) > capacity::imageSide;
}

/// Whether the file has its ending, and enough bytes for the size that it declares.
bool looksWhole(const Bytes& encoded, const glm::ivec2& size) {
    const std::string_view bytes = viewOf(encoded), extension = kindOf(encoded).extension;
    const std::int64_t pixelsPerByte = extension == "webp" || extension == "tif" ? 1'000'000 : 10'000;
    if (std::min(size.x, size.y) <= 0 || std::int64_t(size.x) * size.y > pixelsPerByte * std::int64_t(bytes.size()))
        return false;
    if (extension == "png")
        return bytes.rfind("IEND") != bytes.npos;
    // Other data may follow a JPEG's end, and an embedded preview has an end of its own before the last scan.
    constexpr std::string_view scan = "\xFF\xDA", end = "\xFF\xD9";
    return extension != "jpg" || bytes.ends_with(end) || bytes.find(end, bytes.rfind(scan)) != bytes.npos;
}

std::string imageLabel(const Scene& scene, int index) {
    const Image& image = scene.images[index];
    return label(tr("image"), index, image.path.empty() ? image.name : image.path);
}

void warnOfPlaceholder(const Scene& scene, int index, Diagnostics& diagnostics) {
    const ImageKind& kind = kindOf(scene.images[index].encoded);
    const std::string why = kind.decoder == Decoder::None
                                ? tr("is a .{} file, which cannot be decoded here", kind.extension)
                                : tr("is damaged");
    report(diagnostics, {Code::UndecodableTexture,
                         tr("Texture {} {}. It is shown as a placeholder.", imageLabel(scene, index), why),
                         {},
                         0,
                         Severity::Warning});
}

/// Images that share their bytes are decoded once, and the largest start first.
void decodeWanted(Scene& scene, const std::vector<bool>& wanted, int leastSide, Diagnostics& diagnostics) {
    std::vector<Image>& images = scene.images.edit();
    std::map<std::pair<std::size_t, const char*>, std::vector<int>, std::greater<>> sharers;
    for (int index = 0; index < int(images.size()); ++index) {
        if (wanted[index] && !images[index].pixels && !images[index].missing())
            sharers[{images[index].encoded.size(), images[index].encoded.data()}].push_back(index);
    }
    std::vector<std::vector<int>> groups;
    groups.reserve(sharers.size());
    for (auto& [bytes, group] : sharers)
        groups.push_back(std::move(group));
    parallelFor(groups.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (const std::vector<int>& group : std::span(groups).subspan(begin, end - begin)) {
            const std::shared_ptr<const Pixels> pixels = decodeReduced(images[group[0]], leastSide);
            for (const int index : group)
                images[index].pixels = pixels;
        }
    });
    std::ranges::sort(groups);
    for (const std::vector<int>& group : groups) {
        const Image& image = images[group[0]];
        if (!image.pixels && looksWhole(image.encoded, sizeOf(image.encoded)))
            warnOfPlaceholder(scene, group[0], diagnostics);
    }
}

} // namespace

std::string imageType(const Bytes& encoded) {
    // A short signature is no proof, so a readable header is asked of such a file.
    const ImageKind& kind = kindOf(encoded);
    const bool certain = kind.signature.size() > 3 || kind.decoder == Decoder::Jpeg;
    const glm::ivec2 size = certain ? glm::ivec2(1) : sizeOf(encoded);
    return std::min(size.x, size.y) > 0 ? std::string(kind.mimeType) : std::string();
}

std::shared_ptr<const Pixels> decodeImage(const Image& image) {
    return decodeReduced(image, capacity::imageSide);
}

std::shared_ptr<const Pixels> decodeReduced(const Image& image, int leastSide) {
    if (image.pixels || image.missing())
        return image.pixels;
    const glm::ivec2 size = sizeOf(image.encoded);
    if (isPastLimit(size) || !looksWhole(image.encoded, size))
        return nullptr;
    Pixels pixels = pixelsOf(image.encoded, size, leastSide);
    return pixels.rgba.empty() ? nullptr : std::make_shared<const Pixels>(std::move(pixels));
}

bool isGrey(const Image& image) {
    const auto hasColor = [](const Pixels& pixels) {
        // JPEG leaves a little colour in a grey image.
        constexpr int noise = 16;
        return std::ranges::any_of(pixels.rgba, [](const glm::u8vec4& pixel) {
            return std::abs(pixel.r - pixel.b) > noise || std::abs(pixel.g - pixel.b) > noise;
        });
    };
    // The first rows usually settle it.
    constexpr int enough = 64;
    if (!isPastLimit(codecs::pngSize(image.encoded)) && hasColor(codecs::decodePlainPng(image.encoded, enough, enough)))
        return false;
    const std::shared_ptr<const Pixels> pixels = decodeReduced(image, 4 * enough);
    return pixels && !hasColor(*pixels);
}

void checkImages(const Scene& scene, Diagnostics& diagnostics) {
    for (int index = 0; index < scene.images.size(); ++index) {
        const Image& image = scene.images[index];
        if (image.missing())
            continue;
        const glm::ivec2 size = sizeOf(image.encoded);
        if (isPastLimit(size))
            report(diagnostics, {Code::TooLarge, tr("Texture {} is {} × {} pixels; the limit is {} a side.",
                                                    imageLabel(scene, index), size.x, size.y, capacity::imageSide)});
        else if (!looksWhole(image.encoded, size))
            warnOfPlaceholder(scene, index, diagnostics);
    }
}

void decodeImages(Scene& scene, Diagnostics& diagnostics) {
    decodeWanted(scene, std::vector(scene.images.size(), true), capacity::imageSide, diagnostics);
}

void decodeDrawnImages(Scene& scene, Diagnostics& diagnostics, int leastSide) {
    std::vector<bool> meshes(scene.meshes.size()), materials(scene.materials.size()), images(scene.images.size());
    for (const int mesh : scene.meshIndices) {
        if (mesh < 0 || meshes[mesh])
            continue;
        meshes[mesh] = true;
        for (const Primitive& primitive : scene.meshes[mesh]->primitives()) {
            if (primitive.material >= 0)
                materials[primitive.material] = true;
        }
    }
    for (int material = 0; material < scene.materials.size(); ++material) {
        for (const Texture& texture : scene.materials[material].textures) {
            if (texture && materials[material])
                images[texture.image] = true;
        }
    }
    decodeWanted(scene, images, leastSide, diagnostics);
}

Image asPngOrJpeg(Image image) {
    if (image.mimeType == "image/png" || image.mimeType == "image/jpeg")
        return image;
    if (const std::shared_ptr<const Pixels> pixels = decodeImage(image)) {
        image.encoded = encodePng(*pixels);
        image.mimeType = "image/png";
    }
    return image;
}

} // namespace cgscene
