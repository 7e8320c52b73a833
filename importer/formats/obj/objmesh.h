#pragma once

#include "objparser.h"

namespace cgscene::obj {

/// Consecutive elements that no statement divides.
struct Run {
    Topology topology;
    int material;
    std::uint32_t smoothing; ///< The smoothing group, or 0 for none.
    std::span<Corner> corners;
};

struct PlacedMesh {
    MeshPtr mesh;
    glm::dvec3 origin{0};
};

/// One welded primitive for each material and topology. Smoothing groups become normals, which the corners are changed
/// to refer to. Marks the positions that it uses; other threads may do so at the same time.
PlacedMesh buildMesh(std::string name, const Vertices& vertices, std::span<const Run> runs,
                     std::span<char> usedPositions);

} // namespace cgscene::obj
