#pragma once

#include "stage.h"

#include <QAbstractTableModel>
#include <QCoreApplication>

namespace cgscene {

enum class Glyph;

QString badgeName(Badge badge);
Glyph badgeGlyph(Badge badge);

/// The open branches of the hierarchy as a flat list of rows. QTreeView and filter proxies recurse and visit every
/// node through the model's interface, which a million nodes, or a million levels, do not allow.
class OutlineModel : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(cgscene::OutlineModel)

public:
    enum Column { Name, Triangles, Visibility, ColumnCount };

    explicit OutlineModel(Stage& stage);

    int nodeAt(int row) const { return m_rows[row]; }
    /// -1 for a node that is folded away or filtered out.
    int rowOf(int node) const;
    std::vector<Badge> badges(int node) const;

    bool isExpanded(int node) const { return (isFiltered() ? m_expandedInFilter : m_expanded)[node]; }
    /// Whether it has children that pass the filter.
    bool canExpand(int node) const;
    void setExpanded(std::span<const int> nodes, bool expanded);
    /// Expands all above the node.
    void reveal(int node);

    /// Leaves the nodes that have the text in their name and the badge, with all above them.
    void setFilter(const QString& text, std::optional<Badge> badge);
    bool isFiltered() const { return !m_text.isEmpty() || m_badge; }
    bool matches(int node) const { return !isFiltered() || (m_found[node] & Itself) != 0; }
    std::vector<int> matchingNodes() const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : int(m_rows.size()); }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    enum Found : std::uint8_t { Itself = 1, Below = 2 };

    void followScene(Stage::Arrival arrival, const std::vector<int>& newIndices);
    void expandTopLevels();
    void search();
    void layOut();
    QVariant nameData(int node, int role) const;

    Stage& m_stage;
    cgscene::Column<int> m_parents; ///< That the rows were made from.
    std::vector<int> m_rows;
    std::vector<std::uint8_t> m_expanded;
    std::vector<std::uint8_t> m_expandedInFilter;
    QString m_text;
    std::optional<Badge> m_badge;
    std::vector<std::uint8_t> m_found;
};

} // namespace cgscene
