#include "layers.h"

#include "srgb.h"
#include "tile.h"

namespace cgscene::raster {

void Layers::add(std::uint32_t pixel, Fragment fragment, glm::u8vec4* colors) {
    if (m_counts.empty()) {
        m_counts.resize(tilePixels);
        m_stacks.resize(tilePixels);
    }
    auto& stack = m_stacks[pixel];
    int place = m_counts[pixel];
    if (place == 0)
        m_touched.push_back(pixel);
    if (place < depthCount) {
        ++m_counts[pixel];
    } else if (fragment.depth < stack[0].depth) {
        colors[pixel] = over(fragment.color, colors[pixel]);
        return;
    } else {
        colors[pixel] = over(stack[0].color, colors[pixel]);
        std::shift_left(stack.begin(), stack.end(), 1);
        --place;
    }
    for (; place > 0 && stack[place - 1].depth > fragment.depth; --place)
        stack[place] = stack[place - 1];
    stack[place] = fragment;
}

void Layers::composite(const float* depths, glm::u8vec4* colors) {
    const SrgbTables& tables = SrgbTables::instance();
    for (const std::uint32_t pixel : m_touched) {
        Composite composite(tables, colors[pixel]);
        for (const Fragment& fragment : std::span(m_stacks[pixel]).first(std::exchange(m_counts[pixel], 0))) {
            if (fragment.depth >= depths[pixel])
                composite.cover(fragment.color);
        }
        colors[pixel] = composite.result();
    }
    m_touched.clear();
}

} // namespace cgscene::raster
