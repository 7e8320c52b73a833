// Two sets of welded elements in, the ones without a twin out. It is a hash join on the points of each element.

#include "leftovers.h"
#include "paints.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

namespace cgscene::comparison {
namespace {

/// Starts each triangle and line at its lowest point, so that twins have equal points.
void startAtLowest(const Surface& surface, Element& element, Points& points) {
    if (surface.topologyOf(element) == Topology::Triangles) {
        const auto turn = std::ranges::min_element(points) - points.begin();
        const auto turned = [&](const Points& of) { return Points{of[turn], of[(turn + 1) % 3], of[(turn + 2) % 3]}; };
        points = turned(points);
        element.vertices = turned(element.vertices);
    } else if (points[1] < points[0]) {
        points = {points[1], points[0], points[0]};
        element.vertices = {element.vertices[1], element.vertices[0], element.vertices[0]};
    }
}

class Join {
public:
    explicit Join(Leftovers& state)
        : m_state(state), m_heads(std::bit_ceil(state.elements[1].size() + 1), -1),
          m_entries(state.elements[1].size()), m_done{Buffer<std::uint8_t>(state.elements[0].size(), 0),
                                                      Buffer<std::uint8_t>(m_entries.size(), 0)} {
        for (int i = int(m_entries.size()) - 1; i >= 0; --i)
            m_entries[i] = {state.points[1][i], std::exchange(m_heads[bucket(state.points[1][i])], i),
                            state.elements[1][i]};
    }

    void run() {
        // Twins of the same paint first, since files do hold coincident faces.
        parallelFor(m_done[0].size(), 16384, [&](std::size_t begin, std::size_t end) { pairUp(begin, end, false); });
        pairUp(0, m_done[0].size(), true);
        m_state.drop(0, m_done[0]);
        m_state.drop(1, m_done[1]);
    }

private:
    /// An element of the second side, with all that a look-up needs of it in one place.
    struct Entry {
        Points points;
        int next;
        Element element;
    };

    std::size_t bucket(const Points& points) const {
        return mix(points[0] * 0x9e3779b97f4a7c15U + (std::uint64_t(points[1]) << 32 | points[2])) &
               (m_heads.size() - 1);
    }

    void pairUp(std::size_t begin, std::size_t end, bool anyPaint) {
        Paints paints(m_state.before, m_state.after, m_state.looks);
        const Buffer<Points>& points = m_state.points[0];
        for (std::size_t i = begin; i < end; ++i) {
            if (m_done[0][i])
                continue;
            if (i + 16 < end) {
                __builtin_prefetch(&m_heads[bucket(points[i + 16])]);
                __builtin_prefetch(m_entries.data() + std::max(m_heads[bucket(points[i + 8])], 0));
            }
            m_done[0][i] = claimTwin(m_state.elements[0][i], points[i], anyPaint, paints);
        }
    }

    bool claimTwin(const Element& element, const Points& points, bool anyPaint, Paints& paints) {
        constexpr int mostTries = 64;
        const Topology topology = m_state.before.topologyOf(element);
        // Which corner of a collapsed triangle is which cannot be told, so neither can its paint.
        if (anyPaint && topology == Topology::Triangles &&
            (points[0] == points[1] || points[1] == points[2] || points[0] == points[2]))
            return false;
        for (int at = m_heads[bucket(points)], tries = 0; at >= 0 && tries < mostTries;
             at = m_entries[at].next, ++tries) {
            const Entry& entry = m_entries[at];
            const std::atomic_ref taken(m_done[1][at]);
            if (entry.points != points || m_state.after.topologyOf(entry.element) != topology || taken.load())
                continue;
            const SurfaceVerdict paint = paints.compareElements(element, entry.element, 0);
            if ((!anyPaint && !paint.samePaint()) || taken.exchange(1))
                continue;
            if (anyPaint)
                m_state.verdict.merge(paint);
            return true;
        }
        return false;
    }

    Leftovers& m_state;
    Buffer<int> m_heads;
    Buffer<Entry> m_entries;
    std::array<Buffer<std::uint8_t>, 2> m_done;
};

} // namespace

void cancelTwins(Leftovers& state) {
    state.forBothSides(state.elements[0].size(), [&](int side) {
        for (std::size_t i = 0; i < state.elements[side].size(); ++i)
            startAtLowest(state.surface(side), state.elements[side][i], state.points[side][i]);
    });
    Join(state).run();
}

} // namespace cgscene::comparison
