#pragma once

#include <QCoreApplication>
#include <QFileSystemWatcher>
#include <QTimer>

namespace cgscene {

class Notices;
class SceneDocument;

/// Reloads a document once its files have changed and come to rest, or asks first if that would lose edits.
class FileWatch : public QObject {
    Q_DECLARE_TR_FUNCTIONS(cgscene::FileWatch)

public:
    FileWatch(SceneDocument& document, Notices& notices, QObject* parent);

private:
    void watch();
    void look();

    SceneDocument& m_document;
    Notices& m_notices;
    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
};

} // namespace cgscene
