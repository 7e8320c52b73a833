#pragma once

#include "importer.h"
#include "scene/compare.h"

namespace cgscene {

/// Compares what these features cover, and allows for nothing that another program would change.
CompareOptions comparing(std::uint32_t features);

/// Compares all that two accepted files can both hold: what one format lacks is no difference between the scenes.
CompareOptions comparing(const Imported& before, const Imported& after);

} // namespace cgscene
