#include "primitives.h"

#include "formats/files.h"
#include "worker/common/assembler.h"
#include "worker/common/weights.h"

#include <algorithm>

namespace cgscene::worker {
namespace {

/// An array of the mesh that has a value for each vertex, if it is not null.
template <class From, class Convert>
auto converted(const aiMesh& mesh, const From* values, Convert convert) {
    Buffer<decltype(convert(*values))> result(values ? mesh.mNumVertices : 0);
    std::transform(values, values + result.size(), result.begin(), convert);
    return result;
}

bool fits(const aiAnimMesh& target, const aiMesh& mesh) {
    return target.mVertices && target.mNumVertices == mesh.mNumVertices;
}

Primitive pointsOf(const aiMesh& mesh, const Binding& binding) {
    Primitive points{.positions = converted(mesh, mesh.mVertices, vectorOf)};
    std::vector<Weight> weights;
    for (std::size_t bone = 0; bone < binding.jointsOfBones.size(); ++bone) {
        for (const aiVertexWeight& weight : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights))
            weights.push_back({int(weight.mVertexId), binding.jointsOfBones[bone], weight.mWeight});
    }
    points.influences = influencesOf(points.positions.size(), binding.jointCount, std::move(weights));
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        Buffer<glm::vec3> moves = converted(mesh, fits(*target, mesh) ? target->mVertices : nullptr, vectorOf);
        for (std::size_t i = 0; i < std::min(moves.size(), points.positions.size()); ++i)
            moves[i] -= points.positions[i];
        points.targets.push_back({std::move(moves)});
    }
    return points;
}

Corners cornersOf(const aiMesh& mesh) {
    Buffer<std::int32_t> points;
    points.reserve(std::size_t(mesh.mNumFaces) * 3);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
        points.insert(points.end(), face.mIndices, face.mIndices + face.mNumIndices);
    Corners corners{.points = {std::move(points)}};
    corners.normals = {converted(mesh, mesh.mNormals, vectorOf), corners.points};
    corners.colors = {
        converted(mesh, mesh.mColors[0],
                  [](const aiColor4D& c) { return glm::vec4(c.r, c.g, c.b, std::isfinite(c.a) ? c.a : 1); }),
        corners.points};
    for (unsigned set = 0; mesh.HasTextureCoords(set); ++set)
        corners.uvs.push_back(
            {converted(mesh, mesh.mTextureCoords[set], [](const aiVector3D& uv) { return glm::vec2(uv.x, uv.y); }),
             corners.points});
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes))
        corners.targetNormals.push_back(
            {converted(mesh, fits(*target, mesh) ? target->mNormals : nullptr, vectorOf), corners.points});
    return corners;
}

} // namespace

std::vector<Primitive> primitivesOf(const aiMesh& mesh, int material, const Binding& binding) {
    Assembler assembler(validUtf8(mesh.mName.C_Str()), pointsOf(mesh, binding));
    assembler.setCorners(cornersOf(mesh));
    assembler.expect(mesh.mNumFaces, std::size_t(mesh.mNumFaces) * 3);
    std::size_t corner = 0;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        assembler.addFace(corner, face.mNumIndices);
        corner += face.mNumIndices;
    }
    std::vector<Primitive> primitives;
    assembler.finish(material, primitives);
    return primitives;
}

glm::dmat4 matrixOf(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

} // namespace cgscene::worker
