#include "deform.h"

#include "parallel.h"

namespace cgscene {
namespace {

Buffer<glm::vec3> morphed(const Array<glm::vec3>& base, const Primitive& primitive,
                          Array<glm::vec3> MorphTarget::*attribute, std::span<const float> weights) {
    Buffer<glm::vec3> result(base.begin(), base.end());
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
        const Array<glm::vec3>& offsets = primitive.targets[target].*attribute;
        if (weights[target] == 0 || offsets.empty())
            continue;
        for (std::size_t vertex = 0; vertex < result.size(); ++vertex)
            result[vertex] += weights[target] * offsets[vertex];
    }
    return result;
}

/// Weights are taken in proportion, and a vertex without any follows the first joint.
Affine blended(const Primitive& primitive, std::size_t vertex, std::span<const Affine> joints) {
    Affine sum(0);
    double total = 0;
    for (const Influences& set : primitive.influences) {
        for (int i = 0; i < 4; ++i) {
            if (const double weight = set.weights[vertex][i]; weight > 0) {
                sum += joints[set.joints[vertex][i]] * weight;
                total += weight;
            }
        }
    }
    return total > 0 ? sum * (1 / total) : joints.front();
}

Primitive deformedPrimitive(Primitive primitive, std::span<const float> weights, std::span<const Affine> joints) {
    if (primitive.positions.size() > primitive.indices.size())
        primitive = withoutUnusedVertices(primitive);
    Buffer<glm::vec3> positions = morphed(primitive.positions, primitive, &MorphTarget::positions, weights);
    Buffer<glm::vec3> normals = morphed(primitive.normals, primitive, &MorphTarget::normals, weights);
    Buffer<glm::vec4> tangents(primitive.tangents.begin(), primitive.tangents.end());
    const auto unit = [](const glm::dvec3& v) { return v == glm::dvec3(0) ? v : glm::normalize(v); };
    parallelFor(positions.size(), 10'000, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const Affine m = joints.empty() ? Affine(1) : blended(primitive, vertex, joints);
            positions[vertex] = transformPoint(m, positions[vertex]);
            if (!normals.empty())
                normals[vertex] = unit(normalMatrix(m) * glm::dvec3(normals[vertex]));
            if (!tangents.empty())
                tangents[vertex] = glm::vec4(unit(transformVector(m, tangents[vertex])), tangents[vertex].w);
        }
    });
    primitive.positions = std::move(positions);
    primitive.normals = std::move(normals);
    primitive.tangents = std::move(tangents);
    primitive.influences.clear();
    primitive.targets.clear();
    return primitive;
}

} // namespace

MeshPtr deformed(const Mesh& mesh, std::span<const float> weights, std::span<const Affine> joints) {
    MeshData data{.name = mesh.name(), .properties = mesh.data().properties};
    for (const Primitive& primitive : mesh.primitives())
        data.primitives.push_back(deformedPrimitive(primitive, weights, joints));
    return makeMesh(std::move(data));
}

std::int64_t deformedVertexCount(const Mesh& mesh) {
    std::int64_t count = 0;
    for (const Primitive& primitive : mesh.primitives())
        count += std::min(std::ssize(primitive.positions), std::ssize(primitive.indices));
    return count;
}

} // namespace cgscene
