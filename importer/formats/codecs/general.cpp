// The less common image types. Qt has no PSD or HDR and only a rare kind of TGA, and stb has no WebP or TIFF.
#include "codecs.h"
#include "formats/imagekinds.h"

#include <QBuffer>
#include <QImageReader>
#include <stb_image.h>

#include <climits>

namespace cgscene::codecs {
namespace {

struct QtReader {
    explicit QtReader(const Bytes& encoded) {
        // A WebP of one colour can be shorter than the 40 bytes that later versions of Qt want to see.
        buffer.setData(QByteArray::fromRawData(encoded.data(), qsizetype(encoded.size())).leftJustified(40, 0));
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

Pixels pixelsAt(const uchar* rgba, const glm::ivec2& size, std::shared_ptr<const void> owner) {
    const std::span texels(reinterpret_cast<const glm::u8vec4*>(rgba), std::size_t(size.x) * size.y);
    return {size.x, size.y, {texels, std::move(owner)}};
}

} // namespace

glm::ivec2 sizeByQt(const Bytes& encoded) {
    const QSize size = QtReader(encoded).reader.size();
    // A BMP that is stored top down declares a negative height.
    return size.width() > 0 ? glm::ivec2(size.width(), std::abs(std::max(size.height(), -INT_MAX))) : glm::ivec2(0);
}

Pixels decodeByQt(const Bytes& encoded, const glm::ivec2& size) {
    QtReader source(encoded);
    // Given an image to fill, Qt does not apply its process-wide size limit, which is the host's to set.
    const auto image = std::make_shared<QImage>(size.x, size.y, source.reader.imageFormat());
    if (!source.reader.read(image.get()))
        return {};
    image->convertTo(QImage::Format_RGBA8888);
    return image->size() == QSize(size.x, size.y) ? pixelsAt(image->constBits(), size, image) : Pixels();
}

glm::ivec2 sizeByStb(const Bytes& encoded) {
    glm::ivec2 size(0);
    const bool read =
        stbi_info_from_memory(encoded.as<stbi_uc>().data(), stbLength(encoded), &size.x, &size.y, nullptr);
    return read ? size : glm::ivec2(0);
}

Pixels decodeByStb(const Bytes& encoded) {
    glm::ivec2 size(0);
    int channels = 0;
    stbi_uc* data =
        stbi_load_from_memory(encoded.as<stbi_uc>().data(), stbLength(encoded), &size.x, &size.y, &channels, 4);
    return data ? pixelsAt(data, size, std::shared_ptr<void>(data, stbi_image_free)) : Pixels();
}

} // namespace cgscene::codecs
