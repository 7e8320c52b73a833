#pragma once

#include "formats/writecontext.h"

namespace cgscene {

/// Binary FBX 7.4, in metres with +Y up, textures embedded.
void writeFbx(const WriteContext& context);

} // namespace cgscene
