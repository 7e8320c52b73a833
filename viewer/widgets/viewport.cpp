#include "viewport.h"

#include "display.h"
#include "hud.h"
#include "stage.h"

#include <QPainter>

namespace cgscene {
namespace {

/// What drawing may take of a thirtieth of a second; painting needs the rest.
constexpr double movingBudgetMs = 22;
constexpr double coarsestScale = 0.25;
/// How long nothing must change before the next better frame is begun, since a frame cannot be interrupted.
constexpr int restMs = 120;

bool drawsLittle(const Evaluation& scene) {
    std::int64_t allowance = 900'000;
    for (int node = 0; node < scene.nodeCount() && allowance > 0; ++node) {
        const Drawing drawing = scene.drawing(node);
        for (std::size_t part = 0; drawing.mesh && part < drawing.mesh->primitives().size(); ++part)
            allowance -= std::ssize(drawing.mesh->primitives()[part].indices) * std::ssize(drawing.placements);
    }
    return allowance > 0;
}

} // namespace

Viewport::Viewport(Stage& stage) : m_stage(stage), m_loop([this](const Picture& picture) { receive(picture); }) {
    setObjectName("viewport");
    setAccessibleName(tr("Viewport"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    m_rest.setSingleShot(true);
    m_rest.setInterval(restMs);
    connect(&m_rest, &QTimer::timeout, this, &Viewport::refine);

    const auto startOver = [this] {
        m_picture = {};
        m_lensNode = -1;
        m_framesAll = true;
        m_movingScale = 1;
        m_orbit = Orbit(Camera::overview(m_stage.visibleBox(), aspect()), m_stage.visibleBox());
        fitAll();
        Q_EMIT cameraChanged();
    };
    startOver();
    connect(&stage, &Stage::opened, this, startOver);
    connect(&stage, &Stage::framingRequested, this, &Viewport::frame);
    connect(&stage, &Stage::refused, this, [this] {
        if (m_gesture && m_gesture->drag)
            dropHandle();
    });
    connect(&stage, &Stage::pictureChanged, this, [this] { draw(Quality::Exact); });
    connect(&stage, &Stage::sceneChanged, this, [this](Stage::Arrival arrival, const std::vector<int>& newIndices) {
        m_gesture.reset();
        m_framesAll = m_framesAll && arrival == Stage::Arrival::Opened;
        if (m_lensNode >= 0 && !newIndices.empty()) {
            m_lensNode = newIndices[m_lensNode];
            cameraMoved(Quality::Exact);
        }
    });
}

void Viewport::setLook(const Look& look) {
    const bool figureArrives = look.figure && !m_look.figure;
    m_look = look;
    if (figureArrives || (m_framesAll && m_picture.image.isNull()))
        frameAll();
    else
        draw(Quality::Exact);
}

void Viewport::setTool(Tool tool) {
    m_tool = tool;
    update();
}

double Viewport::aspect() const {
    return double(width()) / height();
}

Camera Viewport::camera() const {
    const EvaluationPtr& scene = m_stage.shown();
    const bool hasLens =
        m_lensNode >= 0 && m_lensNode < scene->nodeCount() && scene->scene().attachmentsOf(m_lensNode).lens >= 0;
    return hasLens ? Camera::ofNode(*scene, m_lensNode) : m_orbit.camera();
}

Orbit& Viewport::takeCamera() {
    if (m_lensNode >= 0)
        m_orbit = Orbit(camera(), m_stage.visibleBox());
    m_lensNode = -1;
    m_framesAll = false;
    return m_orbit;
}

void Viewport::cameraMoved(Quality quality) {
    draw(quality);
    Q_EMIT cameraChanged();
}

void Viewport::fitAll() {
    Box box = m_stage.visibleBox();
    if (m_look.figure && m_stage.shown())
        box.add(figureBox(m_stage.rest()->sceneBox()));
    if (box.empty())
        return;
    // The vertices fill the picture better than their box does, if it is not shown and they are few enough to be quick.
    const Evaluation& scene = *m_stage.shown();
    const Overlays& overlays = m_look.overlays;
    const bool byVertices = box == scene.sceneBox() && !overlays.instanceBoxes && !overlays.subtreeBoxes &&
                            !overlays.tightBoxes && drawsLittle(scene);
    const Camera& camera = m_orbit.camera();
    inArena(
        [&] { m_orbit = Orbit(byVertices ? camera.framing(scene, aspect()) : camera.framing(box, aspect()), box); });
}

void Viewport::frameAll() {
    takeCamera();
    m_framesAll = true;
    fitAll();
    cameraMoved(Quality::Exact);
}

void Viewport::frame(const Box& worldBox) {
    if (worldBox.empty())
        return;
    // With a little of what surrounds it.
    const glm::dvec3 margin = worldBox.size() * 0.15;
    m_orbit = Orbit(takeCamera().camera().framing({worldBox.min - margin, worldBox.max + margin}, aspect()), worldBox);
    cameraMoved(Quality::Exact);
}

void Viewport::lookFrom(const glm::dvec3& direction) {
    const bool framedAll = m_framesAll;
    takeCamera().lookFrom(direction);
    if (framedAll)
        frameAll();
    else
        cameraMoved(Quality::Exact);
}

void Viewport::setOrthographic(bool orthographic) {
    takeCamera().setOrthographic(orthographic);
    cameraMoved(Quality::Exact);
}

void Viewport::lookThrough(int node) {
    m_framesAll = false;
    m_lensNode = node;
    cameraMoved(Quality::Exact);
}

Shot Viewport::shot(Quality quality) const {
    RenderOptions options;
    options.draft = quality == Quality::Moving && m_exactMilliseconds > movingBudgetMs;
    const QSize pixels = size() * (devicePixelRatioF() * (options.draft ? m_movingScale : 1));
    options.size = {pixels.width(), pixels.height()};
    options.samples = quality == Quality::Smooth ? 4 : 1;
    options.shading = m_look.shading;
    options.overlays = m_look.overlays;
    options.hidden = m_stage.hidden();
    options.outlined = m_stage.outlined();
    return {m_stage.shown(), m_stage.ghost(), camera(), options};
}

Shot Viewport::stillShot() const {
    Shot still = shot(Quality::Smooth);
    still.options.outlined = {};
    return still;
}

void Viewport::draw(Quality quality) {
    m_rest.stop();
    m_quality = quality;
    if (isVisible() && m_stage.shown())
        m_loop.request(shot(quality));
}

void Viewport::receive(const Picture& picture) {
    const RenderOptions& options = picture.shot.options;
    if (options.draft) {
        // Time goes at most with the area. Steps of a sixteenth keep the picture from shimmering.
        const double drawnScale = options.size.y / (height() * devicePixelRatioF());
        if (picture.milliseconds > movingBudgetMs)
            m_movingScale = std::floor(16 * drawnScale * std::sqrt(movingBudgetMs / picture.milliseconds)) / 16;
        else if (picture.milliseconds < 0.7 * movingBudgetMs)
            m_movingScale = (std::round(16 * drawnScale) + 1) / 16;
        m_movingScale = std::clamp(m_movingScale, coarsestScale, 1.0);
    } else if (options.samples == 1) {
        m_exactMilliseconds = picture.milliseconds;
    }
    m_picture = picture;
    m_pictureIsNew = true;
    update();
    if (m_loop.isIdle() && m_quality != Quality::Smooth)
        m_rest.start();
}

void Viewport::refine() {
    const bool mayMoveAgain = m_gesture && m_gesture->dragged;
    if (m_picture.shot.options.draft)
        draw(Quality::Exact);
    else if (mayMoveAgain)
        m_quality = Quality::Exact;
    else
        draw(Quality::Smooth);
}

bool Viewport::isSettled() const {
    return m_quality == Quality::Smooth && m_loop.isIdle();
}

/// It stands where the picture on the screen has the selection, so that the two never part.
std::optional<Gizmo> Viewport::gizmo() const {
    const EvaluationPtr& scene = m_picture.shot.scene;
    if (m_tool == Tool::Select || m_stage.selection().empty() || m_stage.isPosed() || !scene ||
        scene->nodeCount() != m_stage.rest()->nodeCount())
        return std::nullopt;
    return Gizmo(m_tool, *scene, m_stage.selection(), m_picture.shot.camera, size());
}

QString Viewport::viewName() const {
    if (m_lensNode >= 0 && m_lensNode < m_stage.rest()->nodeCount())
        return tr("Camera: %1").arg(nodeTitle(m_stage.rest()->scene(), m_lensNode));
    const Camera& camera = m_picture.shot.camera;
    QString projection = camera.orthographic ? tr("Orthographic") : tr("Perspective");
    const std::array sides{tr("Right"), tr("Left"), tr("Top"), tr("Bottom"), tr("Front"), tr("Back")};
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(camera.axes[2][axis]) > 1 - 1e-9)
            return sides[2 * axis + (camera.axes[2][axis] < 0 ? 1 : 0)] + QStringLiteral(" · ") + projection;
    }
    return projection;
}

void Viewport::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Shot& drawn = m_picture.shot;
    if (m_picture.image.isNull()) {
        const glm::u8vec4 background = drawn.options.background;
        painter.fillRect(rect(), QColor(background.r, background.g, background.b));
        if (!m_picture.error.isEmpty())
            paintCaption(painter, rect(), Qt::AlignCenter, m_picture.error);
        return;
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform, drawn.options.draft);
    painter.drawImage(rect(), m_picture.image);

    painter.setRenderHint(QPainter::Antialiasing);
    if (m_look.figure)
        paintFigure(painter, rect(), drawn.camera, m_stage.rest()->sceneBox());
    if (const std::optional<Gizmo> handles = gizmo())
        handles->paint(painter, m_litHandle);
    paintCompass(painter, rect(), drawn.camera);
    paintCaption(painter, rect(), Qt::AlignTop | Qt::AlignLeft, viewName());
    if (m_picture.gridSpacing > 0) {
        paintCaption(painter, rect(), Qt::AlignBottom | Qt::AlignRight,
                     tr("Grid: %1").arg(toQt(lengthText(m_picture.gridSpacing))));
    }
    if (!m_stage.hidden().empty())
        paintCaption(painter, rect(), Qt::AlignTop | Qt::AlignRight, tr("Some nodes are hidden (Alt+H shows all)"));
    if (m_gesture && m_gesture->drag)
        paintCaption(painter, rect(), Qt::AlignBottom | Qt::AlignHCenter, m_gesture->drag->amount);
    else if (m_picture.boxesLeftOut > 0)
        paintCaption(painter, rect(), Qt::AlignBottom | Qt::AlignHCenter, tr("Zoom in for the smaller boxes"));
    if (std::exchange(m_pictureIsNew, false))
        Q_EMIT presented(!drawn.options.draft);
    // The window has gone to a screen of another density.
    if (isSettled() && m_picture.image.size() != size() * devicePixelRatioF())
        draw(Quality::Exact);
}

void Viewport::resizeEvent(QResizeEvent*) {
    if (m_framesAll)
        fitAll();
    draw(m_picture.image.isNull() ? Quality::Exact : Quality::Moving);
}

void Viewport::showEvent(QShowEvent*) {
    draw(Quality::Exact);
}

} // namespace cgscene
