#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>

#include <limits>
#include <span>

namespace cgscene {

/// An affine map on column vectors: three axes, then the translation. `Affine(1)` is the identity.
using Affine = glm::dmat4x3;

inline glm::dvec3 transformVector(const Affine& m, const glm::dvec3& v) {
    return m[0] * v.x + m[1] * v.y + m[2] * v.z;
}

inline glm::dvec3 transformPoint(const Affine& m, const glm::dvec3& p) {
    return transformVector(m, p) + m[3];
}

/// `outer` after `inner`.
inline Affine compose(const Affine& outer, const Affine& inner) {
    return {transformVector(outer, inner[0]), transformVector(outer, inner[1]), transformVector(outer, inner[2]),
            transformPoint(outer, inner[3])};
}

inline double determinant(const Affine& m) {
    return glm::dot(glm::cross(m[0], m[1]), m[2]);
}

inline bool isMirrored(const Affine& m) {
    return determinant(m) < 0;
}

/// Whether it flattens space, or so nearly that its inverse would be noise.
bool isSingular(const Affine& m);
/// Whether its axes are not at right angles.
bool isSheared(const Affine& m);
/// `m` must not be singular.
Affine inverse(const Affine& m);
/// Maps normals, up to their length. Defined for singular maps too.
glm::dmat3 normalMatrix(const Affine& m);

/// An axis-aligned box. The default one is empty and stands for "no geometry"; one of zero thickness is not empty.
struct Box {
    glm::dvec3 min{std::numeric_limits<double>::infinity()};
    glm::dvec3 max{-std::numeric_limits<double>::infinity()};

    bool empty() const { return min.x > max.x; }
    glm::dvec3 center() const { return (min + max) * 0.5; }
    glm::dvec3 size() const { return max - min; }
    /// Bits 0, 1 and 2 of `index` choose the far side in x, y and z.
    glm::dvec3 corner(int index) const {
        return {index & 1 ? max.x : min.x, index & 2 ? max.y : min.y, index & 4 ? max.z : min.z};
    }
    void add(const glm::dvec3& point) { add({point, point}); }
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    bool operator==(const Box&) const = default;
};

/// The box around all eight transformed corners (Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990).
inline Box transformBox(const Affine& m, const Box& box) {
    if (box.empty())
        return box;
    const glm::dvec3 x0 = m[0] * box.min.x, y0 = m[1] * box.min.y, z0 = m[2] * box.min.z;
    const glm::dvec3 x1 = m[0] * box.max.x, y1 = m[1] * box.max.y, z1 = m[2] * box.max.z;
    return {glm::min(x0, x1) + glm::min(y0, y1) + glm::min(z0, z1) + m[3],
            glm::max(x0, x1) + glm::max(y0, y1) + glm::max(z0, z1) + m[3]};
}

/// The box around the transformed points.
Box boxAround(const Affine& m, std::span<const glm::vec3> points);

} // namespace cgscene
