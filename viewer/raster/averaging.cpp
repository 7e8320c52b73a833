// Takes the mean of four colours: of texels for a mip level, and of samples for a pixel.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/averaging.cpp"
#include <hwy/foreach_target.h>

#include "color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

using Four = std::array<Ints, 4>;

/// Takes out the error of a way there and back, which would add up over the mip levels.
HWY_INLINE Ints encodeExactly(Floats light) {
    const Floats code = encodeSrgb(light);
    return toInts(Min(code + code - encodeSrgb(decodeSrgb(code)), splat(255.0F)));
}

/// In linear light, each counting by its alpha.
HWY_INLINE Ints meanColor(const Four& colors) {
    Vectors light = splat(glm::vec3(0));
    Floats weights = splat(0.0F);
#pragma GCC unroll 4
    for (const Ints& color : colors) {
        // Never quite 0: an opaque material shows the colour of a clear texel.
        const Floats weight = toFloats(alphaBytes(color)) + splat(0.01F);
        light = light + lightOf(color) * weight;
        weights += weight;
    }
    light = light * (splat(1.0F) / weights);
    return packBytes(encodeExactly(light.x), encodeExactly(light.y), encodeExactly(light.z),
                     toInts(weights * splat(0.25F)));
}

HWY_INLINE Ints meanData(const Four& texels) {
    const Ints bytes = splat(0x00ff00ff);
    Ints even = splat(0x00020002), odd = even;
#pragma GCC unroll 4
    for (const Ints& texel : texels) {
        even += texel & bytes;
        odd += hn::ShiftRight<8>(texel) & bytes;
    }
    return (hn::ShiftRight<2>(even) & bytes) | hn::ShiftLeft<8>(hn::ShiftRight<2>(odd) & bytes);
}

HWY_INLINE bool areAlike(const Four& colors) {
    return bitsOf(Or3(colors[0] ^ colors[1], colors[0] ^ colors[2], colors[0] ^ colors[3]) == splat(0)) == allLanes;
}

/// Two vectors of each row give one.
HWY_INLINE Ints halved(const glm::u8vec4* upper, const glm::u8vec4* lower, bool isColor) {
    const Ints a = load(upper), b = load(upper + lanes), c = load(lower), d = load(lower + lanes);
    const Four texels{ConcatEven(intTag, b, a), ConcatOdd(intTag, b, a), ConcatEven(intTag, d, c),
                      ConcatOdd(intTag, d, c)};
    return isColor && !areAlike(texels) ? meanColor(texels) : meanData(texels);
}

void halve(const Pixels& image, int y, bool isColor, std::span<glm::u8vec4> out) {
    const glm::u8vec4* upper = &image.rgba[std::size_t(2 * y) * image.width];
    const glm::u8vec4* lower = image.height > 1 ? upper + image.width : upper;
    std::size_t x = 0;
    for (; x + lanes <= out.size(); x += lanes)
        store(halved(upper + 2 * x, lower + 2 * x, isColor), &out[x]);
    glm::u8vec4 upperEnd[2 * lanes], lowerEnd[2 * lanes], means[lanes];
    for (int i = 0; i < 2 * lanes; ++i) {
        const std::size_t column = std::min<std::size_t>(2 * x + i, image.width - 1);
        upperEnd[i] = upper[column];
        lowerEnd[i] = lower[column];
    }
    store(halved(upperEnd, lowerEnd, isColor), means);
    std::copy_n(means, out.size() - x, out.data() + x);
}

void average(Tile& tile, const glm::u8vec4* earlier) {
    for (int y = 0; y < tile.rect.height(); ++y) {
        for (int pixel = y * tileStride, end = pixel + tile.rect.width(); pixel < end; pixel += lanes) {
            const glm::u8vec4* first = earlier + pixel;
            const Four samples{load(first), load(first + tilePixels), load(first + 2 * tilePixels),
                               load(tile.colors + pixel)};
            if (!areAlike(samples))
                store(meanColor(samples), tile.colors + pixel);
        }
    }
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(halve);
HWY_EXPORT(average);

void halveRow(const Pixels& image, int y, bool isColor, std::span<glm::u8vec4> out) {
    HWY_DYNAMIC_DISPATCH(halve)(image, y, isColor, out);
}

void averageSamples(Tile& tile, const glm::u8vec4* earlier) {
    HWY_DYNAMIC_DISPATCH(average)(tile, earlier);
}

} // namespace cgscene::raster
#endif
