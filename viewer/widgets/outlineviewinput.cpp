#include "outlineview.h"

#include <QApplication>
#include <QHeaderView>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace cgscene {

void OutlineView::select(const std::vector<int>& nodes) {
    const QScopedValueRollback choosing(m_choosing, true);
    m_stage.select(nodes);
}

void OutlineView::choose(int row, Qt::KeyboardModifiers modifiers) {
    const int node = m_model.nodeAt(row);
    const int anchorRow = m_anchor < 0 ? -1 : m_model.rowOf(m_anchor);
    makeCurrent(node);
    if (modifiers.testFlag(Qt::ShiftModifier) && anchorRow >= 0) {
        std::vector<int> nodes = modifiers.testFlag(Qt::ControlModifier) ? m_stage.selection() : std::vector<int>();
        for (int between = anchorRow; between != row; between += row > anchorRow ? 1 : -1) {
            if (m_model.matches(m_model.nodeAt(between)))
                nodes.push_back(m_model.nodeAt(between));
        }
        nodes.push_back(node);
        select(nodes);
        return;
    }
    m_anchor = node;
    const QScopedValueRollback choosing(m_choosing, true);
    if (modifiers.testFlag(Qt::ControlModifier))
        m_stage.toggleSelected(node);
    else
        m_stage.select({node});
}

void OutlineView::fold(int node, bool expanded, bool wholeBranch) {
    m_model.setExpanded(wholeBranch ? m_stage.outline().subtree(node) : std::span<const int>(&node, 1), expanded);
    makeCurrent(node);
}

bool OutlineView::pressControl(const QMouseEvent& event) {
    const QModelIndex index = indexAt(event.pos());
    if (!index.isValid() || event.button() != Qt::LeftButton)
        return false;
    const int node = m_model.nodeAt(index.row());
    if (index.column() == OutlineModel::Visibility)
        m_stage.setHidden({&node, 1}, !m_stage.isHidden(node));
    else if (m_model.canExpand(node) && arrowRect(index.row()).adjusted(-3, 0, 2, 0).contains(event.pos()))
        fold(node, !m_model.isExpanded(node), event.modifiers().testFlag(Qt::ShiftModifier));
    else
        return false;
    return true;
}

void OutlineView::mousePressEvent(QMouseEvent* event) {
    const int row = rowAt(event->pos().y());
    if (pressControl(*event))
        return;
    if (row < 0) {
        select({});
        return;
    }
    // A press on the selection keeps it, for a drag or the context menu.
    const int node = m_model.nodeAt(row);
    if (event->modifiers() != Qt::NoModifier || !m_stage.isSelected(node))
        choose(row, event->modifiers());
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier)
        m_drag = {event->pos(), event->pos(), node};
}

void OutlineView::mouseMoveEvent(QMouseEvent* event) {
    if (!m_drag)
        return;
    m_drag->position = event->pos();
    if (!m_drag->started && (event->pos() - m_drag->start).manhattanLength() >= QApplication::startDragDistance()) {
        m_drag->started = true;
        m_dragScroll.start();
        viewport()->setCursor(Qt::DragMoveCursor);
    }
    viewport()->update();
}

void OutlineView::scrollDuringDrag() {
    const int edge = verticalHeader()->defaultSectionSize() / 2, y = m_drag->position.y();
    const int past = y < edge ? y - edge : std::max(y - (viewport()->height() - edge), 0);
    verticalScrollBar()->setValue(verticalScrollBar()->value() + past / 4);
}

void OutlineView::endDrag() {
    m_drag.reset();
    m_dragScroll.stop();
    viewport()->unsetCursor();
    viewport()->update();
}

void OutlineView::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_drag || event->button() != Qt::LeftButton)
        return;
    const Drag drag = *m_drag;
    endDrag();
    const bool onRows = viewport()->rect().contains(event->pos());
    const int row = onRows ? rowAt(event->pos().y()) : -1;
    const int target = row < 0 ? -1 : m_model.nodeAt(row);
    // The header and the space under the last row stand for the top level.
    if (target == drag.node)
        choose(row, Qt::NoModifier);
    else if (drag.started && rect().contains(viewport()->mapToParent(event->pos())))
        Q_EMIT m_stage.editRequested(reparentEdit(m_stage.selection(), target));
}

void OutlineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!pressControl(*event) && rowAt(event->pos().y()) >= 0)
        Q_EMIT m_stage.framingRequested(m_stage.selectionBox());
}

void OutlineView::stepSideways(int row, bool inward, bool wholeBranch) {
    const int node = m_model.nodeAt(row), parent = m_stage.rest()->scene().parents[node];
    if (m_model.canExpand(node) && (m_model.isExpanded(node) != inward || wholeBranch))
        fold(node, inward, wholeBranch);
    else if (inward && m_model.canExpand(node))
        choose(row + 1, Qt::NoModifier);
    else if (!inward && parent >= 0)
        choose(m_model.rowOf(parent), Qt::NoModifier);
}

bool OutlineView::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && m_drag) {
        event->accept();
        return true;
    }
    return QTableView::event(event);
}

void OutlineView::keyPressEvent(QKeyEvent* event) {
    const int row = currentIndex().row(), last = m_model.rowCount() - 1;
    const int page = viewport()->height() / verticalHeader()->defaultSectionSize();
    const std::map<int, int> destinations{
        {Qt::Key_Up, row - 1},          {Qt::Key_Down, row + 1}, {Qt::Key_PageUp, row - page},
        {Qt::Key_PageDown, row + page}, {Qt::Key_Home, 0},       {Qt::Key_End, last}};
    const int key = event->key();
    if (m_drag && key == Qt::Key_Escape) {
        endDrag();
    } else if (destinations.contains(key) && last >= 0) {
        const int destination = std::clamp(destinations.at(key), 0, last);
        if (event->modifiers().testFlag(Qt::ControlModifier))
            makeCurrent(m_model.nodeAt(destination));
        else
            choose(destination, event->modifiers());
    } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && row >= 0) {
        stepSideways(row, key == Qt::Key_Right, event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (key == Qt::Key_Space && row >= 0) {
        choose(row, event->modifiers());
    } else {
        event->ignore();
    }
}

} // namespace cgscene
