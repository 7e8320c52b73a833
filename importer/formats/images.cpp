#include "images.h"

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

using namespace std::string_view_literals;

enum class Decoder { Qt, Stb, None };

struct ImageKind {
    std::string_view signature;
    std::string_view mimeType;
    std::string_view extension;
    Decoder decoder;
    std::size_t offset = 0;
};

// Qt reads only a rare kind of TGA, and no PSD or HDR. TGA has no signature, so it comes last.
constexpr ImageKind kinds[] = {
    {"\x89PNG", "image/png", "png", Decoder::Qt},
    {"\xFF\xD8\xFF", "image/jpeg", "jpg", Decoder::Qt},
    {"WEBP", "image/webp", "webp", Decoder::Qt, 8},
    {"II*\0"sv, "image/tiff", "tif", Decoder::Qt},
    {"MM\0*"sv, "image/tiff", "tif", Decoder::Qt},
    {"GIF8", "image/gif", "gif", Decoder::Qt},
    {"BM", "image/bmp", "bmp", Decoder::Qt},
    {"P5", "image/x-portable-graymap", "pgm", Decoder::Qt},
    {"P6", "image/x-portable-pixmap", "ppm", Decoder::Qt},
    {"8BPS", "image/vnd.adobe.photoshop", "psd", Decoder::Stb},
    {"#?R", "image/vnd.radiance", "hdr", Decoder::Stb},
    {"\xABKTX 20", "image/ktx2", "ktx2", Decoder::None},
    {"DDS |", "image/vnd-ms.dds", "dds", Decoder::None},
    {"v/1\x01", "image/x-exr", "exr", Decoder::None},
    {"ftypavif", "image/avif", "avif", Decoder::None, 4},
    {"", "image/x-tga", "tga", Decoder::Stb},
};

const ImageKind& kindOf(const Bytes& encoded) {
    const std::string_view bytes = viewOf(encoded);
    return *std::ranges::find_if(kinds, [&](const ImageKind& kind) {
        return bytes.substr(std::min(kind.offset, bytes.size())).starts_with(kind.signature);
    });
}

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
    if (kindOf(encoded).decoder == Decoder::Qt)
        return QtReader(encoded).reader.size();
    QSize size;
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

std::string imageExtension(std::string_view mimeType) {
    const ImageKind* kind = std::ranges::find(kinds, mimeType, &ImageKind::mimeType);
    return kind == std::end(kinds) ? "bin" : std::string(kind->extension);
}

std::string imageFileName(const Image& image) {
    QString stem = QString::fromStdString(image.path.empty() ? image.name : image.path);
    stem = stem.replace('\\', '/').section('/', -1);
    if (const qsizetype dot = stem.lastIndexOf('.'); dot > 0 && stem.size() - dot <= 5 && stem.back().isLetter())
        stem.truncate(dot);
    // Spaces too, since OBJ and COLLADA readers disagree on them.
    for (QChar& c : stem)
        c = c.isLetterOrNumber() || c == '-' ? c : '_';
    return (stem.isEmpty() ? "texture" : stem.left(60).toStdString()) + "." + imageExtension(image.mimeType);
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
