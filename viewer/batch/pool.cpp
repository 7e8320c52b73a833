#include "pool.h"

#include "formats/remote/workerprocess.h"
#include "machine.h"

#include <QThread>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <utility>

namespace cgscene::batch {
namespace {

using Clock = std::chrono::steady_clock;
using WorkerPtr = std::unique_ptr<WorkerProcess>;
constexpr std::int64_t megabyte = 1 << 20;

/// A first guess, which the worker's own reports replace. Assimp's share is not among those, so it is guessed high.
std::int64_t expectedMemory(const Task& task) {
    const bool native =
        std::ranges::count(std::array{"glb", "gltf", "obj", "ply", "stl"}, extensionOf(task.job.model)) > 0;
    return 40 * megabyte + task.bytes * (native ? 5 : 30);
}

/// A few more than the cores when converting, since every export waits for the disk to flush.
int defaultJobs(const BatchOptions& options, int cores) {
    return options.extension.empty() ? cores : cores + std::min(cores, 4);
}

/// The task is given up for now: the run was cancelled, or the memory is needed for an older one.
struct Abandoned {};
struct TimedOut {};

/// Stops listening, which the worker takes as its cue to tidy up, and gives it a moment for that.
void dismiss(WorkerPtr& worker) {
    shutdown(worker->socket(), SHUT_RD);
    pollfd closed{worker->socket(), 0, 0};
    poll(&closed, 1, 500);
    worker.reset();
}

Record failed(std::string message) {
    Record record;
    record.row.diagnostics.push_back({Code::WorkerFailed, std::move(message)});
    return record;
}

class Pool {
public:
    Pool(std::vector<Task> tasks, const BatchOptions& options)
        : m_options(options), m_cores(QThread::idealThreadCount()),
          m_jobs(std::min<int>(options.jobs > 0 ? options.jobs : defaultJobs(options, m_cores), tasks.size())),
          m_budget(options.memoryBytes > 0 ? options.memoryBytes : availableMemory() / 2) {
        std::ranges::stable_sort(tasks, std::greater(), &Task::bytes);
        for (Task& task : tasks) {
            const std::int64_t memory = expectedMemory(task);
            m_bytesLeft += task.bytes;
            m_waiting.push_back({std::move(task), memory});
        }
    }

    ~Pool() {
        update([&] { m_stopping = true; });
        m_threads.clear();
    }
    Q_DISABLE_COPY_MOVE(Pool)

    void run(const Progress& progress, const std::function<void(int, Record)>& finished) {
        std::size_t left = m_waiting.size();
        for (int job = 0; job < m_jobs; ++job)
            m_threads.emplace_back([this] { serve(); });
        while (left > 0) {
            std::unique_lock lock(m_mutex);
            m_changed.wait_for(lock, std::chrono::milliseconds(50), [&] { return !m_results.empty(); });
            auto results = std::exchange(m_results, {});
            lock.unlock();
            for (auto& [id, record] : results)
                finished(id, std::move(record));
            left -= results.size();
            if (left > 0)
                progress.throwIfCancelled();
        }
    }

private:
    struct Entry {
        Task task;
        std::int64_t memory;
    };
    using Running = std::list<Entry>::iterator;

    void update(const auto& change) {
        {
            const std::scoped_lock lock(m_mutex);
            change();
        }
        m_changed.notify_all();
    }

    std::int64_t memoryInUse() const {
        std::int64_t sum = 0;
        for (const Entry& entry : m_running)
            sum += entry.memory;
        return sum;
    }

    /// The first waiting task that fits. One that is larger than the whole budget runs alone.
    std::optional<Running> take() {
        std::unique_lock lock(m_mutex);
        for (; !m_stopping; m_changed.wait(lock)) {
            const std::int64_t free = m_budget - memoryInUse();
            const auto next = std::ranges::find_if(
                m_waiting, [&](const Entry& entry) { return m_running.empty() || entry.memory <= free; });
            if (next == m_waiting.end())
                continue;
            m_running.splice(m_running.end(), m_waiting, next);
            // A file that would outlast all the rest gets every core; otherwise threads would only get in each other's
            // way.
            const bool dominates = next->task.bytes > megabyte && next->task.bytes * m_jobs >= m_bytesLeft;
            next->task.job.threads = dominates ? m_cores : std::max(1, m_cores / m_jobs);
            return next;
        }
        return std::nullopt;
    }

    void serve() {
        WorkerPtr worker;
        while (const std::optional<Running> running = take()) {
            Entry& entry = **running;
            try {
                Record record = attempt(worker, entry);
                update([&] {
                    m_results.emplace_back(entry.task.id, std::move(record));
                    m_bytesLeft -= entry.task.bytes;
                    m_running.erase(*running);
                });
            } catch (const Abandoned&) {
                dismiss(worker);
                update([&] {
                    entry.memory *= 2;
                    m_waiting.splice(m_waiting.begin(), m_running, *running);
                });
            }
        }
    }

    Record attempt(WorkerPtr& worker, Entry& entry) {
        for (;; worker.reset()) {
            const bool isFresh = !worker;
            try {
                if (isFresh)
                    worker = std::make_unique<WorkerProcess>(m_options.program);
                return converse(worker, entry);
            } catch (const std::system_error& error) {
                return failed(
                    tr("The worker {} does not start: {}.", m_options.program.string(), error.code().message()));
            } catch (const TimedOut&) {
                dismiss(worker);
                return failed(tr("It was not done after {} s and was stopped. The file may be damaged; if it is only "
                                 "large, allow more with --timeout.",
                                 m_options.timeoutSeconds));
            } catch (const ConnectionLost&) {
                // An earlier file may have damaged a used worker, so only the end of a fresh one counts against this
                // file.
                if (isFresh)
                    return failed(tr("The process that was working on it {}. The file may be damaged.",
                                     std::exchange(worker, nullptr)->end()));
            }
        }
    }

    Record converse(WorkerPtr& worker, Entry& entry) {
        const Clock::time_point start = Clock::now();
        const Connection connection(worker->socket(), [&] {
            if (std::chrono::duration<double>(Clock::now() - start).count() > m_options.timeoutSeconds)
                throw TimedOut();
            const std::scoped_lock lock(m_mutex);
            // The youngest gives way, so the oldest always finishes.
            if (m_stopping || (m_running.size() > 1 && &m_running.back() == &entry && memoryInUse() > m_budget))
                throw Abandoned();
        });
        connection.send(jobMessage, encode(entry.task.job));
        for (std::int64_t resident = 0;;) {
            const Message message = connection.receive();
            if (message.kind == memoryMessage) {
                resident = std::atoll(message.content.data());
                const std::scoped_lock lock(m_mutex);
                entry.memory = std::max(entry.memory, resident);
                continue;
            }
            std::optional<Record> record = decodeRecord(viewOf(message.content));
            if (!record)
                throw ConnectionLost();
            // An idle worker is not counted, so it may not sit on a large heap.
            if (resident > std::max(64 * megabyte, m_budget / (8 * m_jobs)))
                worker.reset();
            return std::move(*record);
        }
    }

    const BatchOptions& m_options;
    int m_cores;
    int m_jobs;
    std::int64_t m_budget;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::list<Entry> m_waiting;
    std::list<Entry> m_running; ///< Oldest first.
    std::vector<std::pair<int, Record>> m_results;
    std::int64_t m_bytesLeft = 0;
    bool m_stopping = false;
    std::vector<std::jthread> m_threads;
};

} // namespace

void runTasks(std::vector<Task> tasks, const BatchOptions& options, const Progress& progress,
              const std::function<void(int, Record)>& finished) {
    Pool(std::move(tasks), options).run(progress, finished);
}

} // namespace cgscene::batch
