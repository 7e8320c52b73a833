#pragma once

#include "scene/mesh.h"

namespace cgscene::x3d {

/// The triangles with the texture coordinates that X3D prescribes for a geometry of this kind that has none.
Primitive withDefaultUvs(const Primitive& source, std::string_view kind);

} // namespace cgscene::x3d
