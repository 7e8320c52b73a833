#pragma once

#include "materials.h"

namespace cgscene::worker {

/// What a format fixes or declares that Assimp does not apply, and what else it needs from us.
struct Conventions {
    double metresPerUnit = 1;
    bool zUp = false;
    bool isBlend = false;
    MaterialHabits habits;
    unsigned steps = 0; ///< aiPostProcessSteps.
    Bytes content;      ///< The file as Assimp is to see it.
};

/// Also checks the graph of a glTF 1 file. Throws a Failure.
Conventions conventionsOf(const Job& job);

/// Assimp multiplies the parents' matrices in the wrong order, which misplaces every object from the third level down.
/// Parents must come before their children.
void mendBlendHierarchy(Scene& scene);

/// Assimp ignores which faces are flat and smooths every edge, and reads old vertex colours as black.
Primitive mendedBlendPrimitive(Primitive primitive);

} // namespace cgscene::worker
