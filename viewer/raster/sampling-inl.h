// Filters textures: bilinear within the nearest mip level.
#if defined(CGSCENE_RASTER_SAMPLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_SAMPLING_INL_H
#undef CGSCENE_RASTER_SAMPLING_INL_H
#else
#define CGSCENE_RASTER_SAMPLING_INL_H
#endif

#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

constexpr hn::Repartition<std::int16_t, decltype(intTag)> shortTag;
using Shorts = hn::Vec<decltype(shortTag)>;

/// Bytes in 16 bits each, so that one operation filters two channels.
struct Texels {
    Shorts redBlue, greenAlpha;

    HWY_INLINE static Texels of(Ints rgba) {
        const hn::RebindToUnsigned<decltype(shortTag)> unsignedTag;
        return {BitCast(shortTag, rgba & splat(0x00ff00ff)),
                BitCast(shortTag, hn::ShiftRight<8>(BitCast(unsignedTag, rgba)))};
    }
    HWY_INLINE static Floats low(Shorts pair) { return toFloats(BitCast(intTag, pair) & splat(0xffff)); }
    HWY_INLINE static Floats high(Shorts pair) { return toFloats(hn::ShiftRight<16>(BitCast(intTag, pair))); }
    /// From 0 to 255.
    HWY_INLINE Vectors rgb() const { return {low(redBlue), low(greenAlpha), high(redBlue)}; }
    HWY_INLINE Floats alpha() const { return high(greenAlpha); }
};

/// `position` is in 256ths of a texel, and its fraction is the share of `to`.
HWY_INLINE Texels mix(const Texels& from, const Texels& to, Ints position) {
    const Ints fraction = hn::ShiftLeft<7>(position & splat(255));
    const Shorts share = BitCast(shortTag, fraction | hn::ShiftLeft<16>(fraction));
    return {from.redBlue + MulFixedPoint15(to.redBlue - from.redBlue, share),
            from.greenAlpha + MulFixedPoint15(to.greenAlpha - from.greenAlpha, share)};
}

/// From 0 to 1.
HWY_INLINE Floats wrapped(Floats coordinate, Wrap wrap) {
    if (wrap == Wrap::Repeat)
        return coordinate - Floor(coordinate);
    if (wrap == Wrap::Clamp)
        return saturate(coordinate);
    return Abs(NegMulAdd(Round(coordinate * splat(0.5F)), splat(2.0F), coordinate));
}

/// A texel's column or row, within the image whatever came in.
HWY_INLINE Ints withinImage(Ints index, int size, Wrap wrap) {
    if (wrap == Wrap::Repeat)
        index = IfThenElse(index < splat(0), splat(size - 1), IfThenZeroElse(index == splat(size), index));
    return Min(Max(index, splat(0)), splat(size - 1));
}

/// The texels left and right in the upper row, then in the lower one, where they may lie across the image's border.
HWY_NOINLINE inline std::array<Ints, 4> fetchAtBorder(const Pixels& image, const Texture& settings, Ints column,
                                                      Ints row) {
    const auto* texels = reinterpret_cast<const std::int32_t*>(image.rgba.data());
    const Ints left = withinImage(column, image.width, settings.wrapU);
    const Ints right = withinImage(column + splat(1), image.width, settings.wrapU);
    const Ints upper = withinImage(row, image.height, settings.wrapV) * splat(image.width);
    const Ints lower = withinImage(row + splat(1), image.height, settings.wrapV) * splat(image.width);
    return {GatherIndex(intTag, texels, upper + left), GatherIndex(intTag, texels, upper + right),
            GatherIndex(intTag, texels, lower + left), GatherIndex(intTag, texels, lower + right)};
}

HWY_INLINE Texels sampleLevel(const Pixels& image, const Texture& settings, Floats u, Floats v, bool blocky) {
    Ints x = toInts(MulSub(u, splat(256.0F * float(image.width)), splat(128.0F)));
    Ints y = toInts(MulSub(v, splat(256.0F * float(image.height)), splat(128.0F)));
    if (blocky) {
        x = (x + splat(128)) & splat(~255);
        y = (y + splat(128)) & splat(~255);
    }
    const Ints column = hn::ShiftRight<8>(x), row = hn::ShiftRight<8>(y);
    std::array<Ints, 4> texels;
    // Away from the border, one load has both texels of a row. It takes four, so it stays out of the last row.
    if (HWY_LIKELY(!bitsOf(
            negativeLanes(Or3(column | row, splat(image.width - 2) - column, splat(image.height - 3) - row))))) {
        std::uint32_t places[lanes];
        store(row * splat(image.width) + column, places);
        const auto* first = reinterpret_cast<const float*>(image.rgba.data());
        const Quads upper = loadQuads(first, places), lower = loadQuads(first + image.width, places);
        texels = {BitCast(intTag, upper.x), BitCast(intTag, upper.y), BitCast(intTag, lower.x),
                  BitCast(intTag, lower.y)};
    } else {
        texels = fetchAtBorder(image, settings, column, row);
    }
    return mix(mix(Texels::of(texels[0]), Texels::of(texels[1]), x),
               mix(Texels::of(texels[2]), Texels::of(texels[3]), x), y);
}

/// `spread` is the square of a pixel's size, in widths of the image.
HWY_INLINE Texels sample(const Map& map, Floats u, Floats v, Floats spread) {
    const MipChain& chain = *map.image;
    const auto width = float(chain[0].width);
    // Half the exponent of twice the squared size in texels is its logarithm, rounded.
    const Ints exponent = hn::ShiftRight<23>(BitCast(intTag, spread * splat(2 * width * width))) - splat(127);
    const Ints levels = Min(Max(hn::ShiftRight<1>(exponent), splat(0)), splat(int(chain.size()) - 1));
    u = wrapped(u, map.settings.wrapU);
    v = wrapped(v, map.settings.wrapV);
    Texels result{Zero(shortTag), Zero(shortTag)};
    int level = GetLane(levels);
    for (unsigned remaining = allLanes;;) {
        const Texels texels = sampleLevel(chain[level], map.settings, u, v, map.settings.nearest && level == 0);
        const auto chosen = levels == splat(level);
        const Shorts mask = BitCast(shortTag, VecFromMask(intTag, chosen));
        result = {OrAnd(result.redBlue, texels.redBlue, mask), OrAnd(result.greenAlpha, texels.greenAlpha, mask)};
        remaining ^= bitsOf(chosen);
        if (HWY_LIKELY(!remaining))
            return result;
        level = ExtractLane(levels, std::countr_zero(remaining));
    }
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
