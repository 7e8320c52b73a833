#pragma once

#include "raster/renderer.h"

#include <QImage>
#include <QObject>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace cgscene {

/// All that one picture is drawn from.
struct Shot {
    EvaluationPtr scene;
    EvaluationPtr ghost;
    Camera camera;
    RenderOptions options;
};

struct Picture {
    Shot shot;
    QImage image;
    double gridSpacing = 0;
    int boxesLeftOut = 0;
    double milliseconds = 0;
    QString error; ///< Why there is no image.
};

/// Draws on the calling thread, reusing the frame's memory.
Picture drawShot(Renderer& renderer, Frame& frame, Shot shot);

/// Draws on a thread of its own, which sleeps while there is nothing to do. Answers come on this object's thread.
class RenderLoop : public QObject {
public:
    /// Gets the scene of the frame that was looked at, which may no longer be the latest.
    using Picked = std::function<void(const EvaluationPtr&, const std::optional<Hit>&)>;

    explicit RenderLoop(std::function<void(const Picture&)> drawn);
    ~RenderLoop() override;

    /// Takes the place of any request that has not been started.
    void request(Shot shot);
    /// What the last frame shows at a place, which runs from 0 to 1 across and down.
    void pick(const QPointF& place, Picked picked);
    /// Whether every request has been answered or dropped.
    bool isIdle() const { return m_answered == m_requested; }

private:
    void run();

    std::function<void(const Picture&)> m_drawn;
    int m_answered = 0;

    std::mutex m_mutex;
    std::condition_variable m_wake;
    int m_requested = 0;
    std::optional<Shot> m_shot;
    std::vector<std::pair<QPointF, Picked>> m_picks;
    bool m_stopping = false;
    std::thread m_thread;
};

} // namespace cgscene
