#include "clipping.h"

#include <cmath>

namespace cgscene::raster {

namespace {

struct Polygon {
    std::array<glm::dvec4, std::tuple_size_v<decltype(ClippedPolygon::corners)>> corners;
    std::size_t count = 0;

    void add(const glm::dvec4& corner) {
        if (count < corners.size())
            corners[count++] = corner;
    }
};

/// One step of Sutherland and Hodgman's method.
Polygon clipped(const Polygon& polygon, const glm::dvec4& plane) {
    Polygon result;
    for (std::size_t i = 0; i < polygon.count; ++i) {
        const glm::dvec4& from = polygon.corners[i];
        const glm::dvec4& to = polygon.corners[(i + 1) % polygon.count];
        const bool fromInside = glm::dot(plane, from) >= 0;
        if (fromInside)
            result.add(from);
        if (fromInside != (glm::dot(plane, to) >= 0))
            result.add(fromInside ? crossing(from, to, plane) : crossing(to, from, plane));
    }
    return result;
}

} // namespace

ClippedPolygon clipTriangle(const std::array<glm::vec4, 3>& corners, const glm::ivec2& origin) {
    constexpr double reach = 0.98 * guardBand * subpixels;
    Polygon polygon;
    for (const glm::vec4& corner : corners)
        polygon.add(corner);
    polygon = clipped(polygon, nearPlane);
    for (const glm::dvec4& plane : sidePlanes(glm::dvec2(origin) - reach, glm::dvec2(origin) + reach))
        polygon = clipped(polygon, plane);
    ClippedPolygon result;
    for (std::size_t i = 0; i < polygon.count; ++i) {
        // In floats, as for a triangle that needs no clipping: it may share this corner.
        const glm::vec4 corner(polygon.corners[i]);
        const glm::vec3 point = glm::vec3(corner) * (1 / corner.w);
        const glm::vec2 offset = glm::abs(glm::vec2(point) - glm::vec2(origin));
        if (offset.x < guardBand * subpixels && offset.y < guardBand * subpixels)
            result.corners[result.count++] = point;
    }
    return result;
}

} // namespace cgscene::raster
