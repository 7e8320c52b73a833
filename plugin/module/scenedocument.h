#pragma once

#include "formats/exporter.h"
#include "formats/importer.h"
#include "widgets/stage.h"

#include <QUndoStack>

namespace cgscene {

namespace sdk {
struct Report;
}

/// Tells one version of a file from another. All that is missing has the default stamp.
struct FileStamp {
    std::filesystem::file_time_type written{};
    std::uintmax_t size = 0;

    static FileStamp of(const Path& path);
    bool operator==(const FileStamp&) const = default;
};

/// A stage with its file and its undo stack. It needs no widgets.
class SceneDocument : public QObject {
    Q_OBJECT

public:
    /// One attempt to get a scene.
    struct Source {
        QString file; ///< Absolute; empty for a scene that the host handed in.
        ImportOptions options;
        const Format* format = nullptr;
        Diagnostics diagnostics;
        std::map<Path, FileStamp> stamps; ///< Of every file that was read.
        int missingTextures = 0;
    };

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
    bool noteChangesOnDisk();

    /// Returns why not, if it is refused.
    Diagnostics apply(const Edit& edit);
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

    static std::shared_ptr<Loaded> prepare(Source source, EvaluationPtr scene);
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
