#pragma once

#include "tile.h"

namespace cgscene::raster {

/// A scene's part in one frame.
struct Pass {
    std::shared_ptr<Stage> stage;
    DrawList list;
    Array<std::uint8_t> outlined;
    bool useDrafts = false;
    float pull = 0; ///< In pixels toward the eye.
};

/// Draws a pass's instances into a tile, nearest first, skipping the boxes that what is already there hides.
class Traversal {
public:
    explicit Traversal(Tile& tile) : m_tile(tile) {}

    /// Empties the tile.
    void begin();
    /// Draws the opaque and cut-out parts of the instances that are outlined, or of those that are not, and notes
    /// their blended parts.
    void drawSolid(const Pass& pass, std::span<const DrawList::Entry> row, bool outlined);
    /// Draws the parts that were noted.
    void drawBlended();
    /// Whether a simplified mesh has been drawn since this was last asked.
    bool takeDrewDrafts() { return std::exchange(m_drewDrafts, false); }

private:
    /// A node of a draw's cluster tree.
    struct Visit {
        PixelRect rect;
        float depth;
        std::uint32_t draw;
        std::uint32_t node;
        bool needsClipping;

        bool operator<(const Visit& other) const { return depth < other.depth; }
    };

    void enter(const Pass& pass, const DrawList::Entry& entry, const PixelRect& rect);
    std::optional<Visit> visitOf(std::uint32_t draw, std::uint32_t node) const;
    void open(const Visit& visit);
    void openWaiting(float nearerThan);
    void drawClusters(std::span<Visit> visits);
    void drawCluster(const Visit& visit);

    Tile& m_tile;
    std::vector<DrawList::Entry> m_entries;
    std::vector<Visit> m_waiting; ///< A heap, the nearest on top.
    std::vector<Visit> m_blended;
    bool m_drewDrafts = false;
};

} // namespace cgscene::raster
