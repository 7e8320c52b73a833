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

std::size_t inWholeVectors(std::size_t count) {
    return (count + maxLanes - 1) / maxLanes * maxLanes;
}

/// Fills in a cluster's corners and appends its vertices. A vertex that a collision in the table of recent ones has
/// pushed out is listed twice, which does no harm.
std::uint16_t listVertices(std::span<const std::uint32_t> indices, std::uint16_t* corners,
                           std::vector<std::uint32_t>& store) {
    constexpr int tableBits = 10;
    std::array<std::uint16_t, 1 << tableBits> recent{};
    std::array<std::uint32_t, Cluster::maxVertices + maxLanes> vertices;
    vertices[0] = indices[0];
    std::uint32_t count = 1;
    for (const std::uint32_t vertex : indices) {
        std::uint16_t& place = recent[vertex * 0x9e3779b1U >> (32 - tableBits)];
        if (vertices[place] != vertex) {
            place = std::uint16_t(count);
            vertices[count++] = vertex;
        }
        *corners++ = place;
    }
    std::fill_n(&vertices[count], maxLanes - 1, vertices[count - 1]);
    store.insert(store.end(), vertices.data(), vertices.data() + inWholeVectors(count));
    return std::uint16_t(count);
}

class ClusterBuilder {
public:
    ClusterBuilder(const Primitive& primitive, const ClusterOptions& options)
        : m_positions(primitive.positions.data()), m_corners(std::size_t(primitive.topology)), m_options(options) {}

    Clustering cut(Array<std::uint32_t> indices) const {
        constexpr std::size_t size = Cluster::maxElements, perStore = 256;
        Clustering result{.indices = std::move(indices)};
        const std::size_t elements = result.elementCount = result.indices.size() / m_corners;
        result.clusters.resize((elements + size - 1) / size);
        result.cornerStore.resize(inWholeVectors(elements) * m_corners);
        std::fill(result.cornerStore.begin() + std::ptrdiff_t(result.indices.size()), result.cornerStore.end(), 0);
        result.vertexStores.resize((result.clusters.size() + perStore - 1) / perStore);
        forEach(result.vertexStores.size(), 1, [&](std::size_t piece) {
            std::vector<std::uint32_t>& store = result.vertexStores[piece];
            const std::size_t begin = piece * perStore, end = std::min(begin + perStore, result.clusters.size());
            store.reserve((end - begin) * (size + maxLanes));
            for (std::size_t i = begin; i < end; ++i) {
                const std::size_t first = i * size * m_corners, count = std::min(size, elements - i * size);
                std::uint16_t* corners = &result.cornerStore[first];
                result.clusters[i] = {nullptr, corners, std::uint32_t(i * size), std::uint16_t(count),
                                      listVertices({&result.indices[first], count * m_corners}, corners, store)};
            }
            for (std::size_t i = begin, place = 0; i < end; place += inWholeVectors(result.clusters[i++].vertexCount))
                result.clusters[i].vertices = &store[place];
        });
        return result;
    }

    std::vector<Node> leavesOf(std::span<const Cluster> clusters) const {
        std::vector<Node> nodes(clusters.size());
        forEach(clusters.size(), 256, [&](std::size_t i) {
            nodes[i].bounds = boundsAround({clusters[i].vertices, clusters[i].vertexCount});
        });
        return nodes;
    }

    /// Around a sample of the vertices, which a stray one far away is unlikely to be in.
    Bounds roughBounds(const Array<std::uint32_t>& indices) const {
        std::array<std::uint32_t, 127> sample;
        for (std::size_t i = 0; i < sample.size(); ++i)
            sample[i] = indices[i * indices.size() / sample.size()];
        return boundsAround(sample);
    }

    /// Whether the elements come in so little order that clusters of them would cull badly, judged by samples. Over a
    /// surface, the squared diagonals of compact clusters add up to a few times that of the whole, those of long strips
    /// to some tens of times, and shuffled elements make every cluster as large as the whole.
    bool isScattered(const Array<std::uint32_t>& indices, const Bounds& whole) const {
        const std::size_t size = Cluster::maxElements * m_corners, clusters = indices.size() / size;
        const std::size_t samples = std::min<std::size_t>(1 + clusters / 4, 16);
        const auto squared = [](const glm::dvec3& extent) { return glm::dot(extent, extent); };
        double sum = 0;
        for (std::size_t i = 0; i < samples; ++i)
            sum += squared(boundsAround({&indices[(2 * i + 1) * clusters / (2 * samples) * size], size}).extent);
        // Sorting a small mesh takes no time to speak of.
        const double most = clusters < 1000 ? std::min(0.85 * double(clusters), 10.0) : 250;
        return sum / double(samples) * double(clusters) > squared(whole.extent) * most;
    }

    /// The elements along a Morton curve. Unlike meshopt_spatialSortTriangles, this uses all cores.
    Array<std::uint32_t> sorted(const Array<std::uint32_t>& indices, const Bounds& whole) const {
        struct Item {
            std::uint32_t key;
            std::uint32_t element;
        };
        const std::size_t elements = indices.size() / m_corners;
        // The sample that gave the bounds may have missed the outermost parts.
        const float scale = 100 / std::max({whole.extent.x, whole.extent.y, whole.extent.z, 1e-30F});
        Buffer<Item> items(elements), grouped(elements);
        forEach(elements, 1 << 16, [&](std::size_t i) {
            const glm::vec3 place = m_positions[indices[i * m_corners]] - m_options.pivot - whole.center;
            const glm::ivec3 cell = glm::clamp(place * scale + 128.0F, 0.0F, 255.0F);
            items[i] = {spreadBits(cell.x) | spreadBits(cell.y) << 1 | spreadBits(cell.z) << 2, std::uint32_t(i)};
        });
        const Buckets starts = distribute<Item>(items, grouped, [](const Item& item) { return item.key >> 16; });
        Buffer<std::uint32_t> result(indices.size());
        forEach(256, elements > 1 << 16 ? 1 : 256, [&](std::size_t bucket) {
            const std::size_t first = starts[bucket], count = starts[bucket + 1] - first;
            if (count > Cluster::maxElements / 4) {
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

void putInSpatialOrder(std::vector<Cluster>& clusters, std::vector<Node>& leaves) {
    std::vector<unsigned> places(leaves.size());
    meshopt_spatialSortRemap(places.data(), &leaves[0].bounds.center.x, leaves.size(), sizeof(Node));
    meshopt_remapVertexBuffer(leaves.data(), leaves.data(), leaves.size(), sizeof(Node), places.data());
    meshopt_remapVertexBuffer(clusters.data(), clusters.data(), clusters.size(), sizeof(Cluster), places.data());
}

std::vector<Node> withParents(std::vector<Node> nodes) {
    for (std::size_t begin = 0, end = nodes.size(); end - begin > 1; begin = end, end = nodes.size()) {
        for (std::size_t first = begin; first < end; first += ClusterTree::fanOut) {
            const std::size_t count = std::min<std::size_t>(ClusterTree::fanOut, end - first);
            nodes.push_back({boundsOf({&nodes[first], count}), std::uint32_t(first), std::uint32_t(count)});
        }
    }
    return nodes;
}

} // namespace

ClusterTree buildClusters(const Primitive& primitive, Array<std::uint32_t> indices, const ClusterOptions& options) {
    const ClusterBuilder builder(primitive, options);
    if (indices.size() >= 3 * Cluster::maxElements * std::size_t(primitive.topology)) {
        const Bounds whole = builder.roughBounds(indices);
        if (builder.isScattered(indices, whole))
            indices = builder.sorted(indices, whole);
    }
    auto clustering = std::make_shared<Clustering>(builder.cut(std::move(indices)));
    std::vector<Node> leaves = builder.leavesOf(clustering->clusters);
    if (leaves.size() > ClusterTree::fanOut)
        putInSpatialOrder(clustering->clusters, leaves);
    return {std::move(clustering), withParents(std::move(leaves))};
}

ClusterTree refitClusters(const Primitive& primitive, std::shared_ptr<const Clustering> clustering,
                          const ClusterOptions& options) {
    std::vector<Node> leaves = ClusterBuilder(primitive, options).leavesOf(clustering->clusters);
    return {std::move(clustering), withParents(std::move(leaves))};
}

} // namespace cgscene::raster
