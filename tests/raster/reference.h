#pragma once

#include "raster/renderer.h"

/// Two slow and obvious ways to draw `Shading::Normals` on black, which share no code with the rasterizer.
namespace cgscene::test {

/// Casts a ray through each pixel at each triangle, in doubles. It may differ from a rasterizer right on an edge.
Frame castRays(const Evaluation& evaluation, const Camera& camera, const glm::ivec2& size);

/// Snaps corners to 256ths of a pixel and tests each pixel against each triangle, by the top-left rule. It does not
/// clip, and is for orthographic views of triangles with one normal each.
Frame fillByRule(const Evaluation& evaluation, const Camera& camera, const glm::ivec2& size);

} // namespace cgscene::test
