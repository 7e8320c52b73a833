#pragma once

#include "record.h"

namespace cgscene::batch {

struct Task {
    Job job;
    std::int64_t bytes; ///< Of the model.
    int id;
};

/// Does the tasks in worker processes, largest first, as many at once as the options' jobs and memory allow. A worker
/// that crashes or hangs fails its own task only. `finished` and `progress` are called in the caller's thread. Throws
/// `cancelled`, after the workers have stopped.
void runTasks(std::vector<Task> tasks, const BatchOptions& options, const Progress& progress,
              const std::function<void(int id, Record record)>& finished);

} // namespace cgscene::batch
