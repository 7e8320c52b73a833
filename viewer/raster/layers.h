#pragma once

#include "scene/material.h"

namespace cgscene::raster {

/// The nearest few blended fragments of each pixel of a tile, in order of depth. Any further ones are laid straight
/// onto the opaque colour, so memory is bounded and only their order among themselves may be wrong.
class Layers {
public:
    struct Fragment {
        float depth;
        glm::u8vec4 color;
    };

    /// `colors` has the tile's opaque colours.
    void add(std::uint32_t pixel, Fragment fragment, glm::u8vec4* colors);
    /// Lays the fragments that are in front of `depths` onto `colors`, and forgets them all.
    void composite(const float* depths, glm::u8vec4* colors);

private:
    static constexpr int depthCount = 4;

    std::vector<std::uint32_t> m_touched;
    std::vector<std::uint8_t> m_counts;
    Buffer<std::array<Fragment, depthCount>> m_stacks; ///< The farthest first.
};

} // namespace cgscene::raster
