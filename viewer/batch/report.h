#pragma once

#include "batch.h"

namespace cgscene::batch {

/// Writes `report.html` into the folder, whole or not at all, and returns its path. Throws `write-failed`.
Path writeReport(const BatchResult& result, std::string_view title, const Path& folder);

} // namespace cgscene::batch
