#pragma once

#include "scene/scene.h"

namespace cgscene::worker {

/// Appends the triangles of a polygon, whose corners index `positions`. Throws `bad-mesh` for one that does not.
void appendPolygon(Buffer<std::uint32_t>& indices, std::span<const std::uint32_t> corners,
                   std::span<const glm::vec3> positions);

/// Vertices that agree in every attribute become one, and unused ones are left out.
Primitive compacted(const Primitive& primitive);

/// The opposite: a vertex for each index.
Primitive withOwnCorners(const Primitive& primitive);

/// Triangles with normals that are smooth across every edge that bends by less than the angle, in radians.
Primitive smoothed(const Primitive& primitive, double creaseAngle);

/// Adds a mesh whose primitives refer to the scene's materials. Returns -1 if it has none.
int addMesh(Scene& scene, MeshData data);

} // namespace cgscene::worker
