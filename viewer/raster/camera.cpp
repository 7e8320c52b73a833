#include "camera.h"

#include "scene/parallel.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>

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

/// The box around a subject after a linear map.
using BoxAfter = std::function<Box(const Affine&)>;

/// Moves the camera until the sides of its view touch the subject, whose box in the world is given as well.
Camera fitted(Camera camera, const Box& worldBox, double aspect, const BoxAfter& boxAfter) {
    constexpr double margin = 1.1;
    const glm::dvec2 shape(aspect, 1);
    const glm::dvec2 slopes = camera.orthographic ? glm::dvec2(0) : shape * (std::tan(camera.fovY / 2) / margin);
    // Sheared by the slopes, a side of the view is a plane of constant x or y.
    const auto sheared = [&](double sign) {
        const glm::dmat3 map = glm::dmat3({1, 0, 0}, {0, 1, 0}, {sign * slopes, 1}) * glm::transpose(camera.axes);
        return boxAfter({map[0], map[1], map[2], map * -worldBox.center()});
    };
    const glm::dvec3 high = sheared(1).max, low = sheared(-1).min;
    const glm::dvec2 half = glm::dvec2(high - low) * 0.5;
    // A line seen end on has no extent in the picture.
    const double diagonal = glm::length(worldBox.size());
    camera.halfHeight = std::max(margin * std::max(half.x / aspect, half.y), 1e-3 * diagonal);
    const double distance = camera.halfHeight / std::tan(camera.fovY / 2);
    camera.eye = worldBox.center() +
                 camera.axes * glm::dvec3(glm::dvec2(high + low) * 0.5, std::max(distance, high.z + 0.05 * diagonal));
    camera.nearDistance.reset();
    camera.farDistance.reset();
    return camera;
}

/// Around what the nodes draw after a map: around their vertices, or the corners of their meshes' boxes.
Box drawnBoxAfter(const Evaluation& evaluation, std::span<const int> nodes, const Affine& map, bool byVertices) {
    Box whole;
    std::mutex mutex;
    parallelFor(nodes.size(), byVertices ? 64 : 4096, [&](std::size_t begin, std::size_t end) {
        Box box;
        for (const int node : nodes.subspan(begin, end - begin)) {
            const Drawing drawing = evaluation.drawing(node);
            for (const Affine& placement : drawing.placements) {
                const Affine mapped = compose(map, placement);
                const Box loose = transformBox(mapped, drawing.mesh->localBox());
                Box widened = box;
                widened.add(loose);
                if (widened != box)
                    box.add(byVertices ? drawing.mesh->tightBox(mapped) : loose);
            }
        }
        const std::scoped_lock lock(mutex);
        whole.add(box);
    });
    return whole;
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

Camera Camera::overview(const Evaluation& evaluation, double aspect) {
    return overview(evaluation.sceneBox(), aspect).framing(evaluation, aspect);
}

Camera Camera::framing(const Box& worldBox, double aspect) const {
    Box box = worldBox;
    if (box.empty() || box.size() == glm::dvec3(0)) {
        const glm::dvec3 center = box.empty() ? glm::dvec3(0) : box.min;
        box = {center - 1.0, center + 1.0};
    }
    return fitted(*this, box, aspect, [&](const Affine& map) { return transformBox(map, box); });
}

Camera Camera::framing(const Evaluation& evaluation, double aspect, std::span<const int> nodes) const {
    if (nodes.empty())
        nodes = evaluation.order();
    Box box;
    std::int64_t triangles = 0;
    for (const int node : nodes) {
        box.add(evaluation.instanceBox(node));
        triangles += evaluation.triangleCount(node);
    }
    if (box.empty() || box.size() == glm::dvec3(0))
        return framing(box, aspect);
    const bool byVertices = triangles < 50'000'000;
    return fitted(*this, box, aspect,
                  [&](const Affine& map) { return drawnBoxAfter(evaluation, nodes, map, byVertices); });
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
