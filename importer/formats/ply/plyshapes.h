#pragma once

#include "plybody.h"
#include "scene/mesh.h"

#include <map>

namespace cgscene::ply {

/// Points, lines or triangles with one texture, and what their faces give each corner.
struct Corners {
    Buffer<std::uint32_t> vertices;
    Buffer<glm::vec2> uvs;
    Buffer<glm::vec4> colors;
};

/// By topology and texture number.
using CornerGroups = std::map<std::pair<Topology, int>, Corners>;

/// Reads a run of a face, strip, edge or point element, and triangulates its polygons.
CornerGroups readCorners(Body& body, const Element& element, const Run& run, std::span<const glm::dvec3> positions,
                         std::size_t textureCount);

} // namespace cgscene::ply
