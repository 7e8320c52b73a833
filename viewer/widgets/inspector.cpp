#include "inspector.h"

#include "display.h"
#include "gizmo.h"
#include "stage.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QTreeWidget>

namespace cgscene {
namespace {

/// With a decimal point or a decimal comma, whatever the locale; never with separated thousands.
std::optional<double> numberFrom(QString text) {
    bool ok = false;
    const double value = text.replace(QLocale().negativeSign(), QStringLiteral("-")).replace(u',', u'.').toDouble(&ok);
    return ok && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void showText(QLineEdit& field, const QString& text) {
    if (field.text() != text) {
        field.setText(text);
        field.setCursorPosition(0);
    }
    field.setModified(false);
}

} // namespace

Inspector::Inspector(Stage& stage)
    : m_stage(stage), m_title(plainLabel()), m_name(new QLineEdit), m_details(new QTreeWidget) {
    m_form = makeForm();
    m_title->setWordWrap(true);
    m_title->setContentsMargins(4, 4, 4, 2);
    m_details->setObjectName("details");
    m_details->setAccessibleName(tr("Details"));
    m_details->setColumnCount(2);
    m_details->setHeaderHidden(true);
    m_details->setIndentation(12);
    m_details->setIconSize({32, 32});
    m_details->setSelectionMode(QAbstractItemView::NoSelection);
    m_details->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_details->header()->resizeSection(0, fontMetrics().horizontalAdvance(tr("Normal map")) + 40);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 2, 4, 2);
    layout->setSpacing(4);
    layout->addWidget(m_form);
    layout->addWidget(m_title);
    layout->addWidget(m_details, 1);

    // The details wait a moment, so that the frame of an edit has the cores to itself.
    m_detailsDue.setSingleShot(true);
    m_detailsDue.setInterval(60);
    connect(&m_detailsDue, &QTimer::timeout, this, &Inspector::gatherDetails);
    connect(&stage, &Stage::shownChanged, this, &Inspector::refresh);
    connect(&stage, &Stage::selectionChanged, this, &Inspector::refresh);
    refresh();
}

QWidget* Inspector::makeForm() {
    auto* form = new QWidget;
    auto* grid = new QGridLayout(form);
    grid->setContentsMargins(4, 0, 0, 2);
    grid->setSpacing(4);
    grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance(tr("Position, m")) + 6);
    m_name->setObjectName("name");
    m_name->setAccessibleName(tr("Name"));
    grid->addWidget(new QLabel(tr("Name")), 0, 0);
    grid->addWidget(m_name, 0, 1, 1, 3);
    connect(m_name, &QLineEdit::editingFinished, this, [this] {
        if (m_node >= 0 && m_name->isModified())
            Q_EMIT m_stage.editRequested(renameEdit(m_node, m_name->text()));
        m_name->setModified(false);
        refresh();
    });

    grid->addWidget(new QLabel(tr("Local")), 1, 0);
    for (int axis = 0; axis < 3; ++axis) {
        auto* letter = new QLabel(
            QStringLiteral("<b style='color:%1'>%2</b>").arg(axisColor(axis).darker(115).name(), QChar('X' + axis)));
        grid->addWidget(letter, 1, axis + 1, Qt::AlignCenter);
    }
    const std::array labels{tr("Position, m"), tr("Rotation, °"), tr("Scale")};
    const std::array names{"position", "rotation", "scale"};
    for (const Part part : {Position, Rotation, Scale}) {
        grid->addWidget(new QLabel(labels[part]), part + 2, 0);
        for (int axis = 0; axis < 3; ++axis) {
            auto* field = m_fields[part][axis] = new QLineEdit;
            field->setObjectName(QLatin1String(names[part]) + QChar('X' + axis));
            field->setAccessibleName(labels[part] + u' ' + QChar('X' + axis));
            field->setAlignment(Qt::AlignRight);
            grid->addWidget(field, part + 2, axis + 1);
            connect(field, &QLineEdit::editingFinished, this, [this, part, axis] { commitNumber(part, axis); });
        }
    }
    return form;
}

void Inspector::refresh() {
    const std::vector<int>& selection = m_stage.selection();
    const int before = std::exchange(m_node, selection.size() == 1 ? selection.front() : -1);
    if (m_node >= 0) {
        // A clip that is playing must not take away a name half typed.
        if (m_node != before || !m_name->isModified() || !m_stage.isPosed())
            showText(*m_name, toQt(m_stage.rest()->scene().names[m_node]));
        showNumbers();
        m_title->setText(tr("Choose the rest pose to change these numbers."));
    } else {
        m_title->setText(selection.empty()
                             ? tr("Whole scene")
                             : tr("%1 selected").arg(toQt(counted(std::ssize(selection), "node", "nodes"))));
    }
    m_form->setVisible(m_node >= 0);
    m_title->setVisible(m_stage.rest() && (m_node < 0 || m_stage.isPosed()));
    if (m_stage.rest() && !m_detailsDue.isActive())
        m_detailsDue.start();
}

void Inspector::showNumbers() {
    const Trs parts = m_stage.shown()->scene().locals[m_node].parts();
    m_values[Position] = parts.translation;
    m_values[Scale] = parts.scale;
    // Angles stay as they were typed, although other angles give the same rotation.
    if (std::abs(glm::dot(rotationFromDegrees(m_values[Rotation]), glm::normalize(parts.rotation))) < 1 - 1e-15)
        m_values[Rotation] = degreesFromRotation(parts.rotation);
    for (const Part part : {Position, Rotation, Scale}) {
        for (int axis = 0; axis < 3; ++axis) {
            showText(*m_fields[part][axis],
                     partText(part == Rotation ? glm::round(m_values[part] * 1e3) / 1e3 : m_values[part], axis));
            m_fields[part][axis]->setReadOnly(m_stage.isPosed());
        }
    }
}

void Inspector::commitNumber(Part part, int axis) {
    const QLineEdit& field = *m_fields[part][axis];
    if (m_node < 0 || !field.isModified())
        return;
    const std::optional<double> value = numberFrom(field.text());
    if (!value) {
        Q_EMIT m_stage.refused(tr("“%1” is not a number.").arg(field.text()));
    } else if (*value != m_values[part][axis]) {
        m_values[part][axis] = *value;
        TransformChange change;
        if (part == Rotation)
            change.rotation = rotationFromDegrees(m_values[part]);
        else
            (part == Position ? change.translation : change.scale) = m_values[part];
        const auto apply = [node = m_node, change](const Evaluation& before) {
            return withTransform(before.scene(), node, change);
        };
        Q_EMIT m_stage.editRequested({std::array{tr("Move"), tr("Rotate"), tr("Scale")}[part], apply});
    }
    refresh();
}

void Inspector::gatherDetails() {
    if (m_gathering.isRunning()) {
        m_detailsDue.start();
        return;
    }
    const int mesh = m_node < 0 ? -1 : m_stage.rest()->scene().meshIndices[m_node];
    m_gathering.start([this, evaluation = m_stage.shown(), node = m_node, covered = m_stage.outlined(),
                       meshUses = mesh < 0 ? 0 : m_stage.outline().meshUses(mesh)](const Progress&) {
        std::vector<int> nodes;
        for (int other = 0; other < int(covered.size()); ++other) {
            if (covered[other] != 0)
                nodes.push_back(other);
        }
        Details details = node >= 0       ? nodeDetails(*evaluation, node, nodes, meshUses)
                          : nodes.empty() ? sceneDetails(*evaluation)
                                          : selectionDetails(*evaluation, nodes);
        return [this, details = std::move(details)] { showDetails(details); };
    });
}

/// Items are reused by their place, so that what was folded or scrolled to stays so while values change.
void Inspector::showDetails(const Details& details) {
    std::vector<std::pair<QTreeWidgetItem*, int>> path{{m_details->invisibleRootItem(), 0}};
    const auto closeLevels = [&path](std::size_t kept) {
        for (; path.size() > kept; path.pop_back()) {
            const auto [item, used] = path.back();
            while (item->childCount() > used)
                delete item->child(item->childCount() - 1);
        }
    };
    QFont bold = font();
    bold.setBold(true);
    for (const Detail& detail : details) {
        closeLevels(detail.level + 1);
        auto& [parent, used] = path.back();
        QTreeWidgetItem* item = used < parent->childCount() ? parent->child(used) : new QTreeWidgetItem(parent);
        ++used;
        if (item->text(0) != detail.label) {
            item->setText(0, detail.label);
            item->setToolTip(0, plainToolTip(detail.label));
            item->setExpanded(detail.level == 0);
        }
        if (detail.level == 0) {
            item->setFont(0, bold);
            item->setFirstColumnSpanned(true);
        }
        item->setText(1, detail.value);
        item->setToolTip(1, plainToolTip(detail.value));
        item->setData(1, Qt::DecorationRole,
                      detail.picture.isNull() ? QVariant() : QIcon(QPixmap::fromImage(detail.picture)));
        item->setSizeHint(0, {0, detail.value.contains(u'\n') ? 2 * fontMetrics().height() + 8
                                                              : fontMetrics().height() + (detail.level == 0 ? 10 : 4)});
        path.emplace_back(item, 0);
    }
    closeLevels(0);
}

} // namespace cgscene
