// JPEG through TurboJPEG, which writes RGBA straight into our memory and can decode at a reduced scale.
#include "codecs.h"
#include "formats/images.h"

#include <turbojpeg.h>

namespace cgscene {
namespace {

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

} // namespace

glm::ivec2 codecs::jpegSize(const Bytes& encoded) {
    const Handle decoder(tjInitDecompress(), tjDestroy);
    glm::ivec2 size(0);
    int subsampling = 0, colorSpace = 0;
    // It also fails for a mere warning or an unusual subsampling, but gives the size whenever there is one.
    tjDecompressHeader3(decoder.get(), encoded.as<unsigned char>().data(), encoded.size(), &size.x, &size.y,
                        &subsampling, &colorSpace);
    return size;
}

Pixels codecs::decodePlainJpeg(const Bytes& encoded, int leastSide) {
    const glm::ivec2 full = jpegSize(encoded);
    const int reduction = reductionOf(full, leastSide, 8);
    const glm::ivec2 size = (full + reduction - 1) / reduction;
    Buffer<glm::u8vec4> rgba(std::size_t(size.x) * size.y);
    const Handle decoder(tjInitDecompress(), tjDestroy);
    if (rgba.empty() || tjDecompress2(decoder.get(), encoded.as<unsigned char>().data(), encoded.size(), &rgba[0].r,
                                      size.x, 0, size.y, TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING) != 0)
        return {};
    return {size.x, size.y, std::move(rgba)};
}

Bytes encodeJpeg(const Pixels& pixels) {
    constexpr int quality = 85;
    const Handle encoder(tjInitCompress(), tjDestroy);
    unsigned long length = tjBufSize(pixels.width, pixels.height, TJSAMP_420);
    Buffer<unsigned char> file(length);
    unsigned char* start = file.data();
    if (tjCompress2(encoder.get(), pixels.rgba.as<unsigned char>().data(), pixels.width, 0, pixels.height, TJPF_RGBA,
                    &start, &length, TJSAMP_420, quality, TJFLAG_NOREALLOC) != 0)
        fail(Code::WriteFailed, tr("Cannot encode a JPEG: {}.", tjGetErrorStr2(encoder.get())));
    return toBytes({file.begin(), file.begin() + std::ptrdiff_t(length)});
}

} // namespace cgscene
