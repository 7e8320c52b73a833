// Stands in for cgscene-batch-worker. By a model's name it crashes, hangs or claims a gigabyte, and passes all others.

#include "batch/record.h"

#include <csignal>
#include <thread>
#include <unistd.h>

using namespace cgscene;
using namespace cgscene::batch;

namespace {

/// Holds its memory until it has had the machine to itself for a while or, if it wants company, until it has seen
/// another such job. Fails if that does not come to pass.
bool workHungrily(const Connection& connection, const Path& model) {
    const bool wantsCompany = model.stem().string().ends_with("together");
    const Path marker = model.parent_path() / ".busy" / model.filename();
    std::filesystem::create_directories(marker);
    const auto isAlone = [&] {
        return std::distance(std::filesystem::directory_iterator(marker.parent_path()), {}) == 1;
    };
    int stepsAlone = 0;
    try {
        for (int step = 0; step < 1000 && (wantsCompany ? isAlone() : stepsAlone < 15); ++step) {
            connection.send(memoryMessage, std::to_string(1 << 30));
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            stepsAlone = isAlone() ? stepsAlone + 1 : 0;
        }
    } catch (const ConnectionLost&) {
        std::filesystem::remove(marker);
        throw;
    }
    if (wantsCompany)
        return !isAlone();
    std::filesystem::remove(marker);
    return stepsAlone >= 15;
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
