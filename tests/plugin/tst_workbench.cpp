#include "host.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QTest>
#include <QUndoStack>
#include <QVBoxLayout>

#include <cgscene/plugin.h>

using namespace cgscene;
using namespace cgscene::test;

namespace {

QString write(const sdk::Scene& scene, const Path& path) {
    const auto document = plugin().createDocument();
    document->setScene(scene);
    return document->exportTo(qt(path)).result().verified ? qt(path) : QString();
}

bool says(QWidget& dialog, const QString& words) {
    return eventually([&] { return dialog.findChild<QLabel*>("verdict")->text().contains(words); });
}

void exportAs(QWidget& dialog, const QString& file) {
    typeInto(dialog.findChild<QWidget*>("file"), file);
    QVERIFY(eventually([&] { return clickButton(dialog, "Export"); }));
    QVERIFY(says(dialog, "Verified"));
    QVERIFY(clickButton(dialog, "Close"));
}

/// A fence with a colour, an opacity and a roughness map. Those named lie beside it, and the others in `elsewhere`.
QString writeFence(const Scratch& scratch, const Scratch& elsewhere, const QStringList& beside) {
    for (const auto& [name, color] :
         {std::pair{"wood.png", red}, {"gaps.png", 0xff404040}, {"rough.png", 0xff909090}}) {
        QImage map(2, 2, QImage::Format_RGB32);
        map.fill(color);
        map.save(qt((beside.contains(name) ? scratch : elsewhere).write(std::string("model/") + name, "")));
    }
    scratch.write("model/fence.mtl", "newmtl planks\nKd 1 1 1\nmap_Kd wood.png\nmap_d gaps.png\nmap_Pr rough.png\n");
    return qt(scratch.write("model/fence.obj", "mtllib fence.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                               "o Fence\nusemtl planks\nf 1/1 2/1 3/1\n"));
}

void relink(const Host& host, const Scratch& folder) {
    host.trigger("relink");
    answerFileDialog(qt(folder.path()));
    QVERIFY(eventually([&] { return host.document->undoStack()->undoText() == "Relink Textures"; }));
}

} // namespace

class WorkbenchTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { isolateSettings(); }

private Q_SLOTS:
    void init() { forgetSettings(); }

    void doesAnArtistsWholeJob() {
        const Scratch scratch;
        const Host host;
        QVERIFY(host.find("welcome")->isVisible());
        host.press(Qt::CTRL | Qt::Key_O);
        answerFileDialog(caseFile("formats/blender-room/room.fbx"));
        QVERIFY(eventually([&] { return host.viewport->isVisible(); }));
        const QVector3D place = originOf(*host.scene(), "Chair_R_mirrored");
        drag(host.outline->viewport(), host.rowPlace("Chair_R_mirrored"), host.rowPlace("Floor"));
        QVERIFY(host.window->isWindowModified());
        host.press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(!host.window->isWindowModified());
        host.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        onNextDialog([&](QWidget& dialog) { exportAs(dialog, qt(scratch.path("fixed"))); });
        host.press(Qt::CTRL | Qt::Key_E);
        QVERIFY(!host.window->isWindowModified());

        const sdk::SnapshotPtr fixed = Host(qt(scratch.path("fixed.glb"))).scene();
        QCOMPARE(fixed->node(nodeNamed(*fixed, "Chair_R_mirrored")).parent, nodeNamed(*fixed, "Floor"));
        QVERIFY((originOf(*fixed, "Chair_R_mirrored") - place).length() < 1e-5);
    }

    void exportDialogForetellsLossesAndAsksBeforeReplacing() {
        const Scratch scratch;
        const QString existing = qt(scratch.write("room.stl", "precious"));
        const Host host(caseFile("formats/blender-room/room.glb"));
        onNextDialog([&](QWidget& dialog) {
            QVERIFY(says(dialog, "Nothing will be lost"));
            auto* file = dialog.findChild<QLineEdit*>("file");
            QVERIFY(!file->text().endsWith("/room.glb"));
            typeInto(file, qt(scratch.path("room.glb")));
            auto* format = dialog.findChild<QComboBox*>("format");
            format->setCurrentIndex(format->findData("stl"));
            QCOMPARE(file->text(), existing);
            QVERIFY(says(dialog, "cannot hold"));
            QVERIFY(column(dialog.findChild<QAbstractItemView*>("findings")).contains("1 camera"));
            onNextDialog([](QWidget& question) { clickButton(question, "Cancel"); });
            QVERIFY(clickButton(dialog, "Export") && clickButton(dialog, "Close"));
        });
        QVERIFY(!host.document->showExportDialog(host.window));
        QCOMPARE(contentOf(existing), "precious");
    }

    void asksBeforeClosingWithEdits() {
        const Scratch scratch;
        const Host host(twoCubes());
        host.document->rename(0, "Edited");
        onNextDialog([](QWidget& question) { clickButton(question, "Cancel"); });
        QVERIFY(!host.window->close());
        onNextDialog([](QWidget& question) { clickButton(question, "Discard"); });
        QVERIFY(host.document->confirmClose(host.window));
        onNextDialog([&](QWidget& question) {
            onNextDialog([&](QWidget& dialog) { exportAs(dialog, qt(scratch.path("kept.glb"))); });
            clickButton(question, "Export");
        });
        QVERIFY(host.window->close());
        QVERIFY(contentOf(qt(scratch.path("kept.glb"))).contains("Edited"));
    }

    void survivesBeingClosedUnderADialog() {
        Host host(twoCubes());
        onNextDialog([&](QWidget&) { host.document.reset(); });
        QVERIFY(!host.document->showExportDialog(nullptr));
    }

    void opensByDropAndRemembers() {
        const QString file = caseFile("cgscene/scene-demo.txt");
        {
            const Host host;
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(file)});
            QDragEnterEvent enter(QPoint(9, 9), Qt::CopyAction, &data, Qt::LeftButton, {});
            QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QApplication::sendEvent(host.window, &enter);
            QApplication::sendEvent(host.window, &drop);
            QVERIFY(eventually([&] { return host.rows().size() == 3; }));
            host.trigger("clay");
            host.trigger("grid");
            host.find("inspectorDock")->close();
        }
        const Host host;
        QVERIFY(host.find<QAction>("clay")->isChecked() && !host.find<QAction>("grid")->isChecked());
        QVERIFY(!host.find("inspectorDock")->isVisible());
        QVERIFY(clickButton(*host.window, "scene-demo.txt"));
        QVERIFY(eventually([&] { return host.rows().size() == 3; }));
        host.trigger("resetLayout");
        QVERIFY(host.find("inspectorDock")->isVisible());
    }

    void opensAnotherSceneOfTheFile() {
        const Scratch scratch;
        const Host host(qt(scratch.write("two.gltf", R"({"asset": {"version": "2.0"}, "scene": 1,
            "scenes": [{"nodes": [0]}, {"nodes": [1]}], "nodes": [{"name": "Day"}, {"name": "Night"}]})")));
        QCOMPARE(host.rows(), QStringList{"Night"});
        auto* scenes = host.find<QMenu>("scenesMenu");
        Q_EMIT qobject_cast<QMenu*>(scenes->parent())->aboutToShow();
        QCOMPARE(scenes->actions().size(), 2);
        scenes->actions().first()->trigger();
        QTRY_COMPARE(host.rows(), QStringList{"Day"});
    }

    void cancelsOpening() {
        const Host host(twoCubes());
        host.document->open(caseFile("formats/blender-room/room.fbx"));
        QVERIFY(clickButton(*host.window, "Cancel"));
        QTest::qWait(300);
        QCOMPARE(host.scene()->nodeCount(), 4);
    }

    void reloadsKeepingCameraAndSelection() {
        const Scratch scratch;
        sdk::Scene scene = twoCubes();
        const Host host(write(scene, scratch.path("cubes.glb")));
        host.select("Blue");
        host.press(Qt::Key_F);
        const QRect place = host.placeOf(blue);
        scene.nodes.insert(1, {"Newcomer"});
        write(scene, scratch.path("cubes.glb"));
        QVERIFY(eventually([&] { return host.rows().contains("Newcomer"); }));
        QCOMPARE(host.selectedNames(), QStringList{"Blue"});
        QCOMPARE(host.placeOf(blue), place);

        scratch.write("cubes.glb", "glTF, half written");
        QVERIFY(eventually([&] { return !host.notice("rejected").isEmpty(); }));
        host.document->rename(0, "Mine");
        write(twoCubes(), scratch.path("cubes.glb"));
        QVERIFY(eventually([&] { return host.notice("changedOnDisk").contains("edits"); }));
        QCOMPARE(host.rows().first(), "Mine");
        QVERIFY(clickButton(*host.find("changedOnDisk"), "Reload"));
        QVERIFY(eventually([&] { return host.rows().first() == "Pair"; }));
    }

    void itsOwnExportIsNoReasonToReload() {
        const Scratch scratch;
        const QString file = write(twoCubes(), scratch.path("cubes.glb"));
        const Host host(file);
        host.document->rename(0, "Mine");
        QVERIFY(host.document->exportTo(file).result().verified);
        QTest::qWait(900);
        QVERIFY(host.notice("changedOnDisk").isEmpty() && host.document->undoStack()->canUndo());
    }

    void fixesSizeAndAxesInOneClick() {
        sdk::Scene scene = twoCubes();
        for (int axis = 0; axis < 3; ++axis)
            scene.nodes[0].local(axis, axis) = 120;
        scene.nodes[0].local(2, 3) = 60;
        const Host host(scene);
        QTRY_VERIFY(host.notice("unlikelySize").contains("600 m"));
        QVERIFY(clickButton(*host.find("unlikelySize"), "Make It 6 m"));
        QVERIFY(clickButton(*host.find("unlikelyAxes"), "Turn Upright"));
        QVERIFY((originOf(*host.scene(), "Blue") - QVector3D(2.4F, 0.6F, 0)).length() < 1e-5);
        QVERIFY(!host.find("unlikelySize") && !host.find("unlikelyAxes") && host.placeOf(blue).width() > 40);
        QVERIFY(!Host(twoCubes()).find("unlikelyAxes"));
    }

    void relinksMissingTextures() {
        const Scratch scratch, elsewhere;
        elsewhere.write("deep/barrel.png",
                        contentOf(caseFile("formats/fbx-stale-texture-path/barrel.png")).toStdString());
        const Host host(qt(scratch.write(
            "barrel.fbx", contentOf(caseFile("formats/fbx-stale-texture-path/barrel.fbx")).toStdString())));
        const auto complains = [&] {
            return column(host.find<QAbstractItemView>("problems"), 1).contains("missing-texture");
        };
        QVERIFY(complains() && !host.document->exportTo(qt(scratch.path("out.glb"))).result().ok);
        onNextDialog([](QWidget& dialog) {
            QVERIFY(says(dialog, "cannot be exported"));
            const QString remedy = column(dialog.findChild<QAbstractItemView*>("findings")).first();
            QVERIFY(remedy.contains("Leave out") && !remedy.contains(" --") && clickButton(dialog, "Close"));
        });
        host.press(Qt::CTRL | Qt::Key_E);
        QVERIFY(clickButton(*host.find("missingTextures"), "Find"));
        answerFileDialog(qt(elsewhere.path()));
        QVERIFY(eventually([&] { return !host.find("missingTextures"); }));
        QVERIFY(!complains() && host.document->exportTo(qt(scratch.path("out.glb"))).result().verified);
        host.press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(complains() && host.find("missingTextures"));
    }

    void relinksMapsThatArePackedIntoOthers_data() {
        QTest::addColumn<QStringList>("beside");
        QTest::newRow("all missing") << QStringList();
        QTest::newRow("colour missing") << QStringList{"gaps.png", "rough.png"};
        QTest::newRow("greys missing") << QStringList{"wood.png"};
    }

    void relinksMapsThatArePackedIntoOthers() {
        QFETCH(QStringList, beside);
        const Scratch scratch, elsewhere;
        const Host host(writeFence(scratch, elsewhere, beside));
        const auto exports = [&] { return host.document->exportTo(qt(scratch.path("out.glb"))).result().verified; };
        host.document->rename(0, "Mine");
        relink(host, elsewhere);
        const sdk::Scene scene = host.scene()->toScene();
        const sdk::Material& planks = scene.materials.last();
        QCOMPARE(scene.nodes.at(0).name, "Mine");
        QCOMPARE(planks.alphaMode, sdk::Material::AlphaMode::Blend);
        QCOMPARE(scene.images.value(planks.baseColorMap.image).pixels.pixel(1, 1), qRgba(255, 0, 0, 0x40));
        QCOMPARE(qGreen(scene.images.value(planks.metallicRoughnessMap.image).pixels.pixel(1, 1)), 0x90);
        QVERIFY(!host.find("missingTextures") && exports());
        host.document->undoStack()->undo();
        QVERIFY(host.find("missingTextures") && !exports());
    }

    void saysWhatItCannotRelinkOnceTheFileHasChanged() {
        const Scratch scratch, elsewhere;
        const Host host(writeFence(scratch, elsewhere, {}));
        host.document->rename(0, "Mine");
        scratch.write("model/fence.mtl", "newmtl planks\nKd 0 1 0\n");
        relink(host, elsewhere);
        QCOMPARE(host.scene()->toScene().materials.last().baseColor, QVector4D(1, 1, 1, 1));
        QVERIFY(host.notice("missingTextures").contains("2 textures") && host.notice("refused").contains("reload"));
    }

    void reloadPairsEqualNamesInOrder() {
        const Scratch scratch;
        sdk::Scene scene = cubeTree(40, 40);
        for (int node = 1; node < 40; ++node)
            scene.nodes[node].name = QString::number(node % 3);
        const Host host(write(scene, scratch.path("cubes.glb")));
        host.document->setSelection({5, 39, 21});
        scene.nodes.removeLast();
        scene.nodes.insert(1, {"Newcomer", 0});
        write(scene, scratch.path("cubes.glb"));
        QVERIFY(eventually([&] { return host.rows().contains("Newcomer"); }));
        QCOMPARE(host.document->selection(), (QList{6, 22}));
    }

    void comparesWithAnotherVersion() {
        const Scratch scratch;
        sdk::Scene revised = twoCubes();
        revised.nodes[2].local(1, 3) = 1.5;
        const Host host(twoCubes());
        host.press(Qt::CTRL | Qt::Key_D);
        answerFileDialog(write(revised, scratch.path("revised.glb")));
        const auto* list = host.find<QAbstractItemView>("differences");
        QVERIFY(eventually([&] { return column(list, 1) == QStringList{"moved"}; }));
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, {40, 8});
        QCOMPARE(host.selectedNames(), QStringList{"Blue"});
        // Both places are in view: the cube below the middle, and its ghost above.
        const QPoint middle = host.viewport->rect().center(), cube = host.placeOf(blue).center();
        QVERIFY(cube.y() > middle.y() && std::abs(cube.x() - middle.x()) < 20);
        const QImage picture = host.picture();
        QVERIFY(picture.pixel(2 * middle - cube) != picture.pixel(middle.x(), 1));

        host.document->setLocal(2, revised.nodes[2].local);
        QVERIFY(eventually([&] { return host.find<QLabel>("comparisonSummary")->text().contains("same"); }));
        QVERIFY(clickButton(*host.window, "Stop Comparing") && !list->isVisible());
    }

    void convertsAFolder() {
        const Scratch scratch;
        scratch.write("in/broken.gltf", contentOf(caseFile("hierarchy/two-parents.gltf")).toStdString());
        write(twoCubes(), scratch.path("in/a.glb"));
        const Host host;
        host.trigger("convertFolder");
        QWidget& dialog = *host.find("folderDialog");
        typeInto(host.find("input"), qt(scratch.path("in")));
        dialog.findChild<QComboBox*>("format")->setCurrentText("STL (.stl)");
        QVERIFY(clickButton(dialog, "Start"));
        QVERIFY(says(dialog, "1 failed"));
        QCOMPARE(column(host.find<QAbstractItemView>("findings"), 1),
                 (QStringList{"duplicate-parent", "24 triangles"}));
        QVERIFY(exists(scratch.path("in-converted/a.stl")) && exists(scratch.path("in-converted/report.html")));
    }

    void keepsItsShortcutsToItself() {
        QWidget window;
        const auto document = plugin().createDocument();
        document->setScene(twoCubes());
        document->setSelection({1});
        auto* own = new QComboBox;
        QWidget* view = document->createView();
        (new QVBoxLayout(&window))->addWidget(own);
        window.layout()->addWidget(view);
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        own->setFocus();
        QTest::keyClick(own, Qt::Key_Delete);
        QCOMPARE(document->snapshot()->nodeCount(), 4);
        view->findChild<QWidget*>("viewport")->setFocus();
        QTest::keyClick(window.focusWidget(), Qt::Key_Delete);
        QCOMPARE(document->snapshot()->nodeCount(), 3);
    }

    void givesNoTwoCommandsOneKey() {
        const Host host;
        QList<QKeySequence> taken;
        for (const QAction* action : host.window->findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!key.toString().isEmpty() && !taken.contains(key), qPrintable(action->text()));
                taken.append(key);
            }
        }
        QVERIFY(taken.contains(QKeySequence(QKeySequence::Undo)));
    }
};

QTEST_MAIN(WorkbenchTest)
#include "tst_workbench.moc"
