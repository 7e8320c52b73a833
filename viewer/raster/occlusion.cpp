// Tests boxes against the depths that a tile already has.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/occlusion.cpp"
#include <hwy/foreach_target.h>

#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

void clear(Tile& tile) {
    const Floats far = splat(tile.view->farDepth());
    // Whole cells, and whole rows of entries: a row's last one is the left neighbour of the next row's first.
    const int width = int(hwy::RoundUpTo(tile.rect.width(), Tile::cellSize));
    const int height = int(hwy::RoundUpTo(tile.rect.height(), Tile::cellSize));
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; x += lanes)
            store(far, tile.depths + y * tileStride + x);
    }
    std::fill_n(tile.entryRows, (height + 1) * tileStride, 0);
    std::ranges::fill(tile.cellDepths, tile.view->farDepth());
}

/// Reads up to a vector past the right end, and masks that off.
HWY_INLINE bool anyFarther(const Tile& tile, int left, int top, int right, int bottom, float depth) {
    for (int x = left; x <= right; x += lanes) {
        const Floats limit =
            IfThenElseZero(hn::RebindMask(floatTag, laneNumbers() < splat(right + 1 - x)), splat(depth));
        for (int y = top; y <= bottom; y += 2) {
            const float* row = tile.depths + x;
            if (bitsOf(Min(load(row + y * tileStride), load(row + std::min(y + 1, bottom) * tileStride)) < limit))
                return true;
        }
    }
    return false;
}

HWY_INLINE float farthestInCell(const float* corner) {
    Floats farthest = load(corner);
    for (int y = 0; y < Tile::cellSize; ++y) {
        for (int x = 0; x < Tile::cellSize; x += lanes)
            farthest = Min(farthest, load(corner + y * tileStride + x));
    }
    return GetLane(MinOfLanes(floatTag, farthest));
}

bool test(Tile& tile, const PixelRect& rect, float depth) {
    constexpr int size = Tile::cellSize;
    const int left = rect.left - tile.rect.left, right = rect.right - tile.rect.left;
    const int top = rect.top - tile.rect.top, bottom = rect.bottom - tile.rect.top;
    if (rect.width() * rect.height() <= 2 * size * size)
        return anyFarther(tile, left, top, right, bottom, depth);
    // Depths only come nearer, so a cell's stays true, and is refreshed only when it is not enough.
    for (int y = top / size * size; y <= bottom; y += size) {
        for (int x = left / size * size; x <= right; x += size) {
            float& cell = tile.cellDepths[y / size * Tile::cellStride + x / size];
            if (cell >= depth)
                continue;
            cell = farthestInCell(tile.depths + y * tileStride + x);
            if (cell < depth && anyFarther(tile, std::max(x, left), std::max(y, top), std::min(x + size - 1, right),
                                           std::min(y + size - 1, bottom), depth))
                return true;
        }
    }
    return false;
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(clear);
HWY_EXPORT(test);

void clearTile(Tile& tile) {
    HWY_DYNAMIC_DISPATCH(clear)(tile);
}

bool mayShow(Tile& tile, const PixelRect& rect, float depth) {
    return HWY_DYNAMIC_DISPATCH(test)(tile, rect, depth);
}

} // namespace cgscene::raster
#endif
