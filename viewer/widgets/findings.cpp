#include "findings.h"

#include "display.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

namespace cgscene {

Finding findingOf(const Diagnostic& diagnostic) {
    QString tag = toQt(codeName(diagnostic.code));
    if (diagnostic.line > 0)
        tag = QObject::tr("%1, line %2").arg(tag).arg(diagnostic.line);
    return {std::array{Glyph::Error, Glyph::Warning, Glyph::Info}[int(diagnostic.severity)], toQt(diagnostic.message),
            tag};
}

class FindingsList::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void set(int count, std::function<Finding(int)> findingAt) {
        beginResetModel();
        m_count = count;
        m_findingAt = std::move(findingAt);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_count; }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 2; }

    QVariant data(const QModelIndex& index, int role) const override {
        const bool isTag = index.column() == 1;
        if (role == Qt::DisplayRole)
            return isTag ? m_findingAt(index.row()).tag : m_findingAt(index.row()).message;
        if (role == Qt::ToolTipRole)
            return plainToolTip(m_findingAt(index.row()).message);
        if (role == Qt::DecorationRole && !isTag)
            return icon(m_findingAt(index.row()).glyph);
        if (role == Qt::ForegroundRole && isTag)
            return QGuiApplication::palette().placeholderText();
        if (role == Qt::TextAlignmentRole && isTag)
            return int(Qt::AlignRight | Qt::AlignVCenter);
        return {};
    }

private:
    int m_count = 0;
    std::function<Finding(int)> m_findingAt;
};

FindingsList::FindingsList(const char* name, QString placeholder)
    : m_model(new Model(this)), m_placeholder(std::move(placeholder)) {
    setObjectName(name);
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setVerticalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setShowGrid(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(fontMetrics().height() + 8);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->hide();
    horizontalHeader()->setResizeContentsPrecision(100);
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) { Q_EMIT chosen(index.row()); });
}

void FindingsList::setFindings(int count, std::function<Finding(int)> findingAt) {
    // Wrapping measures every row, so a long list shortens its lines instead.
    const bool wraps = count <= 300;
    m_model->set(0, {});
    setWordWrap(wraps);
    verticalHeader()->setSectionResizeMode(wraps ? QHeaderView::ResizeToContents : QHeaderView::Fixed);
    m_model->set(count, std::move(findingAt));
}

void FindingsList::setFindings(std::vector<Finding> findings) {
    const int count = int(findings.size());
    setFindings(count, [findings = std::move(findings)](int row) { return findings[row]; });
}

void FindingsList::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model()->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(viewport()->rect(), Qt::AlignCenter, m_placeholder);
    }
}

void FindingsList::keyPressEvent(QKeyEvent* event) {
    const int before = currentIndex().row();
    QTableView::keyPressEvent(event);
    const int row = currentIndex().row();
    if (row >= 0 && (row != before || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        Q_EMIT chosen(row);
}

} // namespace cgscene
