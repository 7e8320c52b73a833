// Rasterizes triangles of a few pixels, one in each lane.
#if defined(CGSCENE_RASTER_SMALLTRIANGLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_SMALLTRIANGLES_INL_H
#undef CGSCENE_RASTER_SMALLTRIANGLES_INL_H
#else
#define CGSCENE_RASTER_SMALLTRIANGLES_INL_H
#endif

#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// A small triangle has at most so many samples in its box, and is narrow enough for its edge functions to fit 32 bits.
constexpr int smallSamples = 32;
constexpr int smallSideBits = 6 + subpixelBits;
constexpr int tinySamples = 3;

/// x or y of the three corners of a vector of triangles, snapped to subpixels.
struct Snapped {
    Ints a, b, c;

    HWY_INLINE Snapped(Floats atA, Floats atB, Floats atC) : a(toInts(atA)), b(toInts(atB)), c(toInts(atC)) {}

    HWY_INLINE Ints low() const { return min3(a, b, c); }
    HWY_INLINE Ints high() const { return max3(a, b, c); }
};

/// The tile's samples along x or y.
struct SampleAxis {
    Ints origin, beforeOrigin, last;

    HWY_INLINE SampleAxis(int first, int count)
        : origin(splat(first)), beforeOrigin(splat(first - (subpixels - 1))), last(splat(count - 1)) {}

    HWY_INLINE Ints firstFrom(Ints low) const {
        return Max(hn::ShiftRight<subpixelBits>(low - beforeOrigin), splat(0));
    }
    HWY_INLINE Ints lastUpTo(Ints high) const { return Min(hn::ShiftRight<subpixelBits>(high - origin), last); }
};

/// A cluster's triangles, once its vertices are on the screen.
struct ScreenCluster {
    const std::uint16_t* corners;
    /// x and y in subpixels from the picture's centre, not snapped; the depth; and flags for clipping.
    alignas(32) glm::vec4 vertices[Cluster::maxVertices];

    HWY_INLINE const glm::vec4& corner(std::uint32_t triangle, int index) const {
        return vertices[corners[3 * triangle + index]];
    }
};

/// An edge function that follows each lane's walk through its box, row by row.
struct WalkingEdge {
    Ints value, toNextColumn, toNextRow;

    /// Coordinates are from the box's first sample. `flip` is all ones for a triangle that runs anticlockwise.
    HWY_INLINE void begin(Ints fromX, Ints fromY, Ints toX, Ints toY, Ints flip, Ints lastColumn) {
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

/// Covered samples. Each key is a triangle's place in the list times `tilePixels`, plus the pixel.
struct SmallFragments {
    static constexpr int capacity = Cluster::maxElements * smallSamples + lanes;

    int count = 0;
    std::uint32_t keys[capacity];
    float depths[capacity];
};

/// A vector of triangles at the first sample of their boxes.
struct Walk {
    WalkingEdge edge0, edge1, edge2;
    Ints key, lastColumn, samples;
    Floats baseDepth, lowest, highest;
    Floats rise, riseToNextColumn, riseToNextRow; ///< Apart from `baseDepth`, to add up with less rounding.
    int steps;
};

/// One value for each corner, of x, y and depth.
struct CornerValues {
    Vectors x, y, z;
};

HWY_INLINE CornerValues loadCorners(const ScreenCluster& cluster, const std::uint32_t* triangles) {
    const Quads a = loadQuadsAt([&](int lane) { return &cluster.corner(triangles[lane], 0).x; });
    const Quads b = loadQuadsAt([&](int lane) { return &cluster.corner(triangles[lane], 1).x; });
    const Quads c = loadQuadsAt([&](int lane) { return &cluster.corner(triangles[lane], 2).x; });
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
}

HWY_INLINE void beginWalk(Walk& walk, const SampleAxis& columns, const SampleAxis& rows, const CornerValues& corners,
                          Ints places, int count) {
    const auto& [exactX, exactY, z] = corners;
    const Snapped x(exactX.x, exactX.y, exactX.z), y(exactY.x, exactY.y, exactY.z);
    const Ints left = columns.firstFrom(x.low()), top = rows.firstFrom(y.low());
    const Ints lastColumn = columns.lastUpTo(x.high()) - left;
    const Ints samples =
        IfThenElseZero(places < splat(count), (lastColumn + splat(1)) * (rows.lastUpTo(y.high()) - top + splat(1)));

    const Ints cornerX = hn::ShiftLeft<subpixelBits>(left) + columns.origin;
    const Ints cornerY = hn::ShiftLeft<subpixelBits>(top) + rows.origin;
    const Ints ax = x.a - cornerX, bx = x.b - cornerX, cx = x.c - cornerX;
    const Ints ay = y.a - cornerY, by = y.b - cornerY, cy = y.c - cornerY;
    const Ints flip = BroadcastSignBit((x.b - x.a) * (y.c - y.a) - (x.c - x.a) * (y.b - y.a));

    const Vectors normal = cross({exactX.y - exactX.x, exactY.y - exactY.x, z.y - z.x},
                                 {exactX.z - exactX.x, exactY.z - exactY.x, z.z - z.x});
    const Floats scale = IfThenZeroElse(normal.z == splat(0.0F), splat(-1.0F) / normal.z);
    const Floats perColumn = scale * (normal.x * splat(float(subpixels))),
                 perRow = scale * (normal.y * splat(float(subpixels)));
    walk.edge0.begin(ax, ay, bx, by, flip, lastColumn);
    walk.edge1.begin(bx, by, cx, cy, flip, lastColumn);
    walk.edge2.begin(cx, cy, ax, ay, flip, lastColumn);
    walk.key = places * splat(tilePixels) + hn::ShiftLeft<TileGrid::widthBits>(top) + left;
    walk.lastColumn = lastColumn;
    walk.samples = samples;
    walk.steps = GetLane(MaxOfLanes(intTag, samples));
    walk.baseDepth = z.x;
    walk.lowest = min3(z.x, z.y, z.z);
    walk.highest = max3(z.x, z.y, z.z);
    walk.rise = scale * MulAdd(normal.x, toFloats(cornerX) - exactX.x, normal.y * (toFloats(cornerY) - exactY.x));
    walk.riseToNextColumn = perColumn;
    walk.riseToNextRow = NegMulAdd(toFloats(lastColumn), perColumn, perRow);
}

HWY_INLINE int walkBoxes(const Walk& start, SmallFragments& fragments, int count) {
    WalkingEdge edge0 = start.edge0, edge1 = start.edge1, edge2 = start.edge2;
    const Ints keyToNextRow = splat(tileStride) - start.lastColumn;
    Ints key = start.key, remaining = start.samples, column = splat(0);
    Floats rise = start.rise;
    for (int step = start.steps; step > 0; --step) {
        remaining -= splat(1);
        const Packer pack(allLanes ^ bitsOf(negativeLanes(Or3(edge0.value, edge1.value, edge2.value) | remaining)));
        store(pack(key), fragments.keys + count);
        store(pack(Min(Max(start.baseDepth + rise, start.lowest), start.highest)), fragments.depths + count);
        count += pack.count();
        const auto endsRow = column == start.lastColumn;
        column = IfThenZeroElse(endsRow, column + splat(1));
        edge0.step(endsRow);
        edge1.step(endsRow);
        edge2.step(endsRow);
        key += IfThenElse(endsRow, keyToNextRow, splat(1));
        rise += IfThenElse(hn::RebindMask(floatTag, endsRow), start.riseToNextRow, start.riseToNextColumn);
    }
    return count;
}

template <auto Add>
HWY_INLINE void addFragments(Tile& tile, const SmallFragments& fragments, std::uint32_t firstEntry) {
    for (int i = 0, count = fragments.count; i < count; ++i) {
        const std::uint32_t key = fragments.keys[i];
        (tile.*Add)(key % tilePixels, fragments.depths[i], firstEntry + key / tilePixels);
    }
}

/// `triangles` are numbers within the cluster, followed by a vector of any valid ones. Each step is a loop of its own,
/// short enough for the processor to overlap its turns.
HWY_NOINLINE inline void drawSmallTriangles(Tile& tile, const ScreenCluster& cluster, const std::uint32_t* triangles,
                                            int count, std::uint32_t firstElement) {
    const SampleAxis columns(tile.origin.x, tile.rect.width()), rows(tile.origin.y, tile.rect.height());
    const std::uint32_t firstEntry = std::exchange(tile.entryCount, tile.entryCount + count);
    const int vectors = (count + lanes - 1) / lanes;
    CornerValues corners[Cluster::maxElements / lanes];
    for (int i = 0; i < vectors; ++i) {
        corners[i] = loadCorners(cluster, triangles + i * lanes);
        store(load(triangles + i * lanes) + splat(int(firstElement)), &tile.elements[firstEntry + i * lanes]);
    }
    Walk walks[Cluster::maxElements / lanes];
    for (int i = 0; i < vectors; ++i)
        beginWalk(walks[i], columns, rows, corners[i], laneNumbers() + splat(i * lanes), count);
    SmallFragments fragments;
    for (int i = 0; i < vectors; ++i)
        fragments.count = walkBoxes(walks[i], fragments, fragments.count);
    if (tile.opaque)
        return addFragments<&Tile::addSolidFragment>(tile, fragments, firstEntry);
    addFragments<&Tile::addPendingFragment>(tile, fragments, firstEntry);
    resolvePendingIfFull(tile);
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
