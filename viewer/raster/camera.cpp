#include "camera.h"

#include <algorithm>
#include <cmath>

namespace cgscene {

namespace {

/// Half the picture's height, at a distance of 1 for a perspective view.
double halfExtent(const Camera& camera) {
    return camera.orthographic ? camera.halfHeight : std::tan(camera.fovY / 2);
}

/// Right-handed axes of unit length. Where the hints give no direction, any will do.
glm::dmat3 axesFrom(const glm::dvec3& towardViewer, const glm::dvec3& up) {
    const double length = glm::length(towardViewer);
    const glm::dvec3 back = length > 0 ? towardViewer / length : glm::dvec3(0, 0, 1);
    glm::dvec3 right = glm::cross(up, back);
    if (glm::length(right) <= 1e-9 * glm::length(up))
        right = glm::cross(std::abs(back.y) > 0.9 ? glm::dvec3(0, 0, -back.y) : glm::dvec3(0, 1, 0), back);
    right = glm::normalize(right);
    return {right, glm::cross(back, right), back};
}

} // namespace

Camera Camera::lookingAt(const glm::dvec3& eye, const glm::dvec3& target) {
    return {.eye = eye, .axes = axesFrom(eye - target, {0, 1, 0})};
}

Camera Camera::ofNode(const Evaluation& evaluation, int node) {
    const Scene& scene = evaluation.scene();
    const Lens& lens = scene.lenses[scene.attachmentsOf(node).lens];
    const Affine& world = evaluation.world(node);
    Camera camera{.eye = world[3], .axes = axesFrom(world[2], world[1]), .orthographic = lens.orthographic};
    if (lens.fovY > 0 && lens.fovY < 3.14)
        camera.fovY = lens.fovY;
    if (lens.halfHeight != 0)
        camera.halfHeight = std::abs(lens.halfHeight);
    if (lens.nearDistance > 0 || lens.orthographic)
        camera.nearDistance = lens.nearDistance;
    if (lens.farDistance > lens.nearDistance)
        camera.farDistance = lens.farDistance;
    return camera;
}

Camera Camera::overview(const Box& worldBox, double aspect) {
    glm::dvec3 from(0.55, 0.42, 1);
    if (!worldBox.empty()) {
        const glm::dvec3 size = worldBox.size();
        const double flat = 1e-3 * glm::length(size);
        if (size.z < flat)
            from = {0, 0, 1};
        else if (size.y < flat)
            from = {0, 1, 0};
        else if (size.x < flat)
            from = {1, 0, 0};
    }
    return lookingAt(from, glm::dvec3(0)).framing(worldBox, aspect);
}

Camera Camera::framing(const Box& worldBox, double aspect) const {
    constexpr double margin = 1.08;
    Box box = worldBox;
    if (box.empty() || box.size() == glm::dvec3(0)) {
        const glm::dvec3 center = box.empty() ? glm::dvec3(0) : box.min;
        box = {center - 1.0, center + 1.0};
    }
    const double slope = std::tan(fovY / 2);
    double reach = 0;
    double distance = 0;
    for (int i = 0; i < 8; ++i) {
        const glm::dvec3 corner = (box.corner(i) - box.center()) * axes;
        const double extent = margin * std::max(std::abs(corner.x) / aspect, std::abs(corner.y));
        reach = std::max(reach, extent);
        distance = std::max(distance, corner.z + extent / slope);
    }
    // A line seen end on has no extent in the picture.
    const double diagonal = glm::length(box.size());
    Camera framed = *this;
    framed.eye = box.center() + axes[2] * std::max(distance, 0.55 * diagonal);
    framed.halfHeight = std::max(reach, 1e-3 * diagonal);
    framed.nearDistance.reset();
    framed.farDistance.reset();
    return framed;
}

std::optional<glm::dvec2> Camera::project(const glm::dvec3& worldPoint, const glm::ivec2& size) const {
    const glm::dvec3 seen = (worldPoint - eye) * axes;
    if (!orthographic && seen.z >= 0)
        return std::nullopt;
    const double pixels = size.y / (2 * halfExtent(*this) * (orthographic ? 1 : -seen.z));
    return glm::dvec2(size) * 0.5 + glm::dvec2(seen.x, -seen.y) * pixels;
}

Ray Camera::rayThrough(const glm::dvec2& pixel, const glm::ivec2& size) const {
    const glm::dvec2 offset = (pixel - glm::dvec2(size) * 0.5) * (2 * halfExtent(*this) / size.y);
    const glm::dvec3 across = axes[0] * offset.x - axes[1] * offset.y;
    return orthographic ? Ray{eye + across, -axes[2]} : Ray{eye, glm::normalize(across - axes[2])};
}

} // namespace cgscene
