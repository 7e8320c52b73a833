#include "statusbar.h"

#include "problems.h"
#include "scenedocument.h"
#include "widgets/display.h"

#include <QAction>
#include <QFileInfo>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace cgscene {

StatusBar::StatusBar(SceneDocument& document, Problems& problems, QAction& toggleProblems)
    : m_document(document), m_problems(problems), m_status(plainLabel()), m_progress(new QProgressBar),
      m_cancel(new QToolButton), m_verdict(new QToolButton) {
    m_status->setObjectName("status");
    m_status->setContentsMargins(4, 0, 0, 0);
    m_status->setMinimumWidth(1);
    m_progress->setRange(0, Task::progressSteps);
    m_progress->setFixedSize(220, fontMetrics().height() + 2);
    m_cancel->setObjectName("cancelOpening");
    m_cancel->setText(tr("Cancel"));
    m_verdict->setAutoRaise(true);
    m_verdict->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    // One height whatever is shown, or the viewport would jump, and be drawn again, as a file begins to open.
    for (QWidget* widget : std::initializer_list<QWidget*>{m_status, m_cancel, m_verdict})
        widget->setFixedHeight(fontMetrics().height() + 10);
    addWidget(m_status, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_progress, m_cancel, m_verdict})
        addPermanentWidget(widget);

    Task* opening = &document.opening();
    connect(opening, &Task::runningChanged, m_progress, &QProgressBar::reset);
    connect(opening, &Task::runningChanged, this, &StatusBar::refresh);
    connect(opening, &Task::progressed, m_progress, &QProgressBar::setValue);
    connect(&document.stage(), &Stage::sceneChanged, this, &StatusBar::refresh);
    connect(&problems, &Problems::changed, this, &StatusBar::refresh);
    connect(m_cancel, &QToolButton::clicked, opening, &Task::cancel);
    connect(m_verdict, &QToolButton::clicked, &toggleProblems, &QAction::trigger);
    refresh();
}

void StatusBar::refresh() {
    const bool opening = m_document.opening().isRunning();
    const Stage& stage = m_document.stage();
    m_progress->setVisible(opening);
    m_cancel->setVisible(opening);
    m_verdict->setVisible(!opening && (stage.rest() || m_document.rejected()));
    m_verdict->setIcon(icon(m_problems.summary().glyph));
    m_verdict->setText(m_problems.summary().message);
    if (opening) {
        m_status->setText(tr("Opening %1…").arg(QFileInfo(m_document.openingFile()).fileName()));
    } else if (stage.rest()) {
        m_status->setText(QStringLiteral("%1   ·   %2")
                              .arg(toQt(counted(stage.rest()->nodeCount(), "node", "nodes")),
                                   toQt(counted(stage.outline().triangleCount(), "triangle", "triangles"))));
    } else {
        m_status->clear();
    }
}

} // namespace cgscene
