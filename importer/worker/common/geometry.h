#pragma once

#include "worker/job.h"

namespace cgscene::worker {

/// Calls `decode` for each of a file's shapes, on all cores, and reports the progress.
void forEachShape(Job& job, std::size_t count, const std::function<void(std::size_t shape)>& decode);

/// Does both, each on a core of its own if one is free.
void sideBySide(const std::function<void()>& one, const std::function<void()>& other);

/// Adds a mesh whose primitives refer to the scene's materials. Returns -1 if it has none.
int addMesh(Scene& scene, MeshData data);

} // namespace cgscene::worker
