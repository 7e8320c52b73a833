#pragma once

#include "formats/flat/textfile.h"

namespace cgscene::obj {

constexpr std::uint32_t absent = ~0U;

/// Indices from 0 into the lists of `Vertices`.
struct Corner {
    std::uint32_t position;
    std::uint32_t uv = absent;
    std::uint32_t normal = absent;
};

struct Vertices {
    Buffer<glm::dvec3> positions; ///< NaN for one that could not be read.
    Buffer<glm::vec4> colors;     ///< Empty, or one for each position, with alpha 0 where the file gives none.
    Buffer<glm::vec2> uvs;
    Buffer<glm::vec3> normals; ///< Of unit length, or zero.
};

/// Something that holds for the corners after it.
struct Statement {
    enum class Kind { Object, Group, Material, Library, Smoothing, Points, Lines, Triangles };

    Kind kind;
    std::string_view text;
    std::size_t firstCorner;
};

/// The elements in a run of lines, polygons already triangulated.
struct Piece {
    std::vector<Statement> statements;
    Buffer<Corner> corners;
};

struct Parsed {
    Vertices vertices;
    std::vector<Piece> pieces;
};

/// Reads all vertices and then all elements, each on all cores.
Parsed parse(const ReadContext& context, const TextFile& file);

} // namespace cgscene::obj
