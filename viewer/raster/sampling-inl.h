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
HWY_INLINE std::array<Ints, 4> fetchAtBorder(const Pixels& image, const Texture& settings, Ints column, Ints row) {
    const auto* texels = reinterpret_cast<const std::int32_t*>(image.rgba.data());
    const Ints left = withinImage(column, image.width, settings.wrapU);
    const Ints right = withinImage(column + splat(1), image.width, settings.wrapU);
    const Ints upper = withinImage(row, image.height, settings.wrapV) * splat(image.width);
    const Ints lower = withinImage(row + splat(1), image.height, settings.wrapV) * splat(image.width);
    return {GatherIndex(intTag, texels, upper + left), GatherIndex(intTag, texels, upper + right),
            GatherIndex(intTag, texels, lower + left), GatherIndex(intTag, texels, lower + right)};
}

/// A mip level's measures, in every lane.
struct Level {
    const Pixels* image;
    Ints number, width, lastColumn, lastRow;
    Floats scaleU, scaleV;
    bool blocky;

    HWY_INLINE Level(const Map& map, int level)
        : image(&(*map.image)[level]), number(splat(level)), width(splat(image->width)),
          // Away from the border, one load has both texels of a row. It takes four, so it stays out of the last row.
          lastColumn(splat(image->width - 2)), lastRow(splat(image->height - 3)),
          scaleU(splat(256.0F * float(image->width))), scaleV(splat(256.0F * float(image->height))),
          blocky(map.settings.nearest && level == 0) {}
};

/// Finds all the addresses of a batch before it reads any texel, so that many reads are under way at once.
class Sampler {
public:
    HWY_INLINE explicit Sampler(const Map& map) : m_map(map) {}

    /// Each of `uvs` has u, v, and the square of a pixel's size in widths of the image.
    HWY_INLINE void sample(const Vectors* uvs, int count, Texels* results) {
        const MipChain& chain = *m_map.image;
        const Floats toTexels = splat(2.0F * float(chain[0].width) * float(chain[0].width));
        const Ints lastLevel = splat(int(chain.size()) - 1);
        const Wrap wrapU = m_map.settings.wrapU, wrapV = m_map.settings.wrapV;
        Level level(m_map, 0);
        Read* end = m_reads;
        for (int i = 0; i < count; ++i) {
            // Half the exponent of twice the squared size in texels is its logarithm, rounded.
            const Ints halfExponent = hn::ShiftRight<24>(BitCast(intTag, uvs[i].z * toTexels) - splat(127 << 23));
            const Ints levels = Min(Max(halfExponent, splat(0)), lastLevel);
            const Floats u = wrapped(uvs[i].x, wrapU), v = wrapped(uvs[i].y, wrapV);
            results[i] = {Zero(shortTag), Zero(shortTag)};
            for (unsigned remaining = allLanes;;) {
                const auto chosen = levels == level.number;
                if (HWY_LIKELY(remaining & bitsOf(chosen)))
                    end = plan(end, level, u, v, VecFromMask(intTag, chosen), results + i);
                remaining &= ~bitsOf(chosen);
                if (HWY_LIKELY(!remaining))
                    break;
                level = Level(m_map, ExtractLane(levels, std::countr_zero(remaining)));
            }
        }
        for (const Read* read = m_reads; read != end; ++read) {
            const Quads upper = loadQuads(read->upper, read->places), lower = loadQuads(read->lower, read->places);
            read->filter({BitCast(intTag, upper.x), BitCast(intTag, upper.y), BitCast(intTag, lower.x),
                          BitCast(intTag, lower.y)});
        }
    }

private:
    /// The lanes of one vector that use one level.
    struct Read {
        Ints x, y; ///< In 256ths of a texel.
        Ints chosen;
        std::uint32_t places[lanes];
        const float* upper;
        const float* lower;
        Texels* result;

        HWY_INLINE void filter(const std::array<Ints, 4>& texels) const {
            const Texels mixed = mix(mix(Texels::of(texels[0]), Texels::of(texels[1]), x),
                                     mix(Texels::of(texels[2]), Texels::of(texels[3]), x), y);
            const Shorts mask = BitCast(shortTag, chosen);
            *result = {OrAnd(result->redBlue, mixed.redBlue, mask), OrAnd(result->greenAlpha, mixed.greenAlpha, mask)};
        }
    };

    /// Returns the next free read.
    HWY_INLINE Read* plan(Read* read, const Level& level, Floats u, Floats v, Ints chosen, Texels* result) const {
        Ints x = toInts(MulSub(u, level.scaleU, splat(128.0F))), y = toInts(MulSub(v, level.scaleV, splat(128.0F)));
        if (HWY_UNLIKELY(level.blocky)) {
            x = (x + splat(128)) & splat(~255);
            y = (y + splat(128)) & splat(~255);
        }
        const Ints column = hn::ShiftRight<8>(x), row = hn::ShiftRight<8>(y);
        read->x = x;
        read->y = y;
        read->chosen = chosen;
        read->result = result;
        if (HWY_UNLIKELY(bitsOf(negativeLanes(Or3(column | row, level.lastColumn - column, level.lastRow - row))))) {
            filterAtBorder(*read, *level.image);
            return read;
        }
        store(row * level.width + column, read->places);
        read->upper = reinterpret_cast<const float*>(level.image->rgba.data());
        read->lower = read->upper + level.image->width;
        return read + 1;
    }

    HWY_NOINLINE void filterAtBorder(const Read& read, const Pixels& image) const {
        read.filter(fetchAtBorder(image, m_map.settings, hn::ShiftRight<8>(read.x), hn::ShiftRight<8>(read.y)));
    }

    Read m_reads[ShadingBatch::size]; ///< At worst, each lane has a level of its own.
    const Map& m_map;
};

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
