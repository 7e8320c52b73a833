#include "viewport.h"

#include "stage.h"

#include <QApplication>
#include <QMouseEvent>

namespace cgscene {
namespace {

constexpr double radiansPerPixel = 0.007;
/// Powers of two.
constexpr double zoomPerPixel = 0.007;
constexpr double zoomPerNotch = 0.25;
constexpr double pixelsPerKey = 25;

} // namespace

bool Viewport::event(QEvent* event) {
    // During a drag, Escape cancels it and no other key does anything.
    if (event->type() == QEvent::ShortcutOverride && m_gesture && m_gesture->drag) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    if (m_gesture && event->buttons().testFlag(m_gesture->button) && event->button() != m_gesture->button)
        return;
    const bool alt = event->modifiers().testFlag(Qt::AltModifier);
    Gesture gesture{Gesture::Kind::Turn, event->button(), event->position(), event->position()};
    if (event->button() == Qt::LeftButton && !alt)
        gesture.gizmo = gizmo();
    m_litHandle = gesture.gizmo ? gesture.gizmo->handleAt(event->position()) : -1;

    // Maya holds Alt and chooses by button; Blender uses the middle button and chooses by modifier.
    if (m_litHandle >= 0)
        gesture.kind = Gesture::Kind::Handle;
    else if (event->button() == Qt::RightButton)
        gesture.kind = alt ? Gesture::Kind::Zoom : Gesture::Kind::Pan;
    else if (event->modifiers().testFlag(Qt::ShiftModifier) || (alt && event->button() == Qt::MiddleButton))
        gesture.kind = Gesture::Kind::Pan;
    else if (event->modifiers().testFlag(Qt::ControlModifier))
        gesture.kind = Gesture::Kind::Zoom;
    m_gesture = std::move(gesture);
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    if (!m_gesture) {
        const std::optional<Gizmo> handles = gizmo();
        const int handle = handles ? handles->handleAt(position) : -1;
        if (std::exchange(m_litHandle, handle) != handle)
            update();
        return;
    }
    if (!m_gesture->dragged &&
        (position - m_gesture->start).manhattanLength() < QApplication::startDragDistance() / 2.0)
        return;
    m_gesture->dragged = true;
    const QPointF moved = position - std::exchange(m_gesture->last, position);
    const glm::dvec2 step(moved.x(), moved.y());
    if (m_gesture->kind == Gesture::Kind::Handle) {
        dragHandle(position, event->modifiers().testFlag(Qt::ControlModifier));
        return;
    }
    Orbit& orbit = takeCamera();
    if (m_gesture->kind == Gesture::Kind::Turn)
        orbit.turn(step * radiansPerPixel);
    else if (m_gesture->kind == Gesture::Kind::Pan)
        orbit.pan(step / double(height()));
    else
        orbit.zoom(std::exp2((step.y - step.x) * zoomPerPixel), orbit.pivot());
    cameraMoved();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_gesture || event->button() != m_gesture->button)
        return;
    const Gesture gesture = *std::exchange(m_gesture, std::nullopt);
    m_litHandle = -1;
    if (gesture.drag) {
        Q_EMIT m_stage.editRequested(gesture.drag->edit);
        m_stage.endPreview();
    } else if (gesture.dragged) {
        if (m_loop.isIdle())
            m_rest.start();
    } else if (gesture.button == Qt::LeftButton && !event->modifiers().testFlag(Qt::AltModifier)) {
        selectAt(event->position(), event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier));
    }
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || event->modifiers() != Qt::NoModifier) {
        mousePressEvent(event);
        return;
    }
    // Picks are answered in order, so by then the first click has selected.
    pick(event->position(), [this](const EvaluationPtr&, const std::optional<Hit>& hit) {
        if (hit)
            frame(m_stage.selectionBox());
    });
}

void Viewport::wheelEvent(QWheelEvent* event) {
    const double factor = std::exp2(-zoomPerNotch * event->angleDelta().y() / int(QWheelEvent::DefaultDeltasPerStep));
    const QPointF position = event->position();
    pick(position, [this, factor, position](const EvaluationPtr&, const std::optional<Hit>& hit) {
        Orbit& orbit = takeCamera();
        const Camera& camera = orbit.camera();
        // Only the depth is taken from the hit, which may come from a coarser and older frame.
        const bool inFront = hit && halfHeightAt(camera, hit->worldPoint) > 0;
        const Ray ray = camera.rayThrough({position.x(), position.y()}, {width(), height()});
        orbit.zoom(factor, onViewPlane(camera, ray, inFront ? hit->worldPoint : orbit.pivot()));
        cameraMoved();
    });
}

void Viewport::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const auto direction = [key](int less, int more) { return double(key == more) - double(key == less); };
    const glm::dvec2 step(direction(Qt::Key_Left, Qt::Key_Right), direction(Qt::Key_Up, Qt::Key_Down));
    const double zoom = direction(Qt::Key_Plus, Qt::Key_Minus) - double(key == Qt::Key_Equal);
    if (m_gesture && m_gesture->drag) {
        if (key == Qt::Key_Escape)
            dropHandle();
    } else if (key == Qt::Key_Home) {
        frameAll();
    } else if (step != glm::dvec2(0) || zoom != 0) {
        Orbit& orbit = takeCamera();
        orbit.zoom(std::exp2(zoom * zoomPerNotch), orbit.pivot());
        if (event->modifiers().testFlag(Qt::ShiftModifier))
            orbit.pan(step * pixelsPerKey / double(height()));
        else
            orbit.turn(step * pixelsPerKey * radiansPerPixel);
        cameraMoved();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Viewport::dragHandle(const QPointF& position, bool snap) {
    m_gesture->drag = m_gesture->gizmo->drag(m_litHandle, m_gesture->start, position, snap);
    m_stage.preview(m_gesture->drag->edit);
}

void Viewport::dropHandle() {
    m_gesture.reset();
    m_litHandle = -1;
    m_stage.endPreview();
}

void Viewport::pick(const QPointF& position, RenderLoop::Picked picked) {
    m_loop.pick({position.x() / width(), position.y() / height()}, std::move(picked));
}

void Viewport::selectAt(const QPointF& position, bool toggle) {
    pick(position, [this, toggle](const EvaluationPtr& scene, const std::optional<Hit>& hit) {
        const bool sameNodes = scene && scene->scene().origins.sharesDataWith(m_stage.rest()->scene().origins);
        if (!sameNodes)
            return;
        if (!toggle)
            m_stage.select(hit ? std::vector{hit->node} : std::vector<int>());
        else if (hit)
            m_stage.toggleSelected(hit->node);
    });
}

} // namespace cgscene
