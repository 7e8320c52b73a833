#pragma once

#include "scene/material.h"

#include <algorithm>
#include <bit>
#include <climits>

/// The decoders behind images.h. A size is 0 × 0 if the header cannot be read, and pixels are empty on any failure.
/// The caller has held the declared size against the limits before it asks for pixels.
namespace cgscene::codecs {

/// The power of two, up to `most`, by which an image can shrink and keep `leastSide` pixels each way.
inline int reductionOf(const glm::ivec2& size, int leastSide, int most) {
    return int(std::bit_floor(unsigned(std::clamp(std::min(size.x, size.y) / leastSide, 1, most))));
}

glm::ivec2 pngSize(const Bytes& encoded);
/// Only what paint programs write by default: grey or RGB, with or without alpha, in 8 or 16 bits, not interlaced.
/// Stops after `mostRows`.
Pixels decodePlainPng(const Bytes& encoded, int leastSide, int mostRows = INT_MAX);

glm::ivec2 jpegSize(const Bytes& encoded);
/// Not CMYK.
Pixels decodePlainJpeg(const Bytes& encoded, int leastSide);

glm::ivec2 sizeByQt(const Bytes& encoded);
Pixels decodeByQt(const Bytes& encoded, const glm::ivec2& size);

glm::ivec2 sizeByStb(const Bytes& encoded);
Pixels decodeByStb(const Bytes& encoded);

} // namespace cgscene::codecs
