#include "triangulate.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace cgscene {
namespace {

using Point = glm::dvec2;
using Triangle = std::array<Point, 3>;

/// Positive where a, b, c turn left.
double turn(const Point& a, const Point& b, const Point& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The corners seen along the axis that is nearest to the polygon's normal, running counter-clockwise.
std::vector<Point> flattened(std::span<const glm::dvec3> corners) {
    glm::dvec3 normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i)
        normal += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    if (normal[axis] < 0)
        std::swap(u, v);

    std::vector<Point> points;
    points.reserve(corners.size());
    for (const glm::dvec3& corner : corners) {
        const Point point(corner[u] - corners[0][u], corner[v] - corners[0][v]);
        points.push_back(std::isfinite(point.x + point.y) ? point : Point(0));
    }
    return points;
}

/// Ear clipping (Meisters, "Polygons Have Ears", 1975). Clipping an ear can only make ears of its two neighbours, so
/// each corner is tried a few times at most, against a k-d tree of the corners that could lie inside it.
class EarClipper {
public:
    EarClipper(std::vector<Point> points, std::vector<std::uint32_t>& triangles)
        : m_points(std::move(points)), m_ring(m_points.size()), m_triangles(triangles) {
        const auto count = std::uint32_t(m_points.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            m_ring[i] = {(i + count - 1) % count, (i + 1) % count};
            if (!isConvex(i))
                m_tree.push_back({i});
        }
        buildTree(0, m_tree.size());
    }

    void run() {
        std::vector<std::uint32_t> candidates(m_points.size()), neighbours;
        std::iota(candidates.begin(), candidates.end(), 0);
        while (m_triangles.size() < 3 * (m_points.size() - 2)) {
            // Only a polygon without area, or one that crosses itself, runs out of ears.
            if (candidates.empty())
                clip(m_anyCorner, neighbours);
            // A neighbour waits for the next round, which keeps triangles small and so quick to test.
            ++m_round;
            for (const std::uint32_t corner : candidates) {
                if (m_ring[corner].waitsIn < m_round && isEar(corner))
                    clip(corner, neighbours);
            }
            candidates.swap(neighbours);
            neighbours.clear();
        }
    }

private:
    struct Corner {
        std::uint32_t previous;
        std::uint32_t next;
        std::uint32_t waitsIn = 0;
        bool clipped = false;
    };

    /// The middle entry of each range of the tree holds the box of that range.
    struct Entry {
        std::uint32_t corner;
        Point min{0};
        Point max{0};
    };

    Triangle triangleAt(std::uint32_t corner) const {
        return {m_points[m_ring[corner].previous], m_points[corner], m_points[m_ring[corner].next]};
    }

    bool isConvex(std::uint32_t corner) const {
        const auto [a, b, c] = triangleAt(corner);
        return turn(a, b, c) > 0;
    }

    bool isEar(std::uint32_t corner) const {
        if (m_ring[corner].clipped)
            return false;
        const auto [a, b, c] = triangleAt(corner);
        return a == b || b == c || a == c || (isConvex(corner) && !holdsCorner({a, b, c}, 0, m_tree.size()));
    }

    void clip(std::uint32_t corner, std::vector<std::uint32_t>& neighbours) {
        const std::uint32_t previous = m_ring[corner].previous, next = m_ring[corner].next;
        if (previous == next)
            return;
        m_triangles.insert(m_triangles.end(), {previous, corner, next});
        m_ring[corner].clipped = true;
        m_ring[previous].next = next;
        m_ring[next].previous = previous;
        m_anyCorner = next;
        for (const std::uint32_t neighbour : {previous, next}) {
            m_ring[neighbour].waitsIn = m_round;
            neighbours.push_back(neighbour);
        }
    }

    void buildTree(std::size_t begin, std::size_t end) {
        if (begin == end)
            return;
        Point min = m_points[m_tree[begin].corner], max = min;
        for (std::size_t i = begin; i < end; ++i) {
            min = glm::min(min, m_points[m_tree[i].corner]);
            max = glm::max(max, m_points[m_tree[i].corner]);
        }
        const int axis = max.x - min.x < max.y - min.y;
        const std::size_t middle = std::midpoint(begin, end);
        std::nth_element(
            m_tree.begin() + begin, m_tree.begin() + middle, m_tree.begin() + end,
            [&](const Entry& a, const Entry& b) { return m_points[a.corner][axis] < m_points[b.corner][axis]; });
        m_tree[middle].min = min;
        m_tree[middle].max = max;
        buildTree(begin, middle);
        buildTree(middle + 1, end);
    }

    static bool touches(const Triangle& triangle, const Point& min, const Point& max) {
        const auto& [a, b, c] = triangle;
        const Point low = glm::min(a, glm::min(b, c)), high = glm::max(a, glm::max(b, c));
        const auto reaches = [&](const Point& from, const Point& to) {
            return turn(from, to, {to.y > from.y ? min.x : max.x, to.x > from.x ? max.y : min.y}) >= 0;
        };
        return low.x <= max.x && low.y <= max.y && high.x >= min.x && high.y >= min.y && reaches(a, b) &&
               reaches(b, c) && reaches(c, a);
    }

    bool holdsCorner(const Triangle& triangle, std::size_t begin, std::size_t end) const {
        if (begin == end)
            return false;
        const std::size_t middle = std::midpoint(begin, end);
        const auto& [corner, min, max] = m_tree[middle];
        // The two sides of a cut to a hole share their ends, which must not block each other.
        const auto isTip = [&](const Point& point) { return std::ranges::find(triangle, point) != triangle.end(); };
        if (!touches(triangle, min, max) || (min == max && isTip(min)))
            return false;
        const Point& point = m_points[corner];
        if (!m_ring[corner].clipped && !isTip(point) && touches(triangle, point, point))
            return true;
        return holdsCorner(triangle, begin, middle) || holdsCorner(triangle, middle + 1, end);
    }

    std::vector<Point> m_points;
    std::vector<Corner> m_ring;
    std::vector<Entry> m_tree;
    std::vector<std::uint32_t>& m_triangles;
    std::uint32_t m_round = 0;
    std::uint32_t m_anyCorner = 0;
};

/// From the first corner, as modelling programs split it, unless that diagonal runs outside.
void splitQuad(std::span<const glm::dvec3> p, std::vector<std::uint32_t>& triangles) {
    const auto agreement = [&](int a, int b, int c, int d) {
        return glm::dot(glm::cross(p[b] - p[a], p[c] - p[a]), glm::cross(p[c] - p[a], p[d] - p[a]));
    };
    if (agreement(0, 1, 2, 3) <= 0 && agreement(1, 2, 3, 0) > 0)
        triangles = {1, 2, 3, 1, 3, 0};
    else
        triangles = {0, 1, 2, 0, 2, 3};
}

} // namespace

void triangulate(std::span<const glm::dvec3> corners, std::vector<std::uint32_t>& triangles) {
    triangles.clear();
    if (corners.size() == 3)
        triangles = {0, 1, 2};
    else if (corners.size() == 4)
        splitQuad(corners, triangles);
    else if (corners.size() > 4)
        EarClipper(flattened(corners), triangles).run();
}

} // namespace cgscene
