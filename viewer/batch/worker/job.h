#pragma once

#include "batch/record.h"

namespace cgscene::batch {

/// Checks, thumbnails and converts one model. The record's recipe is not empty if the same job would end the same way.
Record perform(const Job& job, const Progress& progress);

} // namespace cgscene::batch
