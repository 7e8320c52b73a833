#include "filewatch.h"

#include "scenedocument.h"
#include "widgets/display.h"
#include "widgets/notices.h"

#include <QFileInfo>
#include <QSet>

namespace cgscene {

FileWatch::FileWatch(SceneDocument& document, Notices& notices, QObject* parent)
    : QObject(parent), m_document(document), m_notices(notices) {
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(300);
    connect(&m_quiet, &QTimer::timeout, this, &FileWatch::look);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_quiet, qOverload<>(&QTimer::start));
    // Other files may keep a folder busy for ever, so they do not put the look off.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_quiet.isActive())
            m_quiet.start();
    });
    connect(&document, &SceneDocument::attempted, this, [this] {
        if (!m_document.rejected())
            m_notices.withdraw("changedOnDisk");
        m_quiet.start();
    });
    connect(&document, &SceneDocument::relinked, this, &FileWatch::watch);
    m_quiet.start();
}

/// Folders too, since a file that is deleted or replaced by renaming drops out of the watch.
void FileWatch::watch() {
    QSet<QString> wanted;
    for (const auto& [path, stamp] : m_document.source().stamps)
        wanted << fromPath(path) << fromPath(path.parent_path());
    for (const QString& watched : m_watcher.files() + m_watcher.directories()) {
        if (!wanted.remove(watched))
            m_watcher.removePath(watched);
    }
    for (const QString& path : wanted) {
        if (QFileInfo::exists(path))
            m_watcher.addPath(path);
    }
}

void FileWatch::look() {
    watch();
    if (m_document.opening().isRunning()) {
        m_quiet.start();
        return;
    }
    if (!m_document.noteChangesOnDisk())
        return;
    const QString name = m_document.title();
    if (!QFileInfo::exists(m_document.source().file)) {
        m_notices.post("changedOnDisk", Glyph::Warning, tr("%1 is no longer on disk. The scene stays open.").arg(name));
    } else if (m_document.history().count() == 0) {
        m_document.reload();
    } else {
        m_notices.post("changedOnDisk", Glyph::Warning,
                       tr("%1 has changed on disk. Reloading discards your edits.").arg(name),
                       {{tr("Reload"), [this] { m_document.reload(); }},
                        {tr("Keep My Edits"), [this] { m_notices.withdraw("changedOnDisk"); }}});
    }
}

} // namespace cgscene
