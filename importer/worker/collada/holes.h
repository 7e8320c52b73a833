#pragma once

#include "document.h"

namespace cgscene::collada {

/// Replaces each <ph> of a <polygons> with a <p> that is cut through to its holes. `positions` is their <source>.
void bridgeHoles(Element polygons, Element positions);

} // namespace cgscene::collada
