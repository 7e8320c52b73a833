#include "paints.h"

#include <algorithm>

namespace cgscene::comparison {
namespace {

/// Within 2°, since normals may be stored in 8 bits. One without a direction equals any: writers must replace it.
bool sameDirection(const glm::vec3& a, const glm::vec3& b) {
    constexpr float leastCosineSquared = 0.9988F;
    const float dot = glm::dot(a, b);
    return !(dot * std::abs(dot) < leastCosineSquared * glm::dot(a, a) * glm::dot(b, b));
}

bool hasNormals(const Surface::Part& part) {
    return part.primitive->topology == Topology::Triangles && !part.primitive->normals.empty();
}

bool isSmooth(const Surface::Part& part) {
    const Array<std::uint32_t>& indices = part.primitive->indices;
    const Array<glm::vec3>& normals = part.primitive->normals;
    for (std::size_t i = 0; hasNormals(part) && i < indices.size(); ++i) {
        if (i % 3 != 0 && !sameDirection(normals[indices[i - 1]], normals[indices[i]]))
            return true;
    }
    return false;
}

} // namespace

Paints::Side Paints::sideOf(const Surface::Part& part, const Material& material) const {
    const Primitive& primitive = *part.primitive;
    const Texture& texture = m_looks.mainTexture(material);
    const float c = std::cos(texture.rotation), s = std::sin(texture.rotation);
    const glm::dmat3 normals = normalMatrix(part.placement);
    return {&primitive,
            std::size_t(texture.uvSet) < primitive.uvs.size() ? primitive.uvs[texture.uvSet] : Array<glm::vec2>(),
            {glm::vec2(c, -s) * texture.scale.x, glm::vec2(s, c) * texture.scale.y, texture.offset},
            glm::mat3(normals / longestAxis(normals)),
            bool(texture)};
}

void Paints::prepare(int partBefore, int partAfter) {
    m_parts = {partBefore, partAfter};
    const Surface::Part &partA = m_before.parts[partBefore], &partB = m_after.parts[partAfter];
    m_sides = {sideOf(partA, m_looks.before(partA.primitive->material)),
               sideOf(partB, m_looks.after(partB.primitive->material))};
    const auto& [a, b] = m_sides;
    m_sameMaterial = m_looks.same(a.primitive->material, b.primitive->material);
    const bool needsUvs = a.textured && a.primitive->topology != Topology::Points;
    // Another material may well bring another mapping, and is reported already.
    m_hasUvs = m_looks.comparesMaterials() && m_sameMaterial && ((!a.uvs.empty() && !b.uvs.empty()) || needsUvs);
    m_hasColors = m_looks.comparesMaterials() && !(a.primitive->colors.empty() && b.primitive->colors.empty());
    m_hasNormals = m_looks.comparesNormals() && hasNormals(partA) && hasNormals(partB) &&
                   !isSingular(partA.placement) && !isSingular(partB.placement);
    m_sameAxes = longestAxis(a.normalsToWorld - b.normalsToWorld) < 1e-4;
}

void Paints::compareMaterials(int partBefore, int partAfter, SurfaceVerdict& verdict) {
    select(partBefore, partAfter);
    if (!m_sameMaterial && !verdict.materials)
        verdict.materials = {m_sides[0].primitive->material, m_sides[1].primitive->material};
}

void Paints::compareVertices(int partBefore, std::uint32_t vertexBefore, int partAfter, std::uint32_t vertexAfter,
                             SurfaceVerdict& verdict) {
    select(partBefore, partAfter);
    const auto& [a, b] = m_sides;
    if (m_hasUvs) {
        const auto uv = [](const Side& side, std::uint32_t vertex) {
            return side.uvs.empty() ? side.mapping[2] : side.mapping * glm::vec3(side.uvs[vertex], 1);
        };
        const glm::vec2 uvA = uv(a, vertexBefore), offset = glm::abs(uvA - uv(b, vertexAfter));
        verdict.otherUvs |= offset.x + offset.y > 5e-4F + 1e-5F * (std::abs(uvA.x) + std::abs(uvA.y));
    }
    if (m_hasColors) {
        const auto color = [](const Side& side, std::uint32_t vertex) {
            const Array<glm::vec4>& colors = side.primitive->colors;
            return colors.empty() ? glm::vec4(1) : glm::clamp(colors[vertex], 0.0F, 1.0F);
        };
        verdict.otherColors |= !sameColor(color(a, vertexBefore), color(b, vertexAfter));
    }
    if (m_hasNormals) {
        const glm::vec3 &normalA = a.primitive->normals[vertexBefore], &normalB = b.primitive->normals[vertexAfter];
        if (!m_sameAxes || normalA != normalB)
            verdict.otherNormals |= !sameDirection(a.normalsToWorld * normalA, b.normalsToWorld * normalB);
    }
}

SurfaceVerdict Paints::compareElements(const Element& before, const Element& after, int turn) {
    SurfaceVerdict verdict;
    compareMaterials(before.part, after.part, verdict);
    for (int corner = 0; corner < 3; ++corner)
        compareVertices(before.part, before.vertices[corner], after.part, after.vertices[(corner + turn) % 3], verdict);
    return verdict;
}

bool Paints::hasVertexPaint(int partBefore, int partAfter) {
    select(partBefore, partAfter);
    return m_hasUvs || m_hasColors || m_hasNormals;
}

bool Paints::sameArrays(int partBefore, int partAfter) {
    select(partBefore, partAfter);
    const auto& [a, b] = m_sides;
    return (!m_hasUvs || (a.mapping == b.mapping && sameBytes(viewOf(a.uvs), viewOf(b.uvs)))) &&
           (!m_hasColors || sameBytes(viewOf(a.primitive->colors), viewOf(b.primitive->colors))) &&
           (!m_hasNormals || (m_sameAxes && sameBytes(viewOf(a.primitive->normals), viewOf(b.primitive->normals))));
}

bool onlyOneIsSmooth(const Surface& before, const Surface& after) {
    const bool firstHas = std::ranges::any_of(before.parts, hasNormals);
    return firstHas != std::ranges::any_of(after.parts, hasNormals) &&
           std::ranges::any_of((firstHas ? before : after).parts, isSmooth);
}

SurfaceVerdict comparePaint(const Mesh& before, const Mesh& after, const Looks& looks) {
    const Surface a(before, Affine(1)), b(after, Affine(1));
    SurfaceVerdict verdict{.otherNormals = looks.comparesNormals() && onlyOneIsSmooth(a, b)};
    Paints paints(a, b, looks);
    for (int part = 0; part < std::ssize(a.parts); ++part) {
        paints.compareMaterials(part, part, verdict);
        if (paints.sameArrays(part, part))
            continue;
        for (const std::uint32_t vertex : a.parts[part].primitive->indices)
            paints.compareVertices(part, vertex, part, vertex, verdict);
    }
    return verdict;
}

} // namespace cgscene::comparison
