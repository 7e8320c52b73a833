#pragma once

#include "command.h"
#include "raster/renderer.h"

/// The options that say where pictures are taken from, and the code that obeys them.
namespace cgscene::cli {

Options cameraOptions();

/// One for each picture.
std::vector<Camera> camerasOf(const Evaluation& evaluation, const Arguments& arguments, const RenderOptions& options);

} // namespace cgscene::cli
