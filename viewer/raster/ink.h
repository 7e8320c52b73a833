#pragma once

#include "scene/material.h"

namespace cgscene::raster {

/// One sRGB colour laid over another in linear light, for lines, which are drawn a pixel at a time.
glm::u8vec4 over(const glm::u8vec4& ink, const glm::u8vec4& bottom);

} // namespace cgscene::raster
