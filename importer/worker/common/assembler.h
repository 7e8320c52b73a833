#pragma once

#include "scene/mesh.h"

#include <array>

/// Older formats have points, and faces whose corners each choose a point, a normal and so on from separate lists.
/// Our primitives have one list of vertices.
namespace cgscene::worker {

/// For each corner, a place in some list.
struct Entries {
    Array<std::int32_t> places; ///< If it is empty, corners take the places in order.
    std::size_t stride = 1;

    std::int32_t operator[](std::size_t corner) const {
        return places.empty() ? std::int32_t(corner) : places[corner * stride];
    }
    /// Whether so many corners have a place, and none is past a list of that length.
    bool fit(std::size_t cornerCount, std::size_t length) const;
};

template <class T>
struct Field {
    Array<T> values; ///< Empty if the mesh has no such attribute.
    Entries entries;
    T absent{0}; ///< For a corner with a negative place.

    T at(std::size_t corner) const {
        const std::size_t place = entries[corner];
        return place < values.size() ? values[place] : absent;
    }
};

/// As files have them: colours in sRGB, and texture coordinates from the bottom left.
struct Corners {
    Entries points;
    Field<glm::vec3> normals;
    Field<glm::vec4> colors{.absent = glm::vec4(1)};
    std::vector<Field<glm::vec2>> uvs;
    std::vector<Field<glm::vec3>> targetNormals; ///< None, or the whole normals of each morph target.
};

/// The most sets of texture coordinates that are read.
constexpr std::size_t mostUvSets = 8;

/// Throws `bad-mesh`.
[[noreturn]] void failDamagedMesh(std::string_view name, std::string_view how);

/// Makes the primitives of one mesh, triangulated and welded.
class Assembler {
public:
    /// `points` has what belongs to each point: its position, and any weights and morph targets.
    Assembler(std::string meshName, Primitive points);

    /// For the faces that follow.
    void setCorners(Corners corners) { m_corners = std::move(corners); }
    /// Makes room for polygons that have so many corners in all.
    void expect(std::size_t faceCount, std::size_t cornerCount);
    /// A point, a line or a polygon. Throws `bad-mesh`.
    void addFace(std::size_t firstCorner, std::size_t cornerCount);
    /// The first corners, as faces of one size.
    void addFaces(std::size_t faceCount, std::size_t cornersEach);
    /// Ends the faces of one material, and adds a primitive for each topology that they have.
    void finish(int material, std::vector<Primitive>& primitives);

private:
    struct Vertex {
        std::uint32_t corner;
        std::uint32_t earlier; ///< Another vertex at the same point.
    };

    bool agree(std::size_t corner, std::size_t other) const;
    std::uint32_t vertexFor(std::size_t corner);
    template <class T, class Convert>
    Array<T> gathered(const Field<T>& field, Convert convert) const;
    Primitive gatheredVertices() const;

    std::string m_meshName;
    Primitive m_points;
    Corners m_corners;
    Buffer<std::uint32_t> m_latest; ///< For each point, its latest vertex.
    Buffer<Vertex> m_vertices;
    std::array<Buffer<std::uint32_t>, 3> m_indices; ///< Of points, lines and triangles.
    // Of the polygon that is being added.
    std::vector<std::uint32_t> m_polygon, m_triangles;
    std::vector<glm::dvec3> m_outline;
};

} // namespace cgscene::worker
