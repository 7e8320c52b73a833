#pragma once

#include "outlinemodel.h"

#include <QTableView>
#include <QTimer>

namespace cgscene {

/// The hierarchy as a tree. It reads the selection from the stage rather than keeping a QItemSelection, whose cost
/// grows with the square of the number of scattered rows. outlineviewinput.cpp has its mouse and keys.
class OutlineView : public QTableView {
public:
    explicit OutlineView(Stage& stage);

    OutlineModel& rows() { return m_model; }
    /// Unfolds and scrolls to the node that was selected last.
    void showSelection();
    void renameSelection();

protected:
    void paintEvent(QPaintEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    class Delegate;

    struct Drag {
        QPoint start;
        QPoint position;
        int node;
        bool started = false;
    };

    /// Where the fold arrow of a row goes.
    QRect arrowRect(int row) const;
    /// Handles a press on the arrow or the eye.
    bool pressControl(const QMouseEvent& event);
    void choose(int row, Qt::KeyboardModifiers modifiers);
    void select(const std::vector<int>& nodes);
    void makeCurrent(int node);
    void fold(int node, bool expanded, bool wholeBranch);
    void stepSideways(int row, bool inward, bool wholeBranch);
    void scrollDuringDrag();
    void endDrag();

    Stage& m_stage;
    OutlineModel m_model;
    int m_anchor = -1;   ///< The node that a Shift+click extends from.
    int m_baseDepth = 0; ///< The level that is drawn at the left edge.
    bool m_choosing = false;
    std::optional<Drag> m_drag;
    QTimer m_dragScroll;
};

} // namespace cgscene
