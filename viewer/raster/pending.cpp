#include "pending.h"

#include "kernels.h"

#include <algorithm>

namespace cgscene::raster {

namespace {

void buildPendingRecords(Tile& tile) {
    const PendingFragments& pending = tile.pending;
    const auto [first, last] = std::ranges::minmax(std::span(pending.entries, pending.count));
    std::fill(&tile.slots[first], &tile.slots[last + 1], 0);
    for (int i = 0; i < pending.count; ++i)
        tile.slots[pending.entries[i]] = pending.pixels[i] + 1;
    tile.recordsEnd = 0;
    buildRecords(tile, tile.currentDraw(), first, last + 1);
}

void keep(Tile& tile, int fragment) {
    const std::uint32_t pixel = tile.pending.pixels[fragment];
    if (tile.pending.depths[fragment] > tile.depths[pixel]) {
        tile.depths[pixel] = tile.pending.depths[fragment];
        tile.entries()[pixel] = tile.pending.entries[fragment];
    }
}

} // namespace

void resolvePending(Tile& tile) {
    PendingFragments& pending = tile.pending;
    if (pending.count == 0)
        return;
    buildPendingRecords(tile);
    const Draw& draw = tile.currentDraw();
    const Shader& shader = *draw.surface->shader;
    const bool blends = shader.coverage == Shader::Coverage::Blended && !tile.picking;
    ShadingBatch batch;
    std::array<glm::u8vec4, std::size(batch.pixels)> colors;
    for (int first = 0; first < pending.count; first += ShadingBatch::size) {
        batch.count = std::min(ShadingBatch::size, pending.count - first);
        for (int i = 0; i < batch.count; ++i) {
            batch.pixels[i] = pending.pixels[first + i];
            batch.records[i] = tile.slots[pending.entries[first + i]];
        }
        shade(tile, shader, batch, !blends, colors.data());
        for (int i = 0; i < batch.count; ++i) {
            if (colors[i].a == 0)
                continue;
            if (blends)
                tile.layers.add(batch.pixels[i], {pending.depths[first + i], colors[i]});
            if (!blends || colors[i].a == 255)
                keep(tile, first + i);
            if (blends && draw.outlined)
                tile.selection[batch.pixels[i]] = Selection::Visible;
        }
    }
    pending.count = 0;
}

} // namespace cgscene::raster
