#include "matching.h"

#include "nearesttree.h"
#include "scene/hierarchy.h"
#include "tolerances.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

namespace cgscene::comparison {
namespace {

using Tree = NearestTree<12>;
using Nodes = std::array<std::vector<int>, 2>;
constexpr double anywhere = std::numeric_limits<double>::infinity();

enum Likeness {
    Any,
    SameTriangleCount,
    Twins, ///< Also the colours and the number of nodes below, which tell coincident nodes apart.
};

/// What two nodes must share to be paired in one round, and how near they must be, as a share of their size.
struct Round {
    bool name;
    Likeness likeness;
    double radius;
};

/// One scene, with what tells its nodes apart.
struct Side {
    explicit Side(const Evaluation& evaluated) : evaluation(evaluated), scene(evaluated.scene()) {}

    /// Sums up what is below each node. Unlike a box, the mean of the centres of what is drawn turns with the node.
    void survey() {
        children = ChildLists(*scene.parents);
        centres.assign(scene.nodeCount(), glm::dvec4(0));
        counts.assign(scene.nodeCount(), 1);
        for (const int node : evaluation.order() | std::views::reverse) {
            // Pivots count only where nothing is drawn.
            const Box& box = evaluation.instanceBox(node);
            centres[node] +=
                box.empty() ? 1e-12 * glm::dvec4(evaluation.world(node)[3], 1) : glm::dvec4(box.center(), 1);
            if (const int parent = scene.parents[node]; parent >= 0) {
                centres[parent] += centres[node];
                counts[parent] += counts[node];
            }
        }
    }

    double size(int node) const { return sizeOf(evaluation.subtreeBox(node)); }

    /// Its centre decides. Extent, pivot and direction, which formats bake in their own ways, only break ties.
    Tree::Point features(int node, const Affine& motion = Affine(1)) const {
        const Affine world = compose(motion, evaluation.world(node));
        const glm::dvec4& sum = centres[node];
        const glm::dvec3 centre = transformPoint(motion, glm::dvec3(sum) / sum.w);
        const bool draws = !evaluation.subtreeBox(node).empty();
        const glm::dvec3 extent =
            draws ? 0.05 * transformBox(motion, evaluation.subtreeBox(node)).size() : glm::dvec3(0);
        const glm::dvec3 pivot = 1e-4 * (world[3] - centre), skew = world[0] + 2.0 * world[1] + 4.0 * world[2];
        const glm::dvec3 direction = skew * (1e-4 * (draws ? size(node) : 1) / (glm::length(skew) + 1e-300));
        return {centre.x, centre.y, centre.z, extent.x,    extent.y,    extent.z,
                pivot.x,  pivot.y,  pivot.z,  direction.x, direction.y, direction.z};
    }

    std::uint64_t key(int node, const Round& round) const {
        const std::uint64_t name = round.name ? names[node] : 0;
        const int mesh = scene.meshIndices[node];
        std::uint32_t content = round.likeness == Twins ? counts[node] * 40503U : 0;
        if (round.likeness == Any || mesh < 0)
            return name << 32 | content;
        content += 1 + std::uint32_t(scene.meshes[mesh]->triangleCount()) * 65599;
        for (const Primitive& primitive : scene.meshes[mesh]->primitives()) {
            if (primitive.material >= 0 && round.likeness == Twins) {
                const glm::uvec4 color(glm::clamp(scene.materials[primitive.material].baseColor, 0.0F, 1.0F) * 31.3F);
                content += primitive.elementCount() * (color.r << 10 | color.g << 5 | color.b);
            }
        }
        return name << 32 | content;
    }

    const Evaluation& evaluation;
    const Scene& scene;
    std::vector<int> names; ///< Equal names have equal numbers, across both sides.
    std::vector<int> partners;
    ChildLists children;
    std::vector<glm::dvec4> centres;
    std::vector<std::uint32_t> counts;
};

class Matcher {
public:
    Matcher(const Evaluation& before, const Evaluation& after) : m_sides{Side(before), Side(after)} {}

    Matching run() {
        matchUniqueNames();
        if (std::ranges::count(before().partners, -1) > 0 && std::ranges::count(after().partners, -1) > 0)
            matchTheRest();
        return {std::move(m_sides[0].partners), std::move(m_sides[1].partners)};
    }

private:
    const Side& before() const { return m_sides[0]; }
    const Side& after() const { return m_sides[1]; }

    void link(int a, int b) {
        m_sides[0].partners[a] = b;
        m_sides[1].partners[b] = a;
    }

    void matchUniqueNames() {
        std::vector<int> table(std::bit_ceil(2U * (before().scene.nodeCount() + after().scene.nodeCount()) + 1), -1);
        for (const int index : {0, 1}) {
            Side& side = m_sides[index];
            side.partners.assign(side.scene.nodeCount(), -1);
            for (const std::string& spelled : side.scene.names) {
                const std::string_view name = plainName(spelled);
                std::size_t slot = std::hash<std::string_view>()(name) & (table.size() - 1);
                while (table[slot] >= 0 && m_names[table[slot]].text != name)
                    slot = (slot + 1) & (table.size() - 1);
                if (table[slot] < 0) {
                    table[slot] = int(m_names.size());
                    m_names.push_back({name});
                }
                ++m_names[table[slot]].uses[index];
                m_names[table[slot]].last[index] = int(side.names.size());
                side.names.push_back(table[slot]);
            }
        }
        for (const Name& name : m_names) {
            if (name.uses == std::array{1, 1} && !name.text.empty())
                link(name.last[0], name.last[1]);
        }
    }

    void matchTheRest() {
        m_sides[0].survey();
        m_sides[1].survey();
        m_convention = conventionsOf(before().evaluation, after().evaluation, {before().partners, after().partners})[0];
        matchByChildren();
        m_pending.push_back(-1);
        for (const int node : before().evaluation.order()) {
            if (before().partners[node] >= 0)
                m_pending.push_back(node);
        }
        descend();
        // What is left has another parent than before.
        for (const Round& round : {Round{true, Twins, 0.02}, Round{true, Any, 0.02},
                                   Round{true, SameTriangleCount, anywhere}, Round{false, SameTriangleCount, 1e-3}}) {
            Nodes left{unmatched(0, before().evaluation.order()), unmatched(1, after().evaluation.order())};
            if (round.radius == anywhere)
                std::erase_if(left[0], [&](int node) { return before().scene.names[node].empty(); });
            if (!round.name)
                std::erase_if(left[0], [&](int node) { return before().scene.meshIndices[node] < 0; });
            pairUp(left, round, Affine(1), [this] { descend(); });
        }
    }

    /// Two nodes are partners if most of their children are, and their names allow it.
    void matchByChildren() {
        const auto order = before().evaluation.order();
        for (const int a : order | std::views::reverse) {
            if (before().partners[a] >= 0)
                continue;
            // Boyer and Moore's majority vote.
            int b = -1, lead = 0;
            for (const int child : before().children.of(a)) {
                if (const int partner = before().partners[child]; partner >= 0) {
                    b = lead == 0 ? after().scene.parents[partner] : b;
                    lead += b == after().scene.parents[partner] ? 1 : -1;
                }
            }
            if (lead == 0 || b < 0 || after().partners[b] >= 0)
                continue;
            const Name &nameA = m_names[before().names[a]], &nameB = m_names[after().names[b]];
            const bool renamed = nameA.uses[1] == 0 && nameB.uses[0] == 0 &&
                                 (before().scene.meshIndices[a] < 0) == (after().scene.meshIndices[b] < 0);
            if (renamed || &nameA == &nameB)
                link(a, b);
        }
    }

    std::vector<int> unmatched(int side, std::span<const int> nodes) const {
        std::vector<int> result;
        std::ranges::copy_if(nodes, std::back_inserter(result),
                             [&](int node) { return m_sides[side].partners[node] < 0; });
        return result;
    }

    /// Pairs the children of the pending nodes with those of their partners, and so on down.
    void descend() {
        while (!m_pending.empty()) {
            const int a = m_pending.back(), b = a < 0 ? -1 : before().partners[a];
            m_pending.pop_back();
            Nodes left{unmatched(0, before().children.of(a)), unmatched(1, after().children.of(b))};
            if (left[0].empty() || left[1].empty())
                continue;
            const Affine motion = a < 0 ? Affine(1) : motionOfChildren(a, b, left);
            for (const Round& round : {Round{true, Twins, 1e-5}, Round{true, Twins, 0.02}, Round{true, Any, 0.02},
                                       Round{false, SameTriangleCount, 1e-3}, Round{true, SameTriangleCount, anywhere},
                                       Round{true, Any, anywhere}}) {
                pairUp(left, round, motion, {});
                left = {unmatched(0, left[0]), unmatched(1, left[1])};
            }
        }
    }

    /// Children usually went with their parent, but they stay where they are if only its pivot changed.
    Affine motionOfChildren(int a, int b, const Nodes& children) const {
        const Affine &from = before().evaluation.world(a), &to = after().evaluation.world(b);
        if (from == to)
            return Affine(1);
        const auto misfit = [&](const Affine& motion) {
            double sum = 0;
            for (std::size_t i = 0; i < std::min<std::size_t>(children[0].size(), 3); ++i) {
                const Tree::Point point = before().features(children[0][i], motion);
                double least = anywhere;
                for (const int other : children[1]) {
                    const Tree::Point to = after().features(other);
                    least = std::min(least, Tree::gap({to, to}, point));
                }
                sum += least;
            }
            return sum;
        };
        const Affine motion = motionBetween(from, to, m_convention);
        return misfit(Affine(1)) < 0.5 * misfit(motion) ? Affine(1) : motion;
    }

    void pairUp(const Nodes& nodes, const Round& round, const Affine& motion, const std::function<void()>& linked) {
        if (nodes[0].empty() || nodes[1].empty())
            return;
        // By key, and within a key in the given order.
        std::array<std::vector<std::pair<std::uint64_t, int>>, 2> keyed;
        for (const int side : {0, 1}) {
            for (int i = 0; i < std::ssize(nodes[side]); ++i)
                keyed[side].emplace_back(m_sides[side].key(nodes[side][i], round), i);
            std::ranges::sort(keyed[side]);
        }
        const auto keyOf = [](const auto& entry) { return entry.first; };
        for (auto next = keyed[0].begin(); next != keyed[0].end();) {
            const auto own = std::ranges::equal_range(next, keyed[0].end(), next->first, {}, keyOf);
            std::vector<Tree::Item> items;
            for (const auto& [key, i] : std::ranges::equal_range(keyed[1], next->first, {}, keyOf)) {
                const Tree::Point point = after().features(nodes[1][i]);
                items.push_back({point, point, nodes[1][i]});
            }
            next = own.end();
            if (items.empty())
                continue;
            Tree tree(std::move(items));
            for (const auto& [key, i] : own) {
                if (linkNearest(nodes[0][i], tree, round, motion) && linked)
                    linked();
            }
        }
    }

    bool linkNearest(int a, Tree& tree, const Round& round, const Affine& motion) {
        const Tree::Point point = before().features(a, motion);
        const double noise = 1e-6 * std::hypot(point[0], point[1], point[2]);
        const double radius = round.radius * (before().size(a) > 0 ? before().size(a) : 0.5) + noise;
        while (before().partners[a] < 0) {
            const int slot =
                tree.nearest(point, radius, 0, [&](const Tree::Item& item) { return Tree::gap(item, point); }).slot;
            if (slot < 0)
                return false;
            tree.take(slot);
            if (after().partners[tree.id(slot)] < 0) {
                link(a, tree.id(slot));
                m_pending.push_back(a);
                return true;
            }
        }
        return false;
    }

    struct Name {
        std::string_view text;
        std::array<int, 2> uses{};
        std::array<int, 2> last{};
    };

    std::array<Side, 2> m_sides;
    std::vector<Name> m_names;
    std::vector<int> m_pending;
    Convention m_convention{1};
};

} // namespace

std::string_view plainName(std::string_view name) {
    return name.ends_with(".blend") ? name.substr(0, name.rfind("_L_")) : name;
}

std::optional<Matching> matchByIndex(const Scene& before, const Scene& after) {
    if (*before.parents != *after.parents ||
        (!before.names.sharesDataWith(after.names) && *before.names != *after.names))
        return std::nullopt;
    std::vector<int> same(before.nodeCount());
    std::iota(same.begin(), same.end(), 0);
    return Matching{same, same};
}

Matching matchNodes(const Evaluation& before, const Evaluation& after) {
    return Matcher(before, after).run();
}

} // namespace cgscene::comparison
