#pragma once

#include "scene.h"

namespace cgscene {

/// Files hold cameras and lights that make no sense, such as a field of view of zero. These return the nearest ones
/// that do, and that every format can hold.
Lens usable(Lens lens);
Light usable(Light light);

} // namespace cgscene
