#pragma once

#include "renderer.h"

namespace cgscene {

/// Writes the size of the grid's squares into the corner of a frame that has a grid, for callers that have no fonts.
void labelGrid(Frame& frame);

} // namespace cgscene
