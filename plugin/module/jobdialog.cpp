#include "jobdialog.h"

#include "widgets/display.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace cgscene {

JobDialog::JobDialog(const QString& title, const QString& startLabel, QWidget* parent)
    : QDialog(parent), m_form(new QFormLayout), m_mark(new QLabel), m_verdict(plainLabel()),
      m_findings(new FindingsList("findings")), m_buttons(new QDialogButtonBox(QDialogButtonBox::Close)),
      m_start(m_buttons->addButton(startLabel, QDialogButtonBox::AcceptRole)) {
    setWindowTitle(title);
    resize(640, 340);
    auto* fields = new QWidget;
    fields->setLayout(m_form);
    m_form->setContentsMargins(0, 0, 0, 8);
    m_verdict->setObjectName("verdict");
    m_verdict->setWordWrap(true);
    QFont bold = font();
    bold.setBold(true);
    m_verdict->setFont(bold);
    m_findings->setAccessibleName(tr("Findings"));
    m_findings->setFrameShape(QFrame::NoFrame);
    m_findings->viewport()->setAutoFillBackground(false);
    m_start->setObjectName("start");
    m_buttons->button(QDialogButtonBox::Close)->setIcon({});
    auto* progress = new QProgressBar;
    progress->setRange(0, Task::progressSteps);
    progress->hide();

    auto* verdictRow = new QHBoxLayout;
    verdictRow->addWidget(m_mark);
    verdictRow->addWidget(m_verdict, 1);
    auto* bottomRow = new QHBoxLayout;
    bottomRow->addWidget(progress, 1);
    bottomRow->addWidget(m_buttons);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(fields);
    layout->addLayout(verdictRow);
    layout->addWidget(m_findings, 1);
    layout->addLayout(bottomRow);
    m_start->setDefault(true);

    connect(m_buttons, &QDialogButtonBox::accepted, this, [this] { start(); });
    connect(m_buttons, &QDialogButtonBox::rejected, this, &JobDialog::reject);
    connect(&m_job, &Task::progressed, progress, &QProgressBar::setValue);
    connect(&m_job, &Task::failed, this, [this](const QString& message) { showVerdict(Glyph::Error, message); });
    connect(&m_job, &Task::runningChanged, this, [this, fields, progress](bool running) {
        QPushButton* close = m_buttons->button(QDialogButtonBox::Close);
        close->setText(running ? tr("&Stop") : tr("&Close"));
        close->setFocus();
        fields->setEnabled(!running);
        m_start->setEnabled(!running);
        progress->setValue(0);
        progress->setVisible(running);
    });
}

void JobDialog::showVerdict(Glyph glyph, const QString& text) {
    m_mark->setPixmap(icon(glyph).pixmap(QSize(22, 22), devicePixelRatioF()));
    m_verdict->setText(text);
}

void JobDialog::reject() {
    m_job.settle();
    if (m_job.isRunning()) {
        m_job.cancel();
        stopped();
    } else {
        done(succeeded() ? Accepted : Rejected);
    }
}

} // namespace cgscene
