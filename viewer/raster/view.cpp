#include "view.h"

#include "clipping.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace cgscene::raster {

namespace {

/// How far the box reaches from its centre along the row of a matrix.
float reach(const glm::vec3& row, const glm::vec3& extent) {
    return glm::dot(glm::abs(row), extent);
}

/// Rounds down without a library call. `value` is above -2.
std::int16_t floorOf(float value) {
    return std::int16_t(int(value + 2) - 2);
}

/// Limits a value that may be NaN, which becomes `low`.
float limited(float value, float low, float high) {
    return std::min(high, std::max(low, value));
}

/// Whether the box is wholly on the wrong side of the near plane, or of a side of the pyramid from `low` to `high`.
bool isOutside(const glm::mat4& clip, const Bounds& bounds, const glm::vec2& low, const glm::vec2& high) {
    const glm::mat4 rows = glm::transpose(clip);
    const auto excludes = [&](const glm::vec4& plane) {
        return glm::dot(plane, glm::vec4(bounds.center, 1)) + reach(plane, bounds.extent) < 0;
    };
    return excludes(rows[3] - rows[2]) || excludes(rows[0] - low.x * rows[3]) || excludes(high.x * rows[3] - rows[0]) ||
           excludes(rows[1] - low.y * rows[3]) || excludes(high.y * rows[3] - rows[1]);
}

} // namespace

Bounds Bounds::around(const glm::vec3& low, const glm::vec3& high) {
    const glm::vec3 magnitude = glm::max(glm::abs(low), glm::abs(high));
    return {low * 0.5F + high * 0.5F, (high * 0.5F - low * 0.5F) + magnitude * 2e-6F};
}

View::View(const Camera& camera, const glm::ivec2& size, const Box& worldBox, float sampleReach)
    : m_camera(camera), m_size(size), m_sampleReach(sampleReach) {
    const Box box = worldBox.empty() ? Box{camera.eye - 1.0, camera.eye + 1.0} : worldBox;
    const glm::dvec4 forward(-camera.axes[2], 0);
    m_pixelSize = 2 * (camera.orthographic ? camera.halfHeight : std::tan(camera.fovY / 2)) / size.y;
    glm::dmat4 rows(glm::dvec4(camera.axes[0], 0) / m_pixelSize, glm::dvec4(-camera.axes[1], 0) / m_pixelSize,
                    glm::dvec4(0), glm::dvec4(0, 0, 0, 1));
    if (camera.orthographic) {
        // Depth is linear here, so its range is kept to the scene's.
        const double middle = glm::dot(box.center() - camera.eye, glm::dvec3(forward));
        const double half = 0.51 * glm::length(box.size()) + 8 * m_pixelSize;
        m_near = std::max(camera.nearDistance.value_or(middle - half), middle - half);
        m_far = std::max(std::min(camera.farDistance.value_or(middle + half), middle + half), m_near + 1e-9 * half);
        rows[2] = (glm::dvec4(0, 0, 0, m_far) - forward) / (m_far - m_near);
        m_pullPerPixel = float(m_pixelSize / (m_far - m_near));
        if (camera.nearDistance)
            m_lineNear = {0, 0, -1, (m_far - *camera.nearDistance) / (m_far - m_near)};
        if (camera.farDistance)
            m_lineFar = {0, 0, 1, (*camera.farDistance - m_far) / (m_far - m_near)};
    } else {
        // Measured in units of the scene's reach, clip coordinates and their products stay within the range of floats.
        const double unit = std::max(glm::length(box.center() - camera.eye) + glm::length(box.size()), 1e-30);
        m_near = std::max(camera.nearDistance.value_or(0), 1e-12 * unit);
        m_farDepth = camera.farDistance ? float(m_near / std::max(*camera.farDistance, m_near)) : 0;
        rows[2] = {0, 0, 0, m_near};
        rows[3] = forward;
        rows /= unit;
        m_pullPerPixel = float(std::min(m_pixelSize, 0.01));
        m_lineNear = nearPlane;
        m_lineFar = {0, 0, 1, -m_farDepth};
    }
    m_clipPerMetre = glm::length(rows[0]);
    m_toClip = glm::transpose(rows);
}

glm::mat4 View::clipMatrix(const Affine& placement, const glm::vec3& pivot) const {
    const auto turned = [&](const glm::dvec3& v) { return m_toClip[0] * v.x + m_toClip[1] * v.y + m_toClip[2] * v.z; };
    glm::dvec3 origin = placement[3] - m_camera.eye;
    if (pivot != glm::vec3(0))
        origin += transformVector(placement, pivot);
    return {glm::vec4(turned(placement[0])), glm::vec4(turned(placement[1])), glm::vec4(turned(placement[2])),
            glm::vec4(turned(origin) + m_toClip[3])};
}

glm::dvec3 View::worldPoint(const glm::dvec2& pixel, double depth) const {
    const Ray ray = m_camera.rayThrough(pixel, m_size);
    const double distance = m_camera.orthographic ? m_far - depth * (m_far - m_near) : m_near / depth;
    return ray.origin + ray.direction * (distance / -glm::dot(ray.direction, m_camera.axes[2]));
}

std::optional<Segment> View::project(glm::dvec4 from, glm::dvec4 to) const {
    const glm::dvec2 half = glm::dvec2(m_size) * 0.5 + 2.0;
    if (!clipSegment(from, to, m_lineNear) || !clipSegment(from, to, m_lineFar))
        return std::nullopt;
    const auto isWithin = [&](const glm::dvec4& point, double slack) {
        return std::abs(point.x) < (half.x + slack) * point.w && std::abs(point.y) < (half.y + slack) * point.w;
    };
    if (!isWithin(from, 0) || !isWithin(to, 0)) {
        for (const glm::dvec4& plane : sidePlanes(-half, half)) {
            if (!clipSegment(from, to, plane))
                return std::nullopt;
        }
        // Rounding next to the eye can leave anything.
        if (!isWithin(from, 8) || !isWithin(to, 8))
            return std::nullopt;
    }
    return Segment{glm::dvec3(from) * (1 / from.w), glm::dvec3(to) * (1 / to.w)};
}

Footprint View::footprint(const glm::mat4& clip, const Bounds& bounds, const PixelRect& within, float margin) const {
    const glm::vec4 center = clip * glm::vec4(bounds.center, 1);
    const glm::vec4 a = clip[0] * bounds.extent.x, b = clip[1] * bounds.extent.y, c = clip[2] * bounds.extent.z;
    const glm::vec4 spread = glm::abs(a) + glm::abs(b) + glm::abs(c);
    const glm::vec2 firstCenter = 0.5F - glm::vec2(m_size) * 0.5F;
    const float slack = margin + m_sampleReach + 1.0F / 64;
    const float nearestW = center.w - spread.w;
    const float nearestZ = (center.z + spread.z) * (1 + 1e-5F);
    if (!(nearestZ < nearestW)) {
        const glm::vec2 low = glm::vec2(within.left, within.top) + firstCenter - slack;
        const glm::vec2 high = glm::vec2(within.right, within.bottom) + firstCenter + slack;
        return isOutside(clip, bounds, low, high) ? Footprint() : Footprint{within, 2, 1e30F, true};
    }
    // Around the image of the centre, x - image·w is linear over the box, and is divided by no less than nearestW.
    const glm::vec2 image = glm::vec2(center) / center.w;
    const auto offset = [&](const glm::vec4& axis) { return glm::abs(glm::vec2(axis) - image * axis.w); };
    const float inverse = 1 / nearestW;
    const glm::vec2 radius = (offset(a) + offset(b) + offset(c)) * inverse + slack;
    const glm::vec2 low = image - radius - firstCenter + 1.0F;
    const glm::vec2 high = image + radius - firstCenter;
    Footprint result{.depth = nearestZ * inverse, .area = 4 * radius.x * radius.y};
    result.needsClipping = std::max(radius.x, radius.y) > 0.4F * guardBand;
    if (result.depth > m_farDepth) {
        result.rect = {floorOf(limited(low.x, within.left, within.right + 1)),
                       floorOf(limited(low.y, within.top, within.bottom + 1)),
                       floorOf(limited(high.x, within.left - 1, within.right)),
                       floorOf(limited(high.y, within.top - 1, within.bottom))};
    }
    return result;
}

} // namespace cgscene::raster
