#pragma once

#include "formats/readcontext.h"

namespace cgscene {

/// Has the worker process check the graph that the file itself holds and read its scene. Needs no event loop,
/// and any number of threads may call it at once.
Scene readInWorker(ReadContext& context);

/// While one of these exists, a worker that has read a file waits for the next one, which saves its start-up when
/// many small files are read. Otherwise no worker outlasts its import.
class WorkerReuse {
public:
    WorkerReuse();
    ~WorkerReuse();
    WorkerReuse(const WorkerReuse&) = delete;
    WorkerReuse& operator=(const WorkerReuse&) = delete;
};

} // namespace cgscene
