// Transforms a cluster's vertices, drops the triangles that face away or cover no sample, and sorts the rest into small
// ones, large ones and ones to clip. All of it works a vector at a time.
#include "clipping.h"
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/triangles.cpp"
#include <hwy/foreach_target.h>

#include "largetriangle-inl.h"
#include "smalltriangles-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// A vertex's flags: one for each plane of the tile's pyramid that it is outside of, and this one if it is in front
/// of the near plane or close to the end of the guard band.
constexpr int wildFlag = 1;

HWY_INLINE Floats clipFlags(const Tile& tile, const Quads& clip, const Vectors& screen) {
    const glm::vec2 low = tile.origin - subpixels;
    const glm::vec2 high = tile.origin + glm::ivec2(tile.rect.width(), tile.rect.height()) * subpixels;
    const Floats reach = splat(0.9F * guardBand * subpixels);
    const auto flag = [](auto mask, int bits) HWY_ATTR { return IfThenElseZero(mask, BitCast(floatTag, splat(bits))); };
    const auto within = And(AbsDiff(screen.x, splat(low.x)) < reach, AbsDiff(screen.y, splat(low.y)) < reach);
    return Or3(flag(Not(within), wildFlag), flag(clip.z > clip.w, 2 | wildFlag),
               Or(flag(clip.x < splat(low.x) * clip.w, 4), flag(clip.x > splat(high.x) * clip.w, 8))) |
           Or(flag(clip.y < splat(low.y) * clip.w, 16), flag(clip.y > splat(high.y) * clip.w, 32));
}

/// Numbers of triangles within a cluster.
struct TriangleList {
    int count = 0;
    std::uint32_t numbers[Cluster::maxElements + lanes];

    HWY_INLINE void add(unsigned bits, int first) {
        const Packer pack(bits);
        const int place = count;
        store(pack.order() + splat(first), numbers + place);
        count = place + pack.count();
    }
};

template <bool NeedsClipping>
class ClusterDrawer {
public:
    HWY_INLINE ClusterDrawer(Tile& tile, const Cluster& cluster)
        : m_tile(tile), m_draw(tile.currentDraw()), m_cluster(cluster) {
        m_screen.corners = cluster.corners;
    }

    HWY_INLINE void run() {
        loadVertices();
        if (!projectVertices())
            return;
        sortOut();
        drawLarge();
        if constexpr (NeedsClipping)
            drawClipped();
        // Triangles with few samples go together, since a vector takes as long as its largest box.
        for (int i = 0; i < m_small.count; i += lanes)
            store(load(m_small.numbers + i), m_tiny.numbers + m_tiny.count + i);
        const int count = m_tiny.count + m_small.count;
        store(splat(0), m_tiny.numbers + count);
        if (count > 0)
            drawSmallTriangles(m_tile, m_screen, m_tiny.numbers, count, m_cluster.firstElement);
    }

private:
    HWY_INLINE void loadVertices() {
        const glm::vec4 scale(subpixels, subpixels, 1, 1);
        const glm::mat4 toSubpixels(m_draw.clip[0] * scale, m_draw.clip[1] * scale, m_draw.clip[2] * scale,
                                    m_draw.clip[3] * scale);
        const Vectors pivot = splat(m_draw.model->pivot);
        const glm::vec3* positions = m_draw.primitive->positions.data();
        const Ints last = splat(int(m_draw.primitive->positions.size() - 1));
        for (int i = 0, count = m_cluster.vertexCount; i * lanes < count; ++i) {
            const std::uint32_t* vertices = m_cluster.vertices + i * lanes;
            const Vectors local = loadItems(positions, vertices, bitsOf(load(vertices) == last) != 0).xyz() - pivot;
            m_clip[i] = {transformRow(toSubpixels, 0, local), transformRow(toSubpixels, 1, local),
                         transformRow(toSubpixels, 2, local), transformRow(toSubpixels, 3, local)};
            hwy::Prefetch(m_cluster.corners + i * 32);
        }
    }

    /// Returns whether the cluster may show. Its vertices tell that much more exactly than its box did.
    HWY_INLINE bool projectVertices() {
        Vectors low = splat(glm::vec3(1e30F)), high = splat(glm::vec3(-1e30F));
        for (int i = 0, count = m_cluster.vertexCount; i * lanes < count; ++i) {
            const Vectors screen = m_clip[i].xyz() * (splat(1.0F) / m_clip[i].w);
            const Floats flags = NeedsClipping ? clipFlags(m_tile, m_clip[i], screen) : screen.z;
            storeQuads({screen.x, screen.y, screen.z, flags}, &m_screen.vertices[i * lanes].x, 4);
            low = {Min(low.x, screen.x), Min(low.y, screen.y), low.z};
            high = {Max(high.x, screen.x), Max(high.y, screen.y), Max(high.z, screen.z)};
        }
        if constexpr (NeedsClipping)
            return true;
        const auto least = [](Floats values) HWY_ATTR { return GetLane(toInts(MinOfLanes(floatTag, values))); };
        const auto most = [](Floats values) HWY_ATTR { return GetLane(toInts(MaxOfLanes(floatTag, values))); };
        const glm::ivec2 corner(m_tile.rect.left, m_tile.rect.top);
        const glm::i16vec2 first(
            corner + ((glm::ivec2(least(low.x), least(low.y)) - m_tile.origin + (subpixels - 1)) >> subpixelBits));
        const glm::i16vec2 last(corner + ((glm::ivec2(most(high.x), most(high.y)) - m_tile.origin) >> subpixelBits));
        const PixelRect rect = PixelRect{first.x, first.y, last.x, last.y} & m_tile.rect;
        return !rect.empty() && mayShow(m_tile, rect, GetLane(MaxOfLanes(floatTag, high.z)));
    }

    /// With y down, a front face runs anticlockwise unless it is mirrored. With this one second, it runs clockwise.
    HWY_INLINE int second() const { return m_draw.mirrored ? 1 : 2; }

    HWY_INLINE void sortOut() {
        const SampleAxis columns(m_tile.origin.x, m_tile.rect.width()), rows(m_tile.origin.y, m_tile.rect.height());
        const unsigned oneSided = m_draw.surface->doubleSided ? 0 : allLanes;
        const int count = m_cluster.elementCount;
        const std::uint16_t* corners[3] = {m_cluster.corners, m_cluster.corners + second(),
                                           m_cluster.corners + 3 - second()};
        Ints sizes[Cluster::maxElements / lanes];
        unsigned live[Cluster::maxElements / lanes];
        for (int i = 0; i * lanes < count; ++i) {
            const auto corner = [&](int index) HWY_ATTR {
                const std::uint16_t* places = corners[index] + 3 * lanes * std::size_t(i);
                return loadQuadsAt([&](int lane) { return &m_screen.vertices[places[3 * lane]].x; });
            };
            const Quads a = corner(0), b = corner(1), c = corner(2);
            const Snapped x(a.x, b.x, c.x), y(a.y, b.y, c.y);
            const Ints lastColumn = columns.lastUpTo(x.high()) - columns.firstFrom(x.low());
            const Ints lastRow = rows.lastUpTo(y.high()) - rows.firstFrom(y.low());
            // Rounding keeps the order of the two products, so no front face is lost.
            const unsigned back =
                bitsOf(toFloats(x.b - x.a) * toFloats(y.c - y.a) < toFloats(x.c - x.a) * toFloats(y.b - y.a));
            live[i] = allLanes & ~(bitsOf(negativeLanes(lastColumn | lastRow)) | (back & oneSided));
            const Ints longSides = hn::ShiftRight<smallSideBits>((x.high() - x.low()) | (y.high() - y.low()));
            sizes[i] =
                IfThenElse(longSides == splat(0), (lastColumn + splat(1)) * (lastRow + splat(1)), splat(tilePixels));
            if constexpr (NeedsClipping)
                live[i] &= ~takeWild(a.w, b.w, c.w, i * lanes);
        }
        live[(count - 1) / lanes] &= allLanes >> (-count & (lanes - 1));
        for (int i = 0; i * lanes < count; ++i) {
            const unsigned beyondTiny = live[i] & bitsOf(sizes[i] > splat(tinySamples));
            const unsigned large = live[i] & bitsOf(sizes[i] > splat(smallSamples));
            m_tiny.add(live[i] ^ beyondTiny, i * lanes);
            m_small.add(beyondTiny ^ large, i * lanes);
            m_large.add(large, i * lanes);
        }
    }

    /// Returns the lanes that have a wild corner, and lists the ones among them that may reach the tile.
    HWY_INLINE unsigned takeWild(Floats a, Floats b, Floats c, int first) {
        const unsigned wild = bitsOf(TestBit(BitCast(intTag, Or3(a, b, c)), splat(wildFlag)));
        const unsigned outside = bitsOf(BitCast(intTag, a & b & c) > splat(wildFlag));
        m_wild.add(wild & ~outside & bitsOf(laneNumbers() < splat(m_cluster.elementCount - first)), first);
        return wild;
    }

    HWY_INLINE void drawLarge() {
        for (const std::uint32_t triangle : std::span(m_large.numbers, m_large.count)) {
            drawLargeTriangle(m_tile, m_screen.corner(triangle, 0), m_screen.corner(triangle, second()),
                              m_screen.corner(triangle, 3 - second()),
                              m_tile.addEntry(m_cluster.firstElement + triangle), m_draw.surface->doubleSided);
        }
    }

    HWY_INLINE void drawClipped() {
        const auto clipOf = [&](std::uint32_t triangle, int corner) HWY_ATTR {
            const int vertex = m_cluster.corners[3 * triangle + corner], lane = vertex % lanes;
            const Quads& clip = m_clip[vertex / lanes];
            return glm::vec4(ExtractLane(clip.x, lane), ExtractLane(clip.y, lane), ExtractLane(clip.z, lane),
                             ExtractLane(clip.w, lane));
        };
        for (const std::uint32_t triangle : std::span(m_wild.numbers, m_wild.count)) {
            const ClippedPolygon polygon = clipTriangle(
                {clipOf(triangle, 0), clipOf(triangle, second()), clipOf(triangle, 3 - second())}, m_tile.origin);
            const std::uint32_t entry = m_tile.addEntry(m_cluster.firstElement + triangle);
            for (int i = 2; i < polygon.count; ++i) {
                drawLargeTriangle(m_tile, polygon.corners[0], polygon.corners[i - 1], polygon.corners[i], entry,
                                  m_draw.surface->doubleSided);
            }
        }
    }

    Quads m_clip[Cluster::maxVertices / lanes];
    ScreenCluster m_screen;
    TriangleList m_tiny, m_small, m_large, m_wild;
    Tile& m_tile;
    const Draw& m_draw;
    const Cluster& m_cluster;
};

void draw(Tile& tile, const Cluster& cluster, bool needsClipping) {
    if (needsClipping)
        ClusterDrawer<true>(tile, cluster).run();
    else
        ClusterDrawer<false>(tile, cluster).run();
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(draw);

void drawTriangles(Tile& tile, const Cluster& cluster, bool needsClipping) {
    HWY_DYNAMIC_DISPATCH(draw)(tile, cluster, needsClipping);
}

} // namespace cgscene::raster
#endif
