#pragma once

#include "scene/mesh.h"

namespace cgscene::worker {

/// A normal for each corner of the triangles, whose indices must be in range. It is smooth across edges that bend by
/// less than the angle, in radians; and, if each triangle has bits for its smoothing groups, only within a group.
Array<glm::vec3> cornerNormals(const Primitive& triangles, double creaseAngle,
                               std::span<const std::uint32_t> groups = {});

/// The primitive with such normals.
Primitive smoothed(const Primitive& primitive, double creaseAngle);

} // namespace cgscene::worker
