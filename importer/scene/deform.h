#pragma once

#include "scene.h"

namespace cgscene {

/// What makes one deformed mesh. Nodes that agree in it share the result.
struct Deformation {
    int mesh;
    int skin;
    std::vector<float> weights; ///< Empty unless it morphs.

    bool operator<(const Deformation& other) const {
        return std::tie(mesh, skin, weights) < std::tie(other.mesh, other.skin, other.weights);
    }
};
using NodesByDeformation = std::map<Deformation, std::vector<int>>;

/// The nodes that are skinned, morphed or instanced. The scene's references must be valid. Throws `too-large`.
NodesByDeformation nodesByDeformation(const Scene& scene);

/// The mesh with its morph targets blended in and then, if there are joint matrices, skinned by them, as glTF defines
/// it. The result has no targets or influences.
MeshPtr deformed(const Mesh& mesh, std::span<const float> weights, std::span<const Affine> joints);

} // namespace cgscene
