#include "renderloop.h"

#include "display.h"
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

struct RenderLoop::Easel {
    Renderer renderer;
    Frame frame;
    EvaluationPtr drawnScene;
};

RenderLoop::RenderLoop(std::function<void(const Picture&)> drawn)
    : m_drawn(std::move(drawn)), m_easel(std::make_shared<Easel>()) {
    QObject::connect(&m_task, &Task::failed, [this] { startNext(); });
}

RenderLoop::~RenderLoop() {
    freeInBackground(std::move(m_easel));
}

void RenderLoop::request(Shot shot) {
    m_shot = std::move(shot);
    if (m_doing == Doing::Nothing)
        startNext();
}

void RenderLoop::pick(const QPointF& place, Picked picked) {
    m_picks.emplace_back(place, std::move(picked));
    if (m_doing == Doing::Nothing)
        startNext();
}

/// Picks and frames take turns, so that a spinning wheel does not hold up the picture.
void RenderLoop::startNext() {
    if (!m_picks.empty() && !(m_shot && m_doing == Doing::Picking))
        startPicking();
    else if (m_shot)
        startDrawing();
    else
        m_doing = Doing::Nothing;
}

void RenderLoop::startPicking() {
    m_doing = Doing::Picking;
    m_task.start([this, easel = m_easel, picks = std::exchange(m_picks, {})](const Progress&) {
        std::vector<std::optional<Hit>> hits;
        for (const auto& [place, picked] : picks) {
            const glm::ivec2 pixel(place.x() * easel->frame.size.x, place.y() * easel->frame.size.y);
            hits.push_back(easel->drawnScene ? easel->renderer.pick(pixel) : std::nullopt);
        }
        return [this, picks, hits, scene = easel->drawnScene] {
            for (std::size_t index = 0; index < picks.size(); ++index)
                picks[index].second(scene, hits[index]);
            startNext();
        };
    });
}

void RenderLoop::startDrawing() {
    m_doing = Doing::Drawing;
    m_task.start([this, easel = m_easel, shot = *std::exchange(m_shot, std::nullopt)](const Progress&) {
        Picture picture = drawShot(easel->renderer, easel->frame, shot);
        easel->drawnScene = picture.image.isNull() ? nullptr : shot.scene;
        return [this, picture = std::move(picture)] {
            startNext();
            m_drawn(picture);
        };
    });
}

} // namespace cgscene
