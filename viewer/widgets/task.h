#pragma once

#include "scene/progress.h"

#include <QFutureWatcher>

namespace cgscene {

/// Runs `work` here, with its parallel loops in a TBB arena of our own rather than the host's. Each thread has one, so
/// that an edit or a frame never waits for a place behind a long import.
void inArena(const std::function<void()>& work);

/// Lets go of something on another thread: freeing a large scene takes long enough to be felt.
void freeInBackground(std::shared_ptr<const void> object);

/// One piece of background work at a time. Starting another, or destroying the task, cancels it without waiting.
class Task : public QObject {
    Q_OBJECT

public:
    /// What to do with the result. It runs on the task's thread, and not at all after a cancel.
    using Finish = std::function<void()>;
    /// Runs on another thread and may outlive the task, so it holds copies of all that it reads.
    using Work = std::function<Finish(const Progress&)>;

    static constexpr int progressSteps = 1000;

    explicit Task(QObject* parent = nullptr);
    ~Task() override;

    /// Whoever holds `future` sees the progress and can cancel.
    void start(Work work, const QFutureInterfaceBase& future = QFutureInterfaceBase());
    void cancel();
    bool isRunning() const { return m_outcome != nullptr; }
    /// If the work has its result, finishes now instead of from the event loop.
    void settle();

Q_SIGNALS:
    void runningChanged(bool running);
    void progressed(int steps);
    /// The work threw.
    void failed(const QString& message);

private:
    struct Outcome;

    void abandon();

    QFutureInterface<void> m_future;
    QFutureWatcher<void> m_watcher;
    std::shared_ptr<Outcome> m_outcome; ///< Null while no work is awaited.
};

} // namespace cgscene
