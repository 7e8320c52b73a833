// Two sets of elements in, the ones without a twin out. Corners are welded across both sides, and a patch of triangles
// is known by its directed outline, which no triangulation of it changes.

#include "comparesurfaces.h"

#include "parallel.h"

#include <glm/ext/vector_int3_sized.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace cgscene::comparison {
namespace {

using Corners = std::array<std::uint32_t, 3>;

/// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

std::uint64_t edgeKey(std::uint32_t from, std::uint32_t to) {
    return std::uint64_t(from) << 32 | to;
}

/// Gives points that lie within a distance of each other the same number.
class Welder {
public:
    Welder(std::size_t expected, double distance)
        : m_heads(std::bit_ceil(expected + 1), -1), m_distance(distance), m_perCell(1 / (16 * distance)) {}

    std::uint32_t idOf(const glm::dvec3& point) {
        const glm::i64vec3 own = cellOf(point), low = cellOf(point - m_distance), high = cellOf(point + m_distance);
        int id = find(own, point);
        for (int corner = 0; corner < 8 && id < 0 && low != high; ++corner) {
            const glm::i64vec3 cell(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                                    corner & 4 ? high.z : low.z);
            id = cell == own ? -1 : find(cell, point);
        }
        if (id >= 0)
            return id;
        int& head = m_heads[bucket(own)];
        m_points.push_back({point, head});
        return head = int(m_points.size()) - 1;
    }

private:
    struct Entry {
        glm::dvec3 point;
        int next;
    };

    glm::i64vec3 cellOf(const glm::dvec3& point) const {
        // Off the grid of round numbers, where modelled points gather.
        return glm::floor(glm::clamp(point * m_perCell, -1e18, 1e18) + 0.381966);
    }
    std::size_t bucket(const glm::i64vec3& cell) const {
        return mix(mix(mix(cell.x) + cell.y) + cell.z) & (m_heads.size() - 1);
    }
    int find(const glm::i64vec3& cell, const glm::dvec3& point) const {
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

/// An element's share in a patch.
struct Member {
    std::uint64_t key; ///< Of the whole patch.
    int patch;
    int element;

    auto operator<=>(const Member&) const = default;
};
using Patch = std::span<const Member>;

class Canceller {
public:
    explicit Canceller(Leftovers& state) : m_state(state), m_paints(state.before, state.after, state.looks) {}

    void run() {
        weld();
        for (const bool asPolygons : {false, true}) {
            if (m_state.elements[0].empty() || m_state.elements[1].empty())
                return;
            std::array<std::vector<Member>, 2> sides;
            parallelFor(2, m_ids[0].size() > 10'000 ? 1 : 2, [&](int begin, int end) {
                for (int side = begin; side < end; ++side)
                    sides[side] = members(side, asPolygons ? polygons(side) : std::vector<int>());
            });
            cancel(sides);
        }
    }

private:
    Topology topology(int side, int element) const {
        return (side == 0 ? m_state.before : m_state.after).primitiveOf(m_state.elements[side][element]).topology;
    }

    /// Each vertex once and in the file's order, which is kinder to the caches than the order of the corners.
    void weld() {
        Welder welder(m_state.elements[0].size() + m_state.elements[1].size(), m_state.tolerance.noise);
        std::vector<std::uint32_t> ids;
        for (const int side : {0, 1}) {
            m_ids[side].reserve(m_state.elements[side].size());
            for (std::span<const Element> rest = m_state.elements[side]; !rest.empty();) {
                const int part = rest.front().part;
                const auto ofPart =
                    rest.first(std::ranges::partition_point(rest, [&](const Element& e) { return e.part == part; }) -
                               rest.begin());
                rest = rest.subspan(ofPart.size());
                const Surface::Part& placed = (side == 0 ? m_state.before : m_state.after).parts[part];
                ids.assign(placed.primitive->positions.size(), 0);
                for (const Element& element : ofPart)
                    ids[element.vertices[0]] = ids[element.vertices[1]] = ids[element.vertices[2]] = 1;
                for (std::size_t vertex = 0; vertex < ids.size(); ++vertex) {
                    if (ids[vertex])
                        ids[vertex] =
                            welder.idOf(transformPoint(placed.placement, placed.primitive->positions[vertex]));
                }
                for (const Element& element : ofPart)
                    m_ids[side].push_back(
                        {ids[element.vertices[0]], ids[element.vertices[1]], ids[element.vertices[2]]});
            }
        }
    }

    /// Edges that run both ways cancel in the sum, which leaves the outline.
    std::uint64_t keyOf(int side, int element) const {
        const auto [a, b, c] = m_ids[side][element];
        if (topology(side, element) != Topology::Triangles)
            return mix(~edgeKey(std::min(a, b), std::max(a, b)) + int(topology(side, element)));
        const auto edge = [](std::uint32_t from, std::uint32_t to) {
            return mix(edgeKey(from, to)) - mix(edgeKey(to, from));
        };
        return edge(a, b) + edge(b, c) + edge(c, a);
    }

    /// Joins triangles across the edges that the other side does not have: the diagonals of a polygon.
    std::vector<int> polygons(int side) const {
        const auto edgesOf = [&](int of) {
            std::vector<std::pair<std::uint64_t, int>> edges;
            for (int element = 0; element < std::ssize(m_ids[of]); ++element) {
                const Corners& ids = m_ids[of][element];
                for (int corner = 0; corner < 3 && topology(of, element) == Topology::Triangles; ++corner) {
                    const auto [low, high] = std::minmax(ids[corner], ids[(corner + 1) % 3]);
                    edges.emplace_back(edgeKey(low, high), element);
                }
            }
            std::ranges::sort(edges);
            return edges;
        };
        const auto own = edgesOf(side), other = edgesOf(1 - side);
        std::vector<int> leaders(m_ids[side].size());
        std::iota(leaders.begin(), leaders.end(), 0);
        const auto leaderOf = [&](int element) {
            while (leaders[element] != element)
                element = leaders[element] = leaders[leaders[element]];
            return element;
        };
        auto cursor = other.begin();
        for (std::size_t i = 1; i < own.size(); ++i) {
            cursor = std::find_if(cursor, other.end(), [&](const auto& edge) { return edge.first >= own[i].first; });
            if (own[i].first == own[i - 1].first && (cursor == other.end() || cursor->first != own[i].first))
                leaders[leaderOf(own[i].second)] = leaderOf(own[i - 1].second);
        }
        for (int element = 0; element < std::ssize(leaders); ++element)
            leaders[element] = leaderOf(element);
        return leaders;
    }

    /// Sorted by key. Without `leaders`, each element is a patch.
    std::vector<Member> members(int side, const std::vector<int>& leaders) const {
        std::vector<std::uint64_t> keys(m_ids[side].size());
        std::vector<Member> result(keys.size());
        for (int element = 0; element < std::ssize(keys); ++element) {
            result[element] = {0, leaders.empty() ? element : leaders[element], element};
            keys[result[element].patch] += keyOf(side, element);
        }
        for (Member& member : result)
            member.key = keys[member.patch];
        std::ranges::sort(result);
        return result;
    }

    /// How the paint differs between two patches of one outline; nothing if their corners are not the same points.
    std::optional<SurfaceVerdict> overlay(Patch a, Patch b) {
        const auto cornersOf = [&](int side, Patch patch) -> const auto& {
            auto& corners = m_corners[side];
            corners.clear();
            for (const Member& member : patch) {
                const Element& element = m_state.elements[side][member.element];
                for (int corner = 0; corner < 3; ++corner)
                    corners.push_back({m_ids[side][member.element][corner], element.part, element.vertices[corner]});
            }
            std::ranges::sort(corners);
            corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
            return corners;
        };
        const auto &cornersA = cornersOf(0, a), &cornersB = cornersOf(1, b);
        for (const Corner& corner : cornersB) {
            if (!std::ranges::binary_search(cornersA, corner.id, {}, &Corner::id))
                return std::nullopt;
        }
        SurfaceVerdict verdict;
        for (const Corner& corner : cornersA) {
            const auto twins = std::ranges::equal_range(cornersB, corner.id, {}, &Corner::id);
            if (twins.empty())
                return std::nullopt;
            SurfaceVerdict paint;
            for (const Corner& twin : twins) {
                paint = {};
                m_paints.compareMaterials(corner.part, twin.part, paint);
                m_paints.compareVertices(corner.part, corner.vertex, twin.part, twin.vertex, paint);
                if (paint.samePaint())
                    break;
            }
            verdict.merge(paint);
        }
        return verdict;
    }

    /// Pairs patches that lie on each other: those of the same paint first, since files do hold coincident faces.
    void cancelCoincident(std::array<std::vector<Patch>, 2>& patches) {
        constexpr std::size_t mostTries = 64;
        for (const bool anyPaint : {false, true}) {
            std::erase_if(patches[0], [&](Patch a) {
                for (std::size_t tried = 0; tried < std::min(patches[1].size(), mostTries); ++tried) {
                    Patch& b = patches[1][patches[1].size() - 1 - tried];
                    const auto paint = overlay(a, b);
                    if (!paint || (!anyPaint && !paint->samePaint()))
                        continue;
                    m_state.verdict.merge(*paint);
                    markDone(0, a);
                    markDone(1, b);
                    b = patches[1].back();
                    patches[1].pop_back();
                    return true;
                }
                return false;
            });
        }
    }

    void markDone(int side, Patch patch) {
        for (const Member& member : patch)
            m_done[side][member.element] = true;
    }

    /// Moves the patches of that key from the front of `rest`.
    static void takePatches(Patch& rest, std::uint64_t key, std::vector<Patch>& patches) {
        patches.clear();
        while (!rest.empty() && rest.front().key <= key) {
            std::size_t size = 1;
            while (size < rest.size() && rest[size].patch == rest.front().patch)
                ++size;
            if (rest.front().key == key)
                patches.push_back(rest.first(size));
            rest = rest.subspan(size);
        }
    }

    void cancel(const std::array<std::vector<Member>, 2>& members) {
        m_done = {std::vector<bool>(members[0].size()), std::vector<bool>(members[1].size())};
        std::array<Patch, 2> rest{members[0], members[1]};
        std::array<std::vector<Patch>, 2> patches;
        while (!rest[0].empty() && !rest[1].empty()) {
            // Sorted by key, the elements lie all over memory.
            for (const int side : {0, 1}) {
                const int ahead = rest[side][std::min<std::size_t>(8, rest[side].size() - 1)].element;
                __builtin_prefetch(&m_ids[side][ahead]);
                __builtin_prefetch(&m_state.elements[side][ahead].vertices);
            }
            const std::uint64_t key = std::max(rest[0].front().key, rest[1].front().key);
            takePatches(rest[0], key, patches[0]);
            takePatches(rest[1], key, patches[1]);
            // No outline: a collapsed triangle or a closed shell, which are left to be measured.
            if (key != 0) {
                std::ranges::reverse(patches[1]);
                cancelCoincident(patches);
            }
        }
        noteFlips(members);
        dropDone(0);
        dropDone(1);
    }

    /// An outline that runs the other way is a face that was turned over.
    void noteFlips(const std::array<std::vector<Member>, 2>& members) {
        for (const Member& member : members[0]) {
            if (m_done[0][member.element] || member.key == 0 || m_state.verdict.flipped)
                continue;
            const auto twins = std::ranges::equal_range(members[1], -member.key, {}, &Member::key);
            m_state.verdict.flipped =
                !twins.empty() && !m_done[1][twins.back().element] &&
                m_state.elements[0][member.element].normal(m_state.tolerance.noise) != glm::dvec3(0);
        }
    }

    void dropDone(int side) {
        std::size_t kept = 0;
        for (std::size_t element = 0; element < m_done[side].size(); ++element) {
            if (m_done[side][element])
                continue;
            m_ids[side][kept] = m_ids[side][element];
            m_state.elements[side][kept++] = m_state.elements[side][element];
        }
        m_ids[side].resize(kept);
        m_state.elements[side].resize(kept);
    }

    struct Corner {
        std::uint32_t id;
        int part;
        std::uint32_t vertex;

        auto operator<=>(const Corner&) const = default;
    };

    Leftovers& m_state;
    Paints m_paints;
    std::array<Buffer<Corners>, 2> m_ids;
    std::array<std::vector<bool>, 2> m_done;
    std::array<std::vector<Corner>, 2> m_corners;
};

} // namespace

void cancelPatches(Leftovers& leftovers) {
    Canceller(leftovers).run();
}

} // namespace cgscene::comparison
