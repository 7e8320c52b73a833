#pragma once

#include "strokes.h"

namespace cgscene::raster {

/// A frame's unlit lines, by row of tiles. Later ones are drawn over earlier ones.
class LineList {
public:
    void reset(const View& view, const TileGrid& grid);
    void add(const WorldLine& line) { add(m_view->toClip(line.from), m_view->toClip(line.to), line.color); }
    void addBox(const Box& worldBox, const glm::u8vec4& color);

    bool touches(int row) const { return !m_rows[row].empty(); }
    /// Draws onto the tile's colours, wherever its depths do not hide a line.
    void draw(Tile& tile, int row) const;

private:
    struct Line {
        Segment segment;
        glm::u8vec4 color;
    };

    void add(const glm::dvec4& from, const glm::dvec4& to, const glm::u8vec4& color);

    const View* m_view = nullptr;
    int m_rowHeight = 1;
    std::vector<std::vector<Line>> m_rows;
};

} // namespace cgscene::raster
