#pragma once

#include "scene/scene.h"

namespace cgscene {

/// Fits the look of a scene to a format from before glTF that keeps these features. Readers of such formats mostly
/// ignore how a texture is placed, so that goes into the coordinates; they take colours from 0 to 1, and no WebP.
Scene withPortableLooks(Scene scene, std::uint32_t keeps);

/// Returns the placement of the material's first texture, and leaves all of them placed for coordinates that have it
/// applied and have become the first set.
Texture takePlacement(Material& material);

} // namespace cgscene
