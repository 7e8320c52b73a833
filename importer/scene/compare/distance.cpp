// Elements without a twin in, their distance from the other surface out. A surface that was cut up differently passes.

#include "leftovers.h"
#include "nearesttree.h"
#include "paints.h"

namespace cgscene::comparison {
namespace {

using Tree = NearestTree<3>;
constexpr double infinity = std::numeric_limits<double>::infinity();

Tree::Point pointOf(const glm::dvec3& v) {
    return {v.x, v.y, v.z};
}

Box boxOf(const PlacedElement& element) {
    const auto& [a, b, c] = element.corners;
    return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
}

double distanceToSegment(const glm::dvec3& point, const glm::dvec3& from, const glm::dvec3& to) {
    const glm::dvec3 along = to - from;
    const double squared = glm::dot(along, along);
    const double share = squared > 0 ? glm::clamp(glm::dot(point - from, along) / squared, 0.0, 1.0) : 0;
    return glm::distance(point, from + along * share);
}

double distanceTo(const PlacedElement& element, const glm::dvec3& point) {
    const glm::dvec3 normal = element.normal(0);
    bool above = normal != glm::dvec3(0);
    double nearest = infinity;
    for (int corner = 0; corner < 3; ++corner) {
        const glm::dvec3 &from = element.corners[corner], &to = element.corners[(corner + 1) % 3];
        above = above && glm::dot(glm::cross(to - from, point - from), normal) >= 0;
        nearest = std::min(nearest, distanceToSegment(point, from, to));
    }
    return above ? std::min(nearest, std::abs(glm::dot(point - element.corners[0], normal)) / glm::length(normal))
                 : nearest;
}

/// The elements of a surface that reach into a box.
std::vector<PlacedElement> elementsIn(const Surface& surface, Topology topology, const Box& box) {
    std::vector<PlacedElement> found;
    std::mutex mutex;
    for (int part = 0; part < std::ssize(surface.parts); ++part) {
        if (surface.parts[part].primitive->topology != topology)
            continue;
        std::map<std::size_t, std::vector<PlacedElement>> pieces;
        parallelFor(surface.parts[part].primitive->elementCount(), 65536, [&](std::size_t begin, std::size_t end) {
            std::vector<PlacedElement> piece;
            for (std::size_t index = begin; index < end; ++index) {
                const PlacedElement element = surface.placed(surface.element(part, index));
                const Box own = boxOf(element);
                if (glm::all(glm::lessThanEqual(own.min, box.max)) && glm::all(glm::lessThanEqual(box.min, own.max)))
                    piece.push_back(element);
            }
            const std::scoped_lock lock(mutex);
            pieces[begin] = std::move(piece);
        });
        for (const auto& [begin, piece] : pieces)
            found.insert(found.end(), piece.begin(), piece.end());
    }
    return found;
}

Tree treeOf(const std::vector<PlacedElement>& elements) {
    std::vector<Tree::Item> items;
    items.reserve(elements.size());
    for (const PlacedElement& element : elements) {
        const Box box = boxOf(element);
        items.push_back({pointOf(box.min), pointOf(box.max), int(items.size())});
    }
    return Tree(std::move(items));
}

/// Measures one side's leftovers against the other side's surface, as far as that is near them.
class Gauge {
public:
    Gauge(const Leftovers& state, int side, Topology topology, const Box& around)
        : m_state(state), m_side(side), m_topology(topology),
          m_targets(elementsIn(state.surface(1 - side), topology, around)), m_tree(treeOf(m_targets)) {}

    void measure(const PlacedElement& element, Paints& paints, SurfaceVerdict& verdict) const {
        const glm::dvec3 normal = element.normal(m_state.tolerance.distance);
        // Readers drop triangles without area, and nobody sees them.
        if (m_topology == Topology::Triangles && element.normal(m_state.tolerance.noise * 1e-3) == glm::dvec3(0))
            return;
        const auto any = [](const PlacedElement&) { return true; };
        const auto& [a, b, c] = element.corners;
        const glm::dvec3 centre = (a + b + c) / 3.0;
        bool onSurface = true;
        for (const glm::dvec3& point : {a, b, c, centre}) {
            const Tree::Found found = nearest(point, infinity, any);
            verdict.distance = std::max(verdict.distance, found.slot < 0 ? 0 : found.distance);
            onSurface &= found.slot >= 0 && found.distance <= m_state.tolerance.distance;
        }
        verdict.reshaped |= !onSurface;
        if (!onSurface || (m_topology == Topology::Triangles && normal == glm::dvec3(0)))
            return;

        const auto facing = [&](const PlacedElement& target) {
            return glm::dot(normal, target.normal(m_state.tolerance.noise)) >= 0;
        };
        const auto paintOf = [&](const PlacedElement& target) {
            SurfaceVerdict paint;
            paints.compareMaterials((m_side == 0 ? element : target).part, (m_side == 0 ? target : element).part,
                                    paint);
            return paint;
        };
        const auto alike = [&](const PlacedElement& target) { return facing(target) && paintOf(target).samePaint(); };
        if (nearest(centre, m_state.tolerance.distance, alike).slot >= 0)
            return;
        if (const int slot = nearest(centre, m_state.tolerance.distance, facing).slot; slot >= 0)
            verdict.merge(paintOf(m_targets[m_tree.id(slot)]));
        else
            verdict.flipped = true;
    }

private:
    template <class Accept>
    Tree::Found nearest(const glm::dvec3& point, double radius, const Accept& accept) const {
        return m_tree.nearest(pointOf(point), radius, m_state.tolerance.noise, [&](const Tree::Item& item) {
            return accept(m_targets[item.id]) ? distanceTo(m_targets[item.id], point) : infinity;
        });
    }

    const Leftovers& m_state;
    int m_side;
    Topology m_topology;
    std::vector<PlacedElement> m_targets;
    Tree m_tree;
};

void measureSide(Leftovers& state, int side, Topology topology, const Box& around) {
    const Surface& surface = state.surface(side);
    std::vector<Element> elements;
    std::ranges::copy_if(state.elements[side], std::back_inserter(elements),
                         [&](const Element& element) { return surface.topologyOf(element) == topology; });
    if (elements.empty())
        return;
    const Gauge gauge(state, side, topology, around);
    // Samples first: once they show a difference, the rest would only refine its size.
    const std::size_t step = elements.size() / 20'000 + 1;
    std::mutex mutex;
    for (std::size_t first = 0; first < step; ++first) {
        if (first > 0 && state.verdict.reshaped) {
            state.verdict.atLeast = true;
            return;
        }
        parallelFor((elements.size() - first + step - 1) / step, 512, [&](std::size_t begin, std::size_t end) {
            Paints paints(state.before, state.after, state.looks);
            SurfaceVerdict verdict;
            for (std::size_t i = begin; i < end; ++i)
                gauge.measure(surface.placed(elements[first + i * step]), paints, verdict);
            const std::scoped_lock lock(mutex);
            state.verdict.merge(verdict);
        });
    }
}

/// A doubled face lies on the other surface, and only its area shows it.
bool areasAgree(const Leftovers& state) {
    double difference = 0, slack = 0;
    for (const int side : {0, 1}) {
        for (const Element& element : state.elements[side]) {
            const PlacedElement placed = state.surface(side).placed(element);
            difference += (side == 0 ? 0.5 : -0.5) * glm::length(placed.normal(0));
            slack += placed.perimeter() * state.tolerance.distance;
        }
    }
    return std::abs(difference) <= slack;
}

} // namespace

void measureLeftovers(Leftovers& leftovers) {
    Box around;
    for (const int side : {0, 1}) {
        for (const Element& element : leftovers.elements[side])
            around.add(boxOf(leftovers.surface(side).placed(element)));
    }
    around = {around.min - leftovers.tolerance.distance, around.max + leftovers.tolerance.distance};
    for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
        measureSide(leftovers, 0, topology, around);
        measureSide(leftovers, 1, topology, around);
    }
    leftovers.verdict.reshaped |= !areasAgree(leftovers);
}

} // namespace cgscene::comparison
