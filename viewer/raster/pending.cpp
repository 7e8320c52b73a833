// Finds the alpha of the pending fragments. Solid ones are drawn like any opaque fragment, to be shaded later if they
// still show; clear ones are dropped; the rest are shaded now and go to the layers.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/pending.cpp"
#include <hwy/foreach_target.h>

#include "color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// Repeats the last fragment to the end of its vector.
HWY_INLINE void fillLastVector(PendingFragments& pending) {
    const int last = pending.count - 1;
    store(splat(int(pending.pixels[last])), pending.pixels + pending.count);
    store(splat(int(pending.entries[last])), pending.entries + pending.count);
}

HWY_INLINE void buildPendingRecords(Tile& tile) {
    const PendingFragments& pending = tile.pending;
    Ints lowest = load(pending.entries), highest = lowest;
    for (int i = 0; i < pending.count; i += lanes) {
        lowest = Min(lowest, load(pending.entries + i));
        highest = Max(highest, load(pending.entries + i));
    }
    const int first = GetLane(MinOfLanes(intTag, lowest)), end = GetLane(MaxOfLanes(intTag, highest)) + 1;
    std::uint32_t* slots = tile.slots.data();
    std::fill(slots + first, slots + end, 0);
    for (int i = 0, count = pending.count; i < count; i += lanes) {
        const bool isOneEntry = bitsOf(load(pending.entries + i) == splat(int(pending.entries[i]))) == allLanes;
        for (int lane = i, stop = i + (isOneEntry ? 1 : lanes); lane < stop; ++lane)
            slots[pending.entries[lane]] = pending.pixels[lane] + 1;
    }
    tile.recordsEnd = 0;
    buildRecords(tile, tile.currentDraw(), first, end);
}

/// Calls `use(first, batch, colors)` for each batch of the pending fragments.
template <class Use>
HWY_INLINE void shadePending(Tile& tile, Channels channels, const Use& use) {
    const PendingFragments& pending = tile.pending;
    ShadingBatch batch;
    glm::u8vec4 colors[std::size(batch.pixels)];
    for (int first = 0; first < pending.count; first += ShadingBatch::size) {
        batch.count = std::min(ShadingBatch::size, pending.count - first);
        for (int i = 0; i < batch.count; i += lanes) {
            store(load(pending.pixels + first + i), batch.pixels + i);
            findSlots(tile, pending.entries + first + i, batch.records + i);
        }
        shade(tile, *tile.currentDraw().surface->shader, batch, channels, colors);
        use(first, batch, colors);
    }
}

/// A blended draw has no silhouette until its alpha is known.
HWY_INLINE void markSelected(Tile& tile, const ShadingBatch& batch, const glm::u8vec4* colors) {
    for (int i = 0; i < batch.count; ++i) {
        if (colors[i].a > 0)
            tile.selection[batch.pixels[i]] = Selection::Visible;
    }
}

/// Draws the chosen ones of a vector of pending fragments.
HWY_INLINE void drawSolid(Tile& tile, int first, unsigned chosen) {
    const PendingFragments& pending = tile.pending;
    const std::uint32_t* pixels = pending.pixels + first;
    if (chosen == allLanes && areConsecutive(pixels)) {
        const Floats depths = load(pending.depths + first), before = load(tile.depths + pixels[0]);
        std::uint32_t* entries = tile.entries() + pixels[0];
        store(IfThenElse(hn::RebindMask(intTag, depths > before), load(pending.entries + first), load(entries)),
              entries);
        store(Max(depths, before), tile.depths + pixels[0]);
        return;
    }
    for (; chosen; chosen &= chosen - 1) {
        const int fragment = first + std::countr_zero(chosen);
        tile.addSolidFragment(pending.pixels[fragment], pending.depths[fragment], pending.entries[fragment]);
    }
}

/// Leaves only the fragments that are neither solid nor clear.
HWY_INLINE void settleByAlpha(Tile& tile, bool blends) {
    PendingFragments& pending = tile.pending;
    const Ints mostlyClear = splat(blends ? 254 : 0);
    int left = 0;
    shadePending(tile, Channels::Alpha, [&](int first, const ShadingBatch& batch, const glm::u8vec4* colors) HWY_ATTR {
        for (int i = 0; i < batch.count; i += lanes) {
            const Ints alpha = IfThenElseZero(laneNumbers() < splat(batch.count - i), alphaBytes(load(colors + i)));
            const unsigned solid = bitsOf(alpha > mostlyClear);
            drawSolid(tile, first + i, solid);
            const Packer pack(bitsOf(alpha > splat(0)) ^ solid);
            store(pack(load(pending.pixels + first + i)), pending.pixels + left);
            store(pack(load(pending.depths + first + i)), pending.depths + left);
            store(pack(load(pending.entries + first + i)), pending.entries + left);
            left += pack.count();
        }
        if (blends && tile.currentDraw().outlined)
            markSelected(tile, batch, colors);
    });
    pending.count = left;
}

void settle(Tile& tile) {
    PendingFragments& pending = tile.pending;
    const Shader& shader = *tile.currentDraw().surface->shader;
    const bool blends = shader.coverage == Shader::Coverage::Blended && !tile.picking;
    fillLastVector(pending);
    buildPendingRecords(tile);
    if (!blends || shader.alphaFirst) {
        settleByAlpha(tile, blends);
        if (pending.count == 0)
            return;
        fillLastVector(pending);
    }
    shadePending(tile, Channels::All, [&](int first, const ShadingBatch& batch, const glm::u8vec4* colors) HWY_ATTR {
        addLayers(tile.layers, batch, pending.depths + first, colors);
        if (tile.currentDraw().outlined)
            markSelected(tile, batch, colors);
    });
    pending.count = 0;
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(settle);

void resolvePending(Tile& tile) {
    if (tile.pending.count > 0)
        HWY_DYNAMIC_DISPATCH(settle)(tile);
}

} // namespace cgscene::raster
#endif
