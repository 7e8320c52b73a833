#pragma once

#include "linelist.h"

namespace cgscene::raster {

/// Adds the grid and the axes, as far as they are asked for. Returns the metres between the grid's lines, or 0.
double addGround(LineList& lines, const View& view, const Box& sceneBox, const Overlays& overlays);

/// Adds the boxes that are asked for. Of more than can be told apart, it keeps the largest in the picture, and
/// returns how many it left out.
int addBoxes(LineList& lines, const View& view, Stage& stage, const RenderOptions& options);

} // namespace cgscene::raster
