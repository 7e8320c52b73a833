#pragma once

#include "scene/evaluation.h"

namespace cgscene::batch {

/// A small JPEG of the scene. Warns of textures that it needs and cannot decode.
std::string thumbnailOf(const EvaluationPtr& evaluation, Diagnostics& diagnostics);

} // namespace cgscene::batch
