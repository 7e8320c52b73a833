#pragma once

#include "formats/writecontext.h"

namespace cgscene {

/// COLLADA 1.4.1, in metres with +Y up, textures beside it.
void writeCollada(const WriteContext& context);

} // namespace cgscene
