#include "assembler.h"

#include "formats/flat/vertices.h"
#include "formats/flat/weld.h"
#include "looks.h"
#include "scene/parallel.h"
#include "scene/triangulate.h"

#include <algorithm>
#include <utility>

namespace cgscene::worker {
namespace {

constexpr std::uint32_t none = ~0U;

template <class T>
bool agreeIn(const Field<T>& field, std::size_t corner, std::size_t other) {
    return field.values.empty() || field.entries[corner] == field.entries[other] || field.at(corner) == field.at(other);
}

glm::vec3 unitNormal(const glm::vec3& normal) {
    return std::abs(glm::dot(normal, normal) - 1) < 1e-6F ? normal : unitOrZero(normal);
}

/// Empty if the normals do not change.
Array<glm::vec3> turnsBetween(const Array<glm::vec3>& normals, const Array<glm::vec3>& turned) {
    Buffer<glm::vec3> turns(std::min(normals.size(), turned.size()));
    for (std::size_t i = 0; i < turns.size(); ++i)
        turns[i] = turned[i] - normals[i];
    if (std::ranges::all_of(turns, [](const glm::vec3& turn) { return glm::dot(turn, turn) < 1e-10F; }))
        return {};
    return turns;
}

void dropNormals(Primitive& primitive) {
    primitive.normals = {};
    for (MorphTarget& target : primitive.targets)
        target.normals = {};
}

} // namespace

bool Entries::fit(std::size_t cornerCount, std::size_t length) const {
    if (places.empty() || cornerCount == 0)
        return cornerCount <= length;
    if ((cornerCount - 1) * stride >= places.size())
        return false;
    std::int32_t last = -1;
    for (std::size_t corner = 0; corner < cornerCount; ++corner)
        last = std::max(last, places[corner * stride]);
    return last < std::int64_t(length);
}

void failDamagedMesh(std::string_view name, std::string_view how) {
    fail(Code::BadMesh,
         name.empty() ? tr("A mesh is damaged: {}.", how) : tr("The mesh \"{}\" is damaged: {}.", name, how));
}

Assembler::Assembler(std::string meshName, Primitive points)
    : m_meshName(std::move(meshName)), m_points(std::move(points)), m_latest(m_points.positions.size(), none) {
    m_vertices.reserve(m_latest.size() + m_latest.size() / 8);
}

void Assembler::expect(std::size_t faceCount, std::size_t cornerCount) {
    m_indices.back().reserve(3 * (cornerCount - std::min(cornerCount, 2 * faceCount)));
}

bool Assembler::agree(std::size_t corner, std::size_t other) const {
    const auto agrees = [&](const auto& field) { return agreeIn(field, corner, other); };
    return agrees(m_corners.normals) && agrees(m_corners.colors) && std::ranges::all_of(m_corners.uvs, agrees) &&
           std::ranges::all_of(m_corners.targetNormals, agrees);
}

std::uint32_t Assembler::vertexFor(std::size_t corner) {
    const std::size_t point = m_corners.points[corner];
    if (point >= m_latest.size())
        failDamagedMesh(m_meshName, tr("a face uses vertex {}, but it has {}", m_corners.points[corner],
                                       counted(m_latest.size(), "vertex", "vertices")));
    // The hub of a fan may have any number of vertices. Equal ones that are missed here are welded at the end.
    constexpr int mostTries = 8;
    std::uint32_t vertex = m_latest[point];
    for (int tries = 0; tries < mostTries && vertex != none; ++tries, vertex = m_vertices[vertex].earlier) {
        if (agree(corner, m_vertices[vertex].corner))
            return vertex;
    }
    m_vertices.push_back({std::uint32_t(corner), m_latest[point]});
    return m_latest[point] = m_vertices.size() - 1;
}

void Assembler::addFace(std::size_t firstCorner, std::size_t cornerCount) {
    if (cornerCount <= 3) {
        for (std::size_t corner = firstCorner; corner < firstCorner + cornerCount; ++corner)
            m_indices[cornerCount - 1].push_back(vertexFor(corner));
        return;
    }
    m_polygon.resize(cornerCount);
    m_outline.resize(cornerCount);
    for (std::size_t i = 0; i < cornerCount; ++i) {
        m_polygon[i] = vertexFor(firstCorner + i);
        m_outline[i] = m_points.positions[m_corners.points[firstCorner + i]];
    }
    triangulate(m_outline, m_triangles);
    for (const std::uint32_t corner : m_triangles)
        m_indices.back().push_back(m_polygon[corner]);
}

void Assembler::addFaces(std::size_t faceCount, std::size_t cornersEach) {
    expect(faceCount, faceCount * cornersEach);
    for (std::size_t face = 0; face < faceCount; ++face)
        addFace(face * cornersEach, cornersEach);
}

template <class T, class Convert>
Array<T> Assembler::gathered(const Field<T>& field, Convert convert) const {
    if (field.values.empty())
        return {};
    Buffer<T> values(m_vertices.size());
    parallelFor(values.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex)
            values[vertex] = convert(field.at(m_vertices[vertex].corner));
    });
    return values;
}

Primitive Assembler::gatheredVertices() const {
    Buffer<std::uint32_t> points(m_vertices.size());
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex)
        points[vertex] = m_corners.points[m_vertices[vertex].corner];
    Primitive vertices = withVertices(m_points, points);
    if (!m_corners.normals.values.empty())
        vertices.normals = gathered(m_corners.normals, unitNormal);
    if (!m_corners.colors.values.empty())
        vertices.colors = gathered(m_corners.colors,
                                   [](const glm::vec4& color) { return linearFromSrgb(glm::clamp(color, 0.F, 1.F)); });
    for (const Field<glm::vec2>& uvs : m_corners.uvs)
        vertices.uvs.push_back(gathered(uvs, [](const glm::vec2& uv) { return flippedUv(uv); }));
    while (!vertices.uvs.empty() && vertices.uvs.back().empty())
        vertices.uvs.pop_back();
    for (std::size_t target = 0; target < m_corners.targetNormals.size(); ++target)
        vertices.targets[target].normals =
            turnsBetween(vertices.normals, gathered(m_corners.targetNormals[target], unitNormal));
    return vertices;
}

void Assembler::finish(int material, std::vector<Primitive>& primitives) {
    const Primitive vertices = gatheredVertices();
    const bool isMixed = std::ranges::count_if(m_indices, [](const auto& indices) { return !indices.empty(); }) > 1;
    for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
        Buffer<std::uint32_t>& indices = m_indices[int(topology) - 1];
        if (indices.empty())
            continue;
        Primitive primitive = vertices;
        primitive.topology = topology;
        primitive.material = material;
        primitive.indices = std::exchange(indices, {});
        if (isMixed)
            primitive = withoutUnusedVertices(primitive);
        // Programs write zeros or NaN for the normals that they lack.
        mendNormals(primitive);
        if (topology != Topology::Triangles || primitive.normals.empty())
            dropNormals(primitive);
        primitives.push_back(welded(std::move(primitive)));
    }
    for (const Vertex& vertex : m_vertices)
        m_latest[m_corners.points[vertex.corner]] = none;
    m_vertices.clear();
}

} // namespace cgscene::worker
