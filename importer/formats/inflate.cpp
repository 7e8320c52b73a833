#include "inflate.h"

#include <libdeflate.h>

#include <memory>

namespace cgscene {

bool inflate(std::string_view packed, Framing framing, std::span<char> unpacked) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor)
        throw std::bad_alloc();
    const auto decompress = framing == Framing::Zlib ? libdeflate_zlib_decompress : libdeflate_deflate_decompress;
    return decompress(decompressor.get(), packed.data(), packed.size(), unpacked.data(), unpacked.size(), nullptr) ==
           LIBDEFLATE_SUCCESS;
}

} // namespace cgscene
