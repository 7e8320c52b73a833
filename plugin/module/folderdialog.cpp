#include "folderdialog.h"

#include "dialogs.h"
#include "widgets/display.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QUrl>

#include <algorithm>
#include <mutex>

namespace cgscene {
namespace {

Finding findingOf(const BatchRow& row) {
    const QString file = toQt(row.file);
    const auto worst = std::ranges::min_element(row.diagnostics, {}, &Diagnostic::severity);
    if (worst != row.diagnostics.end() && worst->severity != Severity::Info) {
        Finding finding = findingOf(*worst);
        finding.message = QObject::tr("%1: %2").arg(file, finding.message);
        return finding;
    }
    const QString losses = toQt(lossSummary(row.losses));
    return {Glyph::Verified, losses.isEmpty() ? file : QObject::tr("%1: %2").arg(file, losses),
            toQt(counted(row.triangles, "triangle", "triangles"))};
}

std::vector<Finding> worstFirst(std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, {}, &Finding::glyph);
    return findings;
}

} // namespace

struct FolderDialog::Inbox {
    std::mutex mutex;
    std::vector<Finding> findings;
    int total = 0;
};

FolderDialog::FolderDialog(const QString& folder, QWidget* parent)
    : JobDialog(tr("Convert Folder"), tr("St&art"), parent), m_input(new QLineEdit), m_output(new QLineEdit),
      m_format(new QComboBox), m_dropTextures(new QCheckBox(tr("&Leave out missing textures"))),
      m_openReport(buttons().addButton(tr("Open &Report"), QDialogButtonBox::ActionRole)) {
    setObjectName("folderDialog");
    resize(720, 500);
    m_input->setObjectName("input");
    m_output->setObjectName("output");
    m_format->setObjectName("format");
    addExportFormats(*m_format);
    m_format->addItem(tr("None: only check, and make thumbnails"), QString());
    addFolderRow(tr("&Models in:"), m_input);
    addFolderRow(tr("&Write to:"), m_output);
    form().addRow(tr("F&ormat:"), m_format);
    form().addRow(QString(), m_dropTextures);
    m_openReport->setEnabled(false);
    showVerdict(Glyph::Info, tr("Every model in the folder and below is checked, pictured and converted."));

    const auto allowStart = [this] {
        startButton().setEnabled(!m_input->text().isEmpty() && !m_output->text().isEmpty());
    };
    connect(m_input, &QLineEdit::textChanged, this, [this](const QString& input) {
        if (!m_output->isModified() && !input.isEmpty())
            m_output->setText(QDir::cleanPath(input) + tr("-converted"));
    });
    connect(m_input, &QLineEdit::textChanged, this, allowStart);
    connect(m_output, &QLineEdit::textChanged, this, allowStart);
    connect(m_openReport, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(m_report)); });
    connect(&job(), &Task::progressed, this, &FolderDialog::showArrivals);
    m_input->setText(folder.isEmpty() ? Settings().value("batch/input").toString() : folder);
    m_format->setCurrentIndex(std::max(m_format->findData(Settings().value("batch/format", "glb")), 0));
    allowStart();
}

void FolderDialog::addFolderRow(const QString& label, QLineEdit* field) {
    form().addRow(label, withBrowseButton(field, [this, field] {
                      chooseFolder(this, tr("Choose a Folder"), field->text(), [field](const QString& folder) {
                          field->setText(folder);
                          field->setModified(true);
                      });
                  }));
}

void FolderDialog::start() {
    Settings settings;
    settings.setValue("batch/input", m_input->text());
    settings.setValue("batch/format", m_format->currentData());
    const BatchOptions options{.input = toPath(m_input->text()),
                               .output = toPath(m_output->text()),
                               .extension = m_format->currentData().toString().toStdString(),
                               .dropMissingTextures = m_dropTextures->isChecked()};
    m_inbox = std::make_shared<Inbox>();
    m_openReport->setEnabled(false);
    findings().setFindings({});
    showVerdict(Glyph::Info, tr("Working…"));
    job().start([this, options, inbox = m_inbox](const Progress& progress) {
        const auto finished = [&](const BatchRow& row, int done, int total) {
            const std::lock_guard lock(inbox->mutex);
            inbox->findings.push_back(findingOf(row));
            inbox->total = total;
            progress.advanced(double(done) / total);
        };
        return [this, result = runBatch(options, {{}, finished, progress.cancelled})] { showResult(result); };
    });
}

void FolderDialog::showArrivals() {
    std::unique_lock lock(m_inbox->mutex);
    std::vector<Finding> arrived = m_inbox->findings;
    const int total = m_inbox->total;
    lock.unlock();
    if (!job().isRunning() || total == 0)
        return;
    showVerdict(Glyph::Info, tr("%1 of %2 done…").arg(arrived.size()).arg(total));
    findings().setFindings(worstFirst(std::move(arrived)));
}

void FolderDialog::stopped() {
    showVerdict(Glyph::Info, tr("Stopped. Start again to go on from here."));
}

void FolderDialog::showResult(const BatchResult& result) {
    std::vector<Finding> rows;
    for (const Diagnostic& diagnostic : result.diagnostics)
        rows.push_back(findingOf(diagnostic));
    for (const BatchRow& row : result.rows)
        rows.push_back(findingOf(row));
    findings().setFindings(worstFirst(std::move(rows)));
    showVerdict(result.ok() ? Glyph::Verified : Glyph::Error, toQt(result.summary()));
    m_report = fromPath(result.report);
    m_openReport->setEnabled(!m_report.isEmpty());
}

} // namespace cgscene
