#pragma once

#include "formats/exporter.h"
#include "formats/formats.h"

namespace cgscene {

/// The scene as the format can hold it, looking the same: what it lacks is baked or stripped. Adds to the result's
/// losses and notes, and throws if the scene cannot be held.
EvaluationPtr adapted(const EvaluationPtr& evaluation, const Format& format, const ExportOptions& options,
                      Exported& result);

} // namespace cgscene
