#pragma once

#include "scene/evaluation.h"

#include <optional>

namespace cgscene {

struct Ray {
    glm::dvec3 origin;
    glm::dvec3 direction;
};

/// A view of the world. Pixel coordinates run right and down from the picture's top left corner.
struct Camera {
    glm::dvec3 eye{0, 0, 1};
    glm::dmat3 axes{1}; ///< Right, up and back: it looks down -axes[2].
    bool orthographic = false;
    double fovY = 0.6;     ///< Radians.
    double halfHeight = 1; ///< Of an orthographic view.
    /// Distances along the view. Where one is not given, nothing in the scene is clipped on that side.
    std::optional<double> nearDistance;
    std::optional<double> farDistance;

    /// With +Y up, or -Z up when looking straight down.
    static Camera lookingAt(const glm::dvec3& eye, const glm::dvec3& target);
    /// The camera of a node that has a lens.
    static Camera ofNode(const Evaluation& evaluation, int node);
    /// The default view of a scene: from the front, a little right and above, or face on to a flat scene.
    static Camera overview(const Box& worldBox, double aspect);
    /// The same view, fitted to what is drawn, which fills the picture better than the corners of its box do.
    static Camera overview(const Evaluation& evaluation, double aspect);

    /// The same direction and projection, moved so that the box fills a picture of that width over height.
    Camera framing(const Box& worldBox, double aspect) const;
    /// The same for what the nodes themselves draw, or for the whole scene if none is given.
    Camera framing(const Evaluation& evaluation, double aspect, std::span<const int> nodes = {}) const;
    /// Nothing for a point behind the eye.
    std::optional<glm::dvec2> project(const glm::dvec3& worldPoint, const glm::ivec2& size) const;
    Ray rayThrough(const glm::dvec2& pixel, const glm::ivec2& size) const;

    bool operator==(const Camera&) const = default;
};

} // namespace cgscene
