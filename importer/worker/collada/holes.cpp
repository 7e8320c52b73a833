#include "holes.h"

#include <algorithm>

namespace cgscene::collada {
namespace {

struct Corner {
    glm::dvec3 position;
    std::string indices; ///< One for each input, as text.
};

using Ring = std::vector<Corner>;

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
                    std::ranges::count(outline, outline[outer].position, &Corner::position) == 1)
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

void bridgeHoles(Element polygons, Element positions) {
    const std::vector<double> coordinates = numbersOfSource(positions);
    std::size_t stride = 1;
    for (const Element input : polygons.children("input"))
        stride = std::max<std::size_t>(stride, input.attribute("offset").as_uint() + std::size_t(1));
    const std::size_t offset =
        polygons.find_child_by_attribute("input", "semantic", "VERTEX").attribute("offset").as_uint();
    const auto ringOf = [&](Element list) {
        const std::vector<double> indices = worker::numbersIn(list.child_value(), list);
        Ring ring;
        for (std::size_t first = 0; first + stride <= indices.size(); first += stride) {
            const double point = indices[first + offset];
            if (!(point >= 0 && 3 * point + 2 < coordinates.size()))
                fail(Code::BadMesh,
                     tr("A polygon uses vertex {}, which \"{}\" does not have.", point, attributeOf(positions, "id")));
            const double* xyz = &coordinates[3 * std::size_t(point)];
            ring.push_back({{xyz[0], xyz[1], xyz[2]}});
            for (std::size_t i = 0; i < stride; ++i)
                ring.back().indices += fmt::format("{:.0f} ", indices[first + i]);
        }
        return ring;
    };

    for (Element holed = polygons.child("ph"), next; holed; holed = next) {
        next = holed.next_sibling("ph");
        Ring outline = ringOf(holed.child("p"));
        std::vector<Ring> holes;
        for (const Element list : holed.children("h")) {
            Ring hole = ringOf(list);
            if (glm::dot(normalOf(hole), normalOf(outline)) > 0)
                std::ranges::reverse(hole);
            if (hole.size() >= 3 && outline.size() >= 3)
                holes.push_back(std::move(hole));
        }
        while (!holes.empty())
            joinNearestHole(outline, holes);
        std::string text;
        for (const Corner& corner : outline)
            text += corner.indices;
        polygons.insert_child_before("p", holed).text() = text.c_str();
        polygons.remove_child(holed);
    }
}

} // namespace cgscene::collada
