#pragma once

#include "batch.h"

namespace cgscene::batch {

/// In the output folder; holds a record of each file. A folder that has one is never taken for input.
constexpr std::string_view stateFolder = ".cgscene-batch";

struct Input {
    Path file;   ///< Relative to the input folder.
    Path target; ///< Relative to the output folder; empty if nothing is converted.
    std::int64_t bytes = 0;
    Diagnostics refusal; ///< Why it must not be opened or written.
};

/// Every model under the input folder, by name, each with a target that is no other's. The options' folders must be
/// canonical. What cannot be walked is added to `diagnostics`.
std::vector<Input> findInputs(const BatchOptions& options, const Progress& progress, Diagnostics& diagnostics);

} // namespace cgscene::batch
