// preview-host [OUT]: hands in a scene of its own, and shows it, or exports it if a file is named.
#include <cgscene/plugin.h>

#include <QApplication>
#include <QWidget>

int main(int argc, char** argv) {
    const QApplication app(argc, argv);
    const auto [plugin, error] = cgscene::sdk::loadPlugin();
    if (!plugin) {
        qCritical("%s", qPrintable(error));
        return 1;
    }
    cgscene::sdk::Scene scene;
    scene.materials = {{.name = "Canvas", .baseColor = {0.9F, 0.3F, 0.1F, 1}, .doubleSided = true}};
    scene.meshes = {{"Sail", {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}, .material = 0}}}};
    scene.nodes = {{"Boat"}, {.name = "Main", .parent = 0, .mesh = 0}, {.name = "Jib", .parent = 0, .mesh = 0}};
    scene.nodes[2].local(0, 0) = -0.7;

    const auto document = plugin->createDocument();
    if (!document->setScene(scene).ok)
        return 1;
    if (argc > 1)
        return document->exportTo(QApplication::arguments().at(1)).result().verified ? 0 : 1;
    document->createView()->show();
    return QApplication::exec();
}
