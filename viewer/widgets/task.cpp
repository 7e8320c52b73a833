#include "task.h"

#include "display.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

#include <tbb/task_arena.h>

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

Progress progressOf(QFutureInterface<void>& future) {
    return {[&future](double share) { future.setProgressValue(int(share * Task::progressSteps)); },
            [&future] { return future.isCanceled() || QCoreApplication::closingDown(); }};
}

} // namespace

void inArena(const std::function<void()>& work) {
    thread_local tbb::task_arena arena;
    arena.execute(work);
}

Task::Task(QObject* parent) : QObject(parent) {
    connect(&m_watcher, &QFutureWatcherBase::finished, this, &Task::settle);
    connect(&m_watcher, &QFutureWatcherBase::progressValueChanged, this, &Task::progressed);
}

Task::~Task() {
    if (isRunning() && !m_future.isFinished())
        m_future.cancel();
}

void Task::start(Work work, const QFutureInterfaceBase& future) {
    if (isRunning() && !m_future.isFinished())
        m_future.cancel();
    m_future = QFutureInterface<void>(future);
    m_future.reportStarted();
    m_future.setProgressRange(0, progressSteps);
    m_finish = std::make_shared<Finish>();
    m_watcher.setFuture(m_future.future());
    pool().start([this, work = std::move(work), future = m_future, finish = m_finish]() mutable {
        try {
            if (!future.isCanceled())
                inArena([&] { *finish = work(progressOf(future)); });
        } catch (...) {
            *finish = [this, message = currentExceptionText()] { Q_EMIT failed(message); };
        }
        future.setProgressValue(progressSteps);
        future.reportFinished();
    });
    Q_EMIT runningChanged(true);
}

void Task::cancel() {
    if (!isRunning())
        return;
    if (!m_future.isFinished())
        m_future.cancel();
    m_finish.reset();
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
    const Finish finish = std::move(*std::exchange(m_finish, nullptr));
    const bool cancelled = m_future.isCanceled();
    Q_EMIT runningChanged(false);
    if (finish && !cancelled)
        finish();
}

} // namespace cgscene
