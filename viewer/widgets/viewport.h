#pragma once

#include "gizmo.h"
#include "orbit.h"
#include "renderloop.h"

#include <QTimer>
#include <QWidget>

namespace cgscene {

class Stage;

/// The picture of a stage. While the camera moves it draws as coarsely as it must to keep up; at rest it draws the
/// exact frame, then the anti-aliased one, and then nothing. viewportinput.cpp has its mouse and keys.
class Viewport : public QWidget {
    Q_OBJECT
    /// Whether the picture is final.
    Q_PROPERTY(bool settled READ isSettled)
    /// Whether a frame is still on its way to the screen.
    Q_PROPERTY(bool drawing READ isDrawing)

public:
    struct Look {
        Shading shading = Shading::Lit;
        Overlays overlays;
        bool figure = false;
    };

    explicit Viewport(Stage& stage);

    const Look& look() const { return m_look; }
    void setLook(const Look& look);
    void setTool(Tool tool);

    Camera camera() const;
    /// Frames what is visible, and goes on doing so as the window changes until the user moves the camera.
    void frameAll();
    void frame(const Box& worldBox);
    void lookFrom(const glm::dvec3& direction);
    void setOrthographic(bool orthographic);
    /// Follows a node that has a lens, until the user moves the camera.
    void lookThrough(int node);
    /// -1 for the free camera.
    int lensNode() const { return m_lensNode; }

    /// What is in view, anti-aliased and without the selection.
    Shot stillShot() const;
    bool isSettled() const;
    bool isDrawing() const { return !m_loop.isIdle() || m_pictureIsNew; }

Q_SIGNALS:
    void cameraChanged();
    /// A new picture has reached the screen.
    void presented(bool exact);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Quality { Moving, Exact, Smooth };

    /// From the press of a button to its release.
    struct Gesture {
        enum class Kind { Turn, Pan, Zoom, Handle };

        Kind kind;
        Qt::MouseButton button;
        QPointF start;
        QPointF last;
        bool dragged = false;
        std::optional<Gizmo> gizmo; ///< As it was at the press.
        std::optional<Gizmo::Drag> drag;
    };

    double aspect() const;
    void fitAll();
    /// The orbit, for the user to move.
    Orbit& takeCamera();
    void cameraMoved(Quality quality = Quality::Moving);
    Shot shot(Quality quality) const;
    void draw(Quality quality);
    void receive(const Picture& picture);
    void refine();
    std::optional<Gizmo> gizmo() const;
    QString viewName() const;

    void dragHandle(const QPointF& position, bool snap);
    void dropHandle();
    void selectAt(const QPointF& position, bool toggle);
    void pick(const QPointF& position, RenderLoop::Picked picked);

    Stage& m_stage;
    Look m_look;
    Tool m_tool = Tool::Select;
    Orbit m_orbit;
    int m_lensNode = -1;
    bool m_framesAll = true;
    std::optional<Gesture> m_gesture;
    int m_litHandle = -1;

    Picture m_picture;
    bool m_pictureIsNew = false;
    Quality m_quality = Quality::Exact; ///< Of the last request.
    double m_exactMilliseconds = 0;
    double m_movingScale = 1; ///< Of the resolution.
    QTimer m_rest;
    RenderLoop m_loop;
};

} // namespace cgscene
