#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace cgscene {

/// Replaces `triangles` with n - 2 triples of corner numbers that cover a polygon of n corners and wind as it does.
/// The polygon may be concave, bent, or cut through to a hole. One that crosses itself still gets n - 2 triangles.
void triangulate(std::span<const glm::dvec3> corners, std::vector<std::uint32_t>& triangles);

} // namespace cgscene
