#include "drawlist.h"

#include "radixsort.h"
#include "scene/parallel.h"

#include <atomic>
#include <bit>

namespace cgscene::raster {

namespace {

using Entry = DrawList::Entry;

void sortNearestFirst(Buffer<Entry>& entries) {
    if (entries.size() < 2)
        return;
    // Positive floats are in the order of their bits.
    const auto bitsOf = [](const Entry& entry) { return std::bit_cast<std::uint32_t>(entry.depth); };
    std::uint32_t nearest = 0, farthest = ~0U;
    for (const Entry& entry : entries) {
        nearest = std::max(nearest, bitsOf(entry));
        farthest = std::min(farthest, bitsOf(entry));
    }
    const int shift = std::max(int(std::bit_width(nearest - farthest)) - 16, 0);
    Buffer<Entry> spare(entries.size());
    sortBy16Bits<Entry>(entries, spare, [&](const Entry& entry) { return (nearest - bitsOf(entry)) >> shift; });
}

/// A point or a line takes about as long as four triangles.
std::int64_t costOf(const Model& model) {
    std::int64_t triangles = model.mesh->triangleCount();
    for (std::size_t i = 0; model.hasStrokes && i < model.parts.size(); ++i)
        triangles += model.parts[i].look.hasFaces ? 0 : 4 * std::int64_t(model.parts[i].exact.clustering->elementCount);
    return triangles;
}

} // namespace

TileGrid::TileGrid(const glm::ivec2& pictureSize) : picture(pictureSize), tileSize(maxWidth, maxHeight) {
    // A small picture has smaller tiles, to keep several cores busy.
    const auto tiles = [&] { return (picture + tileSize - 1) / tileSize; };
    while (tiles().x * tiles().y < 16 && tileSize.x > 64)
        (tileSize.x > tileSize.y ? tileSize.x : tileSize.y) /= 2;
    count = tiles();
}

PixelRect TileGrid::rect(const glm::ivec2& tile) const {
    const glm::i16vec2 first(tile * tileSize);
    const glm::i16vec2 last(glm::min((tile + 1) * tileSize, picture) - 1);
    return {first.x, first.y, last.x, last.y};
}

void DrawList::build(const Stage& stage, const View& view, const TileGrid& grid, const Array<std::uint8_t>& hidden) {
    const std::span<const Instance> instances = stage.instances();
    m_entries.resize(instances.size());
    std::atomic<std::int64_t> triangles = 0;
    parallelFor(instances.size(), 1024, [&](std::size_t begin, std::size_t end) {
        std::int64_t inView = 0;
        for (std::size_t i = begin; i < end; ++i) {
            const Model& model = stage.model(instances[i]);
            Footprint seen;
            if (!model.parts.empty() && !isFlagged(hidden, instances[i].node)) {
                const glm::mat4 clip = view.clipMatrix(*instances[i].placement, model.pivot);
                seen = model.hasStrokes
                           ? view.footprint(view.pulled(clip, strokeReach), model.bounds, view.rect(), strokeReach)
                           : view.footprint(clip, model.bounds, view.rect(), 0);
            }
            m_entries[i] = {seen.rect.empty() ? PixelRect() : seen.rect, seen.depth, std::uint32_t(i),
                            seen.needsClipping};
            inView += seen.rect.empty() ? 0 : costOf(model);
        }
        triangles += inView;
    });
    m_triangleCount = triangles;

    m_rows.resize(grid.count.y);
    parallelFor(m_rows.size(), instances.size() > 1024 ? 1 : m_rows.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            const PixelRect band = grid.rect({0, row});
            m_rows[row].clear();
            for (const Entry& entry : m_entries) {
                if (std::max(entry.rect.top, band.top) <= std::min(entry.rect.bottom, band.bottom))
                    m_rows[row].push_back(entry);
            }
            sortNearestFirst(m_rows[row]);
        }
    });
}

} // namespace cgscene::raster
