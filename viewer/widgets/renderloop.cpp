#include "renderloop.h"

#include "display.h"
#include "task.h"
#include "thinning.h"

#include <QElapsedTimer>

namespace cgscene {

Picture drawShot(Renderer& renderer, Frame& frame, Shot shot) {
    Picture picture{std::move(shot)};
    try {
        renderer.setScene(picture.shot.scene);
        renderer.setGhost(picture.shot.ghost);
        QElapsedTimer clock;
        clock.start();
        RenderOptions options = picture.shot.options;
        if (options.draft)
            options.hidden = thinnedOut(*picture.shot.scene, picture.shot.camera, options);
        renderer.render(picture.shot.camera, options, frame);
        // Converted here to what the screen takes, so that painting is a plain copy.
        const auto* bytes = reinterpret_cast<const uchar*>(frame.rgba.data());
        picture.image =
            QImage(bytes, frame.size.x, frame.size.y, QImage::Format_RGBX8888).convertToFormat(QImage::Format_RGB32);
        picture.gridSpacing = frame.gridSpacing;
        picture.boxesLeftOut = frame.boxesLeftOut;
        picture.milliseconds = double(clock.nsecsElapsed()) / 1e6;
    } catch (...) {
        picture.error = currentExceptionText();
    }
    return picture;
}

RenderLoop::RenderLoop(std::function<void(const Picture&)> drawn)
    : m_drawn(std::move(drawn)), m_thread([this] { run(); }) {}

RenderLoop::~RenderLoop() {
    {
        const std::lock_guard lock(m_mutex);
        m_stopping = true;
    }
    m_wake.notify_one();
    m_thread.join();
}

void RenderLoop::request(Shot shot) {
    const std::lock_guard lock(m_mutex);
    m_shot = std::move(shot);
    ++m_requested;
    m_wake.notify_one();
}

void RenderLoop::pick(const QPointF& place, Picked picked) {
    const std::lock_guard lock(m_mutex);
    m_picks.emplace_back(place, std::move(picked));
    m_wake.notify_one();
}

void RenderLoop::run() {
    Renderer renderer;
    Frame frame;
    EvaluationPtr drawnScene;
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_wake.wait(lock, [this] { return m_stopping || m_shot || !m_picks.empty(); });
        if (m_stopping)
            return;
        const auto picks = std::exchange(m_picks, {});
        std::optional<Shot> shot = std::exchange(m_shot, std::nullopt);
        const int number = m_requested;
        lock.unlock();

        for (const auto& pick : picks) {
            const glm::ivec2 pixel(pick.first.x() * frame.size.x, pick.first.y() * frame.size.y);
            const std::optional<Hit> hit = drawnScene ? renderer.pick(pixel) : std::nullopt;
            QMetaObject::invokeMethod(this, [picked = pick.second, drawnScene, hit] { picked(drawnScene, hit); });
        }
        if (!shot)
            continue;
        Picture picture;
        inArena([&] { picture = drawShot(renderer, frame, std::move(*shot)); });
        drawnScene = picture.image.isNull() ? nullptr : picture.shot.scene;
        QMetaObject::invokeMethod(this, [this, number, picture = std::move(picture)] {
            m_answered = number;
            m_drawn(picture);
        });
    }
}

} // namespace cgscene
