#pragma once

#include "accessors.h"

namespace cgscene::gltf {

/// What KHR_draco_mesh_compression holds for one primitive.
struct DracoData {
    Array<std::uint32_t> triangles;
    std::map<std::string_view, Elements> attributes;
};

/// `declared` is the primitive's own "attributes", whose accessors say which values are normalized.
DracoData decodeDraco(const Json& extension, const Json& declared, const Accessors& accessors);

} // namespace cgscene::gltf
