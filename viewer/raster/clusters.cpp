#include "clusters.h"

#include "radixsort.h"
#include "scene/parallel.h"

#include <meshoptimizer.h>

namespace cgscene::raster {

namespace {

using Node = ClusterTree::Node;

Bounds boundsOf(std::span<const Node> nodes) {
    glm::vec3 low = nodes[0].bounds.center, high = low;
    for (const Node& node : nodes) {
        low = glm::min(low, node.bounds.center - node.bounds.extent);
        high = glm::max(high, node.bounds.center + node.bounds.extent);
    }
    return Bounds::around(low, high);
}

/// The low eight bits, moved to every third place.
std::uint32_t spreadBits(std::uint32_t bits) {
    bits = (bits | bits << 8) & 0x00f00f;
    bits = (bits | bits << 4) & 0x0c30c3;
    return (bits | bits << 2) & 0x249249;
}

class ClusterBuilder {
public:
    ClusterBuilder(const Primitive& primitive, const ClusterOptions& options)
        : m_positions(primitive.positions.data()), m_corners(std::size_t(primitive.topology)), m_options(options) {}

    std::vector<Node> cut(const Array<std::uint32_t>& indices) const {
        constexpr std::size_t size = ClusterTree::clusterSize;
        const std::size_t elements = indices.size() / m_corners;
        std::vector<Node> clusters((elements + size - 1) / size);
        forEach(clusters.size(), 512, [&](std::size_t i) {
            const std::size_t count = std::min(size, elements - i * size);
            clusters[i] = {boundsAround({&indices[i * size * m_corners], count * m_corners}), std::uint32_t(i * size),
                           std::uint32_t(count)};
        });
        return clusters;
    }

    /// The elements along a Morton curve. Unlike meshopt_spatialSortTriangles, this uses all cores.
    Array<std::uint32_t> sorted(const Array<std::uint32_t>& indices, const Bounds& whole) const {
        struct Item {
            std::uint32_t key;
            std::uint32_t element;
        };
        const std::size_t elements = indices.size() / m_corners;
        const float scale = 127.9F / std::max({whole.extent.x, whole.extent.y, whole.extent.z, 1e-30F});
        Buffer<Item> items(elements), grouped(elements);
        forEach(elements, 1 << 16, [&](std::size_t i) {
            const glm::vec3 place = m_positions[indices[i * m_corners]] - m_options.pivot - whole.center + whole.extent;
            const glm::ivec3 cell = glm::clamp(glm::ivec3(place * scale), 0, 255);
            items[i] = {spreadBits(cell.x) | spreadBits(cell.y) << 1 | spreadBits(cell.z) << 2, std::uint32_t(i)};
        });
        const Buckets starts = distribute<Item>(items, grouped, [](const Item& item) { return item.key >> 16; });
        Buffer<std::uint32_t> result(indices.size());
        forEach(256, elements > 1 << 16 ? 1 : 256, [&](std::size_t bucket) {
            const std::size_t first = starts[bucket], count = starts[bucket + 1] - first;
            if (count > ClusterTree::clusterSize / 4) {
                sortBy16Bits(std::span(grouped).subspan(first, count), std::span(items).subspan(first, count),
                             [](const Item& item) { return item.key; });
            }
            for (std::size_t i = first; i < first + count; ++i) {
                for (std::size_t corner = 0; corner < m_corners; ++corner)
                    result[i * m_corners + corner] = indices[grouped[i].element * m_corners + corner];
            }
        });
        return result;
    }

private:
    template <class Work>
    void forEach(std::size_t count, std::size_t grain, const Work& work) const {
        parallelFor(count, m_options.parallel ? grain : count, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                work(i);
        });
    }

    Bounds boundsAround(std::span<const std::uint32_t> vertices) const {
        glm::vec3 low = m_positions[vertices[0]], high = low;
        for (const std::uint32_t vertex : vertices) {
            low = glm::min(m_positions[vertex], low);
            high = glm::max(m_positions[vertex], high);
        }
        return Bounds::around(low - m_options.pivot, high - m_options.pivot);
    }

    const glm::vec3* m_positions;
    std::size_t m_corners;
    ClusterOptions m_options;
};

/// Over a surface, the squared diagonals of compact clusters add up to a few times that of the whole, those of long
/// strips to some tens of times, and shuffled elements make every cluster as large as the whole.
bool isScattered(std::span<const Node> clusters, const Bounds& whole) {
    const auto squared = [](const glm::dvec3& extent) { return glm::dot(extent, extent); };
    double sum = 0;
    for (const Node& cluster : clusters)
        sum += squared(cluster.bounds.extent);
    return sum > squared(whole.extent) * std::clamp(0.25 * double(clusters.size()), 8.0, 200.0);
}

std::vector<Node> inSpatialOrder(const std::vector<Node>& clusters) {
    std::vector<unsigned> places(clusters.size());
    meshopt_spatialSortRemap(places.data(), &clusters[0].bounds.center.x, clusters.size(), sizeof(Node));
    std::vector<Node> ordered(clusters.size());
    for (std::size_t i = 0; i < clusters.size(); ++i)
        ordered[places[i]] = clusters[i];
    return ordered;
}

void addParents(std::vector<Node>& nodes) {
    for (std::size_t begin = 0, end = nodes.size(); end - begin > 1; begin = end, end = nodes.size()) {
        for (std::size_t first = begin; first < end; first += ClusterTree::fanOut) {
            const std::size_t count = std::min<std::size_t>(ClusterTree::fanOut, end - first);
            nodes.push_back({boundsOf({&nodes[first], count}), std::uint32_t(first), std::uint32_t(count)});
        }
    }
}

} // namespace

ClusterTree buildClusters(const Primitive& primitive, Array<std::uint32_t> indices, const ClusterOptions& options) {
    const ClusterBuilder builder(primitive, options);
    std::vector<Node> nodes = builder.cut(indices);
    if (nodes.size() > ClusterTree::fanOut) {
        const Bounds whole = boundsOf(nodes);
        if (options.mayReorder && isScattered(nodes, whole)) {
            indices = builder.sorted(indices, whole);
            nodes = builder.cut(indices);
        }
        nodes = inSpatialOrder(nodes);
    }
    const auto clusterCount = std::uint32_t(nodes.size());
    const std::size_t elementCount = indices.size() / std::size_t(primitive.topology);
    addParents(nodes);
    return {std::move(indices), std::move(nodes), clusterCount, elementCount};
}

} // namespace cgscene::raster
