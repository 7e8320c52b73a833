// cgscene-batch-worker: does the jobs that arrive on its standard input, a socket, until that closes.

#include "job.h"

#include "batch/machine.h"
#include "formats/remote/remote.h"

#include <tbb/task_arena.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <unistd.h>

using namespace cgscene;
using namespace cgscene::batch;
using namespace std::chrono_literals;

namespace {

/// Reporting the memory is also how a job learns that the run has gone or has given it up.
void serveJob(const Connection& connection, const Job& job) {
    std::atomic<bool> abandoned = false;
    std::future<Record> record = std::async(std::launch::async, [&] {
        return tbb::task_arena(job.threads).execute([&] {
            return perform(job, {.cancelled = [&] { return abandoned.load(); }});
        });
    });
    try {
        while (record.wait_for(40ms) != std::future_status::ready)
            connection.send(memoryMessage, std::to_string(residentMemory()));
    } catch (const ConnectionLost&) {
        // An export gets a moment to remove its unfinished files.
        abandoned = true;
        record.wait_for(1s);
        std::_Exit(0);
    }
    connection.send(memoryMessage, std::to_string(residentMemory()));
    connection.send(recordMessage, encode(record.get()));
}

} // namespace

int main() {
    if (isatty(STDIN_FILENO)) {
        std::fputs(tr("This program is started by `cgscene batch`.\n").c_str(), stderr);
        return 2;
    }
    const WorkerReuse reuse;
    const Connection connection(STDIN_FILENO);
    try {
        for (;;)
            serveJob(connection, decodeJob(viewOf(connection.receive().content)));
    } catch (const ConnectionLost&) {
        return 0;
    }
}
