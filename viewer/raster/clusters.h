#pragma once

#include "view.h"

namespace cgscene::raster {

/// A primitive's elements in runs that lie close together, under a tree of boxes for culling.
struct ClusterTree {
    static constexpr std::uint32_t clusterSize = 128;
    static constexpr std::uint32_t fanOut = 8;

    struct Node {
        Bounds bounds;
        std::uint32_t first; ///< Element of a cluster, or child of any other node.
        std::uint32_t count;
    };

    Array<std::uint32_t> indices; ///< The primitive's own, unless they came in no useful order.
    std::vector<Node> nodes;      ///< The clusters first, the root last.
    std::uint32_t clusterCount = 0;
    std::size_t elementCount = 0;

    std::uint32_t root() const { return std::uint32_t(nodes.size() - 1); }
    bool isCluster(std::uint32_t node) const { return node < clusterCount; }
};

struct ClusterOptions {
    glm::vec3 pivot{0};
    bool mayReorder = true;
    bool parallel = true;
};

/// `indices` refer to the primitive's positions, and are not empty.
ClusterTree buildClusters(const Primitive& primitive, Array<std::uint32_t> indices, const ClusterOptions& options);

} // namespace cgscene::raster
