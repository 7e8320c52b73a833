// Stands in for cgscene-batch-worker. By a model's name it crashes, hangs or claims a gigabyte, and passes all others.

#include "batch/record.h"

#include <csignal>
#include <thread>
#include <unistd.h>

using namespace cgscene;
using namespace cgscene::batch;

namespace {

/// Holds its memory for a while. Passes only if no other such job was at work when it was done.
bool workHungrily(const Connection& connection, const Path& model) {
    const Path marker = model.parent_path() / ".busy" / model.filename();
    std::filesystem::create_directories(marker);
    try {
        for (int step = 0; step < 20; ++step) {
            connection.send(memoryMessage, std::to_string(1 << 30));
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    } catch (const ConnectionLost&) {
        std::filesystem::remove(marker);
        throw;
    }
    std::filesystem::remove(marker);
    return std::filesystem::is_empty(marker.parent_path());
}

} // namespace

int main() {
    const Connection connection(STDIN_FILENO);
    try {
        for (;;) {
            const Job job = decodeJob(viewOf(connection.receive().content));
            const std::string name = job.model.filename();
            if (name.starts_with("crash"))
                std::raise(SIGTERM);
            if (name.starts_with("hang"))
                std::this_thread::sleep_for(std::chrono::minutes(5));
            Record record;
            record.row.ok = !name.starts_with("hungry") || workHungrily(connection, job.model);
            connection.send(recordMessage, encode(record));
        }
    } catch (const ConnectionLost&) {
        return 0;
    }
}
