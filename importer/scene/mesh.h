#pragma once

#include "array.h"
#include "geometry.h"

#include <glm/ext/vector_uint4_sized.hpp>

#include <cstdint>

namespace cgscene {

/// The value is the number of indices that one element takes.
enum class Topology { Points = 1, Lines = 2, Triangles = 3 };

/// Offsets from the base shape. Either array may be empty.
struct MorphTarget {
    Array<glm::vec3> positions;
    Array<glm::vec3> normals;
};

/// Four joints of the node's skin for each vertex, and their weights.
struct Influences {
    Array<glm::u16vec4> joints;
    Array<glm::vec4> weights;
};

/// A part of a mesh with one material. Every attribute is empty or as long as `positions`.
struct Primitive {
    Topology topology = Topology::Triangles;
    int material = -1;
    Array<std::uint32_t> indices; ///< Always given. Front faces run counter-clockwise.
    Array<glm::vec3> positions;
    Array<glm::vec3> normals;          ///< Without them, faces are flat.
    Array<glm::vec4> tangents;         ///< w is the handedness.
    Array<glm::vec4> colors;           ///< Linear RGBA.
    std::vector<Array<glm::vec2>> uvs; ///< (0, 0) is the top left of an image, as in glTF.
    std::vector<Influences> influences;
    std::vector<MorphTarget> targets;

    std::size_t elementCount() const { return indices.size() / std::size_t(topology); }
};

struct MeshData {
    std::string name;
    std::vector<Primitive> primitives;
    std::vector<float> weights; ///< Default morph weights; missing ones are 0.
    std::vector<std::string> targetNames;
    std::string properties; ///< Custom properties as JSON text, or empty.
};

class Mesh;
using MeshPtr = std::shared_ptr<const Mesh>;

/// Geometry that is checked once, when it is made, and then shared by all its instances.
class Mesh {
public:
    /// Throws a `bad-mesh` Failure for an index past the vertices, a drawn position that is not finite, or attributes
    /// of different lengths. Drops primitives that draw nothing.
    explicit Mesh(MeshData data);

    const MeshData& data() const { return m_data; }
    const std::string& name() const { return m_data.name; }
    const std::vector<Primitive>& primitives() const { return m_data.primitives; }
    /// Around the vertices that are drawn.
    const Box& localBox() const { return m_localBox; }
    /// The positions that a primitive's indices refer to, each once.
    const Array<glm::vec3>& drawnPositions(std::size_t primitive) const { return m_drawnPositions[primitive]; }
    /// Around the drawn vertices after `placement`.
    Box tightBox(const Affine& placement) const;
    std::int64_t triangleCount() const { return m_triangleCount; }
    /// How many joints a skin needs to drive this mesh; 0 if it has no weights.
    int jointCount() const { return m_jointCount; }
    /// The most morph targets that any primitive has.
    int targetCount() const { return m_targetCount; }

private:
    Box m_localBox;
    std::int64_t m_triangleCount = 0;
    int m_jointCount = 0;
    int m_targetCount = 0;
    MeshData m_data;
    std::vector<Array<glm::vec3>> m_drawnPositions;
};

inline MeshPtr makeMesh(MeshData data) {
    return std::make_shared<const Mesh>(std::move(data));
}

/// 0, 1, 2 and so on: the indices of a primitive that has none of its own.
Array<std::uint32_t> sequentialIndices(std::size_t count);

/// The primitive with only the vertices that its indices use.
Primitive withoutUnusedVertices(const Primitive& primitive);

/// The primitive moved by `placement`, normals and morph targets too. Mirrored triangles still face outward.
Primitive transformed(const Primitive& primitive, const Affine& placement);

} // namespace cgscene
