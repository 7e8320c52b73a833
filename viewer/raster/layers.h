#pragma once

#include "scene/material.h"

namespace cgscene::raster {

/// The nearest few blended fragments of each pixel of a tile, in order of depth. When there are more, the farthest two
/// are merged (Salvi and Vaidyanathan, "Multi-Layer Alpha Blending", 2014), so memory is bounded.
class Layers {
public:
    struct Fragment {
        float depth;
        glm::u8vec4 color;
    };

    void add(std::uint32_t pixel, Fragment fragment);
    /// Lays the fragments that are in front of `depths` onto `colors`, and forgets them all.
    void composite(const float* depths, glm::u8vec4* colors);

private:
    static constexpr int depthCount = 4;

    std::vector<std::uint32_t> m_touched;
    std::vector<std::uint8_t> m_counts;
    Buffer<std::array<Fragment, depthCount>> m_stacks; ///< The nearest first.
};

} // namespace cgscene::raster
