#pragma once

#include "raster/camera.h"

#include <QRect>
#include <QString>

class QPainter;

/// What the viewport paints over the rasterizer's picture.
namespace cgscene {

/// A line of text on a dark plate, in a corner of the view.
void paintCaption(QPainter& painter, const QRect& view, Qt::Alignment corner, const QString& text);

/// The directions of the world's axes, in the bottom left corner.
void paintCompass(QPainter& painter, const QRect& view, const Camera& camera);

/// The room taken by a person who stands beside the scene.
Box figureBox(const Box& sceneBox);
void paintFigure(QPainter& painter, const QRect& view, const Camera& camera, const Box& sceneBox);

} // namespace cgscene
