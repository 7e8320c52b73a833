#include "images.h"

#include "imagekinds.h"
#include "scene/capacity.h"
#include "scene/parallel.h"

#include <QBuffer>
#include <QImageReader>
#include <QImageWriter>
#include <stb_image.h>

#include <algorithm>
#include <climits>

namespace cgscene {
namespace {

struct QtReader {
    explicit QtReader(const Bytes& encoded) {
        buffer.setData(QByteArray::fromRawData(encoded.data(), qsizetype(encoded.size())));
        reader.setDevice(&buffer);
        reader.setFormat(kindOf(encoded).extension.data());
        reader.setAutoDetectImageFormat(false);
    }

    QBuffer buffer;
    QImageReader reader;
};

int stbLength(const Bytes& encoded) {
    return int(std::min<std::size_t>(encoded.size(), INT_MAX));
}

/// Empty if the header cannot be read.
QSize sizeOf(const Bytes& encoded) {
    QSize size;
    if (kindOf(encoded).decoder == Decoder::Qt) {
        // A BMP that is stored top down declares a negative height.
        size = QtReader(encoded).reader.size();
        return {size.width(), std::abs(std::max(size.height(), -INT_MAX))};
    }
    int channels = 0;
    const bool read = kindOf(encoded).decoder == Decoder::Stb &&
                      stbi_info_from_memory(encoded.as<stbi_uc>().data(), stbLength(encoded), &size.rwidth(),
                                            &size.rheight(), &channels);
    return read ? size : QSize();
}

bool isPastLimit(QSize size) {
    return std::max(size.width(), size.height()) > capacity::imageSide;
}

/// Whether the file has its ending, and enough bytes for the size that it declares.
bool looksWhole(const Bytes& encoded, QSize size) {
    const std::string_view bytes = viewOf(encoded), extension = kindOf(encoded).extension;
    const std::int64_t pixelsPerByte = extension == "webp" || extension == "tif" ? 1'000'000 : 10'000;
    if (size.isEmpty() || std::int64_t(size.width()) * size.height() > pixelsPerByte * std::int64_t(bytes.size()))
        return false;
    if (extension == "png")
        return bytes.rfind("IEND") != bytes.npos;
    return extension != "jpg" || bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) != bytes.npos;
}

Array<glm::u8vec4> decodeWithQt(const Bytes& encoded, QSize size) {
    QtReader source(encoded);
    // Given an image to fill, Qt does not apply its process-wide size limit, which is the host's to set.
    const auto image = std::make_shared<QImage>(size, source.reader.imageFormat());
    if (!source.reader.read(image.get()))
        return {};
    image->convertTo(QImage::Format_RGBA8888);
    return {{reinterpret_cast<const glm::u8vec4*>(image->constBits()), std::size_t(image->sizeInBytes() / 4)}, image};
}

Array<glm::u8vec4> decodeWithStb(const Bytes& encoded) {
    int width = 0, height = 0, channels = 0;
    stbi_uc* data =
        stbi_load_from_memory(encoded.as<stbi_uc>().data(), stbLength(encoded), &width, &height, &channels, 4);
    if (!data)
        return {};
    return {{reinterpret_cast<const glm::u8vec4*>(data), std::size_t(width) * height},
            std::shared_ptr<void>(data, stbi_image_free)};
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

} // namespace

std::string imageType(const Bytes& encoded) {
    // A short signature is no proof, so a readable header is asked of such a file.
    const ImageKind& kind = kindOf(encoded);
    const bool certain = kind.signature.size() > 3 || kind.extension == "jpg";
    return certain || !sizeOf(encoded).isEmpty() ? std::string(kind.mimeType) : std::string();
}

std::shared_ptr<const Pixels> decodeImage(const Image& image) {
    if (image.pixels || image.missing())
        return image.pixels;
    const QSize size = sizeOf(image.encoded);
    if (isPastLimit(size) || !looksWhole(image.encoded, size))
        return nullptr;
    const Array<glm::u8vec4> rgba =
        kindOf(image.encoded).decoder == Decoder::Qt ? decodeWithQt(image.encoded, size) : decodeWithStb(image.encoded);
    if (rgba.size() != std::size_t(size.width()) * size.height())
        return nullptr;
    return std::make_shared<const Pixels>(Pixels{size.width(), size.height(), rgba});
}

void checkImages(const Scene& scene, Diagnostics& diagnostics) {
    for (int index = 0; index < scene.images.size(); ++index) {
        const Image& image = scene.images[index];
        if (image.missing())
            continue;
        const QSize size = sizeOf(image.encoded);
        if (isPastLimit(size))
            report(diagnostics,
                   {Code::TooLarge, tr("Texture {} is {} × {} pixels; the limit is {} a side.",
                                       imageLabel(scene, index), size.width(), size.height(), capacity::imageSide)});
        else if (!looksWhole(image.encoded, size))
            warnOfPlaceholder(scene, index, diagnostics);
    }
}

void decodeImages(Scene& scene, Diagnostics& diagnostics) {
    std::vector<Image>& images = scene.images.edit();
    std::map<std::pair<const char*, std::size_t>, int> firstUses;
    const auto firstUse = [&](int index) {
        return firstUses.try_emplace({images[index].encoded.data(), images[index].encoded.size()}, index).first->second;
    };
    std::vector<int> pending;
    for (int index = 0; index < int(images.size()); ++index) {
        if (firstUse(index) == index && !images[index].pixels && !images[index].missing())
            pending.push_back(index);
    }
    parallelFor(pending.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            images[pending[i]].pixels = decodeImage(images[pending[i]]);
    });
    for (int index = 0; index < int(images.size()); ++index)
        images[index].pixels = images[firstUse(index)].pixels;
    for (const int index : pending) {
        if (!images[index].pixels && looksWhole(images[index].encoded, sizeOf(images[index].encoded)))
            warnOfPlaceholder(scene, index, diagnostics);
    }
}

Bytes encodePng(const Pixels& pixels) {
    const bool opaque = std::ranges::all_of(pixels.rgba, [](glm::u8vec4 pixel) { return pixel.a == 255; });
    const QImage image(pixels.rgba.as<uchar>().data(), pixels.width, pixels.height,
                       opaque ? QImage::Format_RGBX8888 : QImage::Format_RGBA8888);
    QBuffer buffer;
    QImageWriter writer(&buffer, "png");
    writer.setCompression(15); // zlib level 1: much faster than the default, and nearly as small
    if (!writer.write(image))
        fail(Code::WriteFailed, tr("Cannot encode a PNG: {}.", writer.errorString().toStdString()));
    return toBytes(buffer.data().toStdString());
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
