#include "mesh.h"

#include "attributes.h"
#include "diagnostic.h"
#include "parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>

namespace cgscene {
namespace {

using Indices = Buffer<std::uint32_t>;

/// The vertices that the indices refer to, ascending; nothing if that is all of them. An index past the vertices
/// shows as a last entry past them.
std::optional<Indices> usedVertices(const Primitive& primitive) {
    const std::size_t count = primitive.positions.size();
    Indices used;
    if (primitive.indices.size() < count / 16) {
        // Many primitives may each use a little of one large vertex array.
        used.assign(primitive.indices.begin(), primitive.indices.end());
        std::ranges::sort(used);
        used.erase(std::unique(used.begin(), used.end()), used.end());
        return used;
    }
    Buffer<std::uint8_t> marks(count + 1, 0);
    parallelFor(primitive.indices.size(), 500'000, [&](std::size_t begin, std::size_t end) {
        const std::span<std::uint8_t> slots = marks;
        for (const std::size_t index : std::span(primitive.indices).subspan(begin, end - begin))
            std::atomic_ref(slots[std::min(index, slots.size() - 1)]).store(1, std::memory_order_relaxed);
    });
    if (std::string_view(reinterpret_cast<const char*>(marks.data()), marks.size()).find('\0') == count)
        return std::nullopt;
    for (std::size_t vertex = 0; vertex <= count; ++vertex) {
        if (marks[vertex])
            used.push_back(vertex);
    }
    return used;
}

template <class T>
Array<T> gathered(const Array<T>& values, const Indices& used) {
    if (values.empty() || used.empty())
        return {};
    if (used.back() - used.front() + 1 == used.size())
        return values.slice(used.front(), used.size());
    Buffer<T> result(used.size());
    std::ranges::transform(used, result.begin(), [&](std::uint32_t vertex) { return values[vertex]; });
    return result;
}

/// Nothing if a point is not finite.
std::optional<Box> finiteBox(const Array<glm::vec3>& points) {
    Box box;
    bool finite = true;
    std::mutex mutex;
    parallelFor(points.size(), 200'000, [&](std::size_t begin, std::size_t end) {
        glm::vec3 min = points[begin], max = min, zeroIfFinite(0);
        for (std::size_t i = begin; i < end; ++i) {
            min = glm::min(min, points[i]);
            max = glm::max(max, points[i]);
            zeroIfFinite += points[i] * 0.0F;
        }
        const std::lock_guard lock(mutex);
        box.add({min, max});
        finite = finite && zeroIfFinite == glm::vec3(0);
    });
    return finite ? std::optional(box) : std::nullopt;
}

int jointsNeeded(const Influences& set) {
    int count = 1;
    for (std::size_t vertex = 0; vertex < set.joints.size(); ++vertex) {
        for (int i = 0; i < 4; ++i) {
            if (set.weights[vertex][i] != 0)
                count = std::max(count, set.joints[vertex][i] + 1);
        }
    }
    return count;
}

template <class T, class Map>
Array<T> mapped(const Array<T>& values, Map map) {
    Buffer<T> result(values.size());
    parallelFor(values.size(), 100'000, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            result[i] = T(map(values[i], i));
    });
    return result;
}

} // namespace

Mesh::Mesh(MeshData data) : m_data(std::move(data)) {
    const auto refuse = [&](const std::string& fault) {
        fail(Code::BadMesh, name().empty() ? tr("A mesh {}.", fault) : tr("Mesh \"{}\" {}.", name(), fault));
    };
    std::erase_if(m_data.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    for (const Primitive& primitive : m_data.primitives) {
        const std::size_t count = primitive.positions.size();
        if (primitive.indices.size() % std::size_t(primitive.topology) != 0)
            refuse(tr("ends in the middle of a triangle or line"));
        forEachAttribute(primitive, [&](const auto& values) {
            if (values.size() != count)
                refuse(tr("has {} positions but {} values of another attribute", count, values.size()));
        });
        const std::optional<Indices> used = usedVertices(primitive);
        if (used && used->back() >= count)
            refuse(tr("refers to vertex {}, but has only {}", std::ranges::max(primitive.indices), count));
        m_drawnPositions.push_back(used ? gathered(primitive.positions, *used) : primitive.positions);
        const std::optional<Box> box = finiteBox(m_drawnPositions.back());
        if (!box)
            refuse(tr("has a vertex whose position is not a finite number"));
        m_localBox.add(*box);

        for (const Influences& set : primitive.influences) {
            if (set.joints.empty() || set.weights.empty())
                refuse(tr("has joints without weights, or weights without joints"));
            m_jointCount = std::max(m_jointCount, jointsNeeded(set));
        }
        m_targetCount = std::max(m_targetCount, int(primitive.targets.size()));
        if (primitive.topology == Topology::Triangles)
            m_triangleCount += std::int64_t(primitive.elementCount());
    }
}

Box Mesh::tightBox(const Affine& placement) const {
    const auto followsOneAxis = [&](int row) {
        return (placement[0][row] != 0) + (placement[1][row] != 0) + (placement[2][row] != 0) <= 1;
    };
    if (followsOneAxis(0) && followsOneAxis(1) && followsOneAxis(2))
        return transformBox(placement, m_localBox);
    Box box;
    for (const Array<glm::vec3>& points : m_drawnPositions)
        box.add(boxAround(placement, points));
    return box;
}

Array<std::uint32_t> sequentialIndices(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

Primitive withoutUnusedVertices(const Primitive& primitive) {
    Primitive result = primitive;
    if (const std::optional<Indices> used = usedVertices(primitive)) {
        forEachAttribute(result, [&](auto& values) { values = gathered(values, *used); });
        result.indices = mapped(primitive.indices, [&](std::uint32_t vertex, std::size_t) {
            return std::ranges::lower_bound(*used, vertex) - used->begin();
        });
    }
    return result;
}

Primitive transformed(const Primitive& primitive, const Affine& placement) {
    using glm::dvec3;
    const glm::dmat3 normals = normalMatrix(placement);
    const bool mirrored = isMirrored(placement);
    Primitive result = primitive;
    result.positions = mapped(primitive.positions, [&](dvec3 p, std::size_t) { return transformPoint(placement, p); });
    result.normals = mapped(primitive.normals, [&](dvec3 n, std::size_t) { return unitOr(normals * n, n); });
    result.tangents = mapped(primitive.tangents, [&](glm::dvec4 t, std::size_t) {
        return glm::dvec4(unitOr(transformVector(placement, t), dvec3(t)), mirrored ? -t.w : t.w);
    });
    for (MorphTarget& target : result.targets) {
        target.positions =
            mapped(target.positions, [&](dvec3 d, std::size_t) { return transformVector(placement, d); });
        if (primitive.normals.empty())
            continue;
        target.normals = mapped(target.normals, [&](dvec3 d, std::size_t vertex) {
            const dvec3 base = result.normals[vertex];
            return unitOr(normals * (dvec3(primitive.normals[vertex]) + d), base) - base;
        });
    }
    if (mirrored && primitive.topology == Topology::Triangles) {
        result.indices = mapped(primitive.indices, [&](std::uint32_t, std::size_t i) {
            return primitive.indices[i - i % 3 + (3 - i % 3) % 3];
        });
    }
    return result;
}

} // namespace cgscene
