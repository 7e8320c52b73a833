#pragma once

#include "geometry.h"

#include <glm/gtc/quaternion.hpp>

#include <variant>

namespace cgscene {

/// Translation · rotation · scale. The rotation need not be of exactly unit length.
struct Trs {
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};

    Affine affine() const {
        const glm::dquat& q = rotation;
        const double k = 2 / glm::dot(q, q);
        const double x = k * q.x, y = k * q.y, z = k * q.z;
        return {glm::dvec3(1 - (y * q.y + z * q.z), x * q.y + z * q.w, x * q.z - y * q.w) * scale.x,
                glm::dvec3(x * q.y - z * q.w, 1 - (x * q.x + z * q.z), y * q.z + x * q.w) * scale.y,
                glm::dvec3(x * q.z + y * q.w, y * q.z - x * q.w, 1 - (x * q.x + y * q.y)) * scale.z, translation};
    }
    bool operator==(const Trs&) const = default;
};

/// Exact unless `m` is sheared. A mirror goes into the scale along x.
Trs decompose(const Affine& m);

/// Degrees about X, then Y, then Z.
glm::dquat rotationFromDegrees(const glm::dvec3& degrees);
glm::dvec3 degreesFromRotation(const glm::dquat& rotation);

/// A local transform in the form that its author gave it: a matrix cannot tell which axis was mirrored, and parts
/// cannot hold shear. A matrix may be anything here; the evaluator rejects the ones that are not affine.
class Transform {
public:
    Transform() : m_value(Trs()) {}
    Transform(const Trs& parts) : m_value(parts) {}
    Transform(const glm::dmat4& matrix) : m_value(matrix) {}
    Transform(const Affine& affine) : m_value(glm::dmat4(affine)) {}

    /// Null if it was given as parts.
    const glm::dmat4* givenMatrix() const { return std::get_if<glm::dmat4>(&m_value); }
    Affine affine() const { return givenMatrix() ? Affine(*givenMatrix()) : std::get<Trs>(m_value).affine(); }
    /// Leaves out shear.
    Trs parts() const { return givenMatrix() ? decompose(affine()) : std::get<Trs>(m_value); }
    bool operator==(const Transform&) const = default;

private:
    std::variant<Trs, glm::dmat4> m_value;
};

} // namespace cgscene
