// One scene with its edits and its selection. To embed a view of a file, and to hear how opening it went:
//
//     const auto document = plugin->createDocument();
//     layout->addWidget(document->createView());
//     document->open("room.fbx").then(window, [](const cgscene::sdk::Report& report) {
//         for (const auto& diagnostic : report.diagnostics)
//             qWarning() << diagnostic.code << diagnostic.message;
//     });
#pragma once

#include "snapshot.h"

#include <QFuture>
#include <QStringList>

#include <functional>

QT_FORWARD_DECLARE_CLASS(QUndoStack)
QT_FORWARD_DECLARE_CLASS(QWidget)

namespace cgscene::sdk {

struct Diagnostic {
    enum class Severity { Error, Warning, Info };

    Severity severity = Severity::Error;
    QString code;    ///< Fixed, such as "duplicate-parent".
    QString message; ///< Plain text for the user.
    QList<int> nodes;
    int line = 0; ///< From 1; 0 where there is none.
};

/// Something that the format of an export cannot hold.
struct Loss {
    QString what; ///< Fixed, such as "animation".
    qint64 count = 0;
    QString message;
};

/// How a request went. One that fails changes nothing, in the document or on disk.
struct Report {
    bool ok = false;
    QList<Diagnostic> diagnostics;
    QList<Loss> losses;
    bool verified = false; ///< An export was read back and found to match.
};

struct OpenOptions {
    QStringList searchPaths; ///< Further folders in which the model may find its textures and buffers.
};

struct ExportOptions {
    bool selectionOnly = false;
    bool dropMissingTextures = false;
    bool bake = false;   ///< Folds transforms that CGSCENE1 cannot hold into copies of the meshes.
    bool dryRun = false; ///< Reports the losses and writes nothing.
};

/// Use it from the application's main thread. Destroying it cancels its work and deletes its views.
///
/// A future reports progress from 0 to 1000, can be cancelled, and may be waited for on any thread. A cancelled one has
/// no result.
class Document {
public:
    enum class Change { Scene, Selection };

    virtual ~Document() = default;

    /// Replaces the scene and clears the undo stack. Cancels an earlier `open` that is still running.
    virtual QFuture<Report> open(const QString& file, const OpenOptions& options = {}) = 0;
    /// The same for a scene of the host's own, which is validated like a file.
    virtual Report setScene(const Scene& scene) = 0;
    /// Writes the scene as it is now, in the format of the file's extension, and verifies it.
    virtual QFuture<Report> exportTo(const QString& file, const ExportOptions& options = {}) = 0;

    /// Costs nothing, however large the scene. Null while there is none.
    virtual SnapshotPtr snapshot() = 0;
    virtual QList<int> selection() = 0;
    virtual void setSelection(const QList<int>& nodes) = 0;

    /// Each edit is one step on the undo stack, which is clean while there are no unexported edits.
    virtual QUndoStack* undoStack() = 0;
    /// The keys of an animated node go along.
    virtual Report setLocal(int node, const Matrix& local) = 0;
    virtual Report rename(int node, const QString& name) = 0;
    /// Keeps the world placement. A parent of -1 makes them roots.
    virtual Report reparent(const QList<int>& nodes, int parent) = 0;
    /// Removes all below them too, and renumbers the rest.
    virtual Report remove(const QList<int>& nodes) = 0;

    /// Calls back after each change, for as long as `context` lives.
    virtual void onChange(QObject* context, std::function<void(Change)> callback) = 0;

    /// The whole workbench, to embed or to show as a window. Its shortcuts work only while it has the focus.
    virtual QWidget* createView(QWidget* parent = nullptr) = 0;
    /// Modal. Returns whether a file was written.
    virtual bool showExportDialog(QWidget* parent) = 0;
    /// If there are unexported edits, asks the user what to do. Returns whether the document may go.
    virtual bool confirmClose(QWidget* parent) = 0;
};

} // namespace cgscene::sdk
