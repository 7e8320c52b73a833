#pragma once

#include "formats/files.h"

namespace cgscene {

/// Another program of this installation, such as "cgscene" or "cgscene-worker", found relative to the executable or
/// plugin that holds this code. Empty if it is not there.
Path siblingProgram(std::string_view name);

} // namespace cgscene
