#include "dialogs.h"

#include "exportdialog.h"
#include "formats/formats.h"
#include "widgets/display.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

namespace cgscene {
namespace {

QStringList extensionsOf(const Format& format) {
    QStringList extensions;
    for (const std::string& extension : format.extensions)
        extensions.append(toQt(extension));
    return extensions;
}

QString nameFilter(const QString& name, const QStringList& extensions) {
    return QStringLiteral("%1 (*.%2)").arg(name, extensions.join(QStringLiteral(" *.")));
}

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, const QString& start, const Chosen& chosen) {
    auto* dialog = new QFileDialog(parent, title, start);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(820, 520);
    // Queued, so that the dialog has gone before the next question comes.
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen, Qt::QueuedConnection);
    return dialog;
}

QMessageBox* makeQuestion(QWidget* parent, const QString& title, const QString& text,
                          QMessageBox::StandardButtons buttons) {
    auto* box = new QMessageBox(QMessageBox::Warning, title, text, buttons, parent);
    box->setTextFormat(Qt::PlainText);
    for (QAbstractButton* button : box->buttons())
        button->setIcon({});
    return box;
}

} // namespace

QStringList recentFiles() {
    return Settings().value("recentFiles").toStringList();
}

void rememberFile(const QString& file) {
    constexpr int mostFiles = 10;
    QStringList files = QStringList{file} + recentFiles();
    files.removeDuplicates();
    Settings().setValue("recentFiles", files.mid(0, mostFiles));
}

QStringList importExtensions() {
    QStringList extensions;
    for (const Format& format : formats())
        extensions += format.read ? extensionsOf(format) : QStringList();
    return extensions;
}

QStringList exportExtensions() {
    QStringList extensions;
    for (const Format& format : formats())
        extensions += format.write ? extensionsOf(format).first(1) : QStringList();
    return extensions;
}

void addExportFormats(QComboBox& choices) {
    for (const QString& extension : exportExtensions()) {
        const Format* format = formatOf(toPath(QStringLiteral("scene.") + extension));
        choices.addItem(QStringLiteral("%1 (.%2)").arg(toQt(format->name), extension), extension);
    }
}

void chooseScene(QWidget* parent, const QString& title, const Chosen& chosen) {
    QStringList filters{nameFilter(QObject::tr("All 3D scenes"), importExtensions())};
    for (const Format& format : formats())
        filters.append(nameFilter(toQt(format.name), extensionsOf(format)));
    filters.append(QObject::tr("All files (*)"));
    QFileDialog* dialog = makeFileDialog(parent, title, QFileInfo(recentFiles().value(0)).path(), chosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    dialog->setNameFilters(filters);
    dialog->open();
}

void chooseFolder(QWidget* parent, const QString& title, const QString& start, const Chosen& chosen) {
    QFileDialog* dialog = makeFileDialog(parent, title, start, chosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void chooseTarget(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                  bool asksToReplace, const Chosen& chosen) {
    QFileDialog* dialog = makeFileDialog(parent, title, suggestion, chosen);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite, !asksToReplace);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog->setNameFilter(filter);
    dialog->open();
}

QWidget* withBrowseButton(QLineEdit* field, const std::function<void()>& browse) {
    auto* row = new QWidget;
    auto* button = new QPushButton(QObject::tr("Browse…"));
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, row, browse);
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(field, 1);
    layout->addWidget(button);
    row->setFocusProxy(field);
    return row;
}

int runModal(QDialog* dialog) {
    const QPointer<QDialog> alive(dialog);
    const int result = dialog->exec();
    delete alive.data();
    return result;
}

bool confirmReplace(QWidget* parent, const QString& file) {
    const QString text = QObject::tr("%1 already exists. Replace it?").arg(QFileInfo(file).fileName());
    QMessageBox* box = makeQuestion(parent, QObject::tr("Replace File"), text, QMessageBox::Yes | QMessageBox::Cancel);
    box->button(QMessageBox::Yes)->setText(QObject::tr("&Replace"));
    box->setDefaultButton(QMessageBox::Cancel);
    return runModal(box) == QMessageBox::Yes;
}

bool confirmDiscard(QWidget* parent, SceneDocument& document) {
    if (document.history().isClean())
        return true;
    const QPointer<SceneDocument> alive(&document);
    const QString text = QObject::tr("%1 has edits that have not been exported.").arg(document.title());
    QMessageBox* box = makeQuestion(parent, QObject::tr("Unexported Edits"), text,
                                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    box->button(QMessageBox::Save)->setText(QObject::tr("&Export…"));
    box->button(QMessageBox::Discard)->setText(QObject::tr("&Discard Edits"));
    box->setDefaultButton(QMessageBox::Save);
    const int answer = runModal(box);
    if (alive && answer == QMessageBox::Save)
        runModal(new ExportDialog(document, parent));
    return alive && (answer == QMessageBox::Discard || document.history().isClean());
}

void showControls(QWidget* parent) {
    const std::vector<std::pair<QString, QString>> rows{
        {QObject::tr("Orbit"), QObject::tr("Drag with the left or middle button, or press the arrow keys")},
        {QObject::tr("Pan"), QObject::tr("Right drag, Shift+drag, Alt+middle drag, or Shift+arrow keys")},
        {QObject::tr("Zoom"), QObject::tr("Wheel, Ctrl+drag, Alt+right drag, or + and −")},
        {QObject::tr("Select"), QObject::tr("Click; Shift+click or Ctrl+click adds and removes")},
        {QObject::tr("Frame"), QObject::tr("F or double-click for the selection; A or Home for everything")},
        {QObject::tr("Views"), QObject::tr("1 front, 3 right, 7 top, with Ctrl the opposite; 5 orthographic")},
        {QObject::tr("Tools"), QObject::tr("Q select, W move, E rotate, R scale; Ctrl snaps, Esc cancels")},
        {QObject::tr("Reparent"), QObject::tr("Drag in the outliner, or select the parent last and press P")},
        {QObject::tr("Hide"), QObject::tr("H hides, Shift+H isolates, Alt+H shows all")}};
    QString table;
    for (const auto& [action, keys] : rows)
        table += QStringLiteral("<tr><td><b>%1</b></td><td style='white-space:nowrap'>%2</td></tr>").arg(action, keys);
    auto* box =
        new QMessageBox(QMessageBox::NoIcon, QObject::tr("Mouse and Keys"),
                        QStringLiteral("<table cellpadding='4'>%1</table>").arg(table), QMessageBox::Close, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace cgscene
