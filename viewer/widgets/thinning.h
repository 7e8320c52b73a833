#pragma once

#include "raster/renderer.h"

namespace cgscene {

/// The hidden flags for a draft of a crowd. Each instance costs time however few pixels it has, so where there are very
/// many, those of a few pixels are thinned out: the smaller, the fewer stay. The same ones stay from frame to frame
/// (Cook and others, "Stochastic Simplification of Aggregate Detail", 2007).
Array<std::uint8_t> thinnedOut(const Evaluation& scene, const Camera& camera, const RenderOptions& options);

} // namespace cgscene
