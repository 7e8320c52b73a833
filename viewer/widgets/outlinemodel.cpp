#include "outlinemodel.h"

#include "display.h"
#include "icons.h"
#include "scene/parallel.h"

#include <QLocale>

#include <algorithm>
#include <ranges>

namespace cgscene {
namespace {

Glyph kindOf(const Stage& stage, int node) {
    const Scene& scene = stage.rest()->scene();
    if (scene.meshIndices[node] >= 0)
        return Glyph::Mesh;
    if (scene.attachmentsOf(node).lens >= 0)
        return Glyph::Camera;
    if (scene.attachmentsOf(node).light >= 0)
        return Glyph::Light;
    return stage.outline().isJoint(node) ? Glyph::Joint : Glyph::Group;
}

QString shortCount(std::int64_t count) {
    const QLocale locale;
    if (count >= 1'000'000)
        return QObject::tr("%1 M").arg(locale.toString(double(count) / 1e6, 'f', 1));
    return count > 0 ? locale.toString(qlonglong(count)) : QString();
}

/// Whether a name has some text in it, in any letter case. Most searches are ASCII, and need no name decoded.
class TextSearch {
public:
    explicit TextSearch(const QString& text)
        : m_text(text), m_lower(text.toLower().toStdString()), m_isAscii(std::ssize(m_lower) == text.size()) {}

    bool operator()(const std::string& name) const {
        if (!m_isAscii)
            return toQt(name).contains(m_text, Qt::CaseInsensitive);
        const auto lower = [](char letter) {
            return letter >= 'A' && letter <= 'Z' ? char(letter + 'a' - 'A') : letter;
        };
        return !std::ranges::search(name, m_lower, {}, lower).empty();
    }

private:
    QString m_text;
    std::string m_lower;
    bool m_isAscii;
};

} // namespace

QString badgeName(Badge badge) {
    const std::array names{QObject::tr("Instanced"), QObject::tr("Mirrored"), QObject::tr("Sheared"),
                           QObject::tr("Animated"), QObject::tr("Duplicate name")};
    return names[int(badge)];
}

Glyph badgeGlyph(Badge badge) {
    return std::array{Glyph::Instanced, Glyph::Mirrored, Glyph::Sheared, Glyph::Animated,
                      Glyph::DuplicateName}[int(badge)];
}

OutlineModel::OutlineModel(Stage& stage) : m_stage(stage) {
    connect(&stage, &Stage::sceneChanged, this, &OutlineModel::followScene);
    if (stage.rest())
        followScene(Stage::Arrival::Opened, {});
}

void OutlineModel::followScene(Stage::Arrival arrival, const std::vector<int>& newIndices) {
    const Scene& scene = m_stage.rest()->scene();
    if (arrival == Stage::Arrival::Opened) {
        expandTopLevels();
    } else if (!m_parents.sharesDataWith(scene.parents)) {
        m_expanded = followFlags(m_expanded, newIndices, scene.nodeCount(), 1);
    } else if (!isFiltered()) {
        if (!m_rows.empty())
            Q_EMIT dataChanged(index(0, Name), index(rowCount() - 1, Visibility));
        return;
    }
    m_parents = scene.parents;
    search();
    layOut();
}

/// The roots, and then as many levels as come to a screen or two of rows.
void OutlineModel::expandTopLevels() {
    constexpr int comfortableRows = 60;
    const Outline& outline = m_stage.outline();
    std::array<int, comfortableRows> levelSizes{};
    for (const int node : outline.order()) {
        if (outline.depth(node) < comfortableRows)
            ++levelSizes[outline.depth(node)];
    }
    int lastLevel = levelSizes[0] == 1 ? 1 : 0;
    for (int level = 0, rows = 0; level < comfortableRows && (rows += levelSizes[level]) <= comfortableRows; ++level)
        lastLevel = std::max(lastLevel, level);
    m_expanded.resize(outline.order().size());
    for (int node = 0; node < int(m_expanded.size()); ++node)
        m_expanded[node] = outline.depth(node) < lastLevel;
}

void OutlineModel::search() {
    if (!isFiltered())
        return;
    const Evaluation& evaluation = *m_stage.rest();
    const Scene& scene = evaluation.scene();
    const TextSearch hasText(m_text);
    m_found.assign(scene.nodeCount(), 0);
    const auto searchRun = [&](std::size_t first, std::size_t end) {
        for (int node = int(first); node < int(end); ++node) {
            if (m_badge && !m_stage.outline().has(evaluation, node, *m_badge))
                continue;
            const std::string& name = scene.names[node];
            if (m_text.isEmpty() || (name.empty() ? hasText(standInName(scene, node)) : hasText(name)))
                m_found[node] = Itself;
        }
    };
    inArena([&] { parallelFor(m_found.size(), 16384, searchRun); });
    for (const int node : std::views::reverse(evaluation.order())) {
        if (m_found[node] != 0 && scene.parents[node] >= 0)
            m_found[scene.parents[node]] |= Below;
    }
    m_expandedInFilter.assign(m_found.size(), 1);
}

void OutlineModel::layOut() {
    beginResetModel();
    m_rows.clear();
    const Outline& outline = m_stage.outline();
    for (std::size_t place = 0; place < outline.order().size();) {
        const int node = outline.order()[place];
        const bool listed = !isFiltered() || m_found[node] != 0;
        if (listed)
            m_rows.push_back(node);
        place += listed && isExpanded(node) ? 1 : outline.subtree(node).size();
    }
    endResetModel();
}

int OutlineModel::rowOf(int node) const {
    const auto placeOf = [this](int other) { return m_stage.outline().subtree(other).data(); };
    const auto row = std::ranges::lower_bound(m_rows, placeOf(node), {}, placeOf);
    return row != m_rows.end() && *row == node ? int(row - m_rows.begin()) : -1;
}

std::vector<Badge> OutlineModel::badges(int node) const {
    std::vector<Badge> found;
    std::ranges::copy_if(allBadges, std::back_inserter(found),
                         [&](Badge badge) { return m_stage.outline().has(*m_stage.rest(), node, badge); });
    return found;
}

bool OutlineModel::canExpand(int node) const {
    return isFiltered() ? (m_found[node] & Below) != 0 : m_stage.rest()->hasChildren(node);
}

void OutlineModel::setExpanded(std::span<const int> nodes, bool expanded) {
    for (const int node : nodes)
        (isFiltered() ? m_expandedInFilter : m_expanded)[node] = expanded;
    layOut();
}

void OutlineModel::reveal(int node) {
    std::vector<int> folded;
    for (int above = m_parents[node]; above >= 0; above = m_parents[above]) {
        if (!isExpanded(above))
            folded.push_back(above);
    }
    if (!folded.empty())
        setExpanded(folded, true);
}

void OutlineModel::setFilter(const QString& text, std::optional<Badge> badge) {
    m_text = text;
    m_badge = badge;
    if (!m_stage.rest())
        return;
    search();
    layOut();
}

std::vector<int> OutlineModel::matchingNodes() const {
    std::vector<int> nodes;
    nodes.reserve(m_rows.size());
    for (int node = 0, count = m_parents.size(); node < count; ++node) {
        if (matches(node))
            nodes.push_back(node);
    }
    return nodes;
}

QVariant OutlineModel::nameData(int node, int role) const {
    const Scene& scene = m_stage.rest()->scene();
    if (role == Qt::DisplayRole)
        return nodeTitle(scene, node);
    if (role == Qt::EditRole)
        return toQt(scene.names[node]);
    if (role == Qt::DecorationRole)
        return icon(kindOf(m_stage, node));
    if (role != Qt::ToolTipRole && role != Qt::AccessibleDescriptionRole)
        return {};
    QStringList words;
    for (const Badge badge : badges(node))
        words.append(badgeName(badge));
    const QString description = words.join(tr(", "));
    return role == Qt::ToolTipRole ? plainToolTip((nodeTitle(scene, node) + u'\n' + description).trimmed())
                                   : description;
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const {
    const int node = nodeAt(index.row());
    if (index.column() == Name)
        return nameData(node, role);
    if (index.column() == Triangles && role == Qt::DisplayRole)
        return shortCount(m_stage.outline().subtreeTriangles(node));
    if (index.column() == Triangles && role == Qt::TextAlignmentRole)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (index.column() == Visibility && role == Qt::DecorationRole)
        return icon(m_stage.isHidden(node) ? Glyph::Hidden : Glyph::Visible);
    if (index.column() == Visibility && role == Qt::ToolTipRole)
        return m_stage.isHidden(node) ? tr("Show") : tr("Hide in the view; it is still exported");
    return {};
}

QVariant OutlineModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return std::array{tr("Name"), tr("Triangles"), QString()}[section];
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (section == Name ? Qt::AlignLeft : Qt::AlignRight));
    return {};
}

Qt::ItemFlags OutlineModel::flags(const QModelIndex& index) const {
    return index.column() == Name ? Qt::ItemIsEnabled | Qt::ItemIsEditable : Qt::ItemFlags(Qt::ItemIsEnabled);
}

bool OutlineModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::EditRole && value != data(index, role))
        Q_EMIT m_stage.editRequested(renameEdit(nodeAt(index.row()), value.toString()));
    return role == Qt::EditRole;
}

} // namespace cgscene
