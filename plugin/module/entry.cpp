#include "dialogs.h"
#include "hostdocument.h"

#include <cgscene/plugin.h>

namespace cgscene {

/// What QPluginLoader hands to the host.
class PluginEntry : public QObject, public sdk::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID CGSCENE_PLUGIN_IID)
    Q_INTERFACES(cgscene::sdk::Plugin)

public:
    std::unique_ptr<sdk::Document> createDocument() override { return makeHostDocument(); }
    sdk::SnapshotPtr showImportDialog(QWidget* parent, const QString& file) override {
        return runImportDialog(parent, file);
    }
    QStringList importExtensions() const override { return cgscene::importExtensions(); }
    QStringList exportExtensions() const override { return cgscene::exportExtensions(); }
};

} // namespace cgscene

#include "entry.moc"
