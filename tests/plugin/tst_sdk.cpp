#include "host.h"
#include "support/threadsanitizer.h"

#include <QAction>
#include <QApplication>
#include <QProcess>
#include <QTest>
#include <QThreadPool>
#include <QUndoStack>

#include <cgscene/plugin.h>

#include <clocale>
#include <future>
#include <malloc.h>
#include <random>

using namespace cgscene;
using namespace cgscene::test;

namespace {

const char* const room = "formats/blender-room/room.glb";

QString firstCode(const sdk::Report& report) {
    return report.diagnostics.value(0).code;
}

/// What is wrong with the world matrices and boxes, as far as a host can tell; empty if nothing is.
QString brokenInvariant(const sdk::Snapshot& scene) {
    for (int index = 0; index < scene.nodeCount(); ++index) {
        const sdk::Node node = scene.node(index);
        const sdk::Matrix error = scene.world(node.parent) * node.local - scene.world(index);
        if (std::any_of(error.constData(), error.constData() + 16, [](double value) { return std::abs(value) > 1e-6; }))
            return node.name + " is not where its parent puts it";
        const auto inner = scene.subtreeBox(index), outer = scene.subtreeBox(node.parent);
        for (int axis = 0; axis < 3 && inner && node.parent >= 0; ++axis) {
            if (!outer || outer->min[axis] > inner->min[axis] || outer->max[axis] < inner->max[axis])
                return node.name + " sticks out of its parent's box";
        }
    }
    return {};
}

bool takeTheSameRoom(const sdk::Snapshot& a, const sdk::Snapshot& b) {
    for (int node = 0; node < a.nodeCount(); ++node) {
        const sdk::Box first = a.tightBox(node).value_or(sdk::Box()), second = b.tightBox(node).value_or(sdk::Box());
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(first.min[axis] - second.min[axis]) + std::abs(first.max[axis] - second.max[axis]) > 1e-5)
                return false;
        }
    }
    return a.nodeCount() == b.nodeCount();
}

void editAtRandom(const Host& host, std::mt19937& random) {
    sdk::Document& document = *host.document;
    const auto anyNode = [&] { return int(random() % std::max(host.scene()->nodeCount(), 1)); };
    const int node = anyNode(), other = anyNode();
    sdk::Matrix local = host.scene()->node(node).local;
    local(int(random() % 3), 3) += 0.5;
    document.setSelection({node, other});
    const std::array<std::function<void()>, 8> edits{[&] { document.setLocal(node, local); },
                                                     [&] { document.rename(node, QString::number(random() % 4)); },
                                                     [&] { document.reparent({node}, other); },
                                                     [&] {
                                                         document.reparent({node, other}, -1);
                                                     },
                                                     [&] { document.remove({node}); },
                                                     [&] { host.find<QAction>("group")->trigger(); },
                                                     [&] { host.trigger(random() % 2 ? "fromZUp" : "fromFeet"); },
                                                     [&] { document.undoStack()->undo(); }};
    edits[random() % edits.size()]();
}

int entriesOf(const QString& folder) {
    return int(QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::Hidden | QDir::NoDotAndDotDot).size());
}

QByteArray childProcesses() {
    QByteArray children;
    for (const QString& thread : QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        children += contentOf("/proc/self/task/" + thread + "/children");
    return children;
}

std::string longObj() {
    std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (int object = 0; object < 50'000; ++object)
        text += "o part" + std::to_string(object) + "\nf 1 2 3\n";
    return text;
}

} // namespace

class SdkTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { isolateSettings(); }

private Q_SLOTS:
    void explainsMissingAndBrokenPlugins() {
        const Scratch scratch;
        const QString folder = qt(scratch.path());
        const auto errorIn = [](const QString& place) { return sdk::loadPlugin({place}).error; };
        QVERIFY(errorIn(folder).contains("missing") && errorIn(folder).contains(folder));
        const QString other = errorIn(qt(builtProgram("other-version")));
        QVERIFY2(other.contains("Plugin/0") && other.contains(CGSCENE_PLUGIN_IID), qPrintable(other));
        scratch.write("cgscene-plugin.so", contentOf(qt(builtProgram("cgscene-plugin.so"))).left(5000).toStdString());
        QVERIFY2(errorIn(folder).contains("cannot be loaded"), qPrintable(errorIn(folder)));
    }

    void viewerSaysThatItsPluginIsMissing() {
        SKIP_UNDER_THREAD_SANITIZER();
        const Scratch scratch;
        std::filesystem::copy_file(builtProgram("cgscene-viewer"), scratch.path("cgscene-viewer"));
        QProcess viewer;
        viewer.start(qt(scratch.path("cgscene-viewer")), {"-platform", "offscreen"});
        QVERIFY(viewer.waitForFinished());
        QCOMPARE(viewer.exitCode(), 1);
        QVERIFY(viewer.readAllStandardError().contains("plugin is missing"));
    }

    void opensTheReferenceScene() {
        const auto document = plugin().createDocument();
        QVERIFY(!document->snapshot());
        QFuture<sdk::Report> opening = document->open(caseFile("cgscene/scene-demo.txt"));
        QVERIFY(opening.result().ok);
        const sdk::SnapshotPtr scene = document->snapshot();
        QCOMPARE(opening.progressValue(), 1000);
        QCOMPARE(scene->world(1)(0, 3), 12.0);
        QVERIFY(std::abs(scene->subtreeBox(0)->min[0] - 6.9393398282) < 1e-9);
        QVERIFY(!scene->instanceBox(0) && scene->placements(0).isEmpty());
        QCOMPARE(scene->tightBox(1)->max[0], 13.0);
        QCOMPARE(scene->drawnMesh(1).primitives.at(0).indices.size(), 6);
        QVERIFY(!scene->tightBox(99) && scene->node(-1).name.isEmpty());
        QVERIFY(plugin().importExtensions().contains("fbx") && plugin().exportExtensions().contains("glb"));
    }

    void continuesOnTheHostsThread() {
        const auto document = plugin().createDocument();
        int nodes = 0;
        QList<sdk::Document::Change> changes;
        document->onChange(this, [&](sdk::Document::Change change) { changes.append(change); });
        document->open(caseFile(room)).then(this, [&](const sdk::Report&) {
            nodes = document->snapshot()->nodeCount();
        });
        QVERIFY(eventually([&] { return nodes > 0; }));
        document->setSelection({2, 2, 999});
        QCOMPARE(document->selection(), QList{2});
        QTRY_COMPARE(changes, (QList{sdk::Document::Change::Scene, sdk::Document::Change::Selection}));
    }

    void keepsTheSceneWhenAFileIsRejected() {
        const auto document = plugin().createDocument();
        document->setScene(twoCubes());
        document->rename(1, "Edited");
        const sdk::Report report = document->open(caseFile("hierarchy/two-parents.gltf")).result();
        QVERIFY(!report.ok);
        QCOMPARE(firstCode(report), "duplicate-parent");
        QCOMPARE(document->snapshot()->node(1).name, "Edited");
        QVERIFY(document->undoStack()->canUndo());
    }

    void validatesAHostsScene() {
        const std::vector<std::pair<QString, std::function<void(sdk::Scene&)>>> faults{
            {"cycle", [](auto& scene) { scene.nodes[0].parent = 1; }},
            {"parent-out-of-range", [](auto& scene) { scene.nodes[0].parent = 9; }},
            {"missing-mesh", [](auto& scene) { scene.nodes[0].mesh = 9; }},
            {"non-finite-matrix", [](auto& scene) { scene.nodes[0].local(0, 0) = std::nan(""); }},
            {"non-affine-matrix", [](auto& scene) { scene.nodes[0].local(3, 0) = 1; }},
            {"bad-mesh", [](auto& scene) { scene.meshes[0].primitives[0].indices[0] = 99; }},
            {"bad-mesh", [](auto& scene) { scene.meshes[0].primitives[0].material = 9; }},
            {"malformed", [](auto& scene) { scene.materials[0].normalMap.image = 0; }},
            {"malformed",
             [](auto& scene) {
                 scene.images = {{"notes", "not a picture"}};
             }},
            {"malformed", [](auto& scene) { scene.nodes[0].light = 0; }},
            {"malformed", [](auto& scene) { scene.cameras.emplace_back().fovY = std::nan(""); }},
            {"malformed", [](auto& scene) { scene.lights.emplace_back().range = HUGE_VAL; }},
            {"missing-node",
             [](auto& scene) {
                 scene.skins.append(sdk::Skin{"Skin", {9}, {sdk::Matrix()}});
             }},
            {"malformed",
             [](auto& scene) {
                 scene.clips.append(sdk::Clip{"No keys", {{0}}});
             }},
            {"malformed",
             [](auto& scene) {
                 scene.clips.append(sdk::Clip{"Backwards", {{0, {}, {1, 0}, {0, 0, 0, 1, 1, 1}}}});
             }},
            {"non-affine-matrix", [](auto& scene) { scene.nodes[1].instances.emplace_back()(3, 0) = 1; }},
            {"bad-mesh",
             [](auto& scene) { scene.meshes[0].primitives[0].targets.append(sdk::MorphTarget{{QVector3D()}}); }},
            {"malformed", [](auto& scene) { scene.materials[0].properties = "1, 2"; }},
            {"malformed", [](auto& scene) { scene.nodes[0].properties = "{oops"; }}};
        const auto document = plugin().createDocument();
        for (const auto& [code, spoil] : faults) {
            sdk::Scene scene = twoCubes();
            spoil(scene);
            QCOMPARE(firstCode(document->setScene(scene)), code);
            QVERIFY(!document->snapshot());
        }
        QVERIFY(!document->rename(0, "Nothing").ok && !document->exportTo("nothing.glb").result().ok);
    }

    void exportsAHostsSceneAndReadsItBack() {
        const Scratch scratch;
        sdk::Scene scene = twoCubes();
        scene.images = {{.name = "Paint", .pixels = QImage(3, 2, QImage::Format_RGB32)}};
        scene.images[0].pixels.fill(Qt::green);
        scene.materials[1].emissiveMap = {.image = 0, .wrapU = sdk::Texture::Wrap::Mirror};
        scene.meshes[1].primitives[0].uvs = {QList<QVector2D>(8, {0.5, 0.25})};
        scene.nodes[2].properties = R"({"price":3})";
        scene.nodes[0].local(2, 3) = 6'000'000.001;
        const auto document = plugin().createDocument();
        QVERIFY(document->setScene(scene).ok);
        const QString file = qt(scratch.path("cubes.glb"));
        QVERIFY(document->exportTo(file).result().verified);
        QVERIFY(document->open(file).result().ok);

        const sdk::Scene back = document->snapshot()->toScene();
        QCOMPARE(document->snapshot()->world(2)(2, 3), 6'000'000.001);
        QCOMPARE(back.nodes[2].properties, scene.nodes[2].properties);
        const sdk::Primitive part = back.meshes[back.nodes[2].mesh].primitives[0];
        QCOMPARE(part.positions, scene.meshes[1].primitives[0].positions);
        QCOMPARE(part.uvs, scene.meshes[1].primitives[0].uvs);
        const sdk::Texture map = back.materials[part.material].emissiveMap;
        QCOMPARE(map.wrapU, sdk::Texture::Wrap::Mirror);
        QCOMPARE(back.images[map.image].pixels.pixelColor(2, 1), QColor(Qt::green));
    }

    void handsBackAllThatItTookOver_data() {
        QTest::addColumn<QString>("file");
        for (const char* file : {room, "formats/blender-room/room.fbx", "formats/blender-character/character.glb",
                                 "formats/blender-character/character.fbx", "formats/gltf-gpu-instancing/grove.gltf",
                                 "formats/gltf-skin-scaled-rig/rig.gltf"})
            QTest::newRow(file) << caseFile(file);
        QTest::newRow("morphs") << qt(
            testModel("glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf"));
    }

    void handsBackAllThatItTookOver() {
        QFETCH(QString, file);
        const Scratch scratch;
        const auto original = plugin().createDocument(), copy = plugin().createDocument();
        QVERIFY(original->open(file).result().ok);
        const sdk::Scene taken = original->snapshot()->toScene();
        QVERIFY(copy->setScene(taken).ok);
        // What STL would lose is a list of all else that a scene holds.
        const auto contents = [&](sdk::Document& document) {
            QStringList losses;
            for (const sdk::Loss& loss : document.exportTo(qt(scratch.path("a.stl")), {.dryRun = true}).result().losses)
                losses.append(loss.message);
            return losses;
        };
        QCOMPARE(contents(*copy), contents(*original));
        QVERIFY(copy->exportTo(qt(scratch.path("copy.glb"))).result().verified);
        QVERIFY(copy->open(qt(scratch.path("copy.glb"))).result().ok);
        QVERIFY(takeTheSameRoom(*original->snapshot(), *copy->snapshot()));
        for (int clip = 0; clip < taken.clips.size(); ++clip)
            QVERIFY(takeTheSameRoom(*original->snapshot()->posed(clip, 0.4), *copy->snapshot()->posed(clip, 0.4)));
    }

    void carriesCamerasLightsAndClips() {
        const Scratch scratch;
        sdk::Scene scene = twoCubes();
        scene.cameras = {{.name = "Wide", .fovY = 1.25, .aspect = 2, .nearDistance = 0.5, .farDistance = 80}};
        scene.lights = {{"Lamp", sdk::Light::Kind::Spot, {1, 0.5, 0}, 40, 12, 0.25, 0.5}};
        scene.clips = {{"Rise", {{1, sdk::Channel::Property::Translation, {0, 2}, {-2, 0, 0, -2, 6, 0}}}}};
        scene.nodes[0].camera = scene.nodes[3].light = 0;
        scene.nodes[3].properties = R"("plain text")";
        const auto document = plugin().createDocument();
        QVERIFY(document->setScene(scene).ok && document->exportTo(qt(scratch.path("lit.glb"))).result().verified);
        QVERIFY(document->open(qt(scratch.path("lit.glb"))).result().ok);

        const sdk::SnapshotPtr back = document->snapshot();
        const sdk::Camera camera = back->camera(0).value_or(sdk::Camera());
        QCOMPARE((QList{camera.fovY, camera.aspect, camera.nearDistance, camera.farDistance}),
                 (QList<double>{1.25, 2, 0.5, 80}));
        const sdk::Light light = back->light(3).value_or(sdk::Light());
        QVERIFY(light.name == "Lamp" && light.kind == sdk::Light::Kind::Spot && light.color == QVector3D(1, 0.5, 0));
        QCOMPARE((QList{light.intensity, light.range, light.innerAngle, light.outerAngle}),
                 (QList<double>{40, 12, 0.25, 0.5}));
        QCOMPARE(back->node(3).properties, scene.nodes[3].properties);
        QCOMPARE(originOf(*back->posed(0, 0.5), "Red"), QVector3D(-2, 1.5, 0));
        QVERIFY(!back->camera(3) && !back->light(-1) && !back->light(99) && !back->posed(1, 0));

        QVERIFY(document->setLocal(1, {}).ok);
        QCOMPARE(originOf(*document->snapshot()->posed(0, 0.5), "Red"), QVector3D(0, 1.5, 0));
    }

    void copiesAMeshOnceForAllThreads() {
        const auto document = plugin().createDocument();
        document->setScene(cubeTree(2, 1));
        const sdk::SnapshotPtr scene = document->snapshot();
        std::future<sdk::Mesh> other = std::async(std::launch::async, [&] { return scene->drawnMesh(0); });
        const sdk::Mesh mine = scene->drawnMesh(1);
        QCOMPARE(mine.primitives.at(0).positions.size(), 8);
        QVERIFY(mine.primitives.at(0).positions.isSharedWith(other.get().primitives.at(0).positions));
    }

    void decodesOnlyThePicturesThatChanged() {
        const Scratch scratch;
        sdk::Scene scene = twoCubes();
        for (const QRgb color : {red, blue}) {
            scene.materials[scene.images.size()].baseColorMap.image = int(scene.images.size());
            scene.images.append(sdk::Image{.pixels = QImage(4, 2, QImage::Format_RGB32)});
            scene.images.last().pixels.fill(color);
        }
        const auto author = plugin().createDocument(), reader = plugin().createDocument();
        const auto deliver = [&] {
            author->setScene(scene);
            author->exportTo(qt(scratch.path("cubes.glb"))).waitForFinished();
            reader->open(qt(scratch.path("cubes.glb"))).waitForFinished();
            return reader->snapshot()->toScene().images;
        };
        const QList<sdk::Image> first = deliver();
        scene.images[1].pixels = scene.images[1].pixels.scaled(2, 4);
        const QList<sdk::Image> second = deliver();
        QCOMPARE(second.at(0).pixels.constBits(), first.at(0).pixels.constBits());
        QCOMPARE(second.at(1).pixels.size(), QSize(2, 4));
        QCOMPARE(second.at(1).pixels.pixel(1, 3), blue);
    }

    void reportsLossesAndExportsASelection() {
        const Scratch scratch;
        const auto document = plugin().createDocument();
        document->open(caseFile(room)).waitForFinished();
        const sdk::Report forecast = document->exportTo(qt(scratch.path("room.stl")), {.dryRun = true}).result();
        QVERIFY(forecast.ok && !forecast.losses.isEmpty());
        QCOMPARE(entriesOf(qt(scratch.path())), 0);

        const QString file = qt(scratch.path("part.glb"));
        document->setSelection({nodeNamed(*document->snapshot(), "Chair_L")});
        document->rename(document->selection().first(), "Seat");
        const QVector3D place = originOf(*document->snapshot(), "Seat");
        QVERIFY(document->exportTo(file, {.selectionOnly = true}).result().verified);
        QVERIFY(!document->undoStack()->isClean());
        QVERIFY(document->open(file).result().ok);
        QCOMPARE(document->snapshot()->nodeCount(), 1);
        QVERIFY((originOf(*document->snapshot(), "Seat") - place).length() < 1e-5);
        document->setSelection({0});
        QCOMPARE(firstCode(document->exportTo(file, {.selectionOnly = true}).result()), "write-failed");
    }

    void snapshotsOutliveEditsAndTheirDocument() {
        auto document = plugin().createDocument();
        document->setScene(twoCubes());
        const sdk::SnapshotPtr before = document->snapshot();
        QCOMPARE(firstCode(document->reparent({0}, 1)), "cycle");
        QVERIFY(!document->setLocal(4, {}).ok && !document->remove({-7}).ok);
        QCOMPARE(document->undoStack()->count(), 0);
        QVERIFY(document->remove({0}).ok);
        QCOMPARE(document->snapshot()->nodeCount(), 1);
        document.reset();
        QCOMPARE(originOf(*before, "Blue"), QVector3D(2, 0, 0));
    }

    void undoingAnyEditsExportsTheOriginal() {
        const Scratch scratch;
        for (int seed = 0; seed < 12; ++seed) {
            const Host host(caseFile(seed % 3 == 0 ? "formats/blender-character/character.glb" : room));
            const auto exported = [&] {
                const QString file = qt(scratch.path("out.glb"));
                return host.document->exportTo(file).result().verified ? contentOf(file) : QByteArray();
            };
            const QByteArray original = exported();
            std::mt19937 random(seed);
            for (int step = 0; step < 25; ++step) {
                editAtRandom(host, random);
                QApplication::processEvents();
                QCOMPARE(brokenInvariant(*host.scene()), "");
            }
            QUndoStack& history = *host.document->undoStack();
            const int last = history.index();
            const QByteArray edited = exported();
            QVERIFY2(!edited.isEmpty() && (last == 0 || edited != original), qPrintable(QString::number(seed)));
            history.setIndex(0);
            QVERIFY(exported() == original);
            history.setIndex(last);
            QVERIFY(exported() == edited);
        }
    }

    void cancelsAndSupersedesAnImport() {
        const Scratch scratch;
        const QString slow = qt(scratch.write("slow.obj", longObj()));
        const auto document = plugin().createDocument();
        document->setScene(twoCubes());
        QFuture<sdk::Report> cancelled = document->open(slow);
        QCOMPARE(firstCode(document->rename(0, "Lost")), "refused-edit");
        cancelled.cancel();
        cancelled.waitForFinished();
        QCOMPARE(document->snapshot()->nodeCount(), 4);

        QFuture<sdk::Report> superseded = document->open(slow);
        QVERIFY(document->open(caseFile("cgscene/scene-demo.txt")).result().ok);
        superseded.waitForFinished();
        QTest::qWait(20);
        QCOMPARE(document->snapshot()->nodeCount(), 3);
    }

    void closesInTheMiddleOfAnImport() {
        for (int delay = 0; delay < 40; delay += 8) {
            auto host = std::make_unique<Host>();
            const QPointer view(host->window);
            QFuture<sdk::Report> opening = host->document->open(qt(testModel("FBX/spider.fbx")));
            QTest::qWait(delay);
            host.reset();
            QVERIFY(!view);
            opening.waitForFinished();
            QVERIFY(opening.isCanceled() || opening.result().ok);
        }
        QVERIFY(eventually([] { return childProcesses().isEmpty(); }));
    }

    void keepsSeveralDocumentsApart() {
        const QList<std::pair<QString, int>> files{{caseFile(room), 20},
                                                   {caseFile("formats/blender-room/room.fbx"), 20},
                                                   {caseFile("cgscene/scene-demo.txt"), 3}};
        std::array<Host, 6> hosts;
        QList<QFuture<sdk::Report>> openings;
        for (const Host& host : hosts)
            openings.append(host.document->open(files[openings.size() % 3].first));
        for (int index = 0; index < 6; ++index) {
            QVERIFY(openings[index].result().ok);
            QCOMPARE(hosts[index].scene()->nodeCount(), files[index % 3].second);
        }
        hosts[0].document->remove({nodeNamed(*hosts[0].scene(), "Dining")});
        QVERIFY(hosts[0].picture() != hosts[3].picture());
        QCOMPARE(hosts[3].scene()->nodeCount(), 20);
    }

    void survivesItsSourceBeingOverwritten() {
        const Scratch scratch;
        const QString file = qt(scratch.write("room.glb", contentOf(caseFile(room)).toStdString()));
        const auto document = plugin().createDocument();
        QVERIFY(document->open(file).result().ok);
        QVERIFY(document->exportTo(qt(scratch.path("before.glb"))).result().verified);
        scratch.write("room.glb", "gone");
        QVERIFY(document->exportTo(qt(scratch.path("after.glb"))).result().verified);
        QVERIFY(contentOf(qt(scratch.path("after.glb"))) == contentOf(qt(scratch.path("before.glb"))));
    }

    void opensFiveHundredTimesWithoutGrowing() {
        const Host host;
        const auto openMany = [&](int times) {
            for (int time = 0; time < times; ++time) {
                const auto brief = plugin().createDocument();
                sdk::Document& document = time % 2 == 0 ? *host.document : *brief;
                QVERIFY(document.open(caseFile(room)).result().ok && document.rename(0, "Edited").ok);
                QApplication::processEvents();
            }
            host.picture();
        };
        const auto heapBytes = [] { return qint64(mallinfo2().uordblks + mallinfo2().hblkhd); };
        openMany(50);
        const qint64 heap = heapBytes();
        const int files = entriesOf("/proc/self/fd");
        openMany(500);
        // One scene that stayed behind each time would come to over 20 MB.
        QVERIFY2(heapBytes() - heap < 2'000'000, qPrintable(QString::number(heapBytes() - heap)));
        QVERIFY(entriesOf("/proc/self/fd") <= files);
    }

    void leavesItsHostAlone() {
        const auto state = [] {
            return QStringList{std::setlocale(LC_ALL, nullptr),
                               QLocale().name(),
                               QDir::currentPath(),
                               qApp->styleSheet(),
                               QApplication::applicationName(),
                               QApplication::organizationName(),
                               QString::number(QApplication::palette().cacheKey()),
                               QString::number(QThreadPool::globalInstance()->maxThreadCount())} +
                   QProcess::systemEnvironment();
        };
        const Scratch scratch;
        const QStringList before = state();
        const Host host(caseFile("formats/blender-room/room.fbx"));
        host.picture();
        QVERIFY(host.document->exportTo(qt(scratch.path("room.obj"))).result().verified);
        QCOMPARE(state(), before);
    }

    void importDialogHandsOverTheEditedScene() {
        onNextDialog([](QWidget& dialog) {
            auto* viewport = dialog.findChild<QWidget*>("viewport");
            QVERIFY(eventually([&] { return viewport->isVisible(); }));
            dialog.findChild<QAction*>("fromCentimetres")->trigger();
            QTest::keyClick(viewport, Qt::Key_Return);
            QVERIFY(dialog.isVisible() && clickButton(dialog, "Import"));
        });
        const sdk::SnapshotPtr scene = plugin().showImportDialog(nullptr, caseFile("cgscene/scene-demo.txt"));
        QVERIFY(scene);
        QCOMPARE(scene->world(1)(0, 3), 0.12);
        onNextDialog([](QWidget& dialog) {
            QVERIFY(eventually([&] { return dialog.findChild<QWidget*>("rejected") != nullptr; }));
            QVERIFY(!clickButton(dialog, "Import") && clickButton(dialog, "Cancel"));
        });
        QVERIFY(!plugin().showImportDialog(nullptr, caseFile("cgscene/cycle.txt")));
    }

    void previewHostExportsItsScene() {
        SKIP_UNDER_THREAD_SANITIZER();
        const Scratch scratch;
        const QString file = qt(scratch.path("boat.glb"));
        QCOMPARE(QProcess::execute(qt(builtProgram("preview-host")), {file}), 0);
        QCOMPARE(Host(file).rows(), (QStringList{"Boat", "Main", "Jib"}));
    }
};

QTEST_MAIN(SdkTest)
#include "tst_sdk.moc"
