#pragma once

#include "scene.h"

namespace cgscene {

/// Files hold settings that make no sense, such as a field of view of zero or a roughness of 5. These return the
/// nearest ones that do, and that every format can hold.
Lens usable(Lens lens);
Light usable(Light light);
Material usable(Material material);

} // namespace cgscene
