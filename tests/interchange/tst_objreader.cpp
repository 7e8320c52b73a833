#include "measures.h"

#include "formats/images.h"

#include <QTest>

using namespace cgscene;
using namespace cgscene::test;

namespace {

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n";
const std::string tetrahedron = corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

Imported loadObj(const std::string& text) {
    return loadText("model.obj", text);
}

std::string plainImage(glm::u8vec4 color) {
    return std::string(viewOf(encodePng({1, 1, {color}})));
}

/// One textured face with these statements as its material.
Imported loadMaterial(const std::string& statements) {
    const Scratch scratch;
    scratch.write("red map.png", plainImage({255, 0, 0, 255}));
    scratch.write("dark.png", plainImage({40, 40, 40, 255}));
    scratch.write("light.png", plainImage({200, 200, 200, 255}));
    scratch.write("normal.png", plainImage({128, 128, 255, 255}));
    scratch.write("a.mtl", "newmtl Other\nKd 0 1 0\n");
    scratch.write("b c.mtl", "newmtl Paint #2\n" + statements);
    return load(
        scratch.write("m.obj", "mtllib a.mtl b c.mtl\nusemtl Paint #2\n" + corners + "vt 0 0\nf 1/1 2/1 3/1 4/1\n"),
        {.decodeImages = true});
}

} // namespace

class TestObjReader : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void objectsAndGroupsBecomeNodes() {
        const Imported imported =
            loadObj(corners + "g Loose\nf 1 2 3\no Car\ng Door\nf 1 2 4\ng Hood\nf 1 3 4\ng Door\nf 2 3 4\n"
                              "o 椅子\ng 椅子_Mesh\nf 1 2 3\no 椅子\nf 1 2 3\n");
        QVERIFY_OPENED(imported);
        const Scene& scene = imported.evaluation->scene();
        QCOMPARE(*scene.names, (Buffer<std::string>{"Loose", "Car", "Door", "Hood", "椅子", "椅子"}));
        QCOMPARE(*scene.parents, (Buffer<int>{-1, -1, 1, 1, -1, -1}));
        QCOMPARE(imported.evaluation->triangleCount(2), 2);
    }

    void equalVerticesAreWelded() {
        const Imported imported = loadObj("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 -0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\n");
        QVERIFY_OPENED(imported);
        QCOMPARE(firstPrimitive(imported).positions.size(), 4);
        QVERIFY(firstPrimitive(imported).normals.empty());
    }

    void smoothingGroupsGiveNormals() {
        const std::string ridge = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 1\n";
        const auto ridgeNormal = [&](const std::string& faces) {
            return firstPrimitive(loadObj(ridge + faces)).normals[0];
        };
        const glm::dvec3 slope = glm::normalize(glm::dvec3(1, 1, 0));
        QVERIFY(near(ridgeNormal("s 1\nf 1 2 3\ns 2\nf 2 1 4\n"), slope, 1e-6));
        QVERIFY(near(ridgeNormal("s off\nf 1 2 3\ns 2\nf 2 1 4\n"), slope, 1e-6));
        // The faces meet the first vertex at 90° and at 54.7°.
        const glm::dvec3 shared = glm::normalize(slope * 90.0 + slope * glm::dvec3(-1, 1, 1) * 54.7356);
        QVERIFY(near(ridgeNormal("s 1\nf 1 2 3\nf 2 1 4\n"), shared, 1e-5));
        QVERIFY(near(ridgeNormal("s 1\nusemtl A\nf 1 2 3\nusemtl B\nf 2 1 4\n"), shared, 1e-5));
        QVERIFY(near(ridgeNormal("vn 0 0 5\ns 1\nf 1//1 2//1 3//1\nf 2 1 4\n"), {0, 0, 1}));
    }

    void pointsLinesAndColors() {
        const Imported imported = loadObj("v 0 0 0 1 0.5 0\nv 1 0 0 0 0 0\nv 0 2 0 1 1 1\nl 1 2 3\np 1 3\n");
        QVERIFY_OPENED(imported);
        const auto& primitives = imported.evaluation->scene().meshes[0]->primitives();
        QCOMPARE(primitives.size(), 2);
        QCOMPARE(primitives[0].topology, Topology::Lines);
        QCOMPARE(primitives[0].elementCount(), 2);
        QCOMPARE(primitives[1].topology, Topology::Points);
        QVERIFY(near(glm::vec3(primitives[1].colors[0]), {1, 0.214041, 0}, 1e-5));

        QCOMPARE(firstPrimitive(loadObj("v 0 0 0 255 0 0\nv 1 0 0 0 1 0\n")).colors[0], glm::vec4(1, 0, 0, 1));
        QCOMPARE(firstPrimitive(loadObj("v 0 0 0\nv 1 0 0\n#MRGB ffff0000ff0000ff\n")).colors[1],
                 glm::vec4(0, 0, 1, 1));
    }

    void mapCoordinatesKeepTheirMillimetres() {
        const Imported imported =
            loadObj("o Near\nv 431250.011 5412340.022 87.5\nv 431251.013 5412340.022 87.5\nv 431250.011 5412342.024 "
                    "88\nf 1 2 3\n"
                    "o Far\nv -6378137.123 0 0\nv -6378136.121 0 0\nv -6378137.123 1 0\nf -3 -2 -1\n");
        QVERIFY_OPENED(imported);
        QVERIFY(near(imported.evaluation->tightBox(0), {{431250.011, 5412340.022, 87.5}, {431251.013, 5412342.024, 88}},
                     1e-6));
        QVERIFY(near(imported.evaluation->tightBox(1), {{-6378137.123, 0, 0}, {-6378136.121, 1, 0}}, 1e-6));
    }

    /// Several megabytes, so that groups, materials, joined lines and relative indices cross the pieces.
    void largeFilesReadLikeSmallOnes() {
        constexpr int count = 60'000;
        std::string text;
        for (int i = 0; i < count; ++i) {
            if (i % 25'000 == 0)
                text += fmt::format("g Part{}\nusemtl M{}\n", i, i);
            text += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 1 \\\n2\nv {0} 0 2\nf -4 -3 {1} -1\n", i / 8.0, 4 * i + 3);
        }
        const Imported imported = loadObj(text);
        QVERIFY_OPENED(imported);
        QCOMPARE(imported.evaluation->nodeCount(), 3);
        QCOMPARE(imported.evaluation->triangleCount(1), 50'000);
        QCOMPARE(measure(*imported.evaluation).area, 2.0 * count);
        QCOMPARE(complaints(loadObj(text + "f 1 2 x\n" + text + "f 0 1 2\n")), QByteArray("bad-number@360007"));
    }

    void editorsChangeNothing() {
        for (const std::string& text : savedAgain(("# from C:\\models\\\n" + tetrahedron).c_str())) {
            const Imported imported = loadObj(text);
            QCOMPARE(complaints(imported), QByteArray());
            QCOMPARE(measure(*imported.evaluation).volume, 1.0);
        }
    }

    void faultsHaveTheirLine_data() {
        QTest::addColumn<QByteArray>("lastLines");
        QTest::addColumn<QByteArray>("expected");
        QTest::addColumn<bool>("opens");
        const auto row = [](const char* name, std::string_view lines, const char* expected, bool opens) {
            QTest::newRow(name) << QByteArray(lines.data(), qsizetype(lines.size())) << QByteArray(expected) << opens;
        };
        row("index past the end", "f 1 2 5\n", "bad-mesh@9", false);
        row("index zero", "f 0 1 2\n", "bad-mesh@9", false);
        row("index before the start", "f -5 1 2\n", "bad-mesh@9", false);
        row("index past 64 bits", "f 1 2 18446744073709551619\n", "bad-mesh@9", false);
        row("missing normal", "vn 0 0 1\nf 1//1 2//1 3//2\n", "bad-mesh@10", false);
        row("used bad vertex", "v 1 two 3\nf 1 2 5\n", "bad-number@9", false);
        row("used infinite vertex", "v 1 1e999 3\nf 1 2 5\n", "bad-number@9", false);
        row("cut in a vertex", "v 1 2", "truncated@9", false);
        row("cut in a face", "f 1 2", "truncated@9", false);
        row("cut in a corner", "vn 0 0 1\nf 1//1 2//1 3/", "truncated@10", false);
        row("zeroed tail", std::string(40, '\0'), "malformed@9", false);
        row("unused bad vertex", "v 1 -1.#IND 3\n", "bad-number@9", true);
        row("cut between lines", "v 1 2 3\n", "ignored-data@0", true);
        row("decimal comma", "v 1,5 2 3\nf 1 2 5\n", "nonstandard-syntax@9", true);
        row("curves", "cstype bspline\n", "ignored-data@9", true);
        row("missing library", "mtllib gone.mtl\nusemtl A\nf 1 2 3\n", "missing-file@0", true);
        row("undefined material", "usemtl A\nf 1 2 3\n", "dangling-reference@0", true);
    }
    void faultsHaveTheirLine() {
        QFETCH(QByteArray, lastLines);
        const Imported imported = loadObj(tetrahedron + lastLines.toStdString());
        QTEST(complaints(imported), "expected");
        QTEST(bool(imported.evaluation), "opens");
    }

    void librariesOutsideTheFolderStayUnread() {
        const Scratch scratch;
        scratch.write("private.mtl", "newmtl A\nKd 1 0 0\n");
        const Imported imported =
            load(scratch.write("delivery/m.obj", "mtllib ../private.mtl\nusemtl A\n" + tetrahedron));
        QCOMPARE(complaints(imported), QByteArray("outside-root@0"));
        QCOMPARE(imported.evaluation->scene().materials[0].baseColor, glm::vec4(0.8F, 0.8F, 0.8F, 1));
    }

    void materialStatements() {
        const Imported imported = loadMaterial(
            "Kd 0.5 0.25 1\nKe 2\nTr 0.25\nNs 250\nPm 1\naniso 0.3\n"
            "map_Kd -blendu off -s 2 4 -o 0.5 0.25 0 -clamp on red map.png\nmap_Bump -bm 0.5 \"normal.png\"\n");
        QCOMPARE(complaints(imported), QByteArray());
        const Material& material = imported.evaluation->scene().materials[0];
        QCOMPARE(material.name, "Paint #2");
        QCOMPARE(material.baseColor, glm::vec4(0.5, 0.25, 1, 0.75));
        QCOMPARE(material.alphaMode, AlphaMode::Blend);
        QCOMPARE(material.emissive, glm::vec3(2));
        QCOMPARE(material.roughness, 0.5F);
        QCOMPARE(material.metallic, 1.0F);
        QCOMPARE(
            material.textures[Material::BaseColor],
            (Texture{.image = 0, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp, .offset = {0.5, -3.25}, .scale = {2, 4}}));
        QCOMPARE(material.textures[Material::Normal], (Texture{.image = 1, .strength = 0.5}));
        QCOMPARE(firstPrimitive(imported).uvs[0][0], glm::vec2(0, 1));
    }

    void separateMapsArePacked() {
        const Imported imported = loadMaterial(
            "Kd 0 0 0\nmap_Kd red map.png\nmap_d dark.png\nmap_Pr light.png\nmap_Pm dark.png\nbump light.png\n");
        QCOMPARE(complaints(imported), QByteArray());
        const Scene& scene = imported.evaluation->scene();
        const auto pixel = [&](Material::Slot slot) {
            return scene.images[scene.materials[0].textures[slot].image].pixels->rgba[0];
        };
        QCOMPARE(scene.materials[0].baseColor, glm::vec4(1));
        QCOMPARE(pixel(Material::BaseColor), glm::u8vec4(255, 0, 0, 40));
        QCOMPARE(pixel(Material::MetallicRoughness), glm::u8vec4(255, 200, 40, 255));
        QVERIFY(!scene.materials[0].textures[Material::Normal]);
    }
};

QTEST_GUILESS_MAIN(TestObjReader)
#include "tst_objreader.moc"
