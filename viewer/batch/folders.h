#pragma once

#include "formats/files.h"

namespace cgscene::batch {

/// With links resolved. Throws `missing-file`.
Path existingFolder(const Path& folder);
/// The same, but makes it if need be. Throws `write-failed`.
Path createdFolder(const Path& folder);

} // namespace cgscene::batch
