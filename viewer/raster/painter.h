#pragma once

#include "linelist.h"
#include "traversal.h"

namespace cgscene::raster {

/// All that the tiles of one frame read.
struct FramePlan {
    RenderOptions options;
    std::optional<View> view;
    std::optional<TileGrid> grid;
    Pass scene;
    Pass ghost;
    LineList lines;
    bool hasOutline = false;
};

/// With four samples, none is farther than this from the pixel's centre along x or y.
constexpr float sampleReach = 0.375F;

/// Takes tiles through all their stages. Each thread has one.
class Painter {
public:
    /// Fills the tile's part of the frame and, if there is an outline, of `selection`.
    void paint(const FramePlan& plan, const glm::ivec2& tile, Frame& frame, std::span<Selection> selection);
    /// Rasterizes the one pixel again, which is cheaper than keeping every frame's depths and entries.
    std::optional<Hit> pick(const FramePlan& plan, const glm::ivec2& pixel);
    bool takeDrewDrafts() { return m_traversal.takeDrewDrafts(); }

private:
    void place(const FramePlan& plan, const PixelRect& rect, const glm::ivec2& sampleOffset);
    void drawScene(const FramePlan& plan, int row);
    void drawSample(const FramePlan& plan, const glm::ivec2& tile, const glm::ivec2& sampleOffset);
    void drawFourSamples(const FramePlan& plan, const glm::ivec2& tile);

    Tile m_tile;
    Traversal m_traversal{m_tile};
    Buffer<glm::u8vec4> m_earlierSamples;
};

} // namespace cgscene::raster
