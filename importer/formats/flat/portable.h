#pragma once

#include "scene/evaluation.h"

namespace cgscene {

/// A `Format::fit` for the formats from before glTF, whose readers mostly ignore how a texture is placed and cannot
/// decode WebP. Where a material's textures agree on their placement, it goes into the first set of coordinates.
Scene withPortableTextures(const Evaluation& evaluation, bool bake);

} // namespace cgscene
