#pragma once

#include "scene/mesh.h"

#include <assimp/mesh.h>

namespace cgscene::worker {

/// Which of a skin's joints each bone of a mesh is.
struct Binding {
    std::vector<int> jointsOfBones; ///< -1 for a bone to ignore.
    int jointCount = 0;             ///< Of the skin; 0 without one.
};

/// The mesh's points, lines and triangulated polygons. Throws `bad-mesh`.
std::vector<Primitive> primitivesOf(const aiMesh& mesh, int material, const Binding& binding = {});

glm::dmat4 matrixOf(const aiMatrix4x4& matrix);

inline glm::vec3 vectorOf(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

} // namespace cgscene::worker
