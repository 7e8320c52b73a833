#pragma once

#include "raster/renderer.h"
#include "task.h"

#include <QImage>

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

/// Draws and picks in the background, one thing at a time. Destroying it does not wait for a frame.
class RenderLoop {
public:
    /// Gets the scene of the frame that was looked at, which may no longer be the latest.
    using Picked = std::function<void(const EvaluationPtr&, const std::optional<Hit>&)>;

    explicit RenderLoop(std::function<void(const Picture&)> drawn);
    ~RenderLoop();

    /// Takes the place of any request that has not been started.
    void request(Shot shot);
    /// What the last frame shows at a place, which runs from 0 to 1 across and down.
    void pick(const QPointF& place, Picked picked);
    /// Whether every request has been answered or dropped.
    bool isIdle() const { return !m_shot && m_doing != Doing::Drawing; }

private:
    enum class Doing { Nothing, Picking, Drawing };
    struct Easel;

    void startNext();
    void startPicking();
    void startDrawing();

    std::function<void(const Picture&)> m_drawn;
    std::shared_ptr<Easel> m_easel; ///< Only the task's work touches it.
    Doing m_doing = Doing::Nothing;
    std::optional<Shot> m_shot;
    std::vector<std::pair<QPointF, Picked>> m_picks;
    Task m_task;
};

} // namespace cgscene
