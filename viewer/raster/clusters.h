#pragma once

#include "view.h"

namespace cgscene::raster {

/// No vector has more lanes. Arrays that vectors read or write have this much room to spare.
constexpr int maxLanes = 8;

/// A run of a primitive's elements, with its vertices listed once each.
struct Cluster {
    static constexpr std::uint32_t maxElements = 128;
    static constexpr std::uint32_t maxVertices = 3 * maxElements;

    const std::uint32_t* vertices; ///< The last is repeated to fill a vector.
    const std::uint16_t* corners;  ///< Places in `vertices`, element by element. Zeros fill a vector.
    std::uint32_t firstElement;
    std::uint16_t elementCount;
    std::uint16_t vertexCount;
};

/// How a primitive's elements are cut up. All poses of a mesh share it.
struct Clustering {
    Array<std::uint32_t> indices;  ///< The primitive's own, unless they came in no useful order.
    std::vector<Cluster> clusters; ///< Neighbours here are close together in space.
    std::size_t elementCount = 0;
    Buffer<std::uint16_t> cornerStore;
    std::vector<std::vector<std::uint32_t>> vertexStores;
};

/// Clusters under a tree of boxes, for culling.
struct ClusterTree {
    static constexpr std::uint32_t fanOut = 8;

    struct Node {
        Bounds bounds;
        std::uint32_t firstChild = 0;
        std::uint32_t childCount = 0;
    };

    std::shared_ptr<const Clustering> clustering;
    std::vector<Node> nodes; ///< One for each cluster first, and the root last.

    std::uint32_t root() const { return std::uint32_t(nodes.size() - 1); }
    bool isCluster(std::uint32_t node) const { return node < clustering->clusters.size(); }
};

struct ClusterOptions {
    glm::vec3 pivot{0};
    bool parallel = true;
};

/// `indices` refer to the primitive's positions, and are not empty.
ClusterTree buildClusters(const Primitive& primitive, Array<std::uint32_t> indices, const ClusterOptions& options);

/// The same clusters around the positions of another pose.
ClusterTree refitClusters(const Primitive& primitive, std::shared_ptr<const Clustering> clustering,
                          const ClusterOptions& options);

} // namespace cgscene::raster
