#include "deform.h"

#include "capacity.h"
#include "diagnostic.h"
#include "parallel.h"

#include <algorithm>
#include <optional>

namespace cgscene {
namespace {

Array<glm::vec3> morphed(const Array<glm::vec3>& base, const Primitive& primitive,
                         Array<glm::vec3> MorphTarget::*attribute, std::span<const float> weights) {
    Buffer<glm::vec3> result;
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
        const Array<glm::vec3>& offsets = primitive.targets[target].*attribute;
        if (weights[target] == 0 || offsets.empty())
            continue;
        if (result.empty())
            result.assign(base.begin(), base.end());
        for (std::size_t vertex = 0; vertex < result.size(); ++vertex)
            result[vertex] += weights[target] * offsets[vertex];
    }
    return result.empty() ? base : std::move(result);
}

/// Weights are taken in proportion, and a vertex without any follows the first joint.
glm::mat4 blended(const Primitive& primitive, std::size_t vertex, std::span<const glm::mat4> joints) {
    glm::mat4 sum(0);
    for (const Influences& set : primitive.influences) {
        for (int i = 0; i < 4; ++i) {
            if (const float weight = set.weights[vertex][i]; weight > 0)
                sum += joints[set.joints[vertex][i]] * weight;
        }
    }
    // The corner of each joint's matrix is 1, so the sum's is the total weight.
    return sum[3].w > 0 ? sum * (1 / sum[3].w) : joints.front();
}

/// With joints of four floats to a column, which the compiler blends in vectors.
void skin(Primitive& primitive, std::span<const glm::mat4> joints) {
    Buffer<glm::vec3> positions(primitive.positions.size()), normals(primitive.normals.size());
    Buffer<glm::vec4> tangents(primitive.tangents.size());
    parallelFor(
        positions.size(), 10'000, [&](std::size_t begin, std::size_t end) __attribute__((flatten)) {
            for (std::size_t vertex = begin; vertex < end; ++vertex) {
                const glm::mat4 m = blended(primitive, vertex, joints);
                positions[vertex] = m * glm::vec4(primitive.positions[vertex], 1);
                if (!normals.empty())
                    normals[vertex] = unitOrZero(normalMatrix(glm::mat3(m)) * primitive.normals[vertex]);
                if (!tangents.empty())
                    tangents[vertex] = {unitOrZero(glm::mat3(m) * glm::vec3(primitive.tangents[vertex])),
                                        primitive.tangents[vertex].w};
            }
        });
    primitive.positions = std::move(positions);
    primitive.normals = std::move(normals);
    primitive.tangents = std::move(tangents);
}

Primitive deformedPrimitive(Primitive primitive, std::span<const float> weights, std::span<const glm::mat4> joints) {
    static const std::vector<glm::mat4> still{glm::mat4(1)};
    if (primitive.positions.size() > primitive.indices.size())
        primitive = withoutUnusedVertices(primitive);
    primitive.positions = morphed(primitive.positions, primitive, &MorphTarget::positions, weights);
    primitive.normals = morphed(primitive.normals, primitive, &MorphTarget::normals, weights);
    primitive.targets.clear();
    // Without a skin, this still brings the morphed normals back to unit length.
    if (joints.empty())
        primitive.influences.clear();
    skin(primitive, joints.empty() ? still : joints);
    primitive.influences.clear();
    return primitive;
}

bool anyWeight(const std::vector<float>& weights) {
    return std::ranges::any_of(weights, [](float weight) { return weight != 0; });
}

/// Nothing for a node that draws its mesh once and as it is.
std::optional<Deformation> deformationOf(const Scene& scene, int node) {
    const int index = scene.meshIndices[node];
    if (index < 0)
        return std::nullopt;
    const Mesh& mesh = *scene.meshes[index];
    const Attachments& attached = scene.attachmentsOf(node);
    const std::vector<float>& weights = attached.weights.empty() ? mesh.data().weights : attached.weights;
    const int skin = mesh.jointCount() > 0 ? attached.skin : -1;
    const bool morphs = mesh.targetCount() > 0 && anyWeight(weights);
    if (skin < 0 && !morphs && attached.instances.empty())
        return std::nullopt;
    if (morphs && !std::ranges::all_of(weights, [](float weight) { return std::isfinite(weight); }))
        fail(Code::BadMesh, tr("A morph weight of {} is not a finite number.", scene.nodeLabel(node)), {node});
    return Deformation{index, skin, morphs ? weights : std::vector<float>()};
}

void checkSize(const Scene& scene, const NodesByDeformation& nodes) {
    std::int64_t vertices = 0;
    for (const auto& [shape, users] : nodes) {
        if (shape.skin < 0 && shape.weights.empty())
            continue;
        for (const Primitive& primitive : scene.meshes[shape.mesh]->primitives())
            vertices += std::min(std::ssize(primitive.positions), std::ssize(primitive.indices));
    }
    if (vertices > capacity::deformedVertices)
        fail(Code::TooLarge, tr("The scene has more than the limit of {} that are skinned or morphed.",
                                counted(capacity::deformedVertices, tr("vertex"), tr("vertices"))));
}

} // namespace

NodesByDeformation nodesByDeformation(const Scene& scene) {
    NodesByDeformation nodes;
    const auto add = [&](int node) {
        if (const std::optional<Deformation> shape = deformationOf(scene, node))
            nodes[*shape].push_back(node);
    };
    if (std::ranges::any_of(scene.meshes, [](const MeshPtr& mesh) { return anyWeight(mesh->data().weights); })) {
        for (int node = 0; node < scene.nodeCount(); ++node)
            add(node);
    } else {
        for (const auto& [node, attached] : scene.attachments)
            add(node);
    }
    checkSize(scene, nodes);
    return nodes;
}

MeshPtr deformed(const Mesh& mesh, std::span<const float> weights, std::span<const Affine> joints) {
    MeshData data{.name = mesh.name(), .properties = mesh.data().properties};
    const std::vector<glm::mat4> narrowed(joints.begin(), joints.end());
    for (const Primitive& primitive : mesh.primitives())
        data.primitives.push_back(deformedPrimitive(primitive, weights, narrowed));
    return makeMesh(std::move(data));
}

} // namespace cgscene
