#pragma once

#include "surfaces.h"

#include <glm/mat3x2.hpp>

namespace cgscene::comparison {

/// Compares the material, texture coordinates, colours and normals on two surfaces. For one thread.
class Paints {
public:
    Paints(const Surface& before, const Surface& after, const Looks& looks)
        : m_before(before), m_after(after), m_looks(looks) {}

    /// Each of these adds what it finds to the verdict.
    void compareMaterials(int partBefore, int partAfter, SurfaceVerdict& verdict);
    void compareVertices(int partBefore, std::uint32_t vertexBefore, int partAfter, std::uint32_t vertexAfter,
                         SurfaceVerdict& verdict);
    /// For elements that lie on each other, with the first corner of `before` on corner `turn` of `after`.
    SurfaceVerdict compareElements(const Element& before, const Element& after, int turn);
    /// Whether `compareVertices` has anything to compare on the two parts.
    bool hasVertexPaint(int partBefore, int partAfter);
    /// Whether the two parts' vertices are certainly painted alike, index by index.
    bool sameArrays(int partBefore, int partAfter);

private:
    struct Side {
        const Primitive* primitive = nullptr;
        Array<glm::vec2> uvs;
        glm::mat3x2 mapping{1};
        glm::mat3 normalsToWorld{1};
        bool textured = false;
    };
    void select(int partBefore, int partAfter) {
        if (m_parts != std::pair(partBefore, partAfter))
            prepare(partBefore, partAfter);
    }
    void prepare(int partBefore, int partAfter);
    Side sideOf(const Surface::Part& part, const Material& material) const;

    const Surface& m_before;
    const Surface& m_after;
    const Looks& m_looks;
    std::pair<int, int> m_parts{-1, -1};
    std::array<Side, 2> m_sides;
    bool m_sameMaterial = true;
    bool m_hasUvs = false;
    bool m_hasColors = false;
    bool m_hasNormals = false;
    bool m_sameAxes = false; ///< Equal normals are equal in the world too.
};

/// Whether one surface has no normals, and the other has some that bend across a face.
bool onlyOneIsSmooth(const Surface& before, const Surface& after);

/// For meshes with `sameArrays`.
SurfaceVerdict comparePaint(const Mesh& before, const Mesh& after, const Looks& looks);

} // namespace cgscene::comparison
