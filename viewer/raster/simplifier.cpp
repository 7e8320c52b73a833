#include "simplifier.h"

#include <meshoptimizer.h>

namespace cgscene::raster {

namespace {

constexpr std::size_t fewestTriangles = 8;

/// Triangles with just the vertices that they use. The simplifier's time goes with the length of the vertex array,
/// which may be shared with many other primitives, and of which each level uses less.
struct Compacted {
    std::vector<std::uint32_t> vertices; ///< In the primitive.
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;

    Compacted(const Primitive& primitive, const Array<std::uint32_t>& original) : indices(original.size()) {
        vertices.resize(meshopt_generateVertexRemap(indices.data(), nullptr, original.size(), original.data(),
                                                    original.size(), sizeof(std::uint32_t)));
        positions.resize(vertices.size());
        for (std::size_t i = 0; i < original.size(); ++i) {
            vertices[indices[i]] = original[i];
            positions[indices[i]] = primitive.positions[original[i]];
        }
    }
};

std::vector<std::uint32_t> simplified(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices) {
    // Collapsing edges keeps shapes and seams better, but is too slow for large meshes and stops short on loose faces.
    const bool isLarge = indices.size() > 300'000;
    const std::size_t target = std::max(indices.size() / 3 / (isLarge ? 8 : 4), fewestTriangles) * 3;
    std::vector<std::uint32_t> result(indices.size());
    std::size_t count = 0;
    if (!isLarge) {
        // As a share of the mesh's size. The coarsest levels are drawn only a few pixels wide.
        const float error = std::max(0.1F, 16.0F / float(target));
        count = meshopt_simplify(result.data(), indices.data(), indices.size(), &positions[0].x, positions.size(),
                                 sizeof(glm::vec3), target, error, 0, nullptr);
    }
    if (count == 0 || count > target * 3 / 2) {
        count = meshopt_simplifySloppy(result.data(), indices.data(), indices.size(), &positions[0].x, positions.size(),
                                       sizeof(glm::vec3), target, 1, nullptr);
    }
    return {result.begin(), result.begin() + std::ptrdiff_t(count)};
}

/// A quarter of the triangles or fewer.
std::vector<std::uint32_t> coarser(const Primitive& primitive, const Array<std::uint32_t>& indices) {
    if (indices.size() >= primitive.positions.size())
        return simplified(primitive.positions, indices);
    const Compacted compacted(primitive, indices);
    std::vector<std::uint32_t> result = simplified(compacted.positions, compacted.indices);
    for (std::uint32_t& index : result)
        index = compacted.vertices[index];
    return result;
}

std::vector<std::uint32_t> everyFourth(const Array<std::uint32_t>& points) {
    std::vector<std::uint32_t> result(points.size() / 4);
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = points[4 * i];
    return result;
}

std::vector<ClusterTree> draftsOf(const Part& part, const glm::vec3& pivot, const std::stop_token& stop) {
    std::vector<ClusterTree> drafts;
    Array<std::uint32_t> indices = part.exact.clustering->indices;
    const Topology topology = part.primitive->topology;
    while (topology != Topology::Lines && indices.size() > 3 * (2 * fewestTriangles) && !stop.stop_requested()) {
        std::vector<std::uint32_t> fewer =
            topology == Topology::Points ? everyFourth(indices) : coarser(*part.primitive, indices);
        if (fewer.empty() || fewer.size() > indices.size() * 3 / 4)
            break;
        indices = std::move(fewer);
        drafts.push_back(buildClusters(*part.primitive, indices, {.pivot = pivot, .parallel = false}));
    }
    return drafts;
}

} // namespace

void Simplifier::update(const Stage& stage) {
    const std::scoped_lock lock(m_mutex);
    for (Job& job : std::exchange(m_done, {})) {
        const std::shared_ptr<Model> model = job.model.lock();
        for (std::size_t i = 0; model && i < job.drafts.size(); ++i)
            model->parts[i].drafts = std::move(job.drafts[i]);
    }
    // Not on a model's first frame: a posed mesh has no second one.
    for (const std::shared_ptr<Model>& model : stage.models()) {
        if (model && model->draftFrames < 2 && ++model->draftFrames == 2)
            m_waiting.push_back({model});
    }
    if (m_waiting.empty())
        return;
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& stop) { work(stop); });
    m_asked.notify_one();
}

void Simplifier::work(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    while (m_asked.wait(lock, stop, [&] { return !m_waiting.empty(); }) && !stop.stop_requested()) {
        Job job = std::move(m_waiting.front());
        m_waiting.pop_front();
        lock.unlock();
        try {
            if (const std::shared_ptr<const Model> model = job.model.lock()) {
                for (const Part& part : model->parts)
                    job.drafts.push_back(draftsOf(part, model->pivot, stop));
            }
        } catch (const std::bad_alloc&) {
            // The exact mesh still draws.
            job.drafts.clear();
        }
        lock.lock();
        m_done.push_back(std::move(job));
    }
}

} // namespace cgscene::raster
