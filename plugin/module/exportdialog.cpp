#include "exportdialog.h"

#include "dialogs.h"
#include "formats/formats.h"
#include "widgets/display.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include <cgscene/document.h>

namespace cgscene {
namespace {

/// The usual extension of the format that the name asks for; empty if none that can be written.
QString writableExtension(const QString& file) {
    const Format* format = formatOf(toPath(file));
    return format && format->write ? toQt(format->extensions.front()) : QString();
}

} // namespace

ExportDialog::ExportDialog(SceneDocument& document, QWidget* parent)
    : JobDialog(tr("Export"), tr("&Export"), parent), m_document(document), m_file(new QLineEdit),
      m_format(new QComboBox), m_scope(new QComboBox), m_dropTextures(new QCheckBox(tr("&Leave out missing textures"))),
      m_bake(new QCheckBox(tr("&Bake transforms that the format cannot hold into the meshes"))) {
    setObjectName("exportDialog");
    buildForm();
    m_typing.setSingleShot(true);
    m_typing.setInterval(150);
    const auto forecast = [this] {
        form().setRowVisible(m_bake, m_format->currentData() == "cgscene");
        startButton().setEnabled(false);
        m_forecast.cancel();
        m_typing.start();
    };
    connect(&m_typing, &QTimer::timeout, this, [this] { run(m_forecast, true); });
    connect(m_file, &QLineEdit::textChanged, this, &ExportDialog::followName);
    connect(m_file, &QLineEdit::textChanged, this, [this] { m_typing.start(); });
    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::followFormat);
    for (const QComboBox* choice : {m_format, m_scope})
        connect(choice, &QComboBox::currentIndexChanged, this, forecast);
    for (const QCheckBox* option : {m_dropTextures, m_bake})
        connect(option, &QCheckBox::toggled, this, forecast);
    connect(&document.stage(), &Stage::sceneChanged, this, forecast);
    connect(&document, &QObject::destroyed, this, [this] { delete this; });
    showVerdict(Glyph::Info, tr("Checking what the format can hold…"));
    forecast();
    m_typing.stop();
    run(m_forecast, true);
}

void ExportDialog::buildForm() {
    m_file->setObjectName("file");
    m_format->setObjectName("format");
    m_scope->setObjectName("scope");
    m_dropTextures->setObjectName("dropTextures");
    m_bake->setObjectName("bake");
    addExportFormats(*m_format);
    m_format->setCurrentIndex(std::max(m_format->findData(Settings().value("export/format")), 0));
    m_file->setText(suggestedTarget());
    m_scope->addItem(tr("Whole scene"));
    if (const std::int64_t selected = std::ssize(m_document.stage().selection()); selected > 0)
        m_scope->addItem(tr("Selection: %1 and all below").arg(toQt(counted(selected, "node", "nodes"))));
    m_scope->setEnabled(m_scope->count() > 1);

    form().addRow(tr("&File:"), withBrowseButton(m_file, [this] {
                      const QString filter =
                          m_format->currentText().replace(QStringLiteral("(."), QStringLiteral("(*."));
                      chooseTarget(this, tr("Export To"), target(), filter, false,
                                   [this](const QString& file) { m_file->setText(file); });
                  }));
    form().addRow(tr("F&ormat:"), m_format);
    form().addRow(tr("Co&ntent:"), m_scope);
    form().addRow(QString(), m_dropTextures);
    form().addRow(QString(), m_bake);
    form().setRowVisible(m_dropTextures, m_document.missingTextureCount() > 0);
    m_file->setFocus();
}

/// Beside the source where that can be written, and never the source itself.
QString ExportDialog::suggestedTarget() const {
    const QFileInfo source(m_document.source().file);
    const bool besideSource = source.exists() && QFileInfo(source.path()).isWritable();
    const QDir folder(besideSource ? source.path() : Settings().value("export/folder", QDir::homePath()).toString());
    const QString stem = folder.filePath(QFileInfo(m_document.title()).completeBaseName());
    const QString extension = u'.' + m_format->currentData().toString();
    return QFileInfo(stem + extension) == source ? stem + tr("-export") + extension : stem + extension;
}

QString ExportDialog::target() const {
    QString file = m_file->text().trimmed();
    if (file.startsWith(QStringLiteral("~/")))
        file.replace(0, 1, QDir::homePath());
    file = QFileInfo(suggestedTarget()).dir().absoluteFilePath(file);
    return writableExtension(file).isEmpty() ? file + u'.' + m_format->currentData().toString() : file;
}

void ExportDialog::followFormat() {
    const QString file = m_file->text(), extension = m_format->currentData().toString();
    if (const QString typed = writableExtension(file); !typed.isEmpty() && typed != extension)
        m_file->setText(file.chopped(QFileInfo(file).suffix().size()) + extension);
}

void ExportDialog::followName() {
    if (const int row = m_format->findData(writableExtension(m_file->text())); row >= 0)
        m_format->setCurrentIndex(row);
}

void ExportDialog::run(Task& task, bool dryRun) {
    if (job().isRunning())
        return;
    const ExportOptions options{m_dropTextures->isChecked(), m_bake->isChecked(), dryRun};
    m_document.exportTo(task, target(), options, m_scope->currentIndex() > 0, [this, dryRun](const Exported& exported) {
        dryRun ? showForecast(exported) : showOutcome(exported);
    });
}

void ExportDialog::start() {
    if (QFileInfo::exists(target()) && !confirmReplace(this, target()))
        return;
    m_typing.stop();
    m_forecast.cancel();
    showVerdict(Glyph::Info, tr("Writing %1 and reading it back…").arg(QFileInfo(target()).fileName()));
    run(job(), false);
}

void ExportDialog::stopped() {
    showVerdict(Glyph::Info, tr("Stopped. No file is left half written."));
}

void ExportDialog::list(const Exported& exported) {
    std::vector<Finding> rows;
    for (const Diagnostic& diagnostic : exported.diagnostics) {
        // The remedies are worded for the command line.
        Finding& row = rows.emplace_back(findingOf(diagnostic));
        row.message.replace(" --search-path", tr(" Edit > Find Missing Textures"))
            .replace(" --drop-missing-textures", tr(" ticking “Leave out missing textures”"))
            .replace("(--bake)", tr("(the box above)"));
    }
    for (const Loss& loss : exported.losses)
        rows.push_back({Glyph::Warning, toQt(loss.message), exported.verified ? tr("dropped") : tr("will be dropped")});
    for (const Path& file : exported.verified ? exported.files : std::vector<Path>())
        rows.push_back(
            {Glyph::Verified, fromPath(file), QLocale().formattedDataSize(qint64(FileStamp::of(file).size), 1)});
    findings().setFindings(std::move(rows));
}

void ExportDialog::showForecast(const Exported& exported) {
    list(exported);
    const bool named = !m_file->text().trimmed().isEmpty(), refused = hasErrors(exported.diagnostics);
    startButton().setEnabled(named && !refused);
    if (!named)
        showVerdict(Glyph::Info, tr("Choose a file to write."));
    else if (refused)
        showVerdict(Glyph::Error, tr("It cannot be exported like this."));
    else if (!exported.losses.empty())
        showVerdict(Glyph::Warning, tr("This format cannot hold all of the scene."));
    else
        showVerdict(Glyph::Info, tr("Nothing will be lost."));
}

void ExportDialog::showOutcome(const Exported& exported) {
    list(exported);
    if (!exported.verified) {
        showVerdict(Glyph::Error, tr("The export failed, and no file was changed."));
        return;
    }
    m_written = true;
    showVerdict(Glyph::Verified,
                tr("Verified: %1 was written, read back, and matches the scene.").arg(QFileInfo(target()).fileName()));
    Settings settings;
    settings.setValue("export/format", m_format->currentData());
    settings.setValue("export/folder", QFileInfo(target()).path());
}

} // namespace cgscene
