#include "holes.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <tuple>

namespace cgscene::collada {
namespace {

glm::dvec3 normalOf(const Ring& ring) {
    glm::dvec3 sum(0);
    for (std::size_t i = 2; i < ring.size(); ++i)
        sum += glm::cross(ring[i - 1].position - ring[0].position, ring[i].position - ring[0].position);
    return sum;
}

/// Joins the hole that is nearest to the outline, where it is nearest, so that the cut crosses no other hole.
void joinNearestHole(Ring& outline, std::vector<Ring>& holes) {
    std::tuple<double, std::size_t, std::size_t, std::size_t> best{HUGE_VAL, 0, 0, 0};
    for (std::size_t hole = 0; hole < holes.size(); ++hole) {
        for (std::size_t inner = 0; inner < holes[hole].size(); ++inner) {
            for (std::size_t outer = 0; outer < outline.size(); ++outer) {
                const glm::dvec3 cut = holes[hole][inner].position - outline[outer].position;
                // Corners at the ends of earlier cuts stand twice, and only one of the two faces this hole.
                if (glm::dot(cut, cut) < std::get<0>(best) &&
                    std::ranges::count(outline, outline[outer].position, &RingCorner::position) == 1)
                    best = {glm::dot(cut, cut), hole, inner, outer};
            }
        }
    }
    const auto [distance, hole, inner, outer] = best;
    Ring detour = std::move(holes[hole]);
    holes.erase(holes.begin() + hole);
    std::rotate(detour.begin(), detour.begin() + inner, detour.end());
    detour.push_back(detour.front());
    detour.push_back(outline[outer]);
    outline.insert(outline.begin() + outer + 1, detour.begin(), detour.end());
}

} // namespace

Ring bridged(Ring outline, std::vector<Ring> holes) {
    std::erase_if(holes, [&](const Ring& hole) { return hole.size() < 3 || outline.size() < 3; });
    for (Ring& hole : holes) {
        if (glm::dot(normalOf(hole), normalOf(outline)) > 0)
            std::ranges::reverse(hole);
    }
    while (!holes.empty())
        joinNearestHole(outline, holes);
    return outline;
}

} // namespace cgscene::collada
