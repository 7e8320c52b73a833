#pragma once

#include "worker/job.h"

namespace cgscene::worker {

/// Mends what other formats allow and glTF does not, so that any scene of the worker can be exported.
void repair(Scene& scene, Job& job);

} // namespace cgscene::worker
