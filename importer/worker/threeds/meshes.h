#pragma once

#include "outline.h"
#include "worker/job.h"

namespace cgscene::threeds {

/// The primitives of each of the outline's objects, in the world. Adds the materials that they use to the scene.
std::vector<std::vector<Primitive>> readMeshes(const Outline& outline, Scene& scene, worker::Job& job);

} // namespace cgscene::threeds
