#pragma once

#include "formats/writecontext.h"

namespace cgscene {

/// Binary FBX 7.4, in metres with +Y up, textures embedded.
void writeFbx(const WriteContext& context);

/// An FBX model is one of a joint, a mesh, a camera or a light. A node that is several gets a child for each other one.
Scene fitFbx(const Evaluation& evaluation, bool bake);

} // namespace cgscene
