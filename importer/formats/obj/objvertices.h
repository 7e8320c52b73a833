#pragma once

#include "objparser.h"

namespace cgscene::obj {

/// How many positions, texture coordinates and normals there are, in that order.
using Counts = std::array<std::int64_t, 3>;

/// Which of the three lists a line with this keyword adds to, or -1.
inline int listOf(std::string_view keyword) {
    return isKeyword(keyword, "v") ? 0 : isKeyword(keyword, "vt") ? 1 : isKeyword(keyword, "vn") ? 2 : -1;
}

/// The result of the first pass over a file.
struct VertexPass {
    VertexPass(const ReadContext& context, const TextFile& file, std::span<const std::string_view> texts);

    /// The text of a piece from its first statement that is not a vertex, and the vertices before that.
    struct Rest {
        std::string_view text;
        Counts before{};
    };

    Vertices vertices;
    std::vector<Rest> rests;
    /// Where each position that could not be read goes wrong. It matters only if an element uses it.
    std::map<std::uint32_t, const char*> badPositions;
};

} // namespace cgscene::obj
