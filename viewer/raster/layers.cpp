#include "layers.h"

#include "srgb.h"
#include "tile.h"

namespace cgscene::raster {

void Layers::add(std::uint32_t pixel, Fragment fragment) {
    if (m_counts.empty()) {
        m_counts.resize(tilePixels);
        m_stacks.resize(tilePixels);
    }
    auto& stack = m_stacks[pixel];
    const int count = m_counts[pixel];
    if (count == 0)
        m_touched.push_back(pixel);
    for (int place = 0; place < count; ++place) {
        if (fragment.depth > stack[place].depth)
            std::swap(fragment, stack[place]);
    }
    if (count < depthCount)
        stack[m_counts[pixel]++] = fragment;
    else
        stack.back().color = over(stack.back().color, fragment.color);
}

void Layers::composite(const float* depths, glm::u8vec4* colors) {
    const SrgbTables& tables = SrgbTables::instance();
    for (const std::uint32_t pixel : m_touched) {
        Composite composite(tables, colors[pixel]);
        for (int place = std::exchange(m_counts[pixel], 0); place-- > 0;) {
            const Fragment& fragment = m_stacks[pixel][place];
            if (fragment.depth >= depths[pixel])
                composite.cover(fragment.color);
        }
        colors[pixel] = composite.result();
    }
    m_touched.clear();
}

} // namespace cgscene::raster
