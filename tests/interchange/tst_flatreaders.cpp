#include "measures.h"

#include "formats/flat/output.h"
#include "scene/triangulate.h"

#include <QTest>

#include <numbers>

using namespace cgscene;
using namespace cgscene::test;

namespace {

const std::array<glm::vec3, 4> corners{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}};
const std::array<glm::ivec3, 4> faces{{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string faceList = "property list uchar int vertex_indices\n";

std::string textStl(std::string_view name = "Part one") {
    Output out;
    out << "solid " << name << '\n';
    for (const glm::ivec3& face : faces) {
        out << "facet normal 0 0 0\nouter loop\n";
        for (int i = 0; i < 3; ++i)
            out << "vertex " << corners[face[i]] << '\n';
        out << "endloop\nendfacet\n";
    }
    return std::string((out << "endsolid\n").view());
}

std::string binaryStl(std::string_view title, std::uint16_t spare = 0, std::uint32_t count = 4) {
    Output out;
    (out << fmt::format("{:<80}", title)).binary(count);
    for (const glm::ivec3& face : faces)
        out.binary(std::array{glm::vec3(0), corners[face.x], corners[face.y], corners[face.z]}).binary(spare);
    return std::string(out.view());
}

std::string ply(std::string_view encoding) {
    Output out;
    out << "ply\nformat " << encoding << " 1.0\nelement vertex 4\n"
        << xyz << "element face 4\n"
        << faceList << "end_header\n";
    const auto add = [&](const auto& vector) {
        if (encoding == "ascii") {
            out << vector << '\n';
            return;
        }
        for (int i = 0; i < 3; ++i) {
            auto bytes = std::bit_cast<std::array<char, 4>>(vector[i]);
            if (encoding == "binary_big_endian")
                std::ranges::reverse(bytes);
            out.binary(bytes);
        }
    };
    std::ranges::for_each(corners, add);
    for (const glm::ivec3& face : faces) {
        out << (encoding == "ascii" ? "3 " : "\3");
        add(face);
    }
    return std::string(out.view());
}

Imported loadPly(const std::string& elements, const std::string& data) {
    return loadText("m.ply", "ply\nformat ascii 1.0\n" + elements + "end_header\n" + data);
}

/// Whether the triangles all face as the polygon does and add up to its area, which only a true cover does.
bool isCovered(const std::vector<glm::dvec3>& polygon) {
    std::vector<std::uint32_t> triangles;
    triangulate(polygon, triangles);
    glm::dvec3 whole(0);
    for (std::size_t i = 0; i < polygon.size(); ++i)
        whole += glm::cross(polygon[i], polygon[(i + 1) % polygon.size()]);
    double area = 0;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const glm::dvec3& a = polygon[triangles[i]];
        area += glm::length(glm::cross(polygon[triangles[i + 1]] - a, polygon[triangles[i + 2]] - a));
    }
    return triangles.size() == 3 * (polygon.size() - 2) && std::abs(area - glm::length(whole)) < 1e-9 * area;
}

} // namespace

class TestFlatReaders : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void concavePolygonsAreCovered() {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> real(0.05, 1);
        for (int trial = 0; trial < 400; ++trial) {
            const int count = trial == 0 ? 20'000 : 4 + trial % 40;
            const glm::dquat turn = rotationFromDegrees(glm::dvec3{real(random), real(random), real(random)} * 360.0);
            std::vector<glm::dvec3> star;
            for (int i = 0; i < count; ++i) {
                const double angle = 2 * std::numbers::pi * (i + real(random)) / count;
                star.push_back(turn * (glm::dvec3(std::cos(angle), std::sin(angle), 0) * real(random)));
            }
            QVERIFY2(isCovered(star), QByteArray::number(trial));
        }
    }

    void awkwardPolygonsAreCoveredFromAnyCorner() {
        const std::vector<std::vector<glm::dvec2>> shapes{
            {{0, 0}, {2, 1}, {4, 0}, {2, 4}},
            {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {1, 1}, {0, 1}},
            {{0, 0}, {2, 0}, {2, 0}, {2, 1}, {5, 1}, {2, 1}, {2, 2}, {0, 2}},
            {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}},
            {{0, 0}, {5, 0}, {5, 5}, {0, 5}, {0, 2}, {3, 2}, {3, 3}, {1, 3}, {1, 4}, {4, 4}, {4, 1}, {0, 1}}};
        for (const auto& shape : shapes) {
            std::vector<glm::dvec3> polygon;
            polygon.reserve(shape.size());
            for (const glm::dvec2& point : shape)
                polygon.emplace_back(point.x, 0, point.y);
            for (std::size_t start = 0; start < polygon.size(); ++start) {
                QVERIFY2(isCovered(polygon), fmt::format("shape {} from {}", &shape - shapes.data(), start).c_str());
                std::ranges::rotate(polygon, polygon.begin() + 1);
            }
        }
    }

    void tangledPolygonsStillGetTheirTriangles() {
        std::mt19937 random(2);
        for (std::size_t count = 5; count < 200; ++count) {
            std::vector<glm::dvec3> tangle(count);
            for (glm::dvec3& corner : tangle)
                corner = {random() % 5, random() % (1 + count % 5), count % 7 == 0 ? NAN : 0};
            std::vector<std::uint32_t> triangles;
            triangulate(tangle, triangles);
            QCOMPARE(triangles.size(), 3 * (count - 2));
            QCOMPARE(std::ranges::max(triangles), count - 1);
        }
    }

    void tetrahedra_data() {
        QTest::addColumn<QByteArray>("name");
        QTest::addColumn<QByteArray>("content");
        const auto row = [](const char* name, const std::string& content) {
            QTest::newRow(name) << QByteArray(name) << QByteArray::fromStdString(content);
        };
        row("text.stl", textStl());
        row("binary.stl", binaryStl("solid, as SolidWorks starts it"));
        row("text.ply", ply("ascii"));
        row("little.ply", ply("binary_little_endian"));
        row("big.ply", ply("binary_big_endian"));
    }
    void tetrahedra() {
        QFETCH(QByteArray, name);
        QFETCH(QByteArray, content);
        for (const std::string& saved :
             name.startsWith("text") ? savedAgain(content) : std::vector{content.toStdString()}) {
            const Imported imported = loadText(name.toStdString(), saved);
            QCOMPARE(complaints(imported), QByteArray());
            QCOMPARE(measure(*imported.evaluation).volume, 1.0);
            QCOMPARE(firstPrimitive(imported).positions.size(), 4);
        }
    }

    void everyCutIsReported_data() { tetrahedra_data(); }
    void everyCutIsReported() {
        QFETCH(QByteArray, name);
        QFETCH(QByteArray, content);
        for (qsizetype size = 0; size < content.size() - content.endsWith('\n'); ++size)
            QVERIFY2(!complaints(loadText(name.toStdString(), content.left(size).toStdString())).isEmpty(),
                     QByteArray::number(size));
    }

    void damageGivesASceneOrItsCause_data() { tetrahedra_data(); }
    void damageGivesASceneOrItsCause() {
        QFETCH(QByteArray, name);
        QFETCH(QByteArray, content);
        std::mt19937 random(4);
        for (int trial = 0; trial < 150; ++trial) {
            std::string damaged = content.toStdString();
            damaged[random() % damaged.size()] = trial % 2 ? char(random()) : "\n\r -9e#,"[random() % 8];
            const Imported imported = loadText(name.toStdString(), damaged);
            QCOMPARE(!imported.evaluation, hasErrors(imported.diagnostics));
            QVERIFY2(!find(imported.diagnostics, Code::TooLarge), describe(imported.diagnostics));
        }
    }

    void declaredCountsAllocateNothing() {
        QCOMPARE(complaints(loadText("m.stl", binaryStl("", 0, 4'000'000'000))), QByteArray("truncated@0"));
        QCOMPARE(complaints(loadPly("element vertex 999999999999\n" + xyz, "0 0 0\n")), QByteArray("truncated@9"));
        QCOMPARE(
            complaints(loadPly("element vertex 1\n" + xyz + "element face 1\n" + faceList, "0 0 0\n999999999 0\n")),
            QByteArray("bad-number@11"));
        QVERIFY_OPENED(loadPly("element vertex 1\n" + xyz + "element nothing 999999999999\n", "0 0 0\n"));
    }

    void stlSolidsAreNodes() {
        std::string text;
        for (int i = 0; i < 4000; ++i)
            text += textStl(fmt::format("Part {}", i));
        const Imported imported = loadText("m.stl", text);
        QVERIFY_OPENED(imported);
        QCOMPARE(imported.evaluation->scene().names[3999], "Part 3999");
        QCOMPARE(measure(*imported.evaluation).volume, 4000.0);
        QCOMPARE(complaints(loadText("m.stl", text + "solid\nfacet normal 0 0 0\nouter loop\nvertex 1 2 z\n")),
                 QByteArray("bad-number@120004"));
    }

    void stlColors() {
        QCOMPARE(firstPrimitive(loadText("m.stl", binaryStl("", 0x801f))).colors[0], glm::vec4(0, 0, 1, 1));
        QCOMPARE(firstPrimitive(loadText("m.stl", binaryStl("COLOR=abcd", 0x001f))).colors[0], glm::vec4(1, 0, 0, 1));
        QVERIFY(firstPrimitive(loadText("m.stl", binaryStl("", 0x2020))).colors.empty());
    }

    void plyPointClouds() {
        const Imported imported = loadPly(
            "element vertex 3\nproperty double x\nproperty double y\nproperty double z\nproperty float intensity\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 0\n" +
                faceList,
            "431250.011 5412340.022 87.5 9 255 128 0\nnan nan nan 0 0 0 0\n431251.013 5412342.024 88 9 0 0 0\n");
        QCOMPARE(complaints(imported), QByteArray("ignored-data@0"));
        QCOMPARE(firstPrimitive(imported).topology, Topology::Points);
        QVERIFY(near(glm::vec3(firstPrimitive(imported).colors[0]), {1, 0.215861, 0}, 1e-5));
        QVERIFY(near(imported.evaluation->tightSceneBox(),
                     {{431250.011, 5412340.022, 87.5}, {431251.013, 5412342.024, 88}}, 1e-6));
    }

    void plyFaceAttributesStripsAndEdges() {
        const std::string vertices = "element vertex 4\n" + xyz, square = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
        const Imported textured = loadPly("comment TextureFile gone.png\n" + vertices + "element face 2\n" + faceList +
                                              "property list uchar float texcoord\n",
                                          square + "3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0 0 0.5 1 0 1\n");
        QCOMPARE(complaints(textured), QByteArray("missing-texture@0"));
        QCOMPARE(firstPrimitive(textured).material, 0);
        QCOMPARE(firstPrimitive(textured).uvs[0].size(), 5);
        QCOMPARE(firstPrimitive(textured).uvs[0][3], glm::vec2(0.5, 0));

        const Imported mixed = loadPly(vertices + "element tristrips 1\nproperty list int int vertex_indices\nelement "
                                                  "edge 1\nproperty int vertex1\nproperty int vertex2\n",
                                       square + "5 0 1 3 2 -1\n0 2\n");
        QVERIFY_OPENED(mixed);
        QCOMPARE(viewOf(firstPrimitive(mixed).indices), viewOf(Array<std::uint32_t>{0, 1, 3, 3, 1, 2}));
        QCOMPARE(mixed.evaluation->scene().meshes[0]->primitives()[1].topology, Topology::Lines);
    }

    void plyFaultsHaveTheirLine() {
        const std::string header = "element vertex 3\n" + xyz + "element face 1\n" + faceList;
        QCOMPARE(complaints(loadPly(header, "0 0 0\n1 0\n0 1 0\n3 0 1 2\n")), QByteArray("bad-number@11"));
        QCOMPARE(complaints(loadPly(header, "0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n")), QByteArray("bad-mesh@13"));
        QCOMPARE(complaints(loadPly(header, "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n")),
                 QByteArray("trailing-data@14"));
        QCOMPARE(complaints(loadPly("element vertex 1\nproperty real x\n", "0\n")), QByteArray("malformed@4"));
    }

    void assimpModelsOpen() {

        int opened = 0;
        for (const char* folder : {"OBJ", "PLY", "STL"}) {
            for (const auto& entry : std::filesystem::directory_iterator(testModel(folder))) {
                // That one has lost bytes in its middle.
                if (entry.path().stem() == "pond.0" ||
                    (entry.path().has_extension() && extensionOf(entry.path()) != lowerCase(folder)))
                    continue;
                const Imported imported = load(entry.path());
                QVERIFY2(imported.evaluation, entry.path().c_str() + describe(imported.diagnostics));
                opened += !imported.evaluation->sceneBox().empty();
            }
        }
        QVERIFY(opened >= 38);
        QCOMPARE(complaints(load(testModel("PLY/pond.0.ply"))), QByteArray("truncated@0"));
        QCOMPARE(complaints(load(testModel("PLY/issue623.ply"))), QByteArray("ignored-data@13"));
    }
};

QTEST_GUILESS_MAIN(TestFlatReaders)
#include "tst_flatreaders.moc"
