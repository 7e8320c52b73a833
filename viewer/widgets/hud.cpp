#include "hud.h"

#include "display.h"
#include "gizmo.h"

#include <QPainter>
#include <QStyle>

#include <algorithm>
#include <numbers>

namespace cgscene {
namespace {

constexpr double figureHeight = 1.75;

void paintPlate(QPainter& painter, const QRect& plate, const QString& text) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(20, 21, 24, 150));
    painter.drawRoundedRect(plate, 4, 4);
    painter.setPen(QColor(225, 227, 230));
    painter.drawText(plate, Qt::AlignCenter, text);
}

QSize plateSize(const QPainter& painter, const QString& text) {
    return painter.fontMetrics().size(0, text) + QSize(14, 6);
}

/// In metres, with the feet at the origin.
std::vector<glm::dvec2> silhouette() {
    std::vector<glm::dvec2> side{{0, 0.82},     {0.045, 0.48}, {0.05, 0.07}, {0.04, 0},     {0.17, 0},    {0.125, 0.08},
                                 {0.155, 0.48}, {0.175, 0.9},  {0.145, 1.1}, {0.17, 1.3},   {0.205, 1.1}, {0.235, 0.78},
                                 {0.29, 0.79},  {0.28, 1.12},  {0.24, 1.4},  {0.19, 1.455}, {0.055, 1.5}};
    for (int step = -4; step <= 6; ++step) {
        const double angle = std::numbers::pi * step / 12;
        side.emplace_back(0.088 * std::cos(angle), figureHeight - 0.115 + 0.115 * std::sin(angle));
    }
    for (std::size_t i = side.size() - 1; i > 0; --i)
        side.push_back(side[i] * glm::dvec2(-1, 1));
    return side;
}

} // namespace

void paintCaption(QPainter& painter, const QRect& view, Qt::Alignment corner, const QString& text) {
    const QRect inside = view.adjusted(8, 8, -8, -8);
    paintPlate(painter, QStyle::alignedRect(Qt::LeftToRight, corner, plateSize(painter, text), inside), text);
}

void paintCompass(QPainter& painter, const QRect& view, const Camera& camera) {
    const QPointF center = view.bottomLeft() + QPointF(46, -46);
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return camera.axes[2][axis]; });
    painter.save();
    QFont font = painter.font();
    font.setPixelSize(10);
    font.setBold(true);
    painter.setFont(font);
    for (const int axis : axes) {
        const QPointF tip = center + QPointF(camera.axes[0][axis], -camera.axes[1][axis]) * 28;
        const QRectF knob(tip - QPointF(7, 7), QSizeF(14, 14));
        painter.setPen(QPen(axisColor(axis), 2, Qt::SolidLine, Qt::RoundCap));
        painter.setBrush(axisColor(axis));
        painter.drawLine(center, tip);
        painter.drawEllipse(knob);
        painter.setPen(QColor(20, 21, 24));
        painter.drawText(knob, Qt::AlignCenter, QChar('X' + axis));
    }
    painter.restore();
}

Box figureBox(const Box& sceneBox) {
    const glm::dvec3 feet =
        sceneBox.empty() ? glm::dvec3(0) : glm::dvec3(sceneBox.max.x + 0.5, sceneBox.min.y, sceneBox.max.z);
    return {feet - glm::dvec3(0.3, 0, 0.3), feet + glm::dvec3(0.3, figureHeight, 0.3)};
}

void paintFigure(QPainter& painter, const QRect& view, const Camera& camera, const Box& sceneBox) {
    const Box room = figureBox(sceneBox);
    const glm::dvec3 feet(room.center().x, room.min.y, room.center().z);
    QPolygonF outline;
    for (const glm::dvec2& point : silhouette()) {
        const auto pixel =
            camera.project(feet + camera.axes[0] * point.x + glm::dvec3(0, point.y, 0), {view.width(), view.height()});
        if (!pixel)
            return;
        outline.append({pixel->x, pixel->y});
    }
    const QRectF bounds = outline.boundingRect().adjusted(-1, -1, 1, 1);
    if (!bounds.intersects(view) || bounds.height() > 100 * view.height())
        return;
    painter.setPen(QPen(QColor(150, 205, 255), 1.2));
    painter.setBrush(QColor(110, 175, 240, 150));
    painter.drawPolygon(outline);
    const QString height = toQt(lengthText(figureHeight));
    QRect plate({}, plateSize(painter, height));
    plate.moveCenter(QPointF(bounds.center().x(), bounds.top() - plate.height()).toPoint());
    paintPlate(painter, plate, height);
}

} // namespace cgscene
