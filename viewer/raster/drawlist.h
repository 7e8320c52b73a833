#pragma once

#include "stage.h"

namespace cgscene::raster {

/// The picture cut into tiles, each of which is drawn by one thread from start to finish.
struct TileGrid {
    static constexpr int widthBits = 8;
    static constexpr int maxWidth = 1 << widthBits;
    static constexpr int maxHeight = 128;

    /// Depends on nothing but the size, so that any number of threads give the same pixels.
    explicit TileGrid(const glm::ivec2& pictureSize);

    PixelRect rect(const glm::ivec2& tile) const;

    glm::ivec2 picture;
    glm::ivec2 tileSize;
    glm::ivec2 count;
};

/// Points and lines reach this many pixels beyond their vertices, and are pulled as far in front of the faces that
/// they lie on.
constexpr float strokeReach = 2;

/// The instances that a view may show, for each row of tiles, nearest first.
class DrawList {
public:
    struct Entry {
        PixelRect rect;
        float depth;
        std::uint32_t instance : 31;
        std::uint32_t needsClipping : 1;
    };

    void build(const Stage& stage, const View& view, const TileGrid& grid, const Array<std::uint8_t>& hidden);

    std::span<const Entry> row(int index) const { return m_rows[index]; }
    /// Of the instances in view, hidden behind others or not.
    std::int64_t triangleCount() const { return m_triangleCount; }

private:
    Buffer<Entry> m_entries;
    std::vector<Buffer<Entry>> m_rows;
    std::int64_t m_triangleCount = 0;
};

/// Whether a list of flags for nodes has this one's set.
inline bool isFlagged(const Array<std::uint8_t>& flags, int node) {
    return std::size_t(node) < flags.size() && flags[node];
}

} // namespace cgscene::raster
