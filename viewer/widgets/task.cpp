#include "task.h"

#include "display.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

#include <tbb/task_arena.h>

#include <atomic>
#include <mutex>

namespace cgscene {
namespace {

/// Not the global pool, which is the host's. The application waits for it as it ends.
QThreadPool& pool() {
    static QPointer<QThreadPool> threads;
    if (!threads) {
        threads = new QThreadPool(QCoreApplication::instance());
        // More than there are cores, so that short work does not queue behind several imports.
        threads->setMaxThreadCount(QThread::idealThreadCount() + 16);
    }
    return *threads;
}

/// The pool orders all that came before the work, but inside Qt, where ThreadSanitizer cannot see it. The flag shows
/// it.
class Job : public QRunnable {
public:
    explicit Job(std::function<void()> work) : m_work(std::move(work)) { m_handedOver = true; }

    void run() override {
        if (m_handedOver)
            m_work();
    }

private:
    std::function<void()> m_work;
    std::atomic<bool> m_handedOver = false;
};

Progress progressOf(QFutureInterface<void>& future) {
    return {[&future](double share) { future.setProgressValue(int(share * Task::progressSteps)); },
            [&future] { return future.isCanceled() || QCoreApplication::closingDown(); }};
}

} // namespace

void inArena(const std::function<void()>& work) {
    thread_local tbb::task_arena arena;
    arena.execute(work);
}

void freeInBackground(std::shared_ptr<const void> object) {
    if (object && QCoreApplication::instance() && !QCoreApplication::closingDown())
        pool().start(new Job([object = std::move(object)] {}));
}

struct Task::Outcome {
    std::mutex mutex;
    Finish finish;

    Finish exchange(Finish next) {
        const std::lock_guard lock(mutex);
        return std::exchange(finish, std::move(next));
    }
};

Task::Task(QObject* parent) : QObject(parent) {
    connect(&m_watcher, &QFutureWatcherBase::finished, this, &Task::settle);
    connect(&m_watcher, &QFutureWatcherBase::progressValueChanged, this, &Task::progressed);
}

Task::~Task() {
    abandon();
}

void Task::abandon() {
    if (std::exchange(m_outcome, nullptr) && !m_future.isFinished())
        m_future.cancel();
}

void Task::start(Work work, const QFutureInterfaceBase& future) {
    abandon();
    m_future = QFutureInterface<void>(future);
    m_future.reportStarted();
    m_future.setProgressRange(0, progressSteps);
    m_outcome = std::make_shared<Outcome>();
    m_watcher.setFuture(m_future.future());
    pool().start(new Job([this, work = std::move(work), future = m_future, outcome = m_outcome]() mutable {
        Finish finish;
        try {
            if (!future.isCanceled())
                inArena([&] { finish = work(progressOf(future)); });
        } catch (...) {
            finish = [this, message = currentExceptionText()] { Q_EMIT failed(message); };
        }
        outcome->exchange(std::move(finish));
        future.setProgressValue(progressSteps);
        future.reportFinished();
    }));
    Q_EMIT runningChanged(true);
}

void Task::cancel() {
    if (!isRunning())
        return;
    abandon();
    Q_EMIT runningChanged(false);
}

void Task::settle() {
    if (!isRunning())
        return;
    // A result is reported as the last thing that the work does.
    if (m_future.resultCount() > 0)
        m_future.waitForFinished();
    if (!m_future.isFinished())
        return;
    const Finish finish = std::exchange(m_outcome, nullptr)->exchange({});
    const bool cancelled = m_future.isCanceled();
    Q_EMIT runningChanged(false);
    if (finish && !cancelled)
        finish();
}

} // namespace cgscene
