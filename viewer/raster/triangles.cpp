// Transforms a cluster's triangles a vector at a time, drops the ones that face away or cover no sample, and sorts
// the rest into small ones, large ones and ones to clip.
#include "clipping.h"
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/triangles.cpp"
#include <hwy/foreach_target.h>

#include "largetriangle-inl.h"
#include "smalltriangles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// One corner of a vector of triangles. x and y are in subpixels.
struct Corner {
    Quads clip;
    Vectors screen;
};

HWY_INLINE Corner project(const glm::mat4& toSubpixels, const Vectors& positions) {
    const Quads clip{transformRow(toSubpixels, 0, positions), transformRow(toSubpixels, 1, positions),
                     transformRow(toSubpixels, 2, positions), transformRow(toSubpixels, 3, positions)};
    const Floats inverse = splat(1.0F) / clip.w;
    return {clip, clip.xyz() * inverse};
}

/// The lanes that are in front of the near plane or close to the end of the guard band.
HWY_INLINE unsigned wildLanes(const Tile& tile, const Corner& corner) {
    const Floats reach = splat(0.9F * guardBand * subpixels);
    const auto within = And(AbsDiff(corner.screen.x, splat(float(tile.origin.x))) < reach,
                            AbsDiff(corner.screen.y, splat(float(tile.origin.y))) < reach);
    return allLanes ^ bitsOf(And(within, corner.clip.z <= corner.clip.w));
}

/// For each side of the tile's pyramid and for the near plane, a byte with the lanes that are outside it.
HWY_INLINE std::uint64_t outsideLanes(const Tile& tile, const Quads& clip) {
    const glm::vec2 low = tile.origin - subpixels;
    const glm::vec2 high = tile.origin + glm::ivec2(tile.rect.width(), tile.rect.height()) * subpixels;
    return bitsOf(clip.x < splat(low.x) * clip.w) | bitsOf(clip.x > splat(high.x) * clip.w) << 8 |
           bitsOf(clip.y < splat(low.y) * clip.w) << 16 | bitsOf(clip.y > splat(high.y) * clip.w) << 24 |
           std::uint64_t(bitsOf(clip.z > clip.w)) << 32;
}

/// Draws the triangles that have to be clipped, and returns the lanes that do not.
HWY_NOINLINE unsigned drawClipped(Tile& tile, const std::array<Corner, 3>& corners, unsigned live,
                                  std::uint32_t element) {
    const unsigned wild = wildLanes(tile, corners[0]) | wildLanes(tile, corners[1]) | wildLanes(tile, corners[2]);
    if (!(wild & live))
        return live;
    const std::uint64_t outside =
        outsideLanes(tile, corners[0].clip) & outsideLanes(tile, corners[1].clip) & outsideLanes(tile, corners[2].clip);
    const auto missed = unsigned(outside | outside >> 8 | outside >> 16 | outside >> 24 | outside >> 32);
    std::array<std::array<glm::vec4, 3>, lanes> triangles;
    for (int i = 0; i < 3; ++i)
        storeQuads(corners[i].clip, &triangles[0][i].x, 12);
    for (unsigned bits = wild & live & ~missed; bits; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        const ClippedPolygon polygon = clipTriangle(triangles[lane], tile.origin);
        const std::uint32_t entry = tile.addEntry(element + lane);
        for (int i = 2; i < polygon.count; ++i) {
            drawLargeTriangle(tile, polygon.corners[0], polygon.corners[i - 1], polygon.corners[i], entry,
                              tile.currentDraw().surface->doubleSided);
        }
    }
    return live & ~wild;
}

HWY_INLINE void drawLarge(Tile& tile, const std::array<Vectors, 3>& corners, unsigned bits, std::uint32_t element) {
    std::array<std::array<glm::vec4, 3>, lanes> triangles;
    for (int i = 0; i < 3; ++i)
        storeQuads({corners[i].x, corners[i].y, corners[i].z, corners[i].z}, &triangles[0][i].x, 12);
    const bool doubleSided = tile.currentDraw().surface->doubleSided;
    for (; bits; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        const auto& [a, b, c] = triangles[lane];
        drawLargeTriangle(tile, a, b, c, tile.addEntry(element + lane), doubleSided);
    }
}

HWY_INLINE void queueCorner(SmallTriangles& queue, int place, int corner, const Packer& pack, const Vectors& screen) {
    store(pack(screen.x), queue.x[corner] + place);
    store(pack(screen.y), queue.y[corner] + place);
    store(pack(screen.z), queue.depth[corner] + place);
}

HWY_INLINE void sortOut(Tile& tile, const Vectors& a, const Vectors& b, const Vectors& c, unsigned live,
                        std::uint32_t element, bool doubleSided) {
    const Snapped x(a.x, b.x, c.x, tile.origin.x), y(a.y, b.y, c.y, tile.origin.y);
    const Ints lastColumn = x.lastPixel(tile.rect.width()) - x.firstPixel();
    const Ints lastRow = y.lastPixel(tile.rect.height()) - y.firstPixel();
    live &= ~bitsOf(negativeLanes(lastColumn | lastRow));
    // Rounding keeps the order of the two products, so no front face is lost.
    if (!doubleSided)
        live &= ~bitsOf(toFloats(x.b - x.a) * toFloats(y.c - y.a) < toFloats(x.c - x.a) * toFloats(y.b - y.a));
    const unsigned large = live & bitsOf(Or((lastColumn + splat(1)) * (lastRow + splat(1)) > splat(smallSamples),
                                            Max(x.high() - x.low(), y.high() - y.low()) > splat(smallSide)));
    const Packer pack(live ^ large);
    SmallTriangles& queue = tile.small;
    const int place = queue.count;
    const std::uint32_t entry = tile.entryCount;
    queueCorner(queue, place, 0, pack, a);
    queueCorner(queue, place, 1, pack, b);
    queueCorner(queue, place, 2, pack, c);
    store(laneNumbers() + splat(int(entry)), queue.entries + place);
    store(pack.order() + splat(int(element)), &tile.elements[entry]);
    queue.count = place + pack.count();
    tile.entryCount = entry + pack.count();
    if (large)
        drawLarge(tile, {a, b, c}, large, element);
}

template <bool NeedsClipping>
HWY_INLINE void drawCluster(Tile& tile, const ClusterTree::Node& cluster) {
    const Draw& draw = tile.currentDraw();
    const glm::vec4 scale(subpixels, subpixels, 1, 1);
    const glm::mat4 toSubpixels(draw.clip[0] * scale, draw.clip[1] * scale, draw.clip[2] * scale, draw.clip[3] * scale);
    const glm::vec3 pivot = draw.model->pivot;
    const glm::vec3* positions = draw.primitive->positions.data();
    const std::size_t vertexCount = draw.primitive->positions.size();
    const bool doubleSided = draw.surface->doubleSided;
    // With y down, a front face runs anticlockwise unless it is mirrored. Taken in this order, it runs clockwise.
    const int second = draw.mirrored ? 1 : 2;
    std::uint32_t tail[3 * lanes];
    for (std::uint32_t element = cluster.first, end = element + cluster.count; element < end; element += lanes) {
        const std::uint32_t* indices = &draw.tree->indices[std::size_t(element) * 3];
        unsigned live = allLanes;
        if (end - element < lanes) {
            live = (1U << (end - element)) - 1;
            std::fill(std::copy_n(indices, 3 * (end - element), tail), std::end(tail), indices[0]);
            indices = tail;
        }
        const bool hasLast = namesLast(indices, vertexCount);
        const Corner a = project(toSubpixels, loadItems<3>(positions, indices, hasLast).xyz() - splat(pivot));
        const Corner b = project(toSubpixels, loadItems<3>(positions, indices + second, hasLast).xyz() - splat(pivot));
        const Corner c =
            project(toSubpixels, loadItems<3>(positions, indices + 3 - second, hasLast).xyz() - splat(pivot));
        if constexpr (NeedsClipping)
            live = drawClipped(tile, {a, b, c}, live, element);
        sortOut(tile, a.screen, b.screen, c.screen, live, element, doubleSided);
    }
}

void draw(Tile& tile, const ClusterTree::Node& cluster, bool needsClipping) {
    if (needsClipping)
        drawCluster<true>(tile, cluster);
    else
        drawCluster<false>(tile, cluster);
    if (tile.small.count >= SmallTriangles::batch)
        flushSmall(tile);
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(draw);
HWY_EXPORT(flushSmall);

void drawTriangles(Tile& tile, const ClusterTree::Node& cluster, bool needsClipping) {
    HWY_DYNAMIC_DISPATCH(draw)(tile, cluster, needsClipping);
}

void flushSmallTriangles(Tile& tile) {
    HWY_DYNAMIC_DISPATCH(flushSmall)(tile);
}

} // namespace cgscene::raster
#endif
