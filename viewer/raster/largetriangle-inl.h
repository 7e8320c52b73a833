// Rasterizes one triangle of any size, a vector of pixels at a time.
#if defined(CGSCENE_RASTER_LARGETRIANGLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_LARGETRIANGLE_INL_H
#undef CGSCENE_RASTER_LARGETRIANGLE_INL_H
#else
#define CGSCENE_RASTER_LARGETRIANGLE_INL_H
#endif

#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// Not negative at the pixels on its inner side, counted from the corner of the triangle's box.
struct Edge {
    int perColumn;
    int perRow;
    int start;
};

/// Corners are in subpixels from the corner of the box, clockwise on the screen.
HWY_INLINE Edge edgeBetween(const glm::ivec2& from, const glm::ivec2& to) {
    constexpr std::int64_t farAway = 1 << 30;
    const int a = from.y - to.y, b = to.x - from.x;
    // A sample exactly on an edge belongs to the triangle if that is its left or top edge.
    const int excluded = 2 * a + int(b > 0) <= 0 ? 1 : 0;
    const std::int64_t start = (-std::int64_t(a) * from.x - std::int64_t(b) * from.y - excluded) >> subpixelBits;
    return {a, b, int(std::clamp(start, -farAway, farAway))};
}

/// Depth over the box. It comes from corners that are not snapped, which would tilt a plane by more than a decal's
/// height.
struct DepthPlane {
    float perColumn;
    float perRow;
    float start;
    float lowest;
    float highest;
};

HWY_INLINE DepthPlane depthPlane(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, const glm::ivec2& corner) {
    const glm::dvec3 normal = glm::cross(glm::dvec3(b) - glm::dvec3(a), glm::dvec3(c) - glm::dvec3(a));
    const glm::dvec2 slope = glm::dvec2(normal) * (normal.z != 0 ? -1 / normal.z : 0);
    return {float(slope.x * subpixels), float(slope.y * subpixels),
            float(a.z + glm::dot(slope, glm::dvec2(corner) - glm::dvec2(a))), std::min(std::min(a.z, b.z), c.z),
            std::max(std::max(a.z, b.z), c.z)};
}

struct LargeTriangle {
    std::array<Edge, 3> edges;
    DepthPlane depth;
    std::uint32_t firstPixel;
    int width;
    int height;
    std::uint32_t entry;
};

/// For a vector of strips from column `left`, the first and last row that each can have pixels in.
HWY_INLINE void findRows(const LargeTriangle& triangle, int left, std::int32_t* tops, std::int32_t* bottoms) {
    const Floats columns = toFloats(laneNumbers() * splat(lanes) + splat(left));
    Floats top = splat(0.0F), bottom = splat(float(triangle.height - 1));
    for (const Edge& edge : triangle.edges) {
        const Floats perColumn = splat(float(edge.perColumn)), perRow = splat(float(edge.perRow));
        const Floats best = MulAdd(columns, perColumn,
                                   MulAdd(ZeroIfNegative(perColumn), splat(lanes - 1.0F), splat(float(edge.start))));
        // The margin covers the rounding of values up to 2³⁰.
        const Floats crossing = MulAdd(Abs(perColumn), splat(1e-3F), best) / Neg(perRow);
        top = IfThenElse(perRow > splat(0.0F), Max(top, crossing - splat(0.01F)), top);
        bottom = IfThenElse(perRow < splat(0.0F), Min(bottom, crossing + splat(0.01F)), bottom);
    }
    store(toInts(Ceil(Min(top, splat(float(triangle.height))))), tops);
    store(toInts(Floor(Max(bottom, splat(-1.0F)))), bottoms);
}

template <bool Opaque>
HWY_INLINE void fillStrip(Tile& tile, const LargeTriangle& triangle, int left, int top, int bottom) {
    const Ints columns = laneNumbers() + splat(left);
    const auto& [edge0, edge1, edge2] = triangle.edges;
    Ints side0 = columns * splat(edge0.perColumn) + splat(edge0.start + top * edge0.perRow);
    Ints side1 = columns * splat(edge1.perColumn) + splat(edge1.start + top * edge1.perRow);
    Ints side2 = columns * splat(edge2.perColumn) + splat(edge2.start + top * edge2.perRow);
    const DepthPlane& plane = triangle.depth;
    const Floats topDepths = MulAdd(toFloats(columns), splat(plane.perColumn), splat(plane.start));
    const Ints entry = splat(int(triangle.entry));
    Floats row = splat(float(top));
    const int end = int(triangle.firstPixel) + left + bottom * tileStride;
    for (int pixel = int(triangle.firstPixel) + left + top * tileStride; pixel <= end; pixel += tileStride) {
        const Floats depths =
            Min(Max(MulAdd(row, splat(plane.perRow), topDepths), splat(plane.lowest)), splat(plane.highest));
        const Floats before = load(tile.depths + pixel);
        const auto shows = AndNot(negativeLanes(Or3(side0, side1, side2)), depths > before);
        if constexpr (Opaque) {
            store(IfThenElse(shows, depths, before), tile.depths + pixel);
            store(IfThenElse(hn::RebindMask(intTag, shows), entry, load(tile.entries() + pixel)),
                  tile.entries() + pixel);
        } else {
            PendingFragments& pending = tile.pending;
            const Packer pack(bitsOf(shows));
            store(pack.order() + splat(pixel), pending.pixels + pending.count);
            store(pack(depths), pending.depths + pending.count);
            store(entry, pending.entries + pending.count);
            pending.count += pack.count();
        }
        side0 += splat(edge0.perRow);
        side1 += splat(edge1.perRow);
        side2 += splat(edge2.perRow);
        row += splat(1.0F);
    }
}

/// Goes down strips one vector wide, each only as far as the triangle reaches in it, so that slivers stay cheap.
template <bool Opaque>
HWY_INLINE void fill(Tile& tile, const LargeTriangle& triangle) {
    for (int left = 0; left < triangle.width; left += lanes * lanes) {
        std::int32_t tops[lanes], bottoms[lanes];
        findRows(triangle, left, tops, bottoms);
        for (int strip = 0; strip < lanes && left + strip * lanes < triangle.width; ++strip)
            fillStrip<Opaque>(tile, triangle, left + strip * lanes, tops[strip], bottoms[strip]);
    }
}

/// Corners are x and y in subpixels from the picture's centre, within the guard band, and a depth. A front face runs
/// clockwise on the screen.
HWY_NOINLINE inline void drawLargeTriangle(Tile& tile, const glm::vec3& a, const glm::vec3& b, const glm::vec3& c,
                                           std::uint32_t entry, bool doubleSided) {
    const auto snapped = [&](const glm::vec3& corner) {
        return glm::ivec2(std::lrint(corner.x), std::lrint(corner.y)) - tile.origin;
    };
    glm::ivec2 p = snapped(a), q = snapped(b), r = snapped(c);
    const std::int64_t area = std::int64_t(q.x - p.x) * (r.y - p.y) - std::int64_t(r.x - p.x) * (q.y - p.y);
    if (area == 0 || (area < 0 && !doubleSided))
        return;
    if (area < 0)
        std::swap(q, r);
    glm::ivec2 first = glm::max((glm::min(glm::min(p, q), r) + (subpixels - 1)) >> subpixelBits, 0);
    const glm::ivec2 last =
        glm::min(glm::max(glm::max(p, q), r) >> subpixelBits, glm::ivec2(tile.rect.width(), tile.rect.height()) - 1);
    if (first.x > last.x || first.y > last.y)
        return;
    first.x &= -lanes;
    const glm::ivec2 corner = first * subpixels;
    const LargeTriangle triangle{
        {edgeBetween(p - corner, q - corner), edgeBetween(q - corner, r - corner), edgeBetween(r - corner, p - corner)},
        depthPlane(a, b, c, corner + tile.origin),
        std::uint32_t(first.y * tileStride + first.x),
        last.x - first.x + 1,
        last.y - first.y + 1,
        entry};
    if (tile.opaque) {
        fill<true>(tile, triangle);
    } else {
        fill<false>(tile, triangle);
        resolvePendingIfFull(tile);
    }
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
