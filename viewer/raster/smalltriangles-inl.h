// Rasterizes triangles of a few pixels, one in each lane.
#if defined(CGSCENE_RASTER_SMALLTRIANGLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_SMALLTRIANGLES_INL_H
#undef CGSCENE_RASTER_SMALLTRIANGLES_INL_H
#else
#define CGSCENE_RASTER_SMALLTRIANGLES_INL_H
#endif

#include "pending.h"
#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// A small triangle has at most so many samples in its box, and is narrow enough for its edge functions to fit 32 bits.
constexpr int smallSamples = 32;
constexpr int smallSide = 64 * subpixels;

/// x or y of the three corners of a vector of triangles, snapped, and measured from the tile's first sample.
struct Snapped {
    Ints a, b, c;

    HWY_INLINE Snapped(Floats atA, Floats atB, Floats atC, int origin)
        : a(toInts(atA) - splat(origin)), b(toInts(atB) - splat(origin)), c(toInts(atC) - splat(origin)) {}

    HWY_INLINE Ints low() const { return min3(a, b, c); }
    HWY_INLINE Ints high() const { return max3(a, b, c); }
    /// The first and last pixel whose sample lies between the corners, within a tile of that size.
    HWY_INLINE Ints firstPixel() const {
        return Max(hn::ShiftRight<subpixelBits>(low() + splat(subpixels - 1)), splat(0));
    }
    HWY_INLINE Ints lastPixel(int size) const { return Min(hn::ShiftRight<subpixelBits>(high()), splat(size - 1)); }
};

/// An edge function that follows each lane's walk through its box, row by row.
struct WalkingEdge {
    Ints value, toNextColumn, toNextRow;

    /// Coordinates are from the box's first sample. `flip` is all ones for a triangle that runs anticlockwise.
    HWY_INLINE WalkingEdge(Ints fromX, Ints fromY, Ints toX, Ints toY, Ints flip, Ints lastColumn) {
        const Ints a = ((fromY - toY) ^ flip) - flip, b = ((toX - fromX) ^ flip) - flip;
        // A sample exactly on an edge belongs to the triangle if that is its left or top edge.
        const Ints excluded = VecFromMask(intTag, a + a - VecFromMask(intTag, b > splat(0)) < splat(1));
        value = hn::ShiftRight<subpixelBits>(excluded - a * fromX - b * fromY);
        toNextColumn = a;
        toNextRow = b - a * lastColumn;
    }
    template <class Mask>
    HWY_INLINE void step(Mask endsRow) {
        value += IfThenElse(endsRow, toNextRow, toNextColumn);
    }
};

/// Covered samples. Each key is a triangle's place in the queue times `tilePixels`, plus the pixel.
struct SmallFragments {
    static constexpr int capacity = SmallTriangles::capacity * smallSamples;

    int count = 0;
    std::uint32_t keys[capacity];
    float depths[capacity];
};

HWY_INLINE void walkBoxes(const Tile& tile, int first, SmallFragments& fragments) {
    const SmallTriangles& queue = tile.small;
    const auto at = [&](const float(&values)[3][SmallTriangles::capacity]) HWY_ATTR {
        return Vectors{load(values[0] + first), load(values[1] + first), load(values[2] + first)};
    };
    const Vectors exactX = at(queue.x), exactY = at(queue.y), z = at(queue.depth);
    const Snapped x(exactX.x, exactX.y, exactX.z, tile.origin.x), y(exactY.x, exactY.y, exactY.z, tile.origin.y);
    const Ints left = x.firstPixel(), top = y.firstPixel();
    const Ints lastColumn = x.lastPixel(tile.rect.width()) - left;
    const Ints places = laneNumbers() + splat(first);
    Ints remaining = IfThenElseZero(places < splat(queue.count),
                                    (lastColumn + splat(1)) * (y.lastPixel(tile.rect.height()) - top + splat(1)));
    const int steps = GetLane(MaxOfLanes(intTag, remaining));

    const Ints cornerX = hn::ShiftLeft<subpixelBits>(left), cornerY = hn::ShiftLeft<subpixelBits>(top);
    const Ints ax = x.a - cornerX, bx = x.b - cornerX, cx = x.c - cornerX;
    const Ints ay = y.a - cornerY, by = y.b - cornerY, cy = y.c - cornerY;
    const Ints flip = BroadcastSignBit((bx - ax) * (cy - ay) - (cx - ax) * (by - ay));
    WalkingEdge edge0(ax, ay, bx, by, flip, lastColumn);
    WalkingEdge edge1(bx, by, cx, cy, flip, lastColumn);
    WalkingEdge edge2(cx, cy, ax, ay, flip, lastColumn);

    const Vectors normal = cross({exactX.y - exactX.x, exactY.y - exactY.x, z.y - z.x},
                                 {exactX.z - exactX.x, exactY.z - exactY.x, z.z - z.x});
    const Floats scale = IfThenZeroElse(normal.z == splat(0.0F), splat(-float(subpixels)) / normal.z);
    const Floats perColumn = normal.x * scale, perRow = normal.y * scale;
    const Floats riseToNextRow = NegMulAdd(toFloats(lastColumn), perColumn, perRow);
    Floats rise = MulAdd(perColumn, toFloats(cornerX + splat(tile.origin.x)) - exactX.x,
                         perRow * (toFloats(cornerY + splat(tile.origin.y)) - exactY.x)) *
                  splat(1.0F / subpixels);
    const Floats lowest = min3(z.x, z.y, z.z), highest = max3(z.x, z.y, z.z);

    Ints key = places * splat(tilePixels) + hn::ShiftLeft<TileGrid::widthBits>(top) + left;
    const Ints keyToNextRow = splat(tileStride) - lastColumn;
    Ints column = splat(0);
    int count = fragments.count;
    for (int step = 0; step < steps; ++step) {
        remaining -= splat(1);
        const Packer pack(allLanes ^ bitsOf(negativeLanes(Or3(edge0.value, edge1.value, edge2.value) | remaining)));
        store(pack(key), fragments.keys + count);
        store(pack(Min(Max(z.x + rise, lowest), highest)), fragments.depths + count);
        count += pack.count();
        const auto endsRow = column == lastColumn;
        column = IfThenZeroElse(endsRow, column + splat(1));
        edge0.step(endsRow);
        edge1.step(endsRow);
        edge2.step(endsRow);
        key += IfThenElse(endsRow, keyToNextRow, splat(1));
        rise += IfThenElse(hn::RebindMask(floatTag, endsRow), riseToNextRow, perColumn);
    }
    fragments.count = count;
}

/// `Tile::addFragment` for an opaque draw, without the branch, which would be a coin toss.
HWY_INLINE void addOpaqueFragments(Tile& tile, const SmallFragments& fragments) {
    std::uint32_t* entries = tile.entries();
    for (int i = 0, count = fragments.count; i < count; ++i) {
        const std::uint32_t key = fragments.keys[i], pixel = key % tilePixels;
        const float depth = fragments.depths[i], before = tile.depths[pixel];
        const std::uint32_t nearer = -std::uint32_t(depth > before);
        tile.depths[pixel] = depth > before ? depth : before;
        entries[pixel] ^= (entries[pixel] ^ tile.small.entries[key / tilePixels]) & nearer;
    }
}

HWY_NOINLINE inline void flushSmall(Tile& tile) {
    SmallFragments fragments;
    for (int first = 0; first < tile.small.count; first += lanes)
        walkBoxes(tile, first, fragments);
    tile.small.count = 0;
    if (tile.opaque)
        return addOpaqueFragments(tile, fragments);
    for (int i = 0; i < fragments.count; ++i) {
        const std::uint32_t key = fragments.keys[i];
        tile.addFragment(key % tilePixels, fragments.depths[i], tile.small.entries[key / tilePixels]);
    }
    resolvePendingIfFull(tile);
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
