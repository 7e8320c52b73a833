#include "linelist.h"

#include "ink.h"

namespace cgscene::raster {

namespace {

/// The farthest that a surface can be where a line passes a pixel's sample, if the line lies on that surface.
float depthBeside(const Tile& tile, int pixel, const Across& across) {
    const int place = across.axis == 0 ? pixel % tileStride : pixel / tileStride;
    const int size = across.axis == 0 ? tile.rect.width() : tile.rect.height();
    const int stride = across.axis == 0 ? 1 : tileStride;
    const int toward = across.offset < 0 ? -1 : 1;
    const float here = tile.depths[pixel];
    if (unsigned(place + toward) < unsigned(size))
        return std::min(here, tile.depths[pixel + toward * stride]);
    // The sample on that side is another tile's, so the slope is taken from the other side.
    return size > 1 ? std::min(here, 2 * here - tile.depths[pixel - toward * stride]) : here;
}

} // namespace

void LineList::reset(const View& view, const TileGrid& grid) {
    m_view = &view;
    m_rowHeight = grid.tileSize.y;
    m_rows.resize(grid.count.y);
    for (std::vector<Line>& row : m_rows)
        row.clear();
}

void LineList::add(const glm::dvec4& from, const glm::dvec4& to, const glm::u8vec4& color) {
    const auto segment = m_view->project(m_view->pulled(from, strokeReach), m_view->pulled(to, strokeReach));
    if (!segment)
        return;
    const float middle = 0.5F * float(m_view->size().y);
    const int first = int(std::min(segment->from.y, segment->to.y) + middle - 2) / m_rowHeight;
    const int last = int(std::max(segment->from.y, segment->to.y) + middle + 2) / m_rowHeight;
    for (int row = std::max(first, 0); row <= std::min(last, int(m_rows.size()) - 1); ++row)
        m_rows[row].push_back({*segment, color});
}

void LineList::addBox(const Box& worldBox, const glm::u8vec4& color) {
    std::array<glm::dvec4, 8> corners;
    for (int i = 0; i < 8; ++i)
        corners[i] = m_view->toClip(worldBox.corner(i));
    for (int i = 0; i < 8; ++i) {
        for (const int axis : {1, 2, 4}) {
            if (!(i & axis))
                add(corners[i], corners[i | axis], color);
        }
    }
}

void LineList::draw(Tile& tile, int row) const {
    const float left = float(tile.origin.x) / subpixels - 2, right = left + float(tile.rect.width()) + 3;
    const float farDepth = tile.view->farDepth();
    for (const auto& [segment, color] : m_rows[row]) {
        if (std::max(segment.from.x, segment.to.x) < left || std::min(segment.from.x, segment.to.x) > right)
            continue;
        walkSegment(tile, segment, [&, ink = color](int pixel, float depth, const Across& across) {
            // A line may lie beyond the depth range of the scene, and is then behind all of it.
            if (std::max(depth, farDepth) >= depthBeside(tile, pixel, across))
                tile.colors[pixel] = over(ink, tile.colors[pixel]);
        });
    }
}

} // namespace cgscene::raster
