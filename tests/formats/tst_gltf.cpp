#include "formats/base64.h"
#include "formats/exporter.h"
#include "formats/images.h"
#include "gltfsamples.h"
#include "scene/edits.h"
#include "scene/pose.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/scenes.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

using namespace cgscene;
using namespace cgscene::test;

namespace {

QJsonObject jsonOf(const Path& file) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(contentOf(file))).object();
}

} // namespace

class TestGltf : public QObject {
    Q_OBJECT

    EvaluationPtr open(const std::string& content, const ImportOptions& options = {}) {
        const Imported imported = load(m_scratch.write("in.gltf", content), options);
        if (!imported.evaluation)
            throw Failure(imported.diagnostics);
        return imported.evaluation;
    }

    Path save(const Scene& scene, std::string_view name, const ExportOptions& options = {}) {
        failOnErrors(exportScene(evaluate(scene), m_scratch.path(name), options).diagnostics);
        return m_scratch.path(name);
    }

    Scratch m_scratch;

private Q_SLOTS:
    void primitiveModes() {
        const std::vector<std::vector<std::uint32_t>> wanted{{0, 1, 2, 3},       {0, 1, 2, 3}, {0, 1, 1, 2, 2, 3, 3, 0},
                                                             {0, 1, 1, 2, 2, 3}, {0, 1, 2},    {0, 1, 2, 1, 3, 2},
                                                             {1, 2, 0, 2, 3, 0}};
        for (int mode = 0; mode < 7; ++mode) {
            const EvaluationPtr scene =
                open(document(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": )" +
                              std::to_string(mode) + "}]}]"));
            const Primitive& primitive = scene->scene().meshes[0]->primitives()[0];
            QCOMPARE(std::vector(primitive.indices.begin(), primitive.indices.end()), wanted[mode]);
            QCOMPARE(int(primitive.topology), mode == 0 ? 1 : mode < 4 ? 2 : 3);
        }
    }

    void showsOneSceneAndChecksAll() {
        QCOMPARE(open(rich)->nodeCount(), 3);
        QCOMPARE(open(rich, {.scene = 1})->scene().names[0], "Elsewhere");
        QVERIFY(find(load(m_scratch.path("in.gltf"), {.scene = 2}).diagnostics, Code::UnknownName));
    }

    void faultsHaveTheirPlace() {
        const auto fault = [&](const std::string& content) {
            return load(m_scratch.write("bad.gltf", content)).diagnostics.at(0);
        };
        QCOMPARE(fault("{\n\"asset\": {}\n,}").line, 3);
        QCOMPARE(fault(document(R"("nodes": [{"scale": [1e309, 1, 1]}])")).code, Code::OutOfRange);
        QCOMPARE(fault(document(R"("nodes": [{}, {"name": "Hub", "scale": [1, 1]}])")).message,
                 R"(In "Hub" (node 1): "scale" must be 3 numbers.)");
        QCOMPARE(fault(document(R"("nodes": [{"rotation": [0, 0, 0, 0]}])")).code, Code::NonFiniteMatrix);
    }

    void uneditedFileComesOutAsItWentIn() {
        QCOMPARE(contentOf(save(open(rich)->scene(), "out.gltf")), rich);
        const Path packed = sourcePath("tests/cases/formats/graphs/meshopt.glb");
        QVERIFY(contentOf(save(load(packed).evaluation->scene(), "out.glb")) == contentOf(packed));
    }

    void editChangesOnlyWhatWasEdited() {
        const Scene edited = renamed(withTransform(open(rich)->scene(), 2, {.scale = glm::dvec3(2)}), 1, "Open");
        QByteArray wanted = QByteArray::fromStdString(rich);
        wanted.replace("Secret", "Open").replace(R"({"n": 1e2})", R"({"n": 1e2},"scale":[2,2,2])");
        QCOMPARE(contentOf(save(edited, "out.gltf")), wanted.toStdString());
    }

    void quotesAndBackslashesDoNotDerailAnEdit() {
        for (const std::string name : {"\\", "\"", "\\\"},", "a\\\\", "\"\""}) {
            const std::string once = contentOf(save(renamed(open(rich)->scene(), 1, name), "out.gltf"));
            const Scene twice = load(save(renamed(open(once)->scene(), 2, "Last"), "out.gltf")).evaluation->scene();
            QCOMPARE(twice.names[1] + twice.names[2], name + "Last");
        }
    }

    void editOfAMatrixInAnotherScene() {
        const Path out = save(withTransform(open(rich, {.scene = 1})->scene(), 0, {.scale = glm::dvec3(2)}), "out.glb");
        QVERIFY(near(load(out, {.scene = 1}).evaluation->sceneBox(), {{0, 0, 9}, {2, 2, 9}}));
        QCOMPARE(load(out).evaluation->nodeCount(), 3);
    }

    void deletedGeometryIsGoneAndNothingIsRenumbered() {
        const Scene edited = withoutNodes(*open(rich), std::vector{1});
        const std::string glb = contentOf(save(edited, "out.glb"));
        QVERIFY(glb.find(viewOf(Array{1234.5F})) == glb.npos && glb.find("Secret") == glb.npos);
        QVERIFY(glb.find("123456789012345678901234567890") != glb.npos);
        QCOMPARE(jsonOf(save(edited, "out.gltf")).value("nodes")[2]["name"], "Kept");

        const Path other = save(withoutNodes(*open(rich, {.scene = 1}), std::vector{0}), "other.glb");
        QCOMPARE(load(other).evaluation->triangleCount(), 3);
    }

    void changeOfUnitsReachesTheKeys() {
        const Path out = save(inOtherSpace(open(rich)->scene(), 2), "out.gltf");
        QVERIFY(near(evaluate(posed(load(out).evaluation->scene(), 1, std::vector{0}))->world(0)[3], {0, 10, 0}));
    }

    void severalBuffersBecomeOne() {
        m_scratch.write("a.bin", viewOf(data).substr(0, 36));
        m_scratch.write("b.bin", viewOf(data).substr(48, 36));
        const EvaluationPtr scene = open(R"({"asset": {"version": "2.0"},
            "buffers": [{"byteLength": 36, "uri": "a.bin"}, {"byteLength": 36, "uri": "b.bin"}],
            "bufferViews": [{"buffer": 1, "byteLength": 36}, {"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}]})");
        QVERIFY(contentOf(save(scene->scene(), "one.glb")).find("uri") == std::string::npos);
        QCOMPARE(jsonOf(save(scene->scene(), "two.gltf")).value("buffers").toArray().size(), 2);
    }

    void undecodableTextureSurvives() {
        const std::string ktx = "\xABKTX 20\xBB\r\n\x1A\n and so on";
        m_scratch.write("wood.ktx2", ktx);
        const Imported imported =
            load(m_scratch.write("ktx.gltf", document(R"("extensionsRequired": ["KHR_texture_basisu"],
            "images": [{"uri": "wood.ktx2"}], "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "material": 0}]}])")),
                 {.decodeImages = true});
        QVERIFY(find(imported.diagnostics, Code::UndecodableTexture));
        Scene scene = imported.evaluation->scene();
        QCOMPARE(viewOf(load(save(scene, "patched.glb")).evaluation->scene().images[0].encoded), ktx);
        scene.source = nullptr;
        QCOMPARE(viewOf(load(save(scene, "fresh.glb")).evaluation->scene().images[0].encoded), ktx);
    }

    void missingTextureStopsTheExportUnlessDropped() {
        const EvaluationPtr scene = load(sourcePath("tests/cases/formats/graphs/missing-texture.gltf")).evaluation;
        QVERIFY(find(exportScene(scene, m_scratch.path("no.glb")).diagnostics, Code::MissingTexture));
        const Scene back = load(save(scene->scene(), "yes.glb", {.dropMissingTextures = true})).evaluation->scene();
        QVERIFY(back.images.empty() && !back.materials[0].textures[Material::BaseColor]);
    }

    void freshDocumentKeepsEverything() {
        Material material{"Paint", {0.5F, 0.25F, 1, 0.5F}, 1, 0.25F, {4, 2, 0}, AlphaMode::Mask, 0.75F, 0.5F, true,
                          true};
        material.textures[Material::Normal] = {0, 0, Wrap::Clamp, Wrap::Mirror, true, {0.5F, 0}, {2, 2}, 1, 3};
        material.properties = R"({"id":9007199254740993})";
        Scene scene{.meshes = std::vector{cube(0)}, .materials = std::vector{material}};
        append(scene.images, {"dot", "", "image/png", encodePng({1, 1, {glm::u8vec4(9)}})});
        scene.addNode("Tür \"1\"\n", -1, 0);
        scene.attachments.edit()[0] = {append(scene.lenses, {"Shot", false, 0.5, 1, 2, 0.25, 90}),
                                       append(scene.lights, {"Key", Light::Kind::Spot, {1, 0.5F, 0}, 7, 9, 0.25, 0.5}),
                                       -1,
                                       {},
                                       {Affine(1), Trs{{5, 0, 0}}.affine()},
                                       R"({"tag":[1,"a"]})"};
        for (const char* name : {"fresh.glb", "fresh.gltf"}) {
            const EvaluationPtr back = load(save(scene, name)).evaluation;
            QVERIFY(back->scene().materials[0] == material);
            QVERIFY(*back->scene().lenses == *scene.lenses && *back->scene().lights == *scene.lights);
            QCOMPARE(back->scene().names[0], scene.names[0]);
            QCOMPARE(back->scene().attachmentsOf(0).properties, R"({"tag":[1,"a"]})");
            QCOMPARE(back->triangleCount(), 24);
        }
    }

    void valuesThatGltfForbidsAreMended() {
        const glm::vec4 weights(2, 2, 0, 0);
        const glm::u16vec4 joints(1, 1, 5, 0);
        const Primitive primitive{.indices = {0, 1, 2},
                                  .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                  .normals = {{0, 0, 0}, {0, 0, 5}, {0, 0, 1}},
                                  .influences = {{{joints, joints, joints}, {weights, weights, weights}}}};
        Scene scene{.meshes = std::vector{makeMesh({"M", {primitive}})}};
        scene.addNode("Body", -1, 0);
        scene.attachments.edit()[0].skin =
            append(scene.skins, {"", {scene.addNode("Left"), scene.addNode("Right")}, {Affine(1), Affine(1)}});
        const Scene back = load(save(scene, "mended.glb")).evaluation->scene();
        const Primitive& written = back.meshes[0]->primitives()[0];
        for (int vertex = 0; vertex < 3; ++vertex) {
            QVERIFY(written.normals[vertex] == glm::vec3(0, 0, 1));
            QVERIFY(written.influences[0].joints[vertex] == glm::u16vec4(1, 0, 0, 0) &&
                    written.influences[0].weights[vertex] == glm::vec4(1, 0, 0, 0));
        }
        QVERIFY(back.parents[1] >= 0 && back.parents[1] == back.parents[2]);
    }

    void keysBeforeZeroLeaveTheLaterMotionAlone() {
        using enum Channel::Interpolation;
        std::mt19937 random(2);
        for (const Channel::Interpolation interpolation : {Step, Linear, CubicSpline}) {
            for (const Array<float>& times :
                 {Array{-2.F, -0.5F, 1.F}, Array{-1.F, 0.F, 1.F}, Array{-3.F, -2.F, -1.F}}) {
                std::vector<float> values(interpolation == CubicSpline ? 27 : 9);
                std::ranges::generate(values, [&] { return float(random() % 100) / 10; });
                Scene scene;
                const Channel given{scene.addNode("Ball"), Channel::Property::Translation, interpolation, times,
                                    std::move(values)};
                append(scene.animations, {"Bounce", {given}});
                const Channel back = load(save(scene, "cut.glb")).evaluation->scene().animations[0].channels[0];
                QCOMPARE(back.times[0], 0.F);
                for (const double time : {0.0, 0.3, 0.8, 2.0})
                    QVERIFY(std::abs(sample(back, time)[1] - sample(given, time)[1]) < 1e-4);
            }
        }
    }

    void base64ComesBackInEverySpelling() {
        std::mt19937 random(8);
        for (int size = 0; size < 100; ++size) {
            QByteArray bytes(size, 0);
            std::ranges::generate(bytes, [&] { return char(random()); });
            for (const QByteArray& text : {bytes.toBase64(), bytes.toBase64(QByteArray::OmitTrailingEquals),
                                           bytes.toBase64().insert(size / 2, "\r\n")})
                QCOMPARE(std::string(viewOf(decodeBase64(text.toStdString()))), bytes.toStdString());
        }
    }

    void sceneSurvivesItsFile() {
        const Path file =
            m_scratch.write("room.glb", contentOf(sourcePath("tests/cases/formats/blender-room/room.glb")));
        const EvaluationPtr scene = load(file).evaluation;
        std::filesystem::resize_file(file, 10);
        QCOMPARE(load(save(scene->scene(), "again.glb")).evaluation->triangleCount(), 284);
    }
};

QTEST_GUILESS_MAIN(TestGltf)
#include "tst_gltf.moc"
