// Two sets of welded triangles in, those that are no other triangulation of a polygon of the other side out. A patch
// of triangles is known by its directed outline, which no triangulation of it changes.

#include "leftovers.h"
#include "paints.h"

#include <algorithm>
#include <numeric>

namespace cgscene::comparison {
namespace {

std::uint64_t edgeKey(std::uint32_t from, std::uint32_t to) {
    return std::uint64_t(from) << 32 | to;
}

/// An element's share in a patch.
struct Member {
    std::uint64_t key; ///< Of the whole patch.
    int patch;
    int element;

    auto operator<=>(const Member&) const = default;
};
using Patch = std::span<const Member>;
/// Each edge of each triangle, with the number of that triangle, sorted.
using Edges = Buffer<std::pair<std::uint64_t, int>>;

class Canceller {
public:
    explicit Canceller(Leftovers& state)
        : m_state(state), m_paints(state.before, state.after, state.looks), m_ids(state.points) {}

    void run() {
        std::array<Edges, 2> edges;
        std::array<std::vector<Member>, 2> sides;
        m_state.forBothSides(m_ids[0].size(), [&](int side) { edges[side] = edgesOf(side); });
        m_state.forBothSides(m_ids[0].size(), [&](int side) {
            sides[side] = members(side, polygons(side, edges[side], edges[1 - side]));
        });
        cancel(sides);
    }

private:
    Edges edgesOf(int side) const {
        Edges edges;
        for (int element = 0; element < std::ssize(m_ids[side]); ++element) {
            if (m_state.surface(side).topologyOf(m_state.elements[side][element]) != Topology::Triangles)
                continue;
            const Points& ids = m_ids[side][element];
            for (int corner = 0; corner < 3; ++corner) {
                const auto [low, high] = std::minmax(ids[corner], ids[(corner + 1) % 3]);
                edges.emplace_back(edgeKey(low, high), element);
            }
        }
        std::ranges::sort(edges);
        return edges;
    }

    /// Edges that run both ways cancel in the sum, which leaves the outline. A line or point has none.
    static std::uint64_t keyOf(const Points& points) {
        const auto edge = [](std::uint32_t from, std::uint32_t to) {
            return mix(edgeKey(from, to)) - mix(edgeKey(to, from));
        };
        return edge(points[0], points[1]) + edge(points[1], points[2]) + edge(points[2], points[0]);
    }

    /// Joins triangles across the edges that the other side does not have: the diagonals of a polygon.
    std::vector<int> polygons(int side, const Edges& own, const Edges& other) const {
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

    /// Sorted by key.
    std::vector<Member> members(int side, const std::vector<int>& leaders) const {
        std::vector<std::uint64_t> keys(m_ids[side].size());
        std::vector<Member> result(keys.size());
        for (int element = 0; element < std::ssize(keys); ++element) {
            result[element] = {0, leaders[element], element};
            keys[result[element].patch] += keyOf(m_ids[side][element]);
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
            m_done[side][member.element] = 1;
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
        m_done = {Buffer<std::uint8_t>(members[0].size(), 0), Buffer<std::uint8_t>(members[1].size(), 0)};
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
        m_state.drop(0, m_done[0]);
        m_state.drop(1, m_done[1]);
    }

    /// An outline that runs the other way is a face that was turned over.
    void noteFlips(const std::array<std::vector<Member>, 2>& members) {
        for (const Member& member : members[0]) {
            if (m_done[0][member.element] || member.key == 0 || m_state.verdict.flipped)
                continue;
            const auto twins = std::ranges::equal_range(members[1], -member.key, {}, &Member::key);
            m_state.verdict.flipped =
                !twins.empty() && !m_done[1][twins.back().element] &&
                m_state.before.placed(m_state.elements[0][member.element]).normal(m_state.tolerance.noise) !=
                    glm::dvec3(0);
        }
    }

    struct Corner {
        std::uint32_t id;
        int part;
        std::uint32_t vertex;

        auto operator<=>(const Corner&) const = default;
    };

    Leftovers& m_state;
    Paints m_paints;
    const std::array<Buffer<Points>, 2>& m_ids;
    std::array<Buffer<std::uint8_t>, 2> m_done;
    std::array<std::vector<Corner>, 2> m_corners;
};

} // namespace

void cancelPolygons(Leftovers& leftovers) {
    if (!leftovers.elements[0].empty() && !leftovers.elements[1].empty())
        Canceller(leftovers).run();
}

} // namespace cgscene::comparison
