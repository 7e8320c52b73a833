#include "icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>

namespace cgscene {
namespace {

/// On a grid of 16 by 16.
struct Drawing {
    std::vector<std::vector<float>> lines;       ///< x, y, x, y and so on.
    std::vector<std::array<float, 5>> arcs = {}; ///< Centre, radius, then start and span in degrees.
    int hue = -1;                                ///< -1 for the colour of text.
};

Drawing drawingOf(Glyph glyph) {
    const std::vector<float> page{2, 2, 14, 2, 14, 14, 2, 14, 2, 2};
    switch (glyph) {
    case Glyph::Group:
        return {{{6, 2.5, 6, 10, 13.5, 10}, {6, 10, 2.5, 13.5}}};
    case Glyph::Mesh:
        return {{{8, 2, 13.5, 5, 13.5, 11, 8, 14, 2.5, 11, 2.5, 5, 8, 2}, {2.5, 5, 8, 8, 13.5, 5}, {8, 8, 8, 14}}};
    case Glyph::Camera:
        return {{{2, 4.5, 10, 4.5, 10, 11.5, 2, 11.5, 2, 4.5}, {10, 7, 14, 5, 14, 11, 10, 9}}};
    case Glyph::Light:
        return {{{5.9, 9.9, 6.2, 12, 9.8, 12, 10.1, 9.9}, {6.8, 14, 9.2, 14}}, {{8, 6.3, 4.2, -60, 300}}};
    case Glyph::Joint:
        return {{{3, 13, 4, 8, 13, 3, 8, 12, 3, 13}, {4, 8, 8, 12}}};
    case Glyph::Visible:
        return {{}, {{8, 11.5, 7, 30, 120}, {8, 4.5, 7, 210, 120}, {8, 8, 1.6, 0, 360}}};
    case Glyph::Hidden:
        return {{{8, 10.5, 8, 12.5}, {4, 9.5, 3, 11.2}, {12, 9.5, 13, 11.2}}, {{8, 3.5, 7, 210, 120}}};
    case Glyph::Instanced:
        return {
            {{2.5, 6, 10, 6, 10, 13.5, 2.5, 13.5, 2.5, 6}, {6, 3.5, 6, 2.5, 13.5, 2.5, 13.5, 10, 12.5, 10}}, {}, 205};
    case Glyph::Mirrored:
        return {{{6.3, 3, 6.3, 13, 1.5, 13, 6.3, 3}, {9.7, 3, 9.7, 13, 14.5, 13, 9.7, 3}}, {}, 25};
    case Glyph::Sheared:
        return {{{6, 4, 14.5, 4, 10, 12, 1.5, 12, 6, 4}}, {}, 320};
    case Glyph::Animated:
        return {{{8, 3, 13, 8, 8, 13, 3, 8, 8, 3}}, {}, 135};
    case Glyph::DuplicateName:
        return {{{3.5, 6, 12.5, 6}, {3.5, 10, 12.5, 10}}, {}, 270};
    case Glyph::Error:
        return {{{5.7, 5.7, 10.3, 10.3}, {10.3, 5.7, 5.7, 10.3}}, {{8, 8, 6.3, 0, 360}}, 2};
    case Glyph::Warning:
        return {{{8, 2, 14.5, 13.5, 1.5, 13.5, 8, 2}, {8, 6.3, 8, 9.3}, {8, 11.4, 8, 11.5}}, {}, 38};
    case Glyph::Info:
        return {{{8, 7.5, 8, 11.2}, {8, 4.9, 8, 5}}, {{8, 8, 6.3, 0, 360}}, 205};
    case Glyph::Verified:
        return {{{5, 8.2, 7.2, 10.4, 11, 6}}, {{8, 8, 6.3, 0, 360}}, 135};
    case Glyph::Open:
        return {{{12.5, 7, 12.5, 5, 7.5, 5, 6, 3, 1.5, 3, 1.5, 13, 12.5, 13, 14.8, 7, 4, 7, 1.5, 13}}};
    case Glyph::Export:
        return {{{2.5, 9, 2.5, 13.5, 13.5, 13.5, 13.5, 9}, {8, 10, 8, 2}, {5, 5, 8, 2, 11, 5}}};
    case Glyph::Undo:
        return {{{5.5, 3, 2.5, 6, 5.5, 9}, {2.5, 6, 10, 6}, {10, 13, 6.5, 13}}, {{10, 9.5, 3.5, -90, 180}}};
    case Glyph::Redo:
        return {{{10.5, 3, 13.5, 6, 10.5, 9}, {13.5, 6, 6, 6}, {6, 13, 9.5, 13}}, {{6, 9.5, 3.5, 90, 180}}};
    case Glyph::Select:
        return {{{4, 2, 4, 12.5, 6.8, 10, 8.6, 14, 10.4, 13.2, 8.7, 9.3, 12.3, 9.1, 4, 2}}};
    case Glyph::Move:
        return {{{8, 1.5, 8, 14.5},
                 {1.5, 8, 14.5, 8},
                 {6, 3.5, 8, 1.5, 10, 3.5},
                 {6, 12.5, 8, 14.5, 10, 12.5},
                 {3.5, 6, 1.5, 8, 3.5, 10},
                 {12.5, 6, 14.5, 8, 12.5, 10}}};
    case Glyph::Rotate:
        return {{{13.3, 2, 13.1, 5.6, 9.6, 5.4}}, {{8, 8, 5.6, 28, 305}}};
    case Glyph::Scale:
        return {{{2, 9, 7, 9, 7, 14, 2, 14, 2, 9}, {7, 9, 13.5, 2.5}, {9, 2.5, 13.5, 2.5, 13.5, 7}}};
    case Glyph::Frame:
        return {{{2, 5, 2, 2, 5, 2}, {11, 2, 14, 2, 14, 5}, {14, 11, 14, 14, 11, 14}, {5, 14, 2, 14, 2, 11}},
                {{8, 8, 2.3, 0, 360}}};
    case Glyph::Orthographic:
        return {{{2, 5.5, 10.5, 5.5, 10.5, 14, 2, 14, 2, 5.5, 5.5, 2, 14, 2, 14, 10.5, 10.5, 14}, {10.5, 5.5, 14, 2}}};
    case Glyph::InstanceBoxes:
        return {{page}, {{8, 8, 3.8, 0, 360}}};
    case Glyph::SubtreeBoxes:
        return {
            {page, {4.5, 8.5, 7.5, 8.5, 7.5, 11.5, 4.5, 11.5, 4.5, 8.5}, {9, 4.5, 11.5, 4.5, 11.5, 7, 9, 7, 9, 4.5}}};
    case Glyph::Grid:
        return {{{2, 5.5, 14, 5.5}, {2, 10.5, 14, 10.5}, {5.5, 2, 5.5, 14}, {10.5, 2, 10.5, 14}}};
    case Glyph::Figure:
        return {{{8, 5.5, 8, 9.5}, {5.5, 14.5, 8, 9.5, 10.5, 14.5}, {4, 8.5, 8, 6, 12, 8.5}}, {{8, 3.2, 1.8, 0, 360}}};
    case Glyph::Play:
        return {{{4.5, 3, 13, 8, 4.5, 13, 4.5, 3}}};
    case Glyph::Pause:
        return {{{4, 3, 6.3, 3, 6.3, 13, 4, 13, 4, 3}, {9.7, 3, 12, 3, 12, 13, 9.7, 13, 9.7, 3}}};
    case Glyph::Close:
        return {{{4, 4, 12, 12}, {12, 4, 4, 12}}};
    case Glyph::Search:
        return {{{10, 10, 13.5, 13.5}}, {{7, 7, 4.2, 0, 360}}};
    }
    return {};
}

QColor inkOf(int hue, QIcon::Mode mode) {
    const QPalette palette = QGuiApplication::palette();
    if (mode == QIcon::Selected)
        return palette.color(QPalette::HighlightedText);
    const bool dark = palette.color(QPalette::Window).lightness() < 128;
    QColor ink = hue < 0 ? palette.color(QPalette::WindowText) : QColor::fromHsl(hue, 190, dark ? 160 : 100);
    ink.setAlphaF(mode == QIcon::Disabled ? 0.3F : hue < 0 ? 0.8F : 1);
    return ink;
}

class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : m_drawing(drawingOf(glyph)) {}

    QIconEngine* clone() const override { return new GlyphEngine(*this); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        // Styles mark a pressed tool button only faintly, above all in a dark palette.
        constexpr int switchedOnHue = 210;
        const int hue = state == QIcon::On && m_drawing.hue < 0 ? switchedOnHue : m_drawing.hue;
        const double side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(rect).center() - QPointF(side, side) / 2);
        painter->scale(side / 16, side / 16);
        painter->setPen(QPen(inkOf(hue, mode), 1.25, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const std::vector<float>& line : m_drawing.lines) {
            QPolygonF points;
            for (std::size_t i = 0; i < line.size(); i += 2)
                points.append({line[i], line[i + 1]});
            painter->drawPolyline(points);
        }
        for (const auto& [x, y, radius, start, span] : m_drawing.arcs)
            painter->drawArc(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), int(start) * 16, int(span) * 16);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Drawing m_drawing;
};

} // namespace

QIcon icon(Glyph glyph) {
    return QIcon(new GlyphEngine(glyph));
}

} // namespace cgscene
