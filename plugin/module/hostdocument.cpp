#include "hostdocument.h"

#include "dialogs.h"
#include "exportdialog.h"
#include "fromsdk.h"
#include "snapshot.h"
#include "tosdk.h"
#include "widgets/display.h"
#include "workbench.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QPushButton>

namespace cgscene {
namespace {

class HostDocument : public sdk::Document {
public:
    ~HostDocument() override {
        for (const QPointer<QWidget>& view : m_views)
            delete view.data();
    }

    QFuture<sdk::Report> open(const QString& file, const sdk::OpenOptions& options) override {
        ImportOptions import;
        for (const QString& folder : options.searchPaths)
            import.searchPaths.push_back(toPath(folder));
        return settled().open(file, import);
    }

    sdk::Report setScene(const sdk::Scene& scene) override {
        return toReport(settled().take([&scene] { return fromSdk(scene); }));
    }

    QFuture<sdk::Report> exportTo(const QString& file, const sdk::ExportOptions& options) override {
        SceneDocument& document = settled();
        auto* task = new Task(&m_exports);
        QObject::connect(task, &Task::runningChanged, task, [task](bool running) {
            if (!running)
                task->deleteLater();
        });
        return document.exportTo(*task, file, {options.dropMissingTextures, options.bake, options.dryRun},
                                 options.selectionOnly);
    }

    sdk::SnapshotPtr snapshot() override { return makeSnapshot(settled().stage().rest()); }

    QList<int> selection() override {
        const std::vector<int>& nodes = settled().stage().selection();
        return {nodes.begin(), nodes.end()};
    }

    void setSelection(const QList<int>& nodes) override { settled().stage().select({nodes.begin(), nodes.end()}); }

    QUndoStack* undoStack() override { return &settled().history(); }

    sdk::Report setLocal(int node, const sdk::Matrix& local) override {
        const auto set = [&](const Evaluation& before) { return withLocal(before.scene(), node, fromSdk(local)); };
        return apply({QObject::tr("Transform"), set});
    }

    sdk::Report rename(int node, const QString& name) override { return apply(renameEdit(node, name)); }

    sdk::Report reparent(const QList<int>& nodes, int parent) override {
        return apply(reparentEdit({nodes.begin(), nodes.end()}, parent));
    }

    sdk::Report remove(const QList<int>& nodes) override { return apply(deleteEdit({nodes.begin(), nodes.end()})); }

    void onChange(QObject* context, std::function<void(Change)> callback) override {
        // Queued, so that the host may edit, or even destroy the document, from the callback.
        const auto tell = [alive = QPointer(&m_document), callback = std::move(callback)](Change change) {
            return [=] {
                if (alive)
                    callback(change);
            };
        };
        const Stage* stage = &m_document.stage();
        QObject::connect(stage, &Stage::sceneChanged, context, tell(Change::Scene), Qt::QueuedConnection);
        QObject::connect(stage, &Stage::selectionChanged, context, tell(Change::Selection), Qt::QueuedConnection);
    }

    QWidget* createView(QWidget* parent) override {
        m_views.removeAll(nullptr);
        return m_views.emplace_back(new Workbench(settled(), parent));
    }

    bool showExportDialog(QWidget* parent) override {
        return runModal(new ExportDialog(settled(), parent)) == QDialog::Accepted;
    }

    bool confirmClose(QWidget* parent) override { return confirmDiscard(parent, settled()); }

private:
    /// A host that has waited for a future expects its effect at once, not after the next turn of the event loop.
    SceneDocument& settled() {
        for (Task* task : m_exports.findChildren<Task*>())
            task->settle();
        m_document.opening().settle();
        return m_document;
    }

    sdk::Report apply(const Edit& edit) { return toReport(settled().apply(edit, true)); }

    SceneDocument m_document;
    QObject m_exports; ///< The parent of their tasks.
    QList<QPointer<QWidget>> m_views;
};

class ImportDialog : public QDialog {
public:
    ImportDialog(const QString& file, QWidget* parent, sdk::SnapshotPtr& result)
        : QDialog(parent), m_workbench(m_document, this) {
        setObjectName("importDialog");
        setWindowTitle(QObject::tr("Import Scene"));
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        buttons->setContentsMargins(8, 0, 8, 8);
        QPushButton* import = buttons->button(QDialogButtonBox::Ok);
        import->setText(QObject::tr("&Import"));
        for (QAbstractButton* button : buttons->buttons())
            button->setIcon({});
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addWidget(&m_workbench, 1);
        layout->addWidget(buttons);

        const auto allow = [this, import] {
            import->setEnabled(m_document.stage().rest() && !m_document.opening().isRunning());
        };
        connect(&m_document, &SceneDocument::attempted, this, allow);
        connect(&m_document.opening(), &Task::runningChanged, this, allow);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this, &result] {
            result = makeSnapshot(m_document.stage().rest());
            accept();
        });
        allow();
        if (file.isEmpty())
            QTimer::singleShot(0, &m_workbench, &Workbench::browse);
        else
            m_document.open(file);
    }

    void reject() override {
        if (confirmDiscard(this, m_document))
            QDialog::reject();
    }

protected:
    /// Enter ends a number or a name, and must not also end the dialog.
    void keyPressEvent(QKeyEvent* event) override {
        if (event->matches(QKeySequence::Cancel))
            QDialog::keyPressEvent(event);
    }

private:
    SceneDocument m_document;
    Workbench m_workbench;
};

} // namespace

std::unique_ptr<sdk::Document> makeHostDocument() {
    return std::make_unique<HostDocument>();
}

sdk::SnapshotPtr runImportDialog(QWidget* parent, const QString& file) {
    sdk::SnapshotPtr result;
    runModal(new ImportDialog(file, parent, result));
    return result;
}

} // namespace cgscene
