#include "outlineview.h"

#include "icons.h"

#include <QHeaderView>
#include <QPainter>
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
        // Selecting all gives no reason to scroll.
        if (!m_choosing && std::ssize(m_stage.selection()) < m_stage.rest()->nodeCount())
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
    executeDelayedItemsLayout();
    // A row that has to be scrolled to comes to the middle, with its neighbours around it.
    const QModelIndex row = m_model.index(m_model.rowOf(m_anchor), OutlineModel::Name);
    if (!viewport()->rect().contains(visualRect(row)))
        scrollTo(row, PositionAtCenter);
    makeCurrent(m_anchor);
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

} // namespace cgscene
