#include "geometry.h"

#include "scene/diagnostic.h"
#include "scene/hierarchy.h"
#include "scene/triangulate.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace cgscene::worker {
namespace {

/// Calls `visit` with each attribute that the primitive has.
template <class AnyPrimitive, class Visit>
void forEachAttribute(AnyPrimitive& primitive, Visit visit) {
    const auto present = [&](auto& attribute) {
        if (!attribute.empty())
            visit(attribute);
    };
    present(primitive.positions);
    present(primitive.normals);
    present(primitive.tangents);
    present(primitive.colors);
    for (auto& uvs : primitive.uvs)
        present(uvs);
    for (auto& influences : primitive.influences) {
        present(influences.joints);
        present(influences.weights);
    }
    for (auto& target : primitive.targets) {
        present(target.positions);
        present(target.normals);
    }
}

/// The primitive whose vertex i is the old vertex `sources[i]`.
Primitive gathered(Primitive primitive, std::span<const std::uint32_t> sources, Array<std::uint32_t> indices) {
    forEachAttribute(primitive, [&]<class T>(Array<T>& attribute) {
        Buffer<T> values(sources.size());
        std::ranges::transform(sources, values.begin(), [&](std::uint32_t source) { return attribute[source]; });
        attribute = std::move(values);
    });
    primitive.indices = std::move(indices);
    return primitive;
}

/// Numbers the distinct vertices in the order of their first use, and returns how many there are.
std::size_t numberVertices(Buffer<std::uint32_t>& numbers, const Primitive& primitive,
                           std::span<const meshopt_Stream> streams) {
    // meshoptimizer compares up to 16 streams, so the numbers so far stand in for those that are done.
    constexpr std::size_t mostAtOnce = 15;
    std::size_t count = 0;
    for (std::size_t first = 0; first < streams.size(); first += mostAtOnce) {
        const auto batch = streams.subspan(first, std::min(mostAtOnce, streams.size() - first));
        std::vector<meshopt_Stream> compared(batch.begin(), batch.end());
        if (first > 0)
            compared.push_back({numbers.data(), sizeof(std::uint32_t), sizeof(std::uint32_t)});
        Buffer<std::uint32_t> next(primitive.positions.size());
        count = meshopt_generateVertexRemapMulti(next.data(), primitive.indices.data(), primitive.indices.size(),
                                                 next.size(), compared.data(), compared.size());
        numbers = std::move(next);
    }
    return count;
}

template <class T>
meshopt_Stream streamOf(const Array<T>& attribute) {
    return {attribute.data(), sizeof(T), sizeof(T)};
}

/// meshoptimizer wants whole triangles. Repeating an index changes no number.
Primitive withWholeTriangles(Primitive primitive) {
    if (primitive.indices.size() % 3 == 0)
        return primitive;
    std::vector<std::uint32_t> indices(primitive.indices.begin(), primitive.indices.end());
    indices.resize((indices.size() + 2) / 3 * 3, primitive.indices[0]);
    primitive.indices = std::move(indices);
    return primitive;
}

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

Primitive welded(const Primitive& primitive) {
    if (primitive.indices.empty())
        return primitive;
    std::vector<meshopt_Stream> streams;
    forEachAttribute(primitive, [&](const auto& attribute) { streams.push_back(streamOf(attribute)); });
    Buffer<std::uint32_t> numbers;
    Buffer<std::uint32_t> sources(numberVertices(numbers, withWholeTriangles(primitive), streams));
    Buffer<std::uint32_t> indices(primitive.indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = numbers[primitive.indices[i]];
        sources[indices[i]] = primitive.indices[i];
    }
    return gathered(primitive, sources, std::move(indices));
}

Primitive withOwnCorners(const Primitive& primitive) {
    return gathered(primitive, primitive.indices, sequentialIndices(primitive.indices.size()));
}

Primitive smoothed(const Primitive& primitive, double creaseAngle) {
    if (primitive.topology != Topology::Triangles || primitive.indices.empty())
        return primitive;
    Primitive result = withOwnCorners(primitive);
    const Array<glm::vec3>& corners = result.positions;
    Buffer<std::uint32_t> points;
    const std::size_t pointCount = numberVertices(points, result, std::array{streamOf(corners)});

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
    const ChildLists around(pointCount, cornersOfPoints);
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
