#pragma once

#include "scene/evaluation.h"

#include <cgscene/snapshot.h>

namespace cgscene {

/// Null for null.
sdk::SnapshotPtr makeSnapshot(EvaluationPtr evaluation);

} // namespace cgscene
