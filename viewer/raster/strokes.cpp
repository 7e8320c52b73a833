#include "strokes.h"

#include "kernels.h"

namespace cgscene::raster {

namespace {

glm::vec3 onScreen(const glm::vec4& clip) {
    return glm::vec3(clip) * (1 / clip.w);
}

void drawPoint(Tile& tile, const glm::vec4& clip, int size, std::uint32_t element) {
    const glm::vec3 point = onScreen(clip);
    // One size further on, so that truncating rounds down.
    const glm::vec2 beyond = glm::vec2(point) - glm::vec2(tile.origin) / float(subpixels) + (1 + 0.5F * float(size));
    const glm::ivec2 limit(tile.rect.width(), tile.rect.height());
    if (!(clip.z <= clip.w && beyond.x >= 1 && beyond.y >= 1 && beyond.x < float(limit.x + size) &&
          beyond.y < float(limit.y + size)))
        return;
    const glm::ivec2 first = glm::max(glm::ivec2(beyond) - size, 0), end = glm::min(glm::ivec2(beyond), limit);
    const std::uint32_t entry = tile.addEntry(element);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x)
            tile.addFragment(y * tileStride + x, point.z, entry);
    }
}

void drawLine(Tile& tile, const glm::vec4& from, const glm::vec4& to, bool needsClipping, std::uint32_t element) {
    if (const auto segment = needsClipping ? tile.view->project(from, to) : Segment{onScreen(from), onScreen(to)}) {
        const std::uint32_t entry = tile.addEntry(element);
        walkSegment(tile, *segment, [&](int pixel, float depth, Across) { tile.addFragment(pixel, depth, entry); });
    }
}

} // namespace

void drawStrokes(Tile& tile, const Cluster& cluster, bool needsClipping) {
    const Draw& draw = tile.currentDraw();
    // A loop of its own, so that its reads, which mostly miss the cache, are under way together.
    std::array<glm::vec3, Cluster::maxVertices> positions;
    for (int i = 0; i < cluster.vertexCount; ++i)
        positions[i] = draw.primitive->positions[cluster.vertices[i]];
    std::array<glm::vec4, Cluster::maxVertices> clip;
    for (int i = 0; i < cluster.vertexCount; ++i)
        clip[i] = draw.clip * glm::vec4(positions[i] - draw.model->pivot, 1);
    const auto toClip = [&](std::size_t corner) { return clip[cluster.corners[corner]]; };
    const int pointSize = draw.tree->clustering->elementCount > 100'000 ? 2 : 3;
    for (std::uint32_t i = 0; i < cluster.elementCount; ++i) {
        if (draw.primitive->topology == Topology::Points)
            drawPoint(tile, toClip(i), pointSize, cluster.firstElement + i);
        else
            drawLine(tile, toClip(2 * i), toClip(2 * i + 1), needsClipping, cluster.firstElement + i);
        resolvePendingIfFull(tile);
    }
}

} // namespace cgscene::raster
