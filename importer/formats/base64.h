#pragma once

#include "scene/array.h"

namespace cgscene {

/// Passes over line breaks and whatever else is not of the alphabet. The final padding may be missing.
Bytes decodeBase64(std::string_view text);

} // namespace cgscene
