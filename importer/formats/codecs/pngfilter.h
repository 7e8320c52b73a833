#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

/// What reading and writing PNG share. The names are those of the specification, https://www.w3.org/TR/png/.
namespace cgscene::png {

constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";

enum Filter : std::uint8_t { None, Sub, Up, Average, Paeth };
enum ColorType : std::uint8_t { Grey = 0, Rgb = 2, GreyAlpha = 4, Rgba = 6 };

/// Eight bytes of a row, each in 16 bits: enough for one pixel of any type.
using Samples = std::int16_t __attribute__((vector_size(16)));
/// Rows need so many spare bytes after them.
constexpr std::size_t rowSlack = 16;

using ByteVector = std::uint8_t __attribute__((vector_size(16)));

inline ByteVector loadBytes(const std::uint8_t* from) {
    ByteVector bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

inline Samples loadSamples(const std::uint8_t* from) {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    return Samples(
        __builtin_shufflevector(loadBytes(from), ByteVector{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

/// Stores the low byte of each.
inline void storeSamples(Samples samples, std::uint8_t* to) {
    const ByteVector bytes = __builtin_shufflevector(ByteVector(samples), ByteVector(samples), 0, 2, 4, 6, 8, 10, 12,
                                                     14, 16, 18, 20, 22, 24, 26, 28, 30);
    std::memcpy(to, &bytes, 8);
}

/// The neighbour nearest to left + above - corner. That is the corner if it lies well between the other two, and
/// else the one that is farther from it.
inline Samples paethPredictor(Samples left, Samples above, Samples corner) {
    const Samples low = left < above ? left : above, high = left > above ? left : above;
    const Samples balance = corner * 3 - above - left;
    return balance > low ? (high > balance ? corner : low) : high;
}

} // namespace cgscene::png
