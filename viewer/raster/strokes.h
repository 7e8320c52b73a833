#pragma once

#include "tile.h"

namespace cgscene::raster {

/// On which axis, 0 or 1, a line passes beside a sample, and how far, from -0.5 to 0.5 pixels.
struct Across {
    int axis;
    float offset;
};

/// Calls `visit(pixel, depth, across)` for each pixel of the line in the tile.
template <class Visit>
void walkSegment(const Tile& tile, const Segment& segment, const Visit& visit) {
    const glm::vec3 origin(glm::vec2(tile.origin) / float(subpixels), 0);
    glm::vec3 from = segment.from - origin, to = segment.to - origin;
    const int along = std::abs(to.x - from.x) >= std::abs(to.y - from.y) ? 0 : 1, across = 1 - along;
    if (from[along] > to[along])
        std::swap(from, to);
    const glm::ivec2 size(tile.rect.width(), tile.rect.height());
    const glm::ivec2 strides(1, tileStride);
    const float length = std::max(to[along] - from[along], 1e-6F);
    const float slope = (to[across] - from[across]) / length, rise = (to.z - from.z) / length;
    // Ends are rounded, so that lines meet at corners and the shortest one still has a pixel.
    const int first = int(std::max(from[along] + 0.5F, 0.0F));
    const int last = std::min(int(to[along] + 1.5F) - 1, size[along] - 1);
    for (int step = first; step <= last; ++step) {
        const float gone = std::clamp(float(step) - from[along], 0.0F, length);
        const float side = from[across] + slope * gone;
        const int nearest = int(side + 1.5F) - 1;
        if (unsigned(nearest) < unsigned(size[across]))
            visit(step * strides[along] + nearest * strides[across], from.z + rise * gone,
                  Across{across, side - float(nearest)});
    }
}

/// Rasterizes a cluster of the current draw's points or lines.
void drawStrokes(Tile& tile, const Cluster& cluster, bool needsClipping);

} // namespace cgscene::raster
