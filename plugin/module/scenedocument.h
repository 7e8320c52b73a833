#pragma once

#include "formats/exporter.h"
#include "source.h"
#include "widgets/stage.h"

#include <QUndoStack>

namespace cgscene {

namespace sdk {
struct Report;
}

/// A stage with its file and its undo stack. It needs no widgets.
class SceneDocument : public QObject {
    Q_OBJECT

public:
    SceneDocument();

    Stage& stage() { return m_stage; }
    QUndoStack& history() { return m_history; }
    const Source& source() const { return m_source; }
    /// The last attempt, if it failed and so left the scene as it was.
    const std::optional<Source>& rejected() const { return m_rejected; }
    /// The file's name, or "Untitled".
    QString title() const;
    /// The source's diagnostics, less those of textures that have been relinked.
    Diagnostics problems() const;
    int missingTextureCount() const;

    Task& opening() { return m_opening; }
    const QString& openingFile() const { return m_openingFile; }
    QFuture<sdk::Report> open(const QString& file, ImportOptions options = {},
                              Stage::Arrival arrival = Stage::Arrival::Opened);
    void reload();
    Diagnostics take(const std::function<Scene()>& makeScene);
    /// Whether any file of the source has changed since it was read, or since this was last asked.
    bool noteChangesOnDisk() { return m_source.noteChanges(); }

    /// Returns why not, if it is refused. A host counts on one undo step for each edit; a user expects none for an edit
    /// that changes nothing.
    Diagnostics apply(const Edit& edit, bool alwaysAStep);
    /// An edit that takes a while: `relinked` says how it went.
    void relinkTextures(const QString& folder);

    QFuture<sdk::Report> exportTo(Task& task, const QString& file, ExportOptions options, bool selectionOnly,
                                  std::function<void(const Exported&)> done = {});

Q_SIGNALS:
    /// An attempt has ended, with a new `source` or a new `rejected`.
    void attempted();
    void relinked(int found);

private:
    struct Loaded {
        Source source;
        EvaluationPtr scene;
        Outline outline;
    };

    /// Never throws.
    static std::shared_ptr<Loaded> load(Source source, const std::function<EvaluationPtr(Source&)>& getScene);
    Table<Image> images() const;
    /// Applies an edit of the user's, or tells them why not.
    bool request(const Edit& edit);
    void adopt(const Relinked& result, const Path& folder);
    void adopt(Loaded& loaded, Stage::Arrival arrival);

    Stage m_stage;
    QUndoStack m_history;
    Source m_source;
    std::optional<Source> m_rejected;
    QString m_openingFile;
    Task m_opening;
    Task m_relinking;
};

} // namespace cgscene
