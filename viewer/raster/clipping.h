#pragma once

#include "view.h"

#include <array>

namespace cgscene::raster {

/// A convex polygon whose corners are x and y in subpixels from the picture's centre, and a depth.
struct ClippedPolygon {
    std::array<glm::vec3, 16> corners;
    int count = 0;
};

/// What is left of a triangle behind the near plane and within the guard band around `origin`. Its x and y are in
/// subpixels. Triangles that share an edge get the same points along it.
ClippedPolygon clipTriangle(const std::array<glm::vec4, 3>& corners, const glm::ivec2& origin);

/// Where an edge meets a plane. Computed from the inside end, so that it does not depend on the edge's direction.
inline glm::dvec4 crossing(const glm::dvec4& inside, const glm::dvec4& outside, const glm::dvec4& plane) {
    const double distance = glm::dot(plane, inside);
    return inside + (outside - inside) * (distance / (distance - glm::dot(plane, outside)));
}

/// Cuts a segment in clip space down to where `plane` is not negative. Returns false if nothing is left.
inline bool clipSegment(glm::dvec4& from, glm::dvec4& to, const glm::dvec4& plane) {
    const bool fromInside = glm::dot(plane, from) >= 0, toInside = glm::dot(plane, to) >= 0;
    if (fromInside && !toInside)
        to = crossing(from, to, plane);
    else if (toInside && !fromInside)
        from = crossing(to, from, plane);
    return fromInside || toInside;
}

/// Keeps depths of at most 1.
constexpr glm::dvec4 nearPlane(0, 0, -1, 1);

/// The sides of the pyramid from `low` to `high`.
inline std::array<glm::dvec4, 4> sidePlanes(const glm::dvec2& low, const glm::dvec2& high) {
    return {{{1, 0, 0, -low.x}, {-1, 0, 0, high.x}, {0, 1, 0, -low.y}, {0, -1, 0, high.y}}};
}

} // namespace cgscene::raster
