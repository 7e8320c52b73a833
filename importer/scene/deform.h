#pragma once

#include "mesh.h"

namespace cgscene {

/// The mesh with its morph targets blended in and then, if there are joint matrices, skinned by them, as glTF defines
/// it. The result has no targets or influences.
MeshPtr deformed(const Mesh& mesh, std::span<const float> weights, std::span<const Affine> joints);

/// How many vertices `deformed` makes at most.
std::int64_t deformedVertexCount(const Mesh& mesh);

} // namespace cgscene
