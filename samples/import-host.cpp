// import-host [FILE]: shows the import dialog, and takes over the nodes, meshes, materials and lights.
#include <cgscene/plugin.h>

#include <QApplication>

int main(int argc, char** argv) {
    const QApplication app(argc, argv);
    const auto [plugin, error] = cgscene::sdk::loadPlugin();
    if (!plugin) {
        qCritical("%s", qPrintable(error));
        return 1;
    }
    const cgscene::sdk::SnapshotPtr snapshot = plugin->showImportDialog(nullptr, QApplication::arguments().value(1));
    if (!snapshot)
        return 0;
    const cgscene::sdk::Scene scene = snapshot->toScene();
    for (int index = 0; index < scene.nodes.size(); ++index) {
        const cgscene::sdk::Node& node = scene.nodes[index];
        qInfo() << node.name << "under" << node.parent << "at height" << snapshot->world(index)(1, 3);
        for (const cgscene::sdk::Primitive& part : scene.meshes.value(node.mesh).primitives)
            qInfo() << "   " << part.positions.size() << "vertices of" << scene.materials.value(part.material).name;
        if (node.light >= 0)
            qInfo() << "    a light of intensity" << scene.lights[node.light].intensity;
    }
}
