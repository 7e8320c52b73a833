#include "outlineview.h"

#include "icons.h"

#include <QApplication>
#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace cgscene {
namespace {

constexpr int indentWidth = 14;
constexpr int badgeSide = 14;

} // namespace

class OutlineView::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(OutlineView& view) : QStyledItemDelegate(&view), m_view(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& cell, const QModelIndex& index) const override {
        const OutlineModel& model = m_view.m_model;
        const int node = model.nodeAt(index.row());
        QStyleOptionViewItem option = cell;
        const bool selected = m_view.m_stage.isSelected(node);
        option.state &= ~(QStyle::State_HasFocus | QStyle::State_MouseOver);
        option.state.setFlag(QStyle::State_Selected, selected);
        if (selected)
            painter->fillRect(cell.rect, cell.palette.highlight());
        if (m_view.m_stage.isHidden(node) || !model.matches(node) || index.column() == OutlineModel::Triangles) {
            QColor faint = cell.palette.color(QPalette::Text);
            faint.setAlphaF(0.55F);
            option.palette.setColor(QPalette::Text, faint);
        }
        if (index.column() == OutlineModel::Name) {
            QStyleOption arrow = option;
            arrow.rect = m_view.arrowRect(index.row());
            arrow.state = QStyle::State_Enabled | QStyle::State_Children;
            arrow.state.setFlag(QStyle::State_Open, model.isExpanded(node));
            if (model.canExpand(node))
                m_view.style()->drawPrimitive(QStyle::PE_IndicatorBranch, &arrow, painter, &m_view);
            option.rect.setLeft(arrow.rect.right() + 1);
            for (const Badge badge : model.badges(node)) {
                option.rect.setRight(option.rect.right() - badgeSide - 2);
                const QRect place(option.rect.right() + 2, cell.rect.top(), badgeSide, cell.rect.height());
                icon(badgeGlyph(badge))
                    .paint(painter, place, Qt::AlignCenter, selected ? QIcon::Selected : QIcon::Normal);
            }
        }
        QStyledItemDelegate::paint(painter, option, index);
    }

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& cell,
                              const QModelIndex& index) const override {
        QRect place = cell.rect;
        place.setLeft(m_view.arrowRect(index.row()).right());
        editor->setGeometry(place);
    }

private:
    OutlineView& m_view;
};

OutlineView::OutlineView(Stage& stage) : m_stage(stage), m_model(stage) {
    setObjectName("outline");
    setAccessibleName(OutlineModel::tr("Hierarchy"));
    setModel(&m_model);
    setItemDelegate(new Delegate(*this));
    setSelectionMode(NoSelection);
    setEditTriggers(NoEditTriggers);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    QHeaderView* columns = horizontalHeader();
    columns->setSectionsClickable(false);
    columns->setMinimumSectionSize(1);
    columns->setSectionResizeMode(QHeaderView::Fixed);
    columns->setSectionResizeMode(OutlineModel::Name, QHeaderView::Stretch);
    columns->resizeSection(OutlineModel::Triangles, columns->sectionSizeHint(OutlineModel::Triangles));
    columns->resizeSection(OutlineModel::Visibility, 26);

    m_dragScroll.setInterval(40);
    connect(&m_dragScroll, &QTimer::timeout, this, &OutlineView::scrollDuringDrag);
    connect(&stage, &Stage::visibilityChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&stage, &Stage::selectionChanged, this, [this] {
        viewport()->update();
        if (!m_choosing)
            showSelection();
    });
    connect(&stage, &Stage::sceneChanged, this, [this](Stage::Arrival arrival) {
        endDrag();
        m_anchor = -1;
        if (arrival == Stage::Arrival::Opened)
            scrollToTop();
        else if (!currentIndex().isValid())
            showSelection();
    });
}

void OutlineView::showSelection() {
    if (m_stage.selection().empty())
        return;
    m_anchor = m_stage.selection().back();
    m_model.reveal(m_anchor);
    makeCurrent(m_anchor);
    scrollTo(currentIndex());
}

void OutlineView::renameSelection() {
    showSelection();
    if (currentIndex().isValid() && m_stage.isSelected(m_model.nodeAt(currentIndex().row())))
        edit(currentIndex());
}

void OutlineView::makeCurrent(int node) {
    // The scroll bar must know of the new rows before anything scrolls.
    executeDelayedItemsLayout();
    setCurrentIndex(m_model.index(m_model.rowOf(node), OutlineModel::Name));
}

QRect OutlineView::arrowRect(int row) const {
    const int level = std::max(m_stage.outline().depth(m_model.nodeAt(row)) - m_baseDepth, 0);
    const int left = std::min(level * indentWidth, columnWidth(OutlineModel::Name) * 3 / 5);
    return {left + 2, rowViewportPosition(row), indentWidth, rowHeight(row)};
}

void OutlineView::paintEvent(QPaintEvent* event) {
    // Deep in a tree, the levels above the rows in view take no room.
    constexpr int levelsKept = 4;
    int shallowest = std::numeric_limits<int>::max();
    for (int row = rowAt(0); row >= 0 && row < m_model.rowCount() && rowViewportPosition(row) < height(); ++row)
        shallowest = std::min(shallowest, m_stage.outline().depth(m_model.nodeAt(row)));
    m_baseDepth = std::max(shallowest - levelsKept, 0);
    QTableView::paintEvent(event);

    QPainter painter(viewport());
    const auto frameRow = [&](int row, const QPen& pen) {
        painter.setPen(pen);
        const QRect place =
            row < 0 ? viewport()->rect() : QRect(0, rowViewportPosition(row), viewport()->width(), rowHeight(row));
        painter.drawRect(place.adjusted(1, 1, -1, -1));
    };
    const int current = currentIndex().row();
    if (m_drag && m_drag->started)
        frameRow(rowAt(m_drag->position.y()), QPen(palette().highlight(), 2));
    else if (hasFocus() && current >= 0 && !m_stage.isSelected(m_model.nodeAt(current)))
        frameRow(current, QPen(palette().highlight(), 1, Qt::DotLine));
    if (m_model.rowCount() == 0 && m_model.isFiltered()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(viewport()->rect(), Qt::AlignCenter, OutlineModel::tr("No node matches"));
    }
}

void OutlineView::scrollContentsBy(int dx, int dy) {
    QTableView::scrollContentsBy(dx, dy);
    viewport()->update();
}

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
