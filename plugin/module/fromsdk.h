#pragma once

#include "scene/scene.h"

#include <cgscene/scene.h>

namespace cgscene {

Transform fromSdk(const sdk::Matrix& matrix);

/// On the cores of the current arena. Throws a Failure for what a reader would refuse; the evaluator checks the rest.
/// An image has either its file or its pixels, as it was given: see `completeImages`.
Scene fromSdk(const sdk::Scene& scene);

} // namespace cgscene
