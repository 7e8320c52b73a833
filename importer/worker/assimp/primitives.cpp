#include "primitives.h"

#include "scene/hierarchy.h"
#include "worker/common/geometry.h"
#include "worker/common/looks.h"

#include <algorithm>
#include <utility>

namespace cgscene::worker {
namespace {

template <class From, class Convert>
auto converted(const From* values, std::size_t count, Convert convert) {
    Buffer<decltype(convert(*values))> result(values ? count : 0);
    std::transform(values, values + result.size(), result.begin(), convert);
    return result;
}

/// Also makes -0 the same as 0, for welding.
float finiteOrZero(float value) {
    return std::isfinite(value) ? value + 0.F : 0;
}

glm::vec3 finiteOrZero(const glm::vec3& v) {
    return {finiteOrZero(v.x), finiteOrZero(v.y), finiteOrZero(v.z)};
}

glm::vec3 unitOrZero(const glm::vec3& v) {
    const float length = glm::length(v);
    return length > 0 ? finiteOrZero(v / length) : glm::vec3(0);
}

/// Readers fill in zeros or NaN for normals that a file lacks. Those corners get their face's normal.
Array<glm::vec3> normalsOf(const aiMesh& mesh, std::span<const glm::vec3> positions,
                           std::span<const std::uint32_t> triangles) {
    Buffer<glm::vec3> normals =
        converted(mesh.mNormals, mesh.mNumVertices, [](const aiVector3D& n) { return unitOrZero(vectorOf(n)); });
    const std::size_t lacking = std::ranges::count(normals, glm::vec3(0));
    if (lacking == normals.size())
        return {};
    for (std::size_t i = 0; lacking > 0 && i < triangles.size(); ++i) {
        if (glm::vec3& normal = normals[triangles[i]]; normal == glm::vec3(0)) {
            const std::uint32_t* face = &triangles[i - i % 3];
            const glm::vec3 first = positions[face[0]];
            normal = unitOrZero(glm::cross(positions[face[1]] - first, positions[face[2]] - first));
        }
    }
    if (lacking > 0)
        std::ranges::replace(normals, glm::vec3(0), glm::vec3(0, 1, 0));
    return normals;
}

glm::vec4 colorOf(const aiColor4D& color) {
    const glm::vec4 given(finiteOrZero({color.r, color.g, color.b}), std::isfinite(color.a) ? color.a : 1);
    return glm::clamp(linearFromSrgb(glm::clamp(given, 0.F, 1.F)), 0.F, 1.F);
}

struct Weight {
    int joint;
    float share;
};

/// Heaviest first, each joint once, summing to 1.
void tidy(std::vector<Weight>& weights, std::size_t most) {
    for (std::size_t i = 1; i < weights.size(); ++i) {
        const auto first = std::ranges::find(weights, weights[i].joint, &Weight::joint);
        if (first != weights.begin() + i)
            first->share += std::exchange(weights[i].share, 0);
    }
    std::ranges::sort(weights,
                      [](Weight a, Weight b) { return std::tie(b.share, a.joint) < std::tie(a.share, b.joint); });
    while (weights.size() > most || weights.back().share == 0)
        weights.pop_back();
    double sum = 0;
    for (const Weight& weight : weights)
        sum += weight.share;
    for (Weight& weight : weights)
        weight.share /= sum;
}

std::vector<Influences> influencesOf(const aiMesh& mesh, const Binding& binding) {
    if (binding.jointCount >= std::numeric_limits<std::uint16_t>::max())
        fail(Code::TooLarge,
             tr("A skin has {}, and glTF allows 65,534.", counted(binding.jointCount, "joint", "joints")));
    std::vector<Weight> all;
    std::vector<Link> owners;
    for (std::size_t bone = 0; bone < binding.jointsOfBones.size(); ++bone) {
        const int joint = binding.jointsOfBones[bone];
        for (const aiVertexWeight& weight : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights)) {
            if (joint >= 0 && weight.mVertexId < mesh.mNumVertices && finiteOrZero(weight.mWeight) > 0) {
                owners.push_back({int(weight.mVertexId), int(all.size())});
                all.push_back({joint, weight.mWeight});
            }
        }
    }
    const ChildLists weightsOf(mesh.mNumVertices, owners);
    constexpr std::size_t most = 16;
    std::vector<Buffer<glm::u16vec4>> joints;
    std::vector<Buffer<glm::vec4>> shares;
    std::vector<Weight> weights;
    for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
        weights.clear();
        for (const int index : weightsOf.of(vertex))
            weights.push_back(all[index]);
        if (weights.empty())
            weights.push_back({binding.jointCount, 1});
        tidy(weights, most);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            if (i / 4 == joints.size()) {
                joints.emplace_back(mesh.mNumVertices, glm::u16vec4(0));
                shares.emplace_back(mesh.mNumVertices, glm::vec4(0));
            }
            joints[i / 4][vertex][i % 4] = weights[i].joint;
            shares[i / 4][vertex][i % 4] = weights[i].share;
        }
    }
    std::vector<Influences> influences;
    for (std::size_t set = 0; set < joints.size(); ++set)
        influences.push_back({std::move(joints[set]), std::move(shares[set])});
    return influences;
}

/// Everything but indices and normals.
Primitive verticesOf(const aiMesh& mesh, const Binding& binding) {
    const std::size_t count = mesh.mNumVertices;
    Primitive vertices;
    vertices.positions = converted(mesh.mVertices, count, [](const aiVector3D& p) { return vectorOf(p) + 0.F; });
    vertices.colors = converted(mesh.mColors[0], count, colorOf);
    for (unsigned set = 0; mesh.HasTextureCoords(set); ++set) {
        vertices.uvs.emplace_back(converted(mesh.mTextureCoords[set], count, [](const aiVector3D& uv) {
            return glm::vec2(finiteOrZero(uv.x), finiteOrZero(1 - uv.y));
        }));
    }
    if (binding.jointCount > 0)
        vertices.influences = influencesOf(mesh, binding);
    for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        const bool fits = shape->mVertices && shape->mNumVertices == count;
        vertices.targets.push_back(
            targetOf(mesh, fits ? shape->mVertices : mesh.mVertices, fits ? shape->mNormals : nullptr));
    }
    return vertices;
}

} // namespace

std::vector<Primitive> primitivesOf(const aiMesh& mesh, int material, const Binding& binding) {
    Primitive vertices = verticesOf(mesh, binding);
    vertices.material = material;
    std::array<Buffer<std::uint32_t>, 3> indices; // Of points, lines and triangles.
    indices[2].reserve(std::size_t(mesh.mNumFaces) * 3);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices > 0)
            appendPolygon(indices[std::min(face.mNumIndices, 3U) - 1], {face.mIndices, face.mNumIndices},
                          vertices.positions);
    }
    std::vector<Primitive> primitives;
    for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
        Buffer<std::uint32_t>& own = indices[int(topology) - 1];
        if (own.empty())
            continue;
        Primitive& primitive = primitives.emplace_back(vertices);
        primitive.topology = topology;
        if (topology == Topology::Triangles)
            primitive.normals = normalsOf(mesh, vertices.positions, own);
        primitive.indices = std::move(own);
        for (MorphTarget& target : primitive.targets)
            target.normals = primitive.normals.empty() ? Array<glm::vec3>() : target.normals;
    }
    return primitives;
}

MorphTarget targetOf(const aiMesh& base, const aiVector3D* positions, const aiVector3D* normals) {
    Buffer<glm::vec3> moves(base.mNumVertices), turns(normals && base.mNormals ? base.mNumVertices : 0);
    for (std::size_t i = 0; i < moves.size(); ++i)
        moves[i] = finiteOrZero(vectorOf(positions[i]) - vectorOf(base.mVertices[i]));
    for (std::size_t i = 0; i < turns.size(); ++i)
        turns[i] = unitOrZero(vectorOf(normals[i])) - unitOrZero(vectorOf(base.mNormals[i]));
    if (std::ranges::all_of(turns, [](const glm::vec3& turn) { return glm::dot(turn, turn) < 1e-10F; }))
        turns = {};
    return {std::move(moves), std::move(turns)};
}

glm::dmat4 matrixOf(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

} // namespace cgscene::worker
