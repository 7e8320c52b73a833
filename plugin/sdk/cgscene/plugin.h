// The way in. To let the user choose, inspect and fix a scene, and then take it over:
//
//     const auto [plugin, error] = cgscene::sdk::loadPlugin();
//     if (!plugin)
//         return showError(error);
//     if (const auto scene = plugin->showImportDialog(window))
//         qInfo() << scene->nodeCount() << "nodes";
#pragma once

#include "document.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonObject>
#include <QPluginLoader>

/// The number changes whenever anything in these headers does.
#define CGSCENE_PLUGIN_IID "org.cgscene.Plugin/2"

namespace cgscene::sdk {

/// Use it from the application's main thread. Widgets need a QApplication; all else works with a QCoreApplication.
class Plugin {
public:
    virtual ~Plugin() = default;

    virtual std::unique_ptr<Document> createDocument() = 0;
    /// Shows the workbench as a modal dialog, on `file` if one is given. Null if the user cancels.
    virtual SnapshotPtr showImportDialog(QWidget* parent, const QString& file = {}) = 0;
    /// In lower case, without the dot.
    virtual QStringList importExtensions() const = 0;
    virtual QStringList exportExtensions() const = 0;
};

} // namespace cgscene::sdk

Q_DECLARE_INTERFACE(cgscene::sdk::Plugin, CGSCENE_PLUGIN_IID)

namespace cgscene::sdk {

struct LoadedPlugin {
    Plugin* plugin = nullptr; ///< Lives as long as the application. Do not delete it.
    QString error;            ///< Why there is none, in words for the user.
};

/// Beside the program, in ../lib/cgscene from there, and where the CMake package was installed.
inline QStringList pluginFolders() {
    const QString program = QCoreApplication::applicationDirPath();
    QStringList folders{program, QDir::cleanPath(program + QStringLiteral("/../lib/cgscene"))};
#ifdef CGSCENE_PLUGIN_DIR
    folders.append(QString::fromUtf8(CGSCENE_PLUGIN_DIR));
#endif
    return folders;
}

/// Loads the plugin from the first folder that has one. No code of a plugin of another version is run.
inline LoadedPlugin loadPlugin(const QStringList& folders = pluginFolders()) {
    for (const QString& folder : folders) {
        QPluginLoader loader(QDir(folder).absoluteFilePath(QStringLiteral("cgscene-plugin")));
        if (loader.fileName().isEmpty())
            continue;
        const QString needed = QStringLiteral(CGSCENE_PLUGIN_IID);
        const QString offered = loader.metaData().value(QStringLiteral("IID")).toString();
        if (!offered.isEmpty() && offered != needed) {
            return {nullptr, QObject::tr("The plugin %1 has the interface %2, but this program needs %3. "
                                         "Install the version of cgscene that the program was built for.")
                                 .arg(loader.fileName(), offered, needed)};
        }
        if (auto* plugin = qobject_cast<Plugin*>(loader.instance()))
            return {plugin, {}};
        return {nullptr, QObject::tr("The plugin %1 cannot be loaded. Install cgscene again. (%2)")
                             .arg(loader.fileName(), loader.errorString())};
    }
    return {nullptr, QObject::tr("The cgscene plugin is missing: there is no cgscene-plugin library in %1.")
                         .arg(folders.join(QObject::tr(" or ")))};
}

} // namespace cgscene::sdk
