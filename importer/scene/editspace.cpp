// Units and axes of a whole scene.

#include "editframes.h"
#include "edits.h"

#include <algorithm>

namespace cgscene {

glm::dmat3 zUpToYUp() {
    return {glm::dvec3(1, 0, 0), glm::dvec3(0, 0, -1), glm::dvec3(0, 1, 0)};
}

Scene inOtherSpace(Scene scene, double unitScale, const glm::dmat3& axes) {
    if (!std::isfinite(unitScale) || unitScale <= 0)
        fail(Code::RefusedEdit, tr("A unit scale must be a number above 0, not {}.", unitScale));
    // It goes into the roots alone: meshes stay shared and bit for bit, and skins follow their joints.
    std::vector<int> roots;
    for (int node = 0; node < scene.nodeCount(); ++node) {
        if (scene.parents[node] == -1)
            roots.push_back(node);
    }
    const Affine change(axes * unitScale);
    edits::prepend(scene, roots, [&](int) { return change; });
    if (unitScale == 1)
        return scene;
    for (int index = 0; index < scene.lenses.size(); ++index) {
        Lens& lens = scene.lenses.edit()[index];
        lens.halfHeight *= lens.orthographic ? unitScale : 1;
        lens.nearDistance *= unitScale;
        lens.farDistance *= unitScale;
    }
    for (int index = 0; index < scene.lights.size(); ++index)
        scene.lights.edit()[index].range *= unitScale;
    return scene;
}

std::optional<SizeHint> suggestUnitScale(const Box& worldBox) {
    if (worldBox.empty())
        return std::nullopt;
    const glm::dvec3 size = worldBox.size();
    const double longest = std::max({size.x, size.y, size.z});
    const std::string extent =
        size.y > size.x && size.y > size.z ? tr("{} tall", lengthText(longest)) : tr("{} wide", lengthText(longest));
    // Most deliveries are props, people, vehicles and rooms: between a hand and a house.
    if (longest >= 2000 && longest < 200'000)
        return SizeHint{0.001, tr("This scene is {}: millimetres?", extent)};
    if (longest >= 100 && longest < 2000)
        return SizeHint{0.01, tr("This scene is {}: centimetres?", extent)};
    if (longest >= 0.002 && longest < 0.03)
        return SizeHint{100, tr("This scene is {}: 100 times too small?", extent)};
    if (longest > 0 && longest < 0.002)
        return SizeHint{1000, tr("This scene is {}: 1,000 times too small?", extent)};
    return std::nullopt;
}

} // namespace cgscene
