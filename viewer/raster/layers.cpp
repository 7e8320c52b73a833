// Sorts blended fragments into their pixels' stacks, and lays the stacks over the opaque picture.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/layers.cpp"
#include <hwy/foreach_target.h>

#include "color-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// Colours laid over one another in linear light, the farthest first.
class Composite {
public:
    HWY_INLINE explicit Composite(Ints bottom) : m_alpha(alphaOf(bottom)), m_light(lightOf(bottom) * m_alpha) {}

    HWY_INLINE void cover(Ints colors) {
        const Floats share = alphaOf(colors);
        m_light = m_light + (lightOf(colors) - m_light) * share;
        m_alpha = mix(m_alpha, splat(1.0F), share);
    }
    HWY_INLINE Ints result() const { return colorsOf(m_light * (splat(1.0F) / Max(m_alpha, splat(1e-6F))), m_alpha); }

private:
    Floats m_alpha;
    Vectors m_light; ///< Multiplied by alpha.
};

/// The stacks of a vector of pixels.
struct Stacks {
    Quads depths, colors;

    HWY_INLINE Stacks(const Layers::Stack* stacks, const std::uint32_t* places)
        : depths(loadQuadsAt([&](int lane) { return stacks[places[lane]].depths; })),
          colors(loadQuadsAt([&](int lane) { return stacks[places[lane]].colors; })) {}
};

/// Rows of stacks are a vector longer than those of pixels. Else a column of them would crowd into one set of the
/// cache.
constexpr int stackCount = tilePixels + (TileGrid::maxHeight + 1) * maxLanes;

HWY_INLINE void findStacks(Ints pixels, std::uint32_t* places) {
    store(pixels + hn::ShiftRight<TileGrid::widthBits>(pixels) * splat(maxLanes), places);
}

/// Beyond the tile, for lanes that have no fragment.
HWY_INLINE Ints idlePixels() {
    return laneNumbers() + splat(tilePixels);
}

/// Leaves the nearer fragment in the place, and the farther one in hand.
HWY_INLINE void keepNearer(Floats& placeDepth, Floats& placeColor, Floats& depth, Floats& color) {
    const auto nearer = depth > placeDepth;
    const Floats keptDepth = Max(depth, placeDepth), keptColor = IfThenElse(nearer, color, placeColor);
    depth = Min(depth, placeDepth);
    color = IfThenElse(nearer, placeColor, color);
    placeDepth = keptDepth;
    placeColor = keptColor;
}

/// One fragment for each lane whose depth is not 0. Those lanes all have different pixels.
HWY_INLINE void insert(Layers& layers, Ints pixels, Floats depth, Floats color) {
    const auto used = depth > splat(0.0F);
    std::uint32_t places[lanes];
    findStacks(IfThenElse(hn::RebindMask(intTag, used), pixels, idlePixels()), places);
    Layers::Stack* stacks = layers.stacks.data();
    auto [depths, colors] = Stacks(stacks, places);

    const Packer firstTouches(bitsOf(And(used, depths.x == splat(0.0F))));
    store(firstTouches(pixels), &layers.touched[layers.touchedCount]);
    layers.touchedCount += firstTouches.count();

    keepNearer(depths.x, colors.x, depth, color);
    keepNearer(depths.y, colors.y, depth, color);
    keepNearer(depths.z, colors.z, depth, color);
    keepNearer(depths.w, colors.w, depth, color);
    if (const auto overflows = depth > splat(0.0F); bitsOf(overflows)) {
        Composite merged(BitCast(intTag, color));
        merged.cover(BitCast(intTag, colors.w));
        colors.w = IfThenElse(overflows, BitCast(floatTag, merged.result()), colors.w);
    }
    storeQuadsAt(depths, [&](int lane) { return stacks[places[lane]].depths; });
    storeQuadsAt(colors, [&](int lane) { return stacks[places[lane]].colors; });
}

HWY_INLINE bool hasRepeats(Ints values) {
    unsigned repeats = 0;
#pragma GCC unroll 4
    for (int turn = 1; turn <= lanes / 2; ++turn) {
        const Ints order = (laneNumbers() + splat(turn)) & splat(lanes - 1);
        repeats |= bitsOf(values == TableLookupLanes(values, hn::IndicesFromVec(intTag, order)));
    }
    return repeats != 0;
}

/// Where a mesh overlaps itself, one vector may have two fragments of a pixel.
HWY_NOINLINE void insertOneByOne(Layers& layers, Ints pixels, Floats depths, Floats colors) {
    for (int lane = 0; lane < lanes; ++lane)
        insert(layers, pixels, IfThenElseZero(hn::RebindMask(floatTag, laneNumbers() == splat(lane)), depths), colors);
}

void add(Layers& layers, const ShadingBatch& batch, const float* depths, const glm::u8vec4* colors) {
    if (layers.stacks.empty()) {
        layers.touched.resize(tilePixels + maxLanes);
        layers.stacks.resize(stackCount);
    }
    for (int i = 0; i < batch.count; i += lanes) {
        std::uint32_t ahead[lanes];
        findStacks(load(batch.pixels + (i + 3 * lanes < batch.count ? i + 3 * lanes : i)), ahead);
#pragma GCC unroll 4
        for (int lane = 1; lane < lanes; lane += 2)
            hwy::Prefetch(&layers.stacks[ahead[lane]]);
        const auto shows = And(laneNumbers() < splat(batch.count - i), alphaBytes(load(colors + i)) > splat(0));
        const Ints pixels = IfThenElse(shows, load(batch.pixels + i), idlePixels());
        const Floats depth = IfThenElseZero(hn::RebindMask(floatTag, shows), load(depths + i));
        if (HWY_UNLIKELY(hasRepeats(pixels)))
            insertOneByOne(layers, pixels, depth, BitCast(floatTag, load(colors + i)));
        else
            insert(layers, pixels, depth, BitCast(floatTag, load(colors + i)));
    }
}

void composite(Tile& tile) {
    Layers& layers = tile.layers;
    const int count = std::exchange(layers.touchedCount, 0);
    if (count > 0)
        store(splat(int(layers.touched[count - 1])), &layers.touched[count]);
    for (int i = 0; i < count; i += lanes) {
        const std::uint32_t* pixels = &layers.touched[i];
        std::uint32_t places[lanes];
        findStacks(load(pixels), places);
        const auto [depths, colors] = Stacks(layers.stacks.data(), places);
        const Floats solid = GatherIndex(floatTag, tile.depths, load(pixels));
        const Ints below = GatherIndex(intTag, reinterpret_cast<const std::int32_t*>(tile.colors), load(pixels));
        Composite picture(below);
        const auto cover = [&](Floats depth, Floats color) HWY_ATTR {
            if (const auto shows = depth > solid; bitsOf(shows))
                picture.cover(BitCast(intTag, IfThenElseZero(shows, color)));
        };
        cover(depths.w, colors.w);
        cover(depths.z, colors.z);
        cover(depths.y, colors.y);
        cover(depths.x, colors.x);
        glm::u8vec4 results[lanes];
        store(IfThenElse(hn::RebindMask(intTag, depths.x > solid), picture.result(), below), results);
        for (int lane = 0; lane < lanes; ++lane) {
            tile.colors[pixels[lane]] = results[lane];
            layers.stacks[places[lane]] = {};
        }
    }
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(add);
HWY_EXPORT(composite);

void addLayers(Layers& layers, const ShadingBatch& batch, const float* depths, const glm::u8vec4* colors) {
    HWY_DYNAMIC_DISPATCH(add)(layers, batch, depths, colors);
}

void compositeLayers(Tile& tile) {
    HWY_DYNAMIC_DISPATCH(composite)(tile);
}

} // namespace cgscene::raster
#endif
