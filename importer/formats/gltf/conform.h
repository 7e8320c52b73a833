#pragma once

#include "scene/scene.h"

/// Other formats allow values that glTF forbids. These return the nearest thing that it allows.
namespace cgscene::gltf {

/// Unit normals and tangents, finite UVs, colours in [0, 1], and distinct joints whose weights sum to 1.
Primitive conforming(Primitive primitive, bool skinned);

/// Times that rise strictly from 0 or later, finite values, unit rotations, and one weight for each morph target.
Channel conforming(const Channel& given, int targetCount);

} // namespace cgscene::gltf
