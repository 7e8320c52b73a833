#pragma once

#include "scene/evaluation.h"

namespace cgscene::batch {

/// A small JPEG of the scene, framing the box. Warns of textures that it needs and cannot decode.
std::string thumbnailOf(const EvaluationPtr& evaluation, const Box& worldBox, Diagnostics& diagnostics);

} // namespace cgscene::batch
