#pragma once

#include "diagnostic.h"
#include "scene.h"

namespace cgscene {

/// Reports every index of the scene, other than a parent, that leads nowhere, and every animation channel or skin
/// whose data does not fit what it drives.
void checkReferences(const Scene& scene, Diagnostics& diagnostics);

} // namespace cgscene
