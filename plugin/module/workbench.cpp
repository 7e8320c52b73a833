#include "workbench.h"

#include "advice.h"
#include "comparison.h"
#include "dialogs.h"
#include "filewatch.h"
#include "folderdialog.h"
#include "problems.h"
#include "statusbar.h"
#include "welcome.h"
#include "widgets/display.h"
#include "widgets/inspector.h"
#include "widgets/notices.h"
#include "widgets/outliner.h"
#include "widgets/timeline.h"
#include "widgets/viewport.h"

#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QDockWidget>
#include <QDropEvent>
#include <QImageWriter>
#include <QInputDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QSaveFile>
#include <QScreen>
#include <QStackedWidget>

#include <cgscene/document.h>

namespace cgscene {
namespace {

QString droppedPath(const QDropEvent& event) {
    return event.mimeData()->urls().value(0).toLocalFile();
}

/// Throws a Failure.
void writePicture(const Shot& shot, const QString& target) {
    Renderer renderer;
    Frame frame;
    const Picture picture = drawShot(renderer, frame, shot);
    QSaveFile file(target);
    QImageWriter writer(&file, QFileInfo(target).suffix().toLatin1());
    QString reason = picture.error;
    if (reason.isEmpty() && !(file.open(QIODevice::WriteOnly) && writer.write(picture.image) && file.commit()))
        reason = file.error() == QFile::NoError ? writer.errorString() : file.errorString();
    if (!reason.isEmpty())
        fail(Code::WriteFailed, QObject::tr("%1 could not be saved: %2").arg(target, reason).toStdString());
}

} // namespace

Workbench::Workbench(SceneDocument& document, QWidget* parent)
    : QMainWindow(parent), m_document(document), m_stage(document.stage()), m_notices(new Notices),
      m_viewport(new Viewport(m_stage)), m_timeline(new Timeline(m_stage)), m_outliner(new Outliner(m_stage)),
      m_problems(new Problems(document)), m_comparison(new Comparison(document)) {
    setObjectName("workbench");
    setWindowFlag(Qt::Window, parent == nullptr);
    setWindowIcon(QIcon::fromTheme("cgscene", icon(Glyph::Mesh)));
    setAcceptDrops(true);
    buildCenter();
    buildDocks();
    buildMenus();
    setStatusBar(new StatusBar(document, *m_problems, *m_problemsDock->toggleViewAction()));
    m_defaultLayout = saveState();
    const Settings settings;
    restoreState(settings.value("workbench/layout").toByteArray());
    if (!parent && !restoreGeometry(settings.value("workbench/geometry").toByteArray()))
        resize(Workbench::sizeHint().boundedTo(screen()->availableSize() * 0.92));
    m_comparisonDock->hide();

    new FileWatch(document, *m_notices, this);
    new Advice(document, *m_notices, {[this] { action("figure")->setChecked(true); }, [this] { relinkTextures(); }},
               this);
    connect(&document, &SceneDocument::attempted, this, &Workbench::afterAttempt);
    connect(&document.history(), &QUndoStack::cleanChanged, this, [this](bool clean) { setWindowModified(!clean); });
    connect(&m_saving, &Task::failed, &m_stage, &Stage::refused);
    afterAttempt();
}

Workbench::~Workbench() {
    if (m_wasShown) {
        Settings settings;
        settings.setValue("workbench/layout", saveState());
        if (isWindow())
            settings.setValue("workbench/geometry", saveGeometry());
    }
    // The panels go after this object's members, and their last signals must not reach it.
    for (const QObject* child : findChildren<QObject*>())
        child->disconnect(this);
    m_stage.disconnect(this);
    if (m_stage.ghost())
        m_stage.setGhost(nullptr);
    if (m_stage.isPosed())
        m_stage.setPose({});
}

void Workbench::buildCenter() {
    m_pages = new QStackedWidget;
    m_pages->addWidget(makeWelcomePage([this] { browse(); }, [this](const QString& file) { open(file); }));
    m_pages->addWidget(m_viewport);
    auto* center = new QWidget;
    auto* layout = new QVBoxLayout(center);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notices);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_timeline);
    setCentralWidget(center);
    // Shortcuts work only while the focus is somewhere inside.
    m_pages->widget(0)->setFocusPolicy(Qt::ClickFocus);
    m_pages->widget(0)->setFocus();
}

QDockWidget* Workbench::addDock(const char* name, const QString& title, Qt::DockWidgetArea area, QWidget* content) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(name);
    // One that floated would be a window of its own, outside the reach of the shortcuts.
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

void Workbench::buildDocks() {
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    m_outlinerDock = addDock("outlinerDock", tr("Outliner"), Qt::LeftDockWidgetArea, m_outliner);
    addDock("inspectorDock", tr("Inspector"), Qt::RightDockWidgetArea, new Inspector(m_stage));
    m_problemsDock = addDock("problemsDock", tr("Problems"), Qt::BottomDockWidgetArea, m_problems);
    m_comparisonDock = addDock("comparisonDock", tr("Differences"), Qt::BottomDockWidgetArea, m_comparison);
    m_comparisonDock->setFeatures(QDockWidget::DockWidgetMovable);
    tabifyDockWidget(m_problemsDock, m_comparisonDock);
    m_problemsDock->hide();
    m_comparisonDock->hide();
    connect(m_comparison, &Comparison::ended, m_comparisonDock, &QWidget::hide);
}

void Workbench::afterAttempt() {
    const bool deservesLook = m_problems->summary().glyph <= Glyph::Warning;
    m_problemsDock->setVisible(deservesLook);
    if (deservesLook)
        m_problemsDock->raise();
    // While there is no scene, the reasons why get its room.
    if (deservesLook && m_pages->currentWidget() != m_viewport) {
        const int room = m_stage.rest() ? m_problemsDock->sizeHint().height() : height() * 2 / 5;
        resizeDocks({m_problemsDock}, {room}, Qt::Vertical);
    }
    // Qt takes "[*]" for the place of the modified mark, and "[*][*]" for those letters.
    setWindowTitle(m_stage.rest() ? m_document.title().replace("[*]", "[*][*]") + "[*]" : QStringLiteral("cgscene"));
    setWindowModified(!m_document.history().isClean());
    if (m_stage.rest() && m_pages->currentWidget() != m_viewport) {
        const bool takesFocus = isWindow() || isAncestorOf(window()->focusWidget());
        m_pages->setCurrentWidget(m_viewport);
        if (takesFocus)
            m_viewport->setFocus();
    }
    if (!m_document.rejected() && !m_document.source().file.isEmpty())
        rememberFile(m_document.source().file);
}

void Workbench::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    m_wasShown = true;
    action("closeWindow")->setVisible(isWindow());
    if (isWindow())
        return;
    // The desktop's menu bar, and Alt with a letter, belong to the host's own menus.
    menuBar()->setNativeMenuBar(false);
    for (QAction* title : qobject_cast<QMainWindow*>(window()) ? menuBar()->actions() : QList<QAction*>())
        title->setText(title->text().remove(u'&'));
}

void Workbench::closeEvent(QCloseEvent* event) {
    event->setAccepted(confirmDiscard(this, m_document));
}

void Workbench::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPath(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void Workbench::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Later, so that a question does not hold up the program that the file came from.
    QTimer::singleShot(
        0, this, [this, path = droppedPath(*event)] { QFileInfo(path).isDir() ? convertFolder(path) : open(path); });
}

void Workbench::browse() {
    chooseScene(this, tr("Open"), [this](const QString& file) { open(file); });
}

void Workbench::open(const QString& file) {
    if (confirmDiscard(this, m_document))
        m_document.open(file);
}

void Workbench::convertFolder(const QString& folder) {
    auto* dialog = new FolderDialog(folder, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
}

void Workbench::compare() {
    chooseScene(this, tr("Compare With"), [this](const QString& file) {
        m_comparison->compareWith(file);
        m_comparisonDock->show();
        m_comparisonDock->raise();
    });
}

void Workbench::savePicture() {
    const QString suggestion =
        QFileInfo(m_document.source().file)
            .dir()
            .filePath(QFileInfo(m_document.title()).completeBaseName() + QStringLiteral("-view.png"));
    chooseTarget(this, tr("Save Picture"), suggestion, tr("Pictures (*.png *.jpg)"), true, [this](const QString& file) {
        m_saving.start([this, shot = m_viewport->stillShot(), file](const Progress&) {
            writePicture(shot, file);
            return [this, file] { statusBar()->showMessage(tr("Saved %1").arg(file), 5000); };
        });
    });
}

void Workbench::relinkTextures() {
    chooseFolder(this, tr("Folder with the Missing Textures"), QFileInfo(m_document.source().file).path(),
                 [this](const QString& folder) { m_document.relinkTextures(folder); });
}

void Workbench::scaleByFactor() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Scale Scene"));
    dialog->setLabelText(tr("The scene measures about %1.\nMultiply by:").arg(sizeText(m_stage.rest()->sceneBox())));
    dialog->setDoubleDecimals(6);
    dialog->setDoubleRange(1e-6, 1e6);
    dialog->setDoubleValue(1);
    connect(dialog, &QInputDialog::doubleValueSelected, this,
            [this](double factor) { editAndFrame(unitScaleEdit(factor)); });
    dialog->open();
}

void Workbench::editAndFrame(const Edit& edit) {
    Q_EMIT m_stage.editRequested(edit);
    m_viewport->frameAll();
}

} // namespace cgscene
