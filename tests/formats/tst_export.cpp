#include "formats/export/verify.h"
#include "formats/images.h"
#include "scene/edits.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/scenes.h"

#include <QTest>

#include <atomic>

using namespace cgscene;
using namespace cgscene::test;

namespace {

EvaluationPtr room() {
    return load(sourcePath("tests/cases/formats/blender-room/room.glb")).evaluation;
}

/// A textured cube whose side files differ with `version`.
EvaluationPtr crate(int version) {
    MeshData data = cube(0)->data();
    data.primitives[0] = transformed(data.primitives[0], Affine(version));
    Scene scene{.meshes = std::vector{makeMesh(data)},
                .materials = std::vector{Material{"Wood" + std::to_string(version)}}};
    scene.materials.edit()[0].textures[Material::BaseColor].image =
        append(scene.images, {"wood", "", "image/png", encodePng({1, 1, {glm::u8vec4(9)}})});
    scene.addNode("Crate", -1, 0);
    return evaluate(scene);
}

std::map<QString, std::string> contentsOf(const Path& folder) {
    std::map<QString, std::string> contents;
    for (const QString& name : entriesOf(folder))
        contents[name] = contentOf(folder / name.toStdString());
    return contents;
}

} // namespace

class TestExport : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void dryRunReportsLossesAndWritesNothing() {
        const Scratch scratch;
        QVERIFY(exportScene(room(), scratch.path("a.glb"), {.dryRun = true}).losses.empty());
        const Exported result = exportScene(room(), scratch.path("a.stl"), {.dryRun = true});
        QVERIFY2(lossSummary(result.losses).starts_with("Drops 2 lights, 1 camera, "),
                 lossSummary(result.losses).c_str());
        QVERIFY(!result.verified && !hasErrors(result.diagnostics));
        QCOMPARE(entriesOf(scratch.path()), QStringList());
    }

    void verificationCatchesDrift() {
        const Path file = sourcePath("tests/cases/formats/blender-room/room.glb");
        const EvaluationPtr same = room();
        const int leg = findNode(same->scene(), "Leg_0");
        verify(*same, file, *formatOf(file), {});
        for (const Scene& other :
             {withTransform(same->scene(), leg, {.scale = glm::dvec3(1.05)}), reparented(*same, {&leg, 1}, -1),
              withoutNodes(*same, {&leg, 1}), inOtherSpace(same->scene(), 100)})
            QVERIFY_THROWS_EXCEPTION(Failure, verify(*evaluate(other), file, *formatOf(file), {}));
    }

    void roundingFarFromTheOriginIsDriftOnceItShows() {
        const auto cubeAt = [](double x, double size) {
            Scene scene{.meshes = std::vector{cube()}};
            scene.addNode("", -1, 0, Trs{{x, 0, 0}, {1, 0, 0, 0}, glm::dvec3(size)});
            return evaluate(scene);
        };
        verifyExtent(*cubeAt(5e6, 500), *cubeAt(5e6 + 0.25, 500));
        QVERIFY_THROWS_EXCEPTION(Failure, verifyExtent(*cubeAt(5e6, 1), *cubeAt(5e6 + 0.25, 1)));
    }

    void shearGetsAParentInGltf() {
        const Scratch scratch;
        Scene scene{.meshes = std::vector{cube()}};
        scene.addNode("Leaning", -1, 0, Affine({1, 0, 0}, {2, 1, 0}, {0, 0, -1}, {5, 0, 0}));
        QVERIFY(find(exportScene(evaluate(scene), scratch.path("a.glb")).diagnostics, Code::AdaptedScene));
        const EvaluationPtr back = load(scratch.path("a.glb")).evaluation;
        QVERIFY(!back->scene().locals[0].givenMatrix() && !back->scene().locals[1].givenMatrix());
        QVERIFY(near(back->instanceBox(0), {{2, -1, -1}, {8, 1, 1}}));
    }

    void senselessSettingsDoNotStopAnExport() {
        std::mt19937 random(4);
        const auto odd = [&] {
            constexpr std::array values{0.0, -1.0, 0.01, 0.5, 3.13, 4.0, 2e5, 1e300, double(NAN)};
            return values[random() % values.size()];
        };
        Scene scene = crate(1)->scene();
        for (int i = 0; i < 300; ++i) {
            const int camera = scene.addNode(fmt::format("Camera{}", i)),
                      lamp = scene.addNode(fmt::format("Lamp{}", i));
            scene.attachments.edit()[camera].lens =
                append(scene.lenses, {"", i % 2 == 0, odd(), odd(), odd(), odd(), odd()});
            scene.attachments.edit()[lamp].light = append(
                scene.lights, {"", Light::Kind(i % 3), glm::dvec3{odd(), odd(), odd()}, odd(), odd(), odd(), odd()});
            const int material = append(scene.materials, {"", glm::dvec4{odd(), odd(), odd(), odd()}, float(odd()),
                                                          float(odd()), glm::dvec3{odd(), odd(), odd()},
                                                          AlphaMode(i % 3), float(odd()), float(odd())});
            scene.addNode(fmt::format("Cube{}", i), -1, append(scene.meshes, cube(material)));
        }
        const Scratch scratch;
        for (const char* name : {"a.glb", "a.fbx", "a.dae", "a.obj"}) {
            const Exported exported = exportScene(evaluate(scene), scratch.path(name));
            QVERIFY2(exported.verified, name + describe(exported.diagnostics));
        }
    }

    void sideFilesLeaveOtherFilesAlone() {
        const Scratch scratch;
        for (const char* name : {"a.bin", "a.mtl", "wood.png"})
            scratch.write(name, "mine");
        for (const int version : {1, 2})
            QVERIFY(exportScene(crate(version), scratch.path("a.gltf")).verified &&
                    exportScene(crate(version), scratch.path("a.obj")).verified);
        QCOMPARE(entriesOf(scratch.path()),
                 QStringList({"a-2.bin", "a-2.mtl", "a.bin", "a.gltf", "a.mtl", "a.obj", "wood-2.png", "wood.png"}));
        for (const char* name : {"a.bin", "a.mtl", "wood.png"})
            QCOMPARE(contentOf(scratch.path(name)), "mine");
    }

    void aNameThatIsTakenMeanwhileIsGivenUp() {
        const Scratch scratch;
        const auto takeTheName = [&](double share) {
            if (share > 0.5)
                scratch.write("wood.png", "mine");
        };
        QVERIFY(exportScene(crate(1), scratch.path("a.gltf"), {}, {takeTheName}).verified);
        QCOMPARE(entriesOf(scratch.path()), QStringList({"a.bin", "a.gltf", "wood-2.png", "wood.png"}));
        QCOMPARE(contentOf(scratch.path("wood.png")), "mine");
    }

    void exportingAgainReplacesItsOwnSideFilesUnlessShared() {
        const Scratch scratch;
        for (const int version : {1, 2})
            QVERIFY(exportScene(crate(version), scratch.path("a.gltf")).verified);
        QCOMPARE(entriesOf(scratch.path()), QStringList({"a.bin", "a.gltf", "wood.png"}));
        std::filesystem::copy(scratch.path("a.gltf"), scratch.path("backup.gltf"));
        QVERIFY(exportScene(crate(3), scratch.path("a.gltf")).verified);
        QCOMPARE(load(scratch.path("backup.gltf")).evaluation->sceneBox().max.x, 2.0);
        QCOMPARE(load(scratch.path("a.gltf")).evaluation->sceneBox().max.x, 3.0);
    }

    void cancelAtAnyPointLeavesThePreviousExport() {
        const Scratch scratch;
        QVERIFY(exportScene(crate(1), scratch.path("a.gltf")).verified);
        const auto before = contentsOf(scratch.path());
        int cancels = 0;
        for (;; ++cancels) {
            std::atomic<int> asked = 0;
            const Exported result =
                exportScene(crate(2), scratch.path("a.gltf"), {}, {{}, [&] { return asked++ >= cancels; }});
            if (result.verified)
                break;
            QVERIFY2(find(result.diagnostics, Code::Cancelled), describe(result.diagnostics));
            QVERIFY(contentsOf(scratch.path()) == before);
        }
        QVERIFY(cancels > 3);
        QCOMPARE(load(scratch.path("a.gltf")).evaluation->sceneBox().max.x, 2.0);
    }

    void onlyALosslessExportReplacesItsSource() {
        const Scratch scratch;
        for (const auto& [name, allowed] : {std::pair("a.obj", false), {"a.gltf", true}}) {
            QVERIFY(exportScene(crate(1), scratch.path(name)).verified);
            const Imported imported = load(scratch.path(name));
            std::filesystem::create_symlink(name, scratch.path(std::string("link-") + name));
            const EvaluationPtr edited = evaluate(renamed(imported.evaluation->scene(), 0, "Box"));
            QCOMPARE(
                exportScene(edited, scratch.path(std::string("link-") + name), {.sources = imported.files}).verified,
                allowed);
            QCOMPARE(load(scratch.path(name)).evaluation->scene().names[0], allowed ? "Box" : "Crate");
        }
    }

    void missingMapThatWouldBePackedStopsTheExport() {
        const Scratch scratch;
        scratch.write("a.mtl", "newmtl Leaf\nmap_d cutout.png\n");
        const EvaluationPtr scene =
            load(scratch.write("a.obj", "mtllib a.mtl\nusemtl Leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")).evaluation;
        QVERIFY(describe(exportScene(scene, scratch.path("a.glb")).diagnostics).startsWith("missing-texture"));
        QVERIFY(exportScene(scene, scratch.path("a.glb"), {.dropMissingTextures = true}).verified);
    }

    void impossibleTargets() {
        const Scratch scratch;
        std::filesystem::create_directory(scratch.path("folder.glb"));
        QVERIFY(find(exportScene(room(), scratch.path("folder.glb")).diagnostics, Code::WriteFailed));
        QVERIFY(find(exportScene(room(), scratch.path("absent/a.glb")).diagnostics, Code::WriteFailed));
        QVERIFY(find(exportScene(room(), scratch.path("a.blend")).diagnostics, Code::UnsupportedFormat));
        QCOMPARE(entriesOf(scratch.path()), QStringList("folder.glb"));
    }
};

QTEST_GUILESS_MAIN(TestExport)
#include "tst_export.moc"
