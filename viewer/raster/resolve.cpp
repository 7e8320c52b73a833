// Shades each pixel of a tile once, in batches of one shader, and hands the colours to the frame.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/resolve.cpp"
#include <hwy/foreach_target.h>

#include "simd-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// The records of one shader, and its fragments that wait for a full batch.
struct Group {
    const Shader* shader;
    std::uint32_t begin;
    std::uint32_t end;
    ShadingBatch batch;
};

/// Gives the slot of each entry that shows one of its pixels. Pixels that repeat a neighbour's entry are skipped.
void markShown(Tile& tile) {
    std::fill_n(tile.slots.begin(), tile.entryCount, 0);
    const std::uint32_t* entries = tile.entries();
    std::uint32_t* slots = tile.slots.data();
    for (int y = 0, width = tile.rect.width(), height = tile.rect.height(); y < height; ++y) {
        std::uint32_t firsts[tileStride + lanes];
        int count = 0;
        for (int pixel = y * tileStride; pixel < y * tileStride + width; pixel += lanes) {
            const Ints here = load(entries + pixel);
            const auto repeats = Or(here == load(entries + pixel - 1), here == load(entries + pixel - tileStride));
            const Packer pack(allLanes ^ bitsOf(repeats));
            store(pack.order() + splat(pixel), firsts + count);
            count += pack.count();
        }
        for (int i = 0; i < count; ++i)
            slots[entries[firsts[i]]] = firsts[i] + 1;
    }
    slots[0] = 0;
}

std::vector<Group> buildGroups(Tile& tile) {
    struct Span {
        const Shader* shader;
        std::uint32_t draw, begin, end;
    };
    std::vector<Span> spans;
    spans.reserve(tile.runs.size());
    for (std::size_t i = 0; i < tile.runs.size(); ++i) {
        const Run& run = tile.runs[i];
        const std::uint32_t end = i + 1 < tile.runs.size() ? tile.runs[i + 1].firstEntry : tile.entryCount;
        if (end > run.firstEntry)
            spans.push_back({tile.draws[run.draw].surface->shader.get(), run.draw, run.firstEntry, end});
    }
    if (!std::ranges::is_sorted(spans, {}, &Span::shader))
        std::ranges::stable_sort(spans, {}, &Span::shader);

    std::vector<Group> groups;
    // Place 0 stands for the background.
    tile.recordsEnd = RecordLayout::planeSize;
    for (const Span& span : spans) {
        const std::uint32_t begin = tile.recordsEnd;
        buildRecords(tile, tile.draws[span.draw], span.begin, span.end);
        if (tile.recordsEnd == begin)
            continue;
        if (groups.empty() || groups.back().shader != span.shader)
            groups.push_back({span.shader, begin});
        groups.back().end = tile.recordsEnd;
    }
    return groups;
}

/// Shades the first `count` fragments, and keeps the few after them.
HWY_NOINLINE void flush(Tile& tile, Group& group, int count) {
    ShadingBatch& batch = group.batch;
    const int kept = batch.count - count;
    const Ints keptPixels = load(batch.pixels + count), keptRecords = load(batch.records + count);
    glm::u8vec4 colors[std::size(batch.pixels)];
    batch.count = count;
    shade(tile, *group.shader, batch, Channels::Color, colors);
    for (int i = 0; i < count; i += lanes) {
        const std::uint32_t* pixels = batch.pixels + i;
        if (areConsecutive(pixels)) {
            std::copy_n(colors + i, lanes, tile.colors + pixels[0]);
        } else {
            for (int lane = 0; lane < lanes; ++lane)
                tile.colors[pixels[lane]] = colors[i + lane];
        }
    }
    store(keptPixels, batch.pixels);
    store(keptRecords, batch.records);
    batch.count = kept;
}

/// Hands the fragments of a vector of pixels to their groups. Returns the last of those, which is tried first next
/// time.
HWY_INLINE Group* distribute(Tile& tile, std::vector<Group>& groups, Group* group, int pixel,
                             const std::uint32_t* places) {
    const Ints records = load(places);
    for (unsigned remaining = bitsOf(records > splat(0)); remaining;) {
        const unsigned members = bitsOf(AndNot(records < splat(int(group->begin)), records < splat(int(group->end))));
        ShadingBatch& batch = group->batch;
        int count = batch.count;
        if (members == allLanes) {
            store(laneNumbers() + splat(pixel), batch.pixels + count);
            store(records, batch.records + count);
            count += lanes;
        } else {
            const Packer pack(members & remaining);
            store(pack.order() + splat(pixel), batch.pixels + count);
            store(pack(records), batch.records + count);
            count += pack.count();
        }
        batch.count = count;
        if (count >= ShadingBatch::size)
            flush(tile, *group, ShadingBatch::size);
        remaining &= ~members;
        if (remaining)
            group = &*std::ranges::upper_bound(groups, places[std::countr_zero(remaining)], {}, &Group::end);
    }
    return group;
}

/// The place of each pixel's record, or 0, along a row of a column of the tile. False if the row is all background.
HWY_INLINE bool findPlaces(const Tile& tile, int firstPixel, int width, std::uint32_t* places) {
    const std::uint32_t* entries = tile.entries() + firstPixel;
    Ints any = splat(0);
    for (int x = 0; x < width; x += lanes)
        any |= load(entries + x);
    if (bitsOf(any == splat(0)) == allLanes)
        return false;
    for (int x = 0; x < width; x += lanes)
        findSlots(tile, entries + x, places + x);
    return true;
}

void resolve(Tile& tile, const glm::u8vec4& background) {
    markShown(tile);
    std::vector<Group> groups = buildGroups(tile);
    const Ints backgrounds = splat(std::bit_cast<int>(background));
    Group* group = groups.data();
    // In narrow columns, the texels and records of one row are still in the cache for the next.
    constexpr int columnWidth = 64;
    for (int left = 0, height = tile.rect.height(); left < tile.rect.width(); left += columnWidth) {
        const int width = std::min(columnWidth, tile.rect.width() - left);
        std::uint32_t places[TileGrid::maxHeight][columnWidth];
        bool shows[TileGrid::maxHeight];
        for (int y = 0; y < height; ++y)
            shows[y] = findPlaces(tile, y * tileStride + left, width, places[y]);
        for (int y = 0; y < height; ++y) {
            for (int x = 0, pixel = y * tileStride + left; x < width; x += lanes, pixel += lanes) {
                store(backgrounds, tile.colors + pixel);
                if (shows[y])
                    group = distribute(tile, groups, group, pixel, places[y] + x);
            }
        }
    }
    for (Group& rest : groups) {
        if (rest.batch.count > 0)
            flush(tile, rest, rest.batch.count);
    }
}

/// Past the cache, which would first read the frame's old pixels, and push out the tile's own memory for them.
void stream(const glm::u8vec4* rows, int rowStride, const PixelRect& rect, Frame& frame) {
    for (std::size_t y = rect.top; y <= rect.bottom; ++y, rows += rowStride) {
        glm::u8vec4* out = &frame.rgba[y * frame.size.x + rect.left];
        const int width = rect.width();
        int x = 0;
        for (; x < width && reinterpret_cast<std::uintptr_t>(out + x) % sizeof(Ints) != 0; ++x)
            out[x] = rows[x];
        for (; x + lanes <= width; x += lanes)
            Stream(load(rows + x), intTag, reinterpret_cast<std::int32_t*>(out + x));
        for (; x < width; ++x)
            out[x] = rows[x];
    }
    hwy::FlushStream();
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(resolve);
HWY_EXPORT(stream);

void shadeVisible(Tile& tile, const glm::u8vec4& background) {
    HWY_DYNAMIC_DISPATCH(resolve)(tile, background);
}

void copyToFrame(const glm::u8vec4* rows, int rowStride, const PixelRect& rect, Frame& frame) {
    HWY_DYNAMIC_DISPATCH(stream)(rows, rowStride, rect, frame);
}

} // namespace cgscene::raster
#endif
