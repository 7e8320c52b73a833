#pragma once

#include "renderer.h"

namespace cgscene::raster {

/// What a pixel has of the outlined nodes.
enum class Selection : std::uint8_t { None, Hidden, Visible };

/// Draws a line just outside the selection: bright along what is visible, and faint along what other things hide.
void drawOutline(std::span<const Selection> selection, Frame& frame);

} // namespace cgscene::raster
