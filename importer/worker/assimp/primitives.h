#pragma once

#include "scene/mesh.h"

#include <assimp/mesh.h>

namespace cgscene::worker {

/// Which of a skin's joints each bone of a mesh is.
struct Binding {
    std::vector<int> jointsOfBones; ///< -1 for a bone to ignore.
    /// The number of the skin's joints, and so the joint that is given to vertices without weights; 0 without a skin.
    int jointCount = 0;
};

/// The mesh's points, lines and triangulated polygons, not yet welded. Throws `bad-mesh`.
std::vector<Primitive> primitivesOf(const aiMesh& mesh, int material, const Binding& binding = {});

/// The offsets that take the vertices of `base` to the given ones. Normals may be null.
MorphTarget targetOf(const aiMesh& base, const aiVector3D* positions, const aiVector3D* normals);

glm::dmat4 matrixOf(const aiMatrix4x4& matrix);

inline glm::vec3 vectorOf(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

} // namespace cgscene::worker
