#pragma once

#include "edit.h"
#include "raster/camera.h"

#include <QColor>
#include <QPolygonF>

class QPainter;

namespace cgscene {

enum class Tool { Select, Move, Rotate, Scale };

/// The handles of a tool, for one selection as one camera sees it. They are numbered X, Y, Z, and then the one that
/// works in the plane of the picture, or on all axes at once.
class Gizmo {
public:
    struct Drag {
        Edit edit;
        QString amount; ///< "35°".
    };

    Gizmo(Tool tool, const Evaluation& evaluation, std::vector<int> nodes, const Camera& camera, const QSize& size);

    /// -1 if there is none near.
    int handleAt(const QPointF& position) const;
    void paint(QPainter& painter, int litHandle) const;
    /// With `snap`, in steps of a round length, 15° or a tenth.
    Drag drag(int handle, const QPointF& from, const QPointF& to, bool snap) const;

private:
    std::optional<QPointF> project(const glm::dvec3& worldPoint) const;
    Ray rayThrough(const QPointF& position) const;
    QPolygonF arm(int axis) const;
    QPolygonF ring(const glm::dvec3& normal, double radius) const;
    glm::dvec3 offset(int handle, const QPointF& from, const QPointF& to, bool snap) const;
    double degrees(const glm::dvec3& axis, const QPointF& from, const QPointF& to) const;
    double factor(int handle, const QPointF& from, const QPointF& to) const;

    Tool m_tool;
    std::vector<int> m_nodes;
    Camera m_camera;
    glm::ivec2 m_size;
    glm::dvec3 m_origin;
    glm::dmat3 m_axes{1};
    double m_length = 0; ///< Of an arm, in metres.
    QPointF m_center;
    std::array<QPolygonF, 4> m_handles;
};

/// Red, green and blue for X, Y and Z.
QColor axisColor(int axis);

} // namespace cgscene
