#include "painter.h"

#include "kernels.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace cgscene::raster {

namespace {

/// A rotated grid, in subpixels.
constexpr std::array<glm::ivec2, 4> sampleOffsets{{{-32, -96}, {96, -32}, {-96, 32}, {32, 96}}};

template <class Visit>
void forEachPixel(const PixelRect& rect, const Visit& visit) {
    for (int y = 0, width = rect.width(), height = rect.height(); y < height; ++y) {
        for (int x = 0; x < width; ++x)
            visit(y * tileStride + x);
    }
}

bool touches(const Pass& pass, int row, const PixelRect& rect) {
    return pass.stage && std::ranges::any_of(pass.list.row(row), [&](const DrawList::Entry& entry) {
               return !(entry.rect & rect).empty();
           });
}

} // namespace

void Painter::paint(const FramePlan& plan, const glm::ivec2& tile, Frame& frame, std::span<Selection> selection) {
    const PixelRect rect = plan.grid->rect(tile);
    const bool isEmpty =
        !touches(plan.scene, tile.y, rect) && !touches(plan.ghost, tile.y, rect) && !plan.lines.touches(tile.y);
    if (isEmpty) {
        std::fill_n(m_tile.colors, tileStride, plan.options.background);
        std::fill_n(m_tile.selection, tileStride, Selection::None);
    } else if (plan.options.samples > 1) {
        drawFourSamples(plan, tile);
    } else {
        drawSample(plan, tile, {0, 0});
    }
    const int rowStride = isEmpty ? 0 : tileStride;
    copyToFrame(m_tile.colors, rowStride, rect, frame);
    for (int y = 0; plan.hasOutline && y < rect.height(); ++y) {
        std::copy_n(m_tile.selection + y * rowStride, rect.width(),
                    &selection[std::size_t(rect.top + y) * frame.size.x + rect.left]);
    }
}

std::optional<Hit> Painter::pick(const FramePlan& plan, const glm::ivec2& pixel) {
    const glm::i16vec2 at(pixel);
    place(plan, {at.x, at.y, at.x, at.y}, {0, 0});
    m_tile.picking = true;
    m_traversal.begin();
    drawScene(plan, pixel.y / plan.grid->tileSize.y);
    m_traversal.drawBlended();
    const std::uint32_t entry = m_tile.entries()[0];
    if (entry == 0)
        return std::nullopt;
    const Run& run = *(std::ranges::upper_bound(m_tile.runs, entry, {}, &Run::firstEntry) - 1);
    return Hit{m_tile.draws[run.draw].instance->node, plan.view->worldPoint(glm::dvec2(pixel) + 0.5, m_tile.depths[0])};
}

void Painter::place(const FramePlan& plan, const PixelRect& rect, const glm::ivec2& sampleOffset) {
    m_tile.view = &*plan.view;
    m_tile.rect = rect;
    m_tile.origin = (2 * glm::ivec2(rect.left, rect.top) + 1 - plan.view->size()) * (subpixels / 2) + sampleOffset;
    m_tile.tintsByNode = plan.options.shading == Shading::NodeColors;
    m_tile.mipScale = plan.options.samples > 1 ? 0.25F : 1;
    m_tile.toCameraAxes = glm::transpose(glm::mat3(plan.view->camera().axes));
    m_tile.picking = false;
}

/// Outlined instances go first, which shows their whole shape at no extra cost.
void Painter::drawScene(const FramePlan& plan, int row) {
    const std::uint32_t* entries = m_tile.entries();
    if (plan.hasOutline) {
        m_traversal.drawSolid(plan.scene, plan.scene.list.row(row), true);
        std::fill_n(m_tile.selection, m_tile.rect.height() * tileStride, Selection::None);
    }
    const std::uint32_t outlinedEnd = m_tile.entryCount;
    if (outlinedEnd > 1)
        forEachPixel(m_tile.rect, [&](int pixel) { m_tile.selection[pixel] = Selection(entries[pixel] != 0); });
    m_traversal.drawSolid(plan.scene, plan.scene.list.row(row), false);
    if (outlinedEnd > 1) {
        forEachPixel(m_tile.rect, [&](int pixel) {
            if (entries[pixel] != 0 && entries[pixel] < outlinedEnd)
                m_tile.selection[pixel] = Selection::Visible;
        });
    }
}

void Painter::drawSample(const FramePlan& plan, const glm::ivec2& tile, const glm::ivec2& sampleOffset) {
    place(plan, plan.grid->rect(tile), sampleOffset);
    m_traversal.begin();
    if (plan.scene.stage)
        drawScene(plan, tile.y);
    if (plan.ghost.stage)
        m_traversal.drawSolid(plan.ghost, plan.ghost.list.row(tile.y), false);
    m_traversal.drawBlended();
    shadeVisible(m_tile, plan.options.background);
    compositeLayers(m_tile);
    plan.lines.draw(m_tile, tile.y);
}

void Painter::drawFourSamples(const FramePlan& plan, const glm::ivec2& tile) {
    m_earlierSamples.resize(3 * tilePixels);
    for (int sample = 0; sample < 4; ++sample) {
        drawSample(plan, tile, sampleOffsets[sample]);
        if (sample < 3)
            std::copy_n(m_tile.colors, m_tile.rect.height() * tileStride, &m_earlierSamples[sample * tilePixels]);
    }
    averageSamples(m_tile, m_earlierSamples.data());
}

} // namespace cgscene::raster
