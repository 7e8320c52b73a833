#include "geometry.h"

#include "formats/flat/weld.h"
#include "scene/diagnostic.h"
#include "scene/hierarchy.h"
#include "scene/triangulate.h"

#include <algorithm>

namespace cgscene::worker {
namespace {

/// glTF requires the coordinates that a material's textures name.
void addMissingUvs(Primitive& primitive, const Material& material) {
    for (const Texture& texture : material.textures) {
        while (texture && std::ssize(primitive.uvs) <= texture.uvSet) {
            primitive.uvs.push_back(primitive.uvs.empty() ? Buffer<glm::vec2>(primitive.positions.size(), glm::vec2(0))
                                                          : Array(primitive.uvs.front()));
        }
    }
}

} // namespace

void appendPolygon(Buffer<std::uint32_t>& indices, std::span<const std::uint32_t> corners,
                   std::span<const glm::vec3> positions) {
    for (const std::uint32_t corner : corners) {
        if (corner >= positions.size())
            fail(Code::BadMesh, tr("A face uses vertex {}, but its mesh has {}.", corner,
                                   counted(positions.size(), "vertex", "vertices")));
    }
    if (corners.size() <= 3) {
        indices.insert(indices.end(), corners.begin(), corners.end());
        return;
    }
    thread_local std::vector<glm::dvec3> points;
    thread_local std::vector<std::uint32_t> triangles;
    points.clear();
    for (const std::uint32_t corner : corners)
        points.emplace_back(positions[corner]);
    triangulate(points, triangles);
    for (const std::uint32_t corner : triangles)
        indices.push_back(corners[corner]);
}

Primitive compacted(const Primitive& primitive) {
    return primitive.indices.empty() ? primitive : welded(withoutUnusedVertices(primitive));
}

Primitive withOwnCorners(const Primitive& primitive) {
    Primitive result = withVertices(primitive, primitive.indices);
    result.indices = sequentialIndices(primitive.indices.size());
    return result;
}

Primitive smoothed(const Primitive& primitive, double creaseAngle) {
    if (primitive.topology != Topology::Triangles || primitive.indices.empty())
        return primitive;
    Primitive result = withOwnCorners(primitive);
    const Array<glm::vec3>& corners = result.positions;
    const auto [points, firsts] = findDuplicates({.positions = corners});

    std::vector<Link> cornersOfPoints(corners.size());
    std::vector<glm::vec3> faceNormals(corners.size() / 3);
    std::vector<float> angles(corners.size());
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const std::size_t first = corner - corner % 3;
        const glm::dvec3 a = corners[first + (corner + 1) % 3] - corners[corner];
        const glm::dvec3 b = corners[first + (corner + 2) % 3] - corners[corner];
        const double area = glm::length(glm::cross(a, b));
        faceNormals[corner / 3] = area > 0 ? glm::cross(a, b) / area : glm::dvec3(0);
        angles[corner] = std::atan2(area, glm::dot(a, b));
        cornersOfPoints[corner] = {int(points[corner]), int(corner)};
    }
    const ChildLists around(firsts.size(), cornersOfPoints);
    // The cost is quadratic in the faces at a point, so the hub of a large fan stays flat.
    constexpr std::size_t mostFaces = 512;
    const double leastCosine = std::cos(std::min(creaseAngle, glm::pi<double>())) - 1e-6;
    Buffer<glm::vec3> normals(corners.size());
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const glm::vec3 own = faceNormals[corner / 3];
        const std::span<const int> neighbours = around.of(points[corner]);
        glm::vec3 sum(0);
        for (const int other : neighbours.size() <= mostFaces ? neighbours : std::span<const int>()) {
            if (glm::dot(own, faceNormals[other / 3]) >= leastCosine)
                sum += faceNormals[other / 3] * angles[other];
        }
        sum = glm::length(sum) > 1e-6F ? sum : own;
        normals[corner] = sum != glm::vec3(0) ? glm::normalize(sum) : glm::vec3(0, 1, 0);
    }
    result.normals = std::move(normals);
    return result;
}

int addMesh(Scene& scene, MeshData data) {
    std::erase_if(data.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    if (data.primitives.empty())
        return -1;
    // glTF also requires as many morph targets in every primitive of a mesh.
    std::size_t targetCount = 0;
    for (const Primitive& primitive : data.primitives)
        targetCount = std::max(targetCount, primitive.targets.size());
    for (Primitive& primitive : data.primitives) {
        if (primitive.material >= 0)
            addMissingUvs(primitive, scene.materials[primitive.material]);
        if (primitive.targets.size() < targetCount)
            primitive.targets.resize(targetCount, {Buffer<glm::vec3>(primitive.positions.size(), glm::vec3(0))});
    }
    data.weights.resize(targetCount);
    data.targetNames.resize(targetCount);
    return append(scene.meshes, makeMesh(std::move(data)));
}

} // namespace cgscene::worker
