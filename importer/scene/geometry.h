#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>

#include <limits>
#include <span>
#include <utility>

namespace cgscene {

/// An affine map on column vectors: three axes, then the translation. `Affine(1)` is the identity.
using Affine = glm::dmat4x3;

// A `Matrix` is an Affine, or four columns of another type that scale and add; the evaluator has its own.

template <class Matrix>
auto transformVector(const Matrix& m, const glm::dvec3& v) {
    return m[0] * v.x + m[1] * v.y + m[2] * v.z;
}

template <class Matrix>
auto transformPoint(const Matrix& m, const glm::dvec3& p) {
    return transformVector(m, p) + m[3];
}

/// `outer` after `inner`.
template <class Matrix>
Matrix compose(const Matrix& outer, const Affine& inner) {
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
template <class Matrix>
auto normalMatrix(const Matrix& m) {
    const glm::mat<3, 3, typename Matrix::value_type> cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                                                                glm::cross(m[0], m[1]));
    return glm::dot(cofactors[2], m[2]) < 0 ? -cofactors : cofactors;
}

/// The direction of `v`, or `otherwise` if it has none.
template <glm::length_t Length, class Scalar>
glm::vec<Length, Scalar> unitOr(const glm::vec<Length, Scalar>& v, const glm::vec<Length, Scalar>& otherwise) {
    const glm::vec<Length, double> precise(v);
    const double length = glm::length(precise);
    return length > 0 && std::isfinite(length) ? glm::vec<Length, Scalar>(precise * (1 / length)) : otherwise;
}

template <class Scalar>
glm::vec<3, Scalar> unitOrZero(const glm::vec<3, Scalar>& v) {
    return unitOr(v, glm::vec<3, Scalar>(0));
}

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

/// The least and the greatest coordinates of the eight transformed corners of a box that is not empty (Arvo,
/// "Transforming Axis-Aligned Bounding Boxes", 1990).
template <class Matrix>
auto cornerRange(const Matrix& m, const Box& box) {
    const auto x0 = m[0] * box.min.x, y0 = m[1] * box.min.y, z0 = m[2] * box.min.z;
    const auto x1 = m[0] * box.max.x, y1 = m[1] * box.max.y, z1 = m[2] * box.max.z;
    return std::pair(min(x0, x1) + min(y0, y1) + min(z0, z1) + m[3], max(x0, x1) + max(y0, y1) + max(z0, z1) + m[3]);
}

/// The box around all eight transformed corners.
inline Box transformBox(const Affine& m, const Box& box) {
    if (box.empty())
        return box;
    const auto [min, max] = cornerRange(m, box);
    return {min, max};
}

/// The box around the transformed points.
Box boxAround(const Affine& m, std::span<const glm::vec3> points);

} // namespace cgscene
