#include "objmesh.h"

#include "formats/flat/vertices.h"
#include "formats/flat/weld.h"
#include "scene/parallel.h"

#include <algorithm>
#include <atomic>

namespace cgscene::obj {
namespace {

bool lacksNormal(const Corner& corner) {
    return corner.normal == absent;
}

/// The runs of one material and topology.
struct Batch {
    std::vector<const Run*> runs;
    std::size_t cornerCount = 0;
    Buffer<Corner> distinct;
    Buffer<std::uint32_t> indices;
};

class MeshBuilder {
public:
    MeshBuilder(const Vertices& vertices, std::span<const Run> runs) : m_vertices(vertices) {
        std::map<std::pair<int, Topology>, std::size_t> numbers;
        for (const Run& run : runs) {
            const std::size_t number =
                numbers.try_emplace({run.material, run.topology}, m_batches.size()).first->second;
            Batch& batch = number < m_batches.size() ? m_batches[number] : m_batches.emplace_back();
            batch.runs.push_back(&run);
            batch.cornerCount += run.corners.size();
        }
        smooth(runs);
    }

    PlacedMesh build(std::string name, std::span<char> usedPositions) {
        Box box;
        for (Batch& batch : m_batches) {
            flatten(batch);
            weldCorners(batch);
            for (const Corner& corner : batch.distinct) {
                box.add(m_vertices.positions[corner.position]);
                std::atomic_ref(usedPositions[corner.position]).store(1, std::memory_order_relaxed);
            }
        }
        const glm::dvec3 origin = localOrigin(box);
        MeshData mesh{std::move(name)};
        for (Batch& batch : m_batches)
            mesh.primitives.push_back(primitiveOf(batch, origin));
        return {makeMesh(std::move(mesh)), origin};
    }

private:
    glm::dvec3 position(const Corner& corner) const { return m_vertices.positions[corner.position]; }
    std::uint32_t madeNormal(std::size_t number) const { return std::uint32_t(m_vertices.normals.size() + number); }

    /// Faces share a normal where they share a position and a smoothing group, across materials and texture seams.
    /// Each counts by its angle at the vertex, so that the way a polygon was split makes no difference.
    void smooth(std::span<const Run> runs) {
        Welder<glm::uvec2> shared(0);
        Buffer<std::uint32_t> numbers;
        Buffer<glm::vec3> shares;
        for (const Run& run : runs) {
            const std::span<Corner> corners = run.corners;
            if (run.topology != Topology::Triangles || run.smoothing == 0 || std::ranges::none_of(corners, lacksNormal))
                continue;
            numbers.resize(corners.size());
            shared.add(
                corners.size(), [&](std::size_t i) { return glm::uvec2(corners[i].position, run.smoothing); },
                numbers.data());
            shares.resize(corners.size());
            parallelFor(corners.size() / 3, 1 << 12, [&](std::size_t begin, std::size_t end) {
                for (std::size_t first = 3 * begin; first < 3 * end; first += 3)
                    weighCorners(&corners[first], &shares[first]);
            });
            m_madeNormals.resize(shared.keys().size(), glm::vec3(0));
            for (std::size_t i = 0; i < corners.size(); ++i) {
                m_madeNormals[numbers[i]] += shares[i];
                if (lacksNormal(corners[i]))
                    corners[i].normal = madeNormal(numbers[i]);
            }
        }
        for (glm::vec3& normal : m_madeNormals)
            normal = unitOrZero(normal);
    }

    void weighCorners(const Corner* triangle, glm::vec3* shares) const {
        const glm::dvec3 a = position(triangle[0]), b = position(triangle[1]), c = position(triangle[2]);
        const glm::dvec3 cross = glm::cross(b - a, c - a);
        const double sine = glm::length(cross);
        const float atA = std::atan2(float(sine), float(glm::dot(b - a, c - a)));
        const float atB = std::atan2(float(sine), float(glm::dot(a - b, c - b)));
        const glm::vec3 normal = unitOrZero(cross);
        shares[0] = normal * atA;
        shares[1] = normal * atB;
        shares[2] = normal * (glm::pi<float>() - atA - atB);
    }

    /// Flat faces need no normals, unless they share a primitive with faces that have them.
    void flatten(const Batch& batch) {
        const auto isFlat = [](const Run* run) { return std::ranges::all_of(run->corners, lacksNormal); };
        if (batch.runs[0]->topology != Topology::Triangles || std::ranges::all_of(batch.runs, isFlat))
            return;
        for (const Run* run : batch.runs) {
            for (std::size_t first = 0; first < run->corners.size(); first += 3) {
                const std::span<Corner> triangle = run->corners.subspan(first, 3);
                if (std::ranges::none_of(triangle, lacksNormal))
                    continue;
                for (Corner& corner : triangle)
                    corner.normal = lacksNormal(corner) ? madeNormal(m_madeNormals.size()) : corner.normal;
                m_madeNormals.push_back(
                    faceNormal(position(triangle[0]), position(triangle[1]), position(triangle[2])));
            }
        }
    }

    static void weldCorners(Batch& batch) {
        Welder<Corner> welder(batch.cornerCount / 5);
        batch.indices.resize(batch.cornerCount);
        std::uint32_t* next = batch.indices.data();
        for (const Run* run : batch.runs) {
            welder.add(
                run->corners.size(), [corners = run->corners.data()](std::size_t i) { return corners[i]; }, next);
            next += run->corners.size();
        }
        batch.distinct = std::move(welder.keys());
    }

    /// Empty unless some corner has the attribute.
    template <class Has, class Value>
    static auto attribute(const Batch& batch, const Has& has, const Value& value) {
        Buffer<decltype(value(Corner()))> values(std::ranges::any_of(batch.distinct, has) ? batch.distinct.size() : 0);
        parallelFor(values.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                values[i] = value(batch.distinct[i]);
        });
        return values;
    }

    Primitive primitiveOf(Batch& batch, const glm::dvec3& origin) const {
        Primitive primitive{batch.runs[0]->topology, batch.runs[0]->material, std::move(batch.indices)};
        primitive.positions = attribute(
            batch, [](const Corner&) { return true; },
            [&](const Corner& c) { return glm::vec3(position(c) - origin); });
        primitive.normals = attribute(batch, std::not_fn(lacksNormal), [&](const Corner& c) {
            const std::size_t given = m_vertices.normals.size();
            return lacksNormal(c)     ? glm::vec3(0)
                   : c.normal < given ? m_vertices.normals[c.normal]
                                      : m_madeNormals[c.normal - given];
        });
        if (!m_vertices.colors.empty()) {
            primitive.colors = attribute(
                batch, [&](const Corner& c) { return m_vertices.colors[c.position].a > 0; },
                [&](const Corner& c) { return glm::vec4(glm::vec3(m_vertices.colors[c.position]), 1); });
        }
        Buffer<glm::vec2> uvs = attribute(
            batch, [](const Corner& c) { return c.uv != absent; },
            [&](const Corner& c) { return c.uv == absent ? glm::vec2(0) : m_vertices.uvs[c.uv]; });
        if (!uvs.empty())
            primitive.uvs.emplace_back(std::move(uvs));
        mendNormals(primitive);
        return welded(std::move(primitive));
    }

    const Vertices& m_vertices;
    std::vector<Batch> m_batches;
    Buffer<glm::vec3> m_madeNormals; ///< Numbered after the file's.
};

} // namespace

PlacedMesh buildMesh(std::string name, const Vertices& vertices, std::span<const Run> runs,
                     std::span<char> usedPositions) {
    return MeshBuilder(vertices, runs).build(std::move(name), usedPositions);
}

} // namespace cgscene::obj
