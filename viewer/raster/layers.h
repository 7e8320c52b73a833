#pragma once

#include "scene/material.h"

namespace cgscene::raster {

/// The nearest few blended fragments of each pixel of a tile, in order of depth. When there are more, the farthest two
/// are merged (Salvi and Vaidyanathan, "Multi-Layer Alpha Blending", 2014), so memory is bounded.
struct Layers {
    static constexpr int count = 4;

    /// The nearest first. An empty place is all zeros.
    struct alignas(32) Stack {
        float depths[count];
        float colors[count]; ///< The bits of RGBA bytes, which only move about as floats.
    };

    /// Allocated on first use: one for each pixel, and some to spare.
    std::vector<Stack> stacks;
    /// The pixels whose stacks are not empty.
    Buffer<std::uint32_t> touched;
    int touchedCount = 0;
};

} // namespace cgscene::raster
