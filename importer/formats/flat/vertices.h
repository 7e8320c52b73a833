#pragma once

#include "scene/material.h"
#include "scene/mesh.h"

/// What the readers and writers of formats without transforms do to vertices.
namespace cgscene {

/// Where to put the origin of a mesh with this box so that single precision keeps its shape: zero, unless the
/// box lies at map coordinates, or very far out for its size.
glm::dvec3 localOrigin(const Box& box);

/// The power of ten, 1 at least, whose steps are as fine as the box is small.
double stepsPerMetre(const Box& box);

inline glm::dvec3 roundedTo(double stepsPerMetre, const glm::dvec3& point) {
    return glm::round(point * stepsPerMetre) / stepsPerMetre;
}

/// Around the positions that are finite.
Box boxOf(std::span<const glm::dvec3> positions);

Array<glm::vec3> relativeTo(const glm::dvec3& origin, std::span<const glm::dvec3> positions);

template <class Vector>
bool isFinite(const Vector& vector) {
    return vector * typename Vector::value_type(0) == Vector(0);
}

template <class Vector>
Vector finiteOrZero(const Vector& vector) {
    return isFinite(vector) ? vector : Vector(0);
}

/// Zero for a triangle without area.
inline glm::vec3 faceNormal(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return unitOrZero(glm::cross(b - a, c - a));
}

/// Files put (0, 0) at the bottom of an image, and scenes at the top. This converts either way.
inline glm::vec2 flippedUv(const glm::dvec2& uv) {
    return {uv.x, 1 - uv.y};
}

/// A texture's offset for coordinates that count from the other edge of the image. This converts either way.
inline glm::vec2 flippedOffset(const Texture& texture) {
    return {texture.offset.x, 1 - texture.scale.y - texture.offset.y};
}

/// Empty if the primitive has no such set.
inline std::span<const glm::vec2> uvsOf(const Primitive& primitive, std::size_t set = 0) {
    return set < primitive.uvs.size() ? primitive.uvs[set] : std::span<const glm::vec2>();
}

/// Gives zero normals the direction of the faces around them. If all are zero, the primitive has no normals.
void mendNormals(Primitive& primitive);

/// For a file that needs normals on all vertices or none: the same look, with vertices split where it takes that.
Primitive withNormals(const Primitive& primitive);

} // namespace cgscene
