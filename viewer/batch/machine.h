#pragma once

#include "formats/files.h"

/// What Linux says about memory. `root` stands for the file system's, in tests.
namespace cgscene::batch {

/// What the kernel could give without swapping, or less if a container or scheduler sets a limit.
std::int64_t availableMemory(const Path& root = "/");

/// Of this process.
std::int64_t residentMemory();

} // namespace cgscene::batch
