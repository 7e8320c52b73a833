#include "gizmo.h"

#include "display.h"
#include "orbit.h"

#include <QObject>
#include <QPainter>

#include <numbers>

namespace cgscene {
namespace {

constexpr int freeHandle = 3;
constexpr double armPixels = 90;
constexpr double hubPixels = 8;
constexpr double gripPixels = 7;

double lengthOf(const QPointF& vector) {
    return std::hypot(vector.x(), vector.y());
}

double distanceTo(const QPolygonF& line, const QPointF& point) {
    double nearest = std::numeric_limits<double>::infinity();
    for (qsizetype i = 1; i < line.size(); ++i) {
        const QPointF along = line[i] - line[i - 1], to = point - line[i - 1];
        const double share = QPointF::dotProduct(to, along) / std::max(QPointF::dotProduct(along, along), 1e-9);
        nearest = std::min(nearest, lengthOf(to - along * std::clamp(share, 0.0, 1.0)));
    }
    return nearest;
}

double snapped(double value, double step, bool snap) {
    return snap ? std::round(value / step) * step : value;
}

/// A node's own origin, unless its geometry was modelled far from there: the handles would then be out of sight.
glm::dvec3 pivotOf(const Evaluation& evaluation, std::span<const int> nodes) {
    Box geometry, origins;
    for (const int node : nodes) {
        geometry.add(evaluation.subtreeBox(node));
        origins.add(evaluation.world(node)[3]);
    }
    const bool isFar =
        !geometry.empty() && glm::distance(origins.center(), geometry.center()) > glm::length(geometry.size());
    return isFar ? geometry.center() : origins.center();
}

} // namespace

QColor axisColor(int axis) {
    constexpr std::array<QRgb, 4> colors{0xf0545c, 0x8bd13c, 0x4a9cff, 0xe6e6e6};
    return colors[axis];
}

Gizmo::Gizmo(Tool tool, const Evaluation& evaluation, std::vector<int> nodes, const Camera& camera, const QSize& size)
    : m_tool(tool), m_nodes(std::move(nodes)), m_camera(camera), m_size(size.width(), size.height()),
      m_origin(pivotOf(evaluation, m_nodes)) {
    const std::optional<QPointF> center = project(m_origin);
    if (!center)
        return;
    m_center = *center;
    m_length = 2 * halfHeightAt(camera, m_origin) * armPixels / m_size.y;
    // Scaling along any axes but a node's own would shear it.
    const Affine& world = evaluation.world(m_nodes.front());
    const bool hasAxes = tool != Tool::Scale || (m_nodes.size() == 1 && !isSingular(world));
    for (int axis = 0; axis < 3 && hasAxes && tool == Tool::Scale; ++axis)
        m_axes[axis] = glm::normalize(world[axis]);
    for (int axis = 0; axis < 3 && hasAxes; ++axis)
        m_handles[axis] = tool == Tool::Rotate ? ring(m_axes[axis], m_length * 0.85) : arm(axis);
    m_handles[freeHandle] = ring(camera.axes[2], tool == Tool::Rotate ? m_length : m_length * hubPixels / armPixels);
}

std::optional<QPointF> Gizmo::project(const glm::dvec3& worldPoint) const {
    const std::optional<glm::dvec2> pixel = m_camera.project(worldPoint, m_size);
    return pixel ? std::optional(QPointF(pixel->x, pixel->y)) : std::nullopt;
}

Ray Gizmo::rayThrough(const QPointF& position) const {
    return m_camera.rayThrough({position.x(), position.y()}, m_size);
}

/// Empty for an axis that points at the camera, along which a drag would be wild.
QPolygonF Gizmo::arm(int axis) const {
    const QPointF tip = project(m_origin + m_axes[axis] * m_length).value_or(m_center);
    const double length = lengthOf(tip - m_center);
    if (length < 2.5 * hubPixels)
        return {};
    return QList{m_center + (tip - m_center) * (1.5 * hubPixels / length), tip};
}

/// The half that is nearer to the camera, or all of a ring that faces it.
QPolygonF Gizmo::ring(const glm::dvec3& normal, double radius) const {
    const glm::dvec3 sideways = glm::cross(normal, m_camera.axes[2]);
    const bool faces = glm::length(sideways) < 0.2;
    const glm::dvec3 u = glm::normalize(faces ? glm::cross(m_camera.axes[1], normal) : sideways);
    const glm::dvec3 v = glm::cross(u, normal);
    constexpr int halfTurn = 32;
    QPolygonF points;
    for (int step = 0; step <= (faces ? 2 * halfTurn : halfTurn); ++step) {
        const double angle = std::numbers::pi * step / halfTurn;
        if (const auto point = project(m_origin + (u * std::cos(angle) + v * std::sin(angle)) * radius))
            points.append(*point);
    }
    return points;
}

int Gizmo::handleAt(const QPointF& position) const {
    if (m_tool != Tool::Rotate && m_length > 0 && lengthOf(position - m_center) < 1.4 * hubPixels)
        return freeHandle;
    int found = -1;
    double nearest = gripPixels;
    for (int handle = 0; handle <= freeHandle; ++handle) {
        if (const double distance = distanceTo(m_handles[handle], position); distance < nearest) {
            nearest = distance;
            found = handle;
        }
    }
    return found;
}

void Gizmo::paint(QPainter& painter, int litHandle) const {
    for (int handle = 0; handle <= freeHandle; ++handle) {
        const QPolygonF& line = m_handles[handle];
        if (line.isEmpty())
            continue;
        const QColor color = handle == litHandle ? QColor(255, 225, 90) : axisColor(handle);
        const double width = handle == freeHandle ? 1.5 : 2.5;
        for (const QPen& pen : {QPen(QColor(0, 0, 0, 90), width + 2), QPen(color, width)}) {
            painter.setPen(pen);
            painter.drawPolyline(line);
        }
        if (m_tool == Tool::Rotate || handle == freeHandle)
            continue;
        const QPointF tip = line.last(), along = (tip - m_center) / lengthOf(tip - m_center) * 5;
        const QPointF across(-along.y(), along.x()), base = tip - along * 2;
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawPolygon(m_tool == Tool::Move ? QList{tip + along, base + across, base - across}
                                                 : QList{tip + along + across, tip + along - across,
                                                         tip - along - across, tip - along + across});
    }
}

glm::dvec3 Gizmo::offset(int handle, const QPointF& from, const QPointF& to, bool snap) const {
    const double step = std::pow(10.0, std::round(std::log10(m_length / 5)));
    if (handle == freeHandle) {
        const glm::dvec3 moved =
            onViewPlane(m_camera, rayThrough(to), m_origin) - onViewPlane(m_camera, rayThrough(from), m_origin);
        return {snapped(moved.x, step, snap), snapped(moved.y, step, snap), snapped(moved.z, step, snap)};
    }
    // How far along the axis it comes nearest to the pointer's ray.
    const glm::dvec3& axis = m_axes[handle];
    const auto place = [&](const QPointF& position) {
        const Ray ray = rayThrough(position);
        const glm::dvec3 normal = glm::cross(ray.direction, glm::cross(axis, ray.direction));
        return glm::dot(ray.origin - m_origin, normal) / std::max(glm::dot(axis, normal), 1e-4);
    };
    return axis * snapped(place(to) - place(from), step, snap);
}

double Gizmo::degrees(const glm::dvec3& axis, const QPointF& from, const QPointF& to) const {
    const QPointF a = from - m_center, b = to - m_center;
    const double clockwise = std::atan2(a.x() * b.y() - a.y() * b.x(), QPointF::dotProduct(a, b));
    return glm::degrees(glm::dot(axis, rayThrough(m_center).direction) > 0 ? clockwise : -clockwise);
}

double Gizmo::factor(int handle, const QPointF& from, const QPointF& to) const {
    if (handle == freeHandle)
        return std::exp2((to.x() - from.x() - to.y() + from.y()) / armPixels);
    const QPointF along = m_handles[handle].last() - m_center;
    return 1 + QPointF::dotProduct(to - from, along) / QPointF::dotProduct(along, along);
}

Gizmo::Drag Gizmo::drag(int handle, const QPointF& from, const QPointF& to, bool snap) const {
    Drag result;
    glm::dmat3 linear(1);
    glm::dvec3 moved(0);
    if (m_tool == Tool::Move) {
        moved = offset(handle, from, to, snap);
        result = {{QObject::tr("Move")}, toQt(lengthText(glm::length(moved)))};
    } else if (m_tool == Tool::Rotate) {
        const glm::dvec3 axis = handle == freeHandle ? m_camera.axes[2] : m_axes[handle];
        const double angle = snapped(degrees(axis, from, to), snap ? 15 : 0.1, true);
        linear = glm::mat3_cast(glm::angleAxis(glm::radians(angle), axis));
        result = {{QObject::tr("Rotate")}, QObject::tr("%1°").arg(numberText(angle))};
    } else {
        const double step = snap ? 0.1 : 0.01;
        const double scale = std::max(snapped(factor(handle, from, to), step, true), step);
        glm::dmat3 stretch(handle == freeHandle ? scale : 1);
        if (handle != freeHandle)
            stretch[handle][handle] = scale;
        linear = handle == freeHandle ? stretch : m_axes * stretch * glm::inverse(m_axes);
        result = {{QObject::tr("Scale")}, QObject::tr("× %1").arg(numberText(scale))};
    }
    const Affine change(linear[0], linear[1], linear[2], m_origin - linear * m_origin + moved);
    result.edit.apply = [nodes = m_nodes, change](const Evaluation& before) {
        return movedInWorld(before, nodes, change);
    };
    return result;
}

} // namespace cgscene
