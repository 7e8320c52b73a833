#include "comparison.h"

#include "formats/comparable.h"
#include "formats/formats.h"
#include "widgets/display.h"
#include "widgets/findings.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

namespace cgscene {

Comparison::Comparison(SceneDocument& document)
    : m_document(document), m_stage(document.stage()), m_summary(plainLabel()),
      m_list(new FindingsList("differences")) {
    m_summary->setObjectName("comparisonSummary");
    m_summary->setWordWrap(true);
    auto* stop = new QPushButton(tr("Stop Comparing"));
    stop->setAutoDefault(false);
    auto* bar = new QHBoxLayout;
    bar->addWidget(m_summary, 1);
    bar->addWidget(stop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 4, 2);
    layout->addLayout(bar);
    layout->addWidget(m_list);

    m_editing.setSingleShot(true);
    m_editing.setInterval(200);
    connect(&m_editing, &QTimer::timeout, this, &Comparison::compareAgain);
    connect(stop, &QPushButton::clicked, this, &Comparison::end);
    connect(m_list, &FindingsList::chosen, this, &Comparison::frame);
    connect(&m_comparing, &Task::failed, m_summary, &QLabel::setText);
    connect(&m_stage, &Stage::opened, this, &Comparison::end);
    connect(&m_stage, &Stage::sceneChanged, this, [this] {
        if (!m_stage.ghost())
            return;
        list({});
        m_summary->setText(tr("Comparing with %1…").arg(m_otherName));
        m_editing.start();
    });
}

void Comparison::compareWith(const QString& file) {
    m_comparing.cancel();
    m_stage.setGhost(nullptr);
    list({});
    m_otherName = QFileInfo(file).fileName();
    m_summary->setText(tr("Comparing with %1…").arg(m_otherName));
    m_reading.start([this, path = toPath(file)](const Progress& progress) {
        return [this, other = importScene(path, {}, progress)] {
            m_otherFormat = other.format;
            m_stage.setGhost(other.evaluation);
            compareAgain();
            if (other.evaluation)
                return;
            m_summary->setText(tr("%1 could not be opened.").arg(m_otherName));
            m_list->setFindings(int(other.diagnostics.size()),
                                [other](int row) { return findingOf(other.diagnostics[row]); });
        };
    });
}

void Comparison::end() {
    m_reading.cancel();
    m_comparing.cancel();
    list({});
    if (m_stage.ghost())
        m_stage.setGhost(nullptr);
    Q_EMIT ended();
}

void Comparison::compareAgain() {
    if (!m_stage.ghost())
        return;
    // A comparison cannot be stopped, so a run of edits must not pile them up.
    if (m_comparing.isRunning()) {
        m_editing.start();
        return;
    }
    // A host's own scene can hold what glTF can.
    const Format* format = m_document.source().format ? m_document.source().format : formatOf("scene.glb");
    m_comparing.start([this, before = Imported{.evaluation = m_stage.rest(), .format = format},
                       after = Imported{.evaluation = m_stage.ghost(), .format = m_otherFormat}](const Progress&) {
        return [this, compared = before.evaluation,
                differences = compare(*before.evaluation, *after.evaluation, comparing(before, after))] {
            if (compared != m_stage.rest())
                return;
            list(differences);
            m_summary->setText(differences.empty() ? tr("%1 is the same scene.").arg(m_otherName)
                                                   : tr("%1, shown as a ghost, has %2.")
                                                         .arg(m_otherName, toQt(counted(std::ssize(differences),
                                                                                        "difference", "differences"))));
        };
    });
}

void Comparison::list(std::vector<Difference> differences) {
    m_list->setFindings({});
    m_differences = std::move(differences);
    m_list->setFindings(int(m_differences.size()), [this](int row) {
        const Difference& difference = m_differences[row];
        return Finding{Glyph::Info, toQt(difference.message), toQt(kindName(difference.kind))};
    });
}

void Comparison::frame(int row) {
    if (row >= int(m_differences.size()) || !m_stage.ghost())
        return;
    const Difference& difference = m_differences[row];
    m_stage.select({difference.before});
    Box box;
    if (difference.before >= 0)
        box.add(boxToFrame(*m_stage.rest(), difference.before));
    if (difference.after >= 0)
        box.add(boxToFrame(*m_stage.ghost(), difference.after));
    Q_EMIT m_stage.framingRequested(box);
}

} // namespace cgscene
