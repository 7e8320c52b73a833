#include "merged.h"

#include "vertices.h"

#include <algorithm>

namespace cgscene {
namespace {

/// `attributeOf` gives a primitive's values, which may be none. Empty if no primitive has any.
template <class T, class AttributeOf>
Array<T> joined(std::span<const Primitive> primitives, const T& filler, const AttributeOf& attributeOf) {
    if (primitives.size() == 1)
        return attributeOf(primitives[0]);
    if (std::ranges::all_of(primitives, [&](const Primitive& primitive) { return attributeOf(primitive).empty(); }))
        return {};
    Buffer<T> all;
    for (const Primitive& primitive : primitives) {
        const std::size_t end = all.size() + primitive.positions.size();
        const Array<T> own = attributeOf(primitive);
        all.insert(all.end(), own.begin(), own.end());
        all.resize(end, filler);
    }
    return all;
}

template <class T>
T entryOrEmpty(const std::vector<T>& entries, std::size_t index) {
    return index < entries.size() ? entries[index] : T();
}

Primitive joinedVertices(std::span<const Primitive> primitives) {
    const glm::vec3 zero(0);
    Primitive all;
    all.positions = joined(primitives, zero, [](const Primitive& p) { return p.positions; });
    all.normals = joined(primitives, zero, [](const Primitive& p) { return p.normals; });
    all.colors = joined(primitives, glm::vec4(1), [](const Primitive& p) { return p.colors; });
    for (const Primitive& primitive : primitives) {
        for (std::size_t i = all.uvs.size(); i < primitive.uvs.size(); ++i)
            all.uvs.push_back(
                joined(primitives, glm::vec2(0), [&](const Primitive& p) { return entryOrEmpty(p.uvs, i); }));
        for (std::size_t i = all.influences.size(); i < primitive.influences.size(); ++i) {
            all.influences.push_back({joined(primitives, glm::u16vec4(0),
                                             [&](const Primitive& p) { return entryOrEmpty(p.influences, i).joints; }),
                                      joined(primitives, glm::vec4(0), [&](const Primitive& p) {
                                          return entryOrEmpty(p.influences, i).weights;
                                      })});
        }
        for (std::size_t i = all.targets.size(); i < primitive.targets.size(); ++i) {
            all.targets.push_back(
                {joined(primitives, zero, [&](const Primitive& p) { return entryOrEmpty(p.targets, i).positions; }),
                 joined(primitives, zero, [&](const Primitive& p) { return entryOrEmpty(p.targets, i).normals; })});
        }
    }
    // Sets are numbered without gaps.
    for (Array<glm::vec2>& uvs : all.uvs) {
        if (uvs.empty())
            uvs = Buffer<glm::vec2>(all.positions.size(), glm::vec2(0));
    }
    return all;
}

} // namespace

MergedMesh::MergedMesh(std::span<const Primitive> primitives) {
    const bool hasNormals = std::ranges::any_of(primitives, [](const Primitive& p) { return !p.normals.empty(); });
    std::vector<Primitive> parts;
    Buffer<std::uint32_t> indices;
    std::size_t firstVertex = 0;
    for (const Primitive& primitive : primitives) {
        const Primitive compact = withoutUnusedVertices(primitive);
        const Primitive& part = parts.emplace_back(hasNormals ? withNormals(compact) : compact);
        ranges.push_back({part.topology, part.material, indices.size(), part.indices.size()});
        indices.resize(indices.size() + part.indices.size());
        std::ranges::transform(part.indices, indices.end() - part.indices.size(),
                               [&](std::uint32_t index) { return firstVertex + index; });
        firstVertex += part.positions.size();
    }
    vertices = joinedVertices(parts);
    vertices.indices = std::move(indices);

    Primitive shape{.positions = vertices.positions, .influences = vertices.influences};
    for (const MorphTarget& target : vertices.targets)
        shape.targets.push_back({target.positions});
    points = findDuplicates(shape);
}

Material plainMaterial() {
    return {.name = "Default", .doubleSided = true};
}

} // namespace cgscene
