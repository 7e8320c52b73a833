// Two sets of elements in, numbers for their corners out: corners within rounding of each other get the same one.

#include "leftovers.h"

#include <glm/ext/vector_int3_sized.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace cgscene::comparison {
namespace {

/// A hash table of points by the cell of a grid that they lie in.
class Welder {
public:
    Welder(std::size_t expected, double distance)
        : m_heads(std::bit_ceil(expected + 1), -1), m_distance(distance), m_perCell(1 / (16 * distance)) {
        m_points.reserve(expected);
    }

    /// -1 if no point is near. Any thread may ask while none adds.
    int find(const glm::dvec3& point) const {
        const glm::i64vec3 own = cellOf(point);
        int id = findIn(own, point);
        if (id >= 0)
            return id;
        const glm::i64vec3 low = cellOf(point - m_distance), high = cellOf(point + m_distance);
        for (auto x = low.x; x <= high.x; ++x) {
            for (auto y = low.y; y <= high.y; ++y) {
                for (auto z = low.z; z <= high.z && id < 0; ++z)
                    id = own == glm::i64vec3(x, y, z) ? -1 : findIn({x, y, z}, point);
            }
        }
        return id;
    }

    int findOrAdd(const glm::dvec3& point) {
        if (const int id = find(point); id >= 0)
            return id;
        int& head = m_heads[bucket(cellOf(point))];
        m_points.push_back({point, head});
        return head = int(m_points.size()) - 1;
    }

    /// Asks ahead for the memory that `find` needs: the bucket of a later point, and the first entry of a sooner one.
    void prefetch(const glm::dvec3& sooner, const glm::dvec3& later) const {
        __builtin_prefetch(&m_heads[bucket(cellOf(later))]);
        __builtin_prefetch(m_points.data() + std::max(m_heads[bucket(cellOf(sooner))], 0));
    }

private:
    struct Entry {
        glm::dvec3 point;
        int next;
    };

    glm::i64vec3 cellOf(const glm::dvec3& point) const {
        // Off the grid of round numbers, where modelled points gather.
        const glm::dvec3 scaled = glm::clamp(point * m_perCell, -1e18, 1e18) + 0.381966;
        return glm::i64vec3(scaled) - glm::i64vec3(glm::lessThan(scaled, glm::dvec3(0)));
    }
    std::size_t bucket(const glm::i64vec3& cell) const {
        return mix(cell.x * 0x9e3779b97f4a7c15U + cell.y * 0xc2b2ae3d27d4eb4fU + cell.z) & (m_heads.size() - 1);
    }
    int findIn(const glm::i64vec3& cell, const glm::dvec3& point) const {
        int best = -1;
        double nearest = m_distance * m_distance;
        for (int id = m_heads[bucket(cell)]; id >= 0 && nearest > 0; id = m_points[id].next) {
            const glm::dvec3 offset = m_points[id].point - point;
            if (const double squared = glm::dot(offset, offset); squared <= nearest) {
                nearest = squared;
                best = id;
            }
        }
        return best;
    }

    Buffer<int> m_heads;
    Buffer<Entry> m_points;
    double m_distance;
    double m_perCell;
};

/// Lists each vertex that the elements use once, and makes `points` the indices into that list.
Buffer<glm::dvec3> listVertices(const Surface& surface, std::span<const Element> elements, Buffer<Points>& points) {
    Buffer<glm::dvec3> vertices;
    Buffer<std::uint32_t> numbers;
    points.reserve(elements.size());
    while (!elements.empty()) {
        const int part = elements.front().part;
        const std::span ofPart(elements.begin(), std::ranges::upper_bound(elements, part, {}, &Element::part));
        elements = elements.subspan(ofPart.size());
        const Array<glm::vec3>& positions = surface.parts[part].primitive->positions;
        numbers.assign(positions.size(), 0);
        for (const auto& [used, owner] : ofPart)
            numbers[used[0]] = numbers[used[1]] = numbers[used[2]] = 1;
        for (std::size_t vertex = 0; vertex < numbers.size(); ++vertex) {
            if (std::exchange(numbers[vertex], vertices.size()))
                vertices.push_back(transformPoint(surface.parts[part].placement, positions[vertex]));
        }
        for (const auto& [used, owner] : ofPart)
            points.push_back({numbers[used[0]], numbers[used[1]], numbers[used[2]]});
    }
    return vertices;
}

} // namespace

void weldCorners(Leftovers& state) {
    std::array<Buffer<glm::dvec3>, 2> vertices;
    state.forBothSides(state.elements[0].size(), [&](int side) {
        vertices[side] = listVertices(state.surface(side), state.elements[side], state.points[side]);
    });
    std::array ids{Buffer<int>(vertices[0].size(), -1), Buffer<int>(vertices[1].size(), -1)};
    Welder welder(vertices[0].size() + vertices[1].size(), state.tolerance.noise);
    const auto number = [&](int side, std::size_t begin, std::size_t end, const auto& idOf) {
        const Buffer<glm::dvec3>& own = vertices[side];
        for (std::size_t i = begin; i < end; ++i) {
            if (ids[side][i] >= 0)
                continue;
            if (i + 16 < end)
                welder.prefetch(own[i + 8], own[i + 16]);
            ids[side][i] = idOf(own[i]);
        }
    };
    const auto find = [&](const glm::dvec3& point) { return welder.find(point); };
    const auto add = [&](const glm::dvec3& point) { return welder.findOrAdd(point); };
    // Adding takes one core. So the side with fewer vertices goes first, and the other mostly looks its points up.
    const int first = vertices[1].size() < vertices[0].size(), second = 1 - first;
    number(first, 0, vertices[first].size(), add);
    parallelFor(vertices[second].size(), 16384,
                [&](std::size_t begin, std::size_t end) { number(second, begin, end, find); });
    number(second, 0, vertices[second].size(), add);
    state.forBothSides(state.elements[0].size(), [&](int side) {
        for (Points& points : state.points[side]) {
            for (std::uint32_t& point : points)
                point = ids[side][point];
        }
    });
}

void Leftovers::drop(int side, std::span<const std::uint8_t> done) {
    std::size_t kept = 0;
    for (std::size_t element = 0; element < done.size(); ++element) {
        if (done[element])
            continue;
        points[side][kept] = points[side][element];
        elements[side][kept++] = elements[side][element];
    }
    points[side].resize(kept);
    elements[side].resize(kept);
}

} // namespace cgscene::comparison
