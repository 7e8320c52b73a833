#include "imagekinds.h"

#include "images.h"

#include <QString>

#include <algorithm>

namespace cgscene {
namespace {

using namespace std::string_view_literals;

// TGA has no signature, so it comes last.
constexpr ImageKind kinds[] = {
    {"\x89PNG", "image/png", "png", Decoder::Png},
    {"\xFF\xD8\xFF", "image/jpeg", "jpg", Decoder::Jpeg},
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

} // namespace

const ImageKind& kindOf(const Bytes& encoded) {
    const std::string_view bytes = viewOf(encoded);
    return *std::ranges::find_if(kinds, [&](const ImageKind& kind) {
        return bytes.substr(std::min(kind.offset, bytes.size())).starts_with(kind.signature);
    });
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

} // namespace cgscene
