#pragma once

#include "worker/job.h"

namespace cgscene::worker {

/// What a format fixes or declares that Assimp does not apply, and what else it needs from us.
struct Conventions {
    double metresPerUnit = 1;
    bool zUp = false;
    unsigned steps = 0; ///< aiPostProcessSteps.
    Bytes content;      ///< The file as Assimp is to see it.
};

/// Also checks the graph of a glTF 1 file. Throws a Failure.
Conventions conventionsOf(const Job& job);

} // namespace cgscene::worker
