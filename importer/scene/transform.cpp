#include "transform.h"

#include <algorithm>
#include <array>
#include <functional>

namespace cgscene {
namespace {

glm::dvec3 withoutPartAlong(const glm::dvec3& v, const glm::dvec3& unit) {
    return v - unit * glm::dot(v, unit);
}

glm::dvec3 anyPerpendicular(const glm::dvec3& unit) {
    return withoutPartAlong(std::abs(unit.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0), unit);
}

} // namespace

Trs decompose(const Affine& m) {
    glm::dvec3 scale(glm::length(m[0]), glm::length(m[1]), glm::length(m[2]));
    if (isMirrored(m))
        scale.x = -scale.x;
    // Longest axis first, since an axis of zero length has no direction of its own.
    std::array order{0, 1, 2};
    std::ranges::stable_sort(order, std::greater(), [&](int axis) { return std::abs(scale[axis]); });
    const auto [a, b, c] = order;
    glm::dmat3 axes(1);
    if (scale[a] != 0)
        axes[a] = m[a] / scale[a];
    const glm::dvec3 second = withoutPartAlong(scale[b] != 0 ? m[b] / scale[b] : axes[b], axes[a]);
    axes[b] = glm::normalize(glm::length(second) > 1e-9 ? second : anyPerpendicular(axes[a]));
    axes[c] = glm::cross(axes[(c + 1) % 3], axes[(c + 2) % 3]);
    return {m[3], glm::normalize(glm::quat_cast(axes)), scale};
}

glm::dquat rotationFromDegrees(const glm::dvec3& degrees) {
    return glm::dquat(glm::radians(degrees));
}

glm::dvec3 degreesFromRotation(const glm::dquat& rotation) {
    const Affine m = Trs{.rotation = rotation}.affine();
    const double cosY = std::hypot(m[0].x, m[0].y);
    const double y = std::atan2(-m[0].z, cosY);
    // At ±90° about Y, the other two turn about one axis, and X takes all of it.
    const glm::dvec3 radians = cosY > 1e-8 ? glm::dvec3(std::atan2(m[1].z, m[2].z), y, std::atan2(m[0].y, m[0].x))
                                           : glm::dvec3(std::atan2(-m[2].y, m[1].y), y, 0);
    return glm::degrees(radians) + 0.0;
}

} // namespace cgscene
