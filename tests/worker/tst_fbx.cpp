#include "formats/fbx/document.h"
#include "formats/images.h"
#include "formats/numberlist.h"
#include "samples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/transform.hpp>

using namespace cgscene;
using namespace cgscene::test;

namespace {

constexpr std::int64_t second = 46'186'158'000;

std::string entry(std::string_view name, const glm::dvec3& v) {
    return fmt::format("P: \"{}\", \"Vector3D\", \"\", \"\", {},{},{}\n", name, v.x, v.y, v.z);
}

std::string entry(std::string_view name, double value) {
    return fmt::format("P: \"{}\", \"double\", \"\", \"\", {}\n", name, value);
}

std::string array(std::string_view name, std::string_view values) {
    return fmt::format("{}: *{} {{ a: {} }}\n", name, std::ranges::count(values, ',') + 1, values);
}

std::string layer(std::string_view kind, std::string_view mapping, std::string_view body) {
    return fmt::format("LayerElement{}: 0 {{ MappingInformationType: \"{}\"\n{}}}\n", kind, mapping, body);
}

/// An ASCII file in metres.
struct Fbx {
    std::string objects, connections;
    int lastId = 0;

    int add(std::string_view type, std::string_view name, std::string_view subtype, int owner,
            const std::string& properties = {}, const std::string& body = {}, std::string_view ownerProperty = {}) {
        objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\nProperties70: {{\n{4}}}\n{5}}}\n", type, ++lastId,
                               name, subtype, properties, body);
        connect(lastId, owner, ownerProperty);
        return lastId;
    }
    void connect(int source, int owner, std::string_view ownerProperty = {}) {
        connections += ownerProperty.empty() ? fmt::format("C: \"OO\",{},{}\n", source, owner)
                                             : fmt::format("C: \"OP\",{},{},\"{}\"\n", source, owner, ownerProperty);
    }
    /// Two unit squares side by side, with a material slot each.
    int addSquares(int model, const std::string& layers = {}) {
        return add("Geometry", "Squares", "Mesh", model, {},
                   array("Vertices", "0,0,0,1,0,0,2,0,0,0,1,0,1,1,0,2,1,0") +
                       array("PolygonVertexIndex", "0,1,4,-4,1,2,5,-5") +
                       "LayerElementMaterial: 0 { MappingInformationType: \"ByPolygon\"\n" + array("Materials", "0,1") +
                       "}\n" + layers);
    }
    /// A take from second 1 to second 3, with one curve over that time.
    void animate(int target, std::string_view name, std::string_view component, std::string_view values,
                 int flags = 4) {
        const int stack =
            add("AnimationStack", "Take", "", 0,
                fmt::format("P: \"LocalStart\",\"KTime\",\"\",\"\",{}\nP: \"LocalStop\",\"KTime\",\"\",\"\",{}\n",
                            second, 3 * second));
        const int curves = add("AnimationCurveNode", "", "", add("AnimationLayer", "", "", stack));
        connect(curves, target, name);
        add("AnimationCurve", "", "", curves, {},
            array("KeyTime", fmt::format("{},{}", second, 3 * second)) + array("KeyValueFloat", values) +
                array("KeyAttrFlags", std::to_string(flags)) + array("KeyAttrDataFloat", "0,0,0,0") +
                array("KeyAttrRefCount", "2"),
            component);
    }
    std::string text() const {
        return "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n" +
               entry("UnitScaleFactor", 100) + "}\n}\nObjects: {\n" + objects + "}\nConnections: {\n" + connections +
               "}\n";
    }
};

glm::dmat4 turn(const glm::dvec3& degrees, std::string_view order = "xyz") {
    glm::dmat4 matrix(1);
    for (const char axis : order)
        matrix = glm::rotate(glm::radians(degrees[axis - 'x']), glm::dmat3(1)[axis - 'x']) * matrix;
    return matrix;
}

std::string png(glm::u8vec4 color) {
    return std::string(viewOf(encodePng({1, 1, {color}})));
}

} // namespace

class TestFbx : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    Path save(const Fbx& fbx) const { return m_scratch.write("model.fbx", fbx.text()); }

private Q_SLOTS:
    /// Against the product of eleven matrices that the FBX SDK's manual gives.
    void foldsRandomPivots() {
        std::mt19937 random(7);
        const auto vector = [&](double least, double most) {
            std::uniform_real_distribution<double> any(least, most);
            return glm::dvec3{any(random), any(random), any(random)};
        };
        constexpr std::array orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
        Fbx fbx;
        std::vector<glm::dmat4> worlds;
        for (int node = 0; node < 60; ++node) {
            const glm::dvec3 t = vector(-2, 2), rOff = vector(-1, 1), rP = vector(-1, 1), sOff = vector(-1, 1),
                             sP = vector(-1, 1);
            const glm::dvec3 r = vector(-180, 180), pre = vector(-180, 180), post = vector(-180, 180),
                             s = vector(0.5, 1.5);
            const int parent = int(random() % (node + 1)) - 1;
            fbx.add("Model", "Same", "Null", parent + 1,
                    entry("Lcl Translation", t) + entry("Lcl Rotation", r) + entry("Lcl Scaling", s) +
                        entry("RotationOffset", rOff) + entry("RotationPivot", rP) + entry("ScalingOffset", sOff) +
                        entry("ScalingPivot", sP) + entry("PreRotation", pre) + entry("PostRotation", post) +
                        entry("RotationOrder", node % 6));
            using glm::translate;
            worlds.push_back((parent < 0 ? glm::dmat4(1) : worlds[parent]) * translate(t) * translate(rOff) *
                             translate(rP) * turn(pre) * turn(r, orders[node % 6]) * glm::inverse(turn(post)) *
                             translate(-rP) * translate(sOff) * translate(sP) * glm::scale(s) * translate(-sP));
        }
        OPEN(save(fbx));
        QCOMPARE(scene.nodeCount(), 60);
        for (int node = 0; node < 60; ++node) {
            QCOMPARE(scene.names[node], "Same");
            for (int column = 0; column < 4; ++column)
                QVERIFY(near(result.evaluation->world(node)[column], worlds[node][column]));
        }
    }

    void inheritsScaleInAllThreeWays() {
        Fbx fbx;
        const int parent = fbx.add("Model", "Parent", "Null", 0, entry("Lcl Scaling", {2, 1, 1}));
        for (int type = 0; type < 3; ++type)
            fbx.add("Model", "Child", "Null", parent,
                    entry("InheritType", type) + entry("Lcl Rotation", {0, 0, 90}) +
                        entry("Lcl Translation", {1, 0, 0}));
        OPEN(save(fbx));
        const Affine expected[] = {{0, 2, 0, -1, 0, 0, 0, 0, 1, 2, 0, 0},
                                   {0, 1, 0, -2, 0, 0, 0, 0, 1, 2, 0, 0},
                                   {0, 1, 0, -1, 0, 0, 0, 0, 1, 2, 0, 0}};
        for (int type = 0; type < 3; ++type) {
            for (int column = 0; column < 4; ++column)
                QVERIFY(near(result.evaluation->world(type + 1)[column], expected[type][column]));
        }
    }

    void compensatesAnAnimatedScale() {
        Fbx fbx;
        const int upper = fbx.add("Model", "Upper", "Null", 0);
        fbx.add("Model", "Lower", "Null", upper, entry("InheritType", 2) + entry("Lcl Translation", {1, 0, 0}));
        fbx.animate(upper, "Lcl Scaling", "d|X", "1,4");
        OPEN(save(fbx));
        for (const double time : {1.0, 2.0}) {
            QVERIFY(near(at(result, time)->world(1)[3], {1 + 1.5 * time, 0, 0}, 1e-5));
            QVERIFY(near(at(result, time)->world(1)[0], {1, 0, 0}, 1e-2));
        }
    }

    void turnsAWholeCircleAboutAPivotFromTimeZero() {
        Fbx fbx;
        fbx.animate(fbx.add("Model", "Door", "Null", 0, entry("RotationPivot", {1, 0, 0})), "Lcl Rotation", "d|Z",
                    "0,360");
        OPEN(save(fbx));
        QCOMPARE(scene.animations[0].duration(), 2.0);
        for (double time = 0; time < 2; time += 0.13) {
            const double angle = time * glm::pi<double>();
            QVERIFY(near(at(result, time)->world(0)[3], {1 - std::cos(angle), -std::sin(angle), 0}, 2e-3));
        }
    }

    void keepsATakeThatHoldsTheRestPose() {
        Fbx fbx;
        fbx.animate(fbx.add("Model", "Guard", "Null", 0, entry("Lcl Translation", {0, 3, 0})), "Lcl Translation", "d|Y",
                    "3,3");
        OPEN(save(fbx));
        QCOMPARE(scene.animations.size(), 1);
        QCOMPARE(scene.animations[0].channels.size(), 1);
        QCOMPARE(scene.animations[0].duration(), 2.0);
        QVERIFY(near(at(result, 1)->world(0)[3], {0, 3, 0}));
    }

    void namesNodesWhoseConstraintsAreNotApplied() {
        Fbx fbx;
        const int hand = fbx.add("Model", "Hand", "Null", 0), cup = fbx.add("Model", "Cup", "Null", 0);
        fbx.connect(cup, fbx.add("Model", "Eye", "Camera", 0), "LookAtProperty");
        for (const int active : {0, 1}) {
            const int constraint = fbx.add("Constraint", active ? "Grip" : "Off", "", 0, entry("Active", active));
            fbx.connect(hand, constraint, "Source (Parent)");
            fbx.connect(cup, constraint, "Constrained object (Child)");
        }
        OPEN(save(fbx));
        std::vector<std::vector<int>> named;
        for (const Diagnostic& diagnostic : result.diagnostics) {
            if (diagnostic.severity == Severity::Warning)
                named.push_back(diagnostic.nodes);
        }
        QCOMPARE(named, (std::vector<std::vector<int>>{{2, 1}, {1}}));
        QVERIFY(describe(result.diagnostics).contains("\"Grip\" on \"Cup\""));
    }

    void followsTheShapeOfKeys_data() {
        QTest::addColumn<int>("flags");
        QTest::addColumn<double>("quarterWay");
        QTest::newRow("constant") << 2 << 0.0;
        QTest::newRow("linear") << 4 << 8.0;
        QTest::newRow("eased") << 8 << 5.0;
    }
    void followsTheShapeOfKeys() {
        QFETCH(int, flags);
        QFETCH(double, quarterWay);
        Fbx fbx;
        fbx.animate(fbx.add("Model", "Lift", "Null", 0), "Lcl Translation", "d|Y", "0,32", flags);
        OPEN(save(fbx));
        QVERIFY(near(at(result, 0.5)->world(0)[3], {0, quarterWay, 0}, 1e-3));
        QVERIFY(near(at(result, 2)->world(0)[3], {0, 32, 0}));
    }

    void sharesMeshesAndGivesEachInstanceItsMaterials() {
        Fbx fbx;
        const int a = fbx.add("Model", "A", "Mesh", 0), b = fbx.add("Model", "B", "Mesh", 0),
                  c = fbx.add("Model", "C", "Mesh", 0);
        const int squares = fbx.addSquares(a);
        const int red = fbx.add("Material", "Red", "", a, entry("DiffuseColor", {1, 0, 0}));
        const int glass = fbx.add("Material", "Glass", "", a, entry("Opacity", 0.25));
        for (const auto& [source, owner] :
             {std::pair{squares, b}, {squares, c}, {red, b}, {glass, b}, {glass, c}, {red, c}})
            fbx.connect(source, owner);
        OPEN(save(fbx));
        QCOMPARE(scene.meshIndices[0], scene.meshIndices[1]);
        QCOMPARE(primitiveOf(scene, "A").positions.size(), 4);
        QCOMPARE(scene.materials[primitiveOf(scene, "A").material].baseColor, glm::vec4(1, 0, 0, 1));
        QCOMPARE(scene.materials[primitiveOf(scene, "C").material].baseColor.a, 0.25F);
        QCOMPARE(scene.materials[primitiveOf(scene, "C").material].alphaMode, AlphaMode::Blend);
    }

    void keepsIndexedNormalsByVertex() {
        Fbx fbx;
        fbx.addSquares(fbx.add("Model", "A", "Mesh", 0),
                       "LayerElementNormal: 0 { MappingInformationType: \"ByVertice\"\nReferenceInformationType: "
                       "\"IndexToDirect\"\n" +
                           array("Normals", "0,0,1,1,0,0") + array("NormalsIndex", "0,0,1,0,0,1") + "}\n");
        OPEN(save(fbx));
        const Primitive& right = primitiveOf(scene, "A", 1);
        QCOMPARE(right.normals.size(), 4);
        for (std::size_t i = 0; i < 4; ++i)
            QCOMPARE(right.normals[i], right.positions[i].x == 2 ? glm::vec3(1, 0, 0) : glm::vec3(0, 0, 1));
    }

    /// Each corner of random polygons must get the values that the file gives it, however its layer is laid out.
    void followsEveryMappingOfLayers() {
        std::mt19937 random(11);
        constexpr int pointCount = 12, polygonCount = 40;
        const auto joined = [](const std::vector<int>& numbers) { return fmt::format("{}", fmt::join(numbers, ",")); };
        for (const std::string mapping : {"ByPolygonVertex", "ByVertice", "ByPolygon", "AllSame"}) {
            for (const bool indexed : {false, true}) {
                std::vector<int> coordinates, corners, materials, indices(3 * polygonCount), uvs;
                for (int point = 0; point < pointCount; ++point)
                    coordinates.insert(coordinates.end(), {point, point * point, 0});
                for (int& index : indices) {
                    index = random() % 5;
                    uvs.insert(uvs.end(), {int(uvs.size() / 2), 0});
                }
                std::array<std::vector<glm::vec2>, 3> expected; // The point and the u of each corner, by slot.
                for (int corner = 0; corner < 3 * polygonCount; ++corner) {
                    const int point = random() % pointCount;
                    if (corner % 3 == 0)
                        materials.push_back(corner < 9 ? corner / 3 : random() % 3);
                    corners.push_back(corner % 3 == 2 ? ~point : point);
                    const std::map<std::string, int> entries{
                        {"ByPolygonVertex", corner}, {"ByVertice", point}, {"ByPolygon", corner / 3}, {"AllSame", 0}};
                    expected[materials.back()].emplace_back(point, indexed ? indices[entries.at(mapping)]
                                                                           : entries.at(mapping));
                }
                Fbx fbx;
                fbx.add("Geometry", "", "Mesh", fbx.add("Model", "A", "Mesh", 0), {},
                        array("Vertices", joined(coordinates)) + array("PolygonVertexIndex", joined(corners)) +
                            layer("Material", "ByPolygon", array("Materials", joined(materials))) +
                            layer("UV", mapping,
                                  array("UV", joined(uvs)) + (indexed ? array("UVIndex", joined(indices)) : "")));
                OPEN(save(fbx));
                for (int slot = 0; slot < 3; ++slot) {
                    const Primitive& primitive = primitiveOf(scene, "A", slot);
                    std::vector<glm::vec2> found;
                    std::set<std::pair<float, float>> distinct;
                    for (const std::uint32_t vertex : primitive.indices) {
                        found.emplace_back(primitive.positions[vertex].x, primitive.uvs.at(0)[vertex].x);
                        distinct.emplace(found.back().x, found.back().y);
                    }
                    QCOMPARE(found, expected[slot]);
                    QCOMPARE(primitive.positions.size(), distinct.size());
                }
            }
        }
    }

    void findsANamedUvSetInEachMesh() {
        m_scratch.write("color.png", png({10, 20, 30, 255}));
        const auto uvs = [](std::string_view name, std::string_view values) {
            return layer("UV", "AllSame", fmt::format("Name: \"{}\"\n", name) + array("UV", values));
        };
        Fbx fbx;
        const int a = fbx.add("Model", "A", "Mesh", 0), b = fbx.add("Model", "B", "Mesh", 0);
        fbx.addSquares(a, uvs("Light", "0,0") + uvs("Paint", "0.5,0"));
        fbx.addSquares(b, uvs("Paint", "0.5,0") + uvs("Light", "0,0"));
        const int material = fbx.add("Material", "Shared", "", a);
        fbx.connect(material, b);
        fbx.add("Texture", "", "", material, "P: \"UVSet\",\"KString\",\"\",\"\",\"Paint\"\n",
                "FileName: \"color.png\"\n", "DiffuseColor");
        OPEN(save(fbx));
        for (const char* node : {"A", "B"}) {
            const Primitive& primitive = primitiveOf(scene, node);
            const int set = scene.materials[primitive.material].textures[Material::BaseColor].uvSet;
            QCOMPARE(primitive.uvs.at(set)[0].x, 0.5F);
        }
    }

    void breaksLinesAtTheirEnds() {
        Fbx fbx;
        fbx.add("Geometry", "", "Line", fbx.add("Model", "Wire", "Line", 0), {},
                array("Points", "0,0,0,1,0,0,2,0,0,3,0,0,4,0,0") + array("PointsIndex", "0,1,-3,3,-5"));
        OPEN(save(fbx));
        QCOMPARE(primitiveOf(scene, "Wire").topology, Topology::Lines);
        QCOMPARE(xOfCorners(primitiveOf(scene, "Wire")), (std::vector<float>{0, 1, 1, 2, 3, 4}));
    }

    /// Long enough to be read in several pieces.
    void readsLongListsOfNumbers() {
        std::mt19937 random(3);
        Buffer<std::int32_t> numbers(100'000);
        std::string text;
        for (std::int32_t& number : numbers) {
            number = std::int32_t(random()) >> random() % 31;
            text += std::array{" ", ",", ",\r\n\t"}[random() % 3] + std::to_string(number);
        }
        QVERIFY(readNumberList<std::int32_t>(text).numbers == numbers);
        QVERIFY(std::ranges::equal(readNumberList<double>(text).numbers, numbers));
        QCOMPARE(readNumberList<std::int32_t>(text + " 1.5 x").fault.size(), 3);
        QCOMPARE(readNumberList<std::int32_t>("1 4294967296").fault, "4294967296");
        QVERIFY(std::isnan(readNumberList<float>("0 -1.#IND00 2").numbers.at(1)));
    }

    void packsSeparateMaps() {
        m_scratch.write("color.png", png({10, 20, 30, 255}));
        m_scratch.write("rough.png", png({40, 40, 40, 255}));
        m_scratch.write("metal.png", png({50, 50, 50, 255}));
        m_scratch.write("mask.png", png({60, 60, 60, 255}));
        Fbx fbx;
        const int model = fbx.add("Model", "A", "Mesh", 0);
        fbx.addSquares(model, "LayerElementUV: 0 { MappingInformationType: \"AllSame\"\n" + array("UV", "0,0") + "}\n");
        const int material = fbx.add("Material", "Pbr", "", model, entry("3dsMax|main|basecolor", {1, 1, 1}));
        for (const auto& [file, slot] :
             {std::pair{"color", "base_color"}, {"rough", "roughness"}, {"metal", "metalness"}, {"mask", "opacity"}})
            fbx.add("Texture", file, "", material, {}, fmt::format("FileName: \"{}.png\"\n", file),
                    fmt::format("3dsMax|main|{}_map", slot));
        OPEN(save(fbx));
        const auto texel = [&](Material::Slot slot) {
            return decodeImage(scene.images[scene.materials[0].textures[slot].image])->rgba[0];
        };
        QCOMPARE(texel(Material::BaseColor), glm::u8vec4(10, 20, 30, 60));
        QCOMPARE(texel(Material::MetallicRoughness), glm::u8vec4(255, 40, 50, 255));
        QCOMPARE(scene.materials[0].metallic, 1.F);
        QCOMPARE(scene.images.size(), 2);
        QCOMPARE(result.files.size(), 5);
    }

    void readsEmbeddedTexturesInPieces() {
        OPEN(testModel("FBX/embedded_ascii/box_embedded_texture_fragmented.fbx"));
        QCOMPARE(decodeImage(scene.images[0])->width, 1024);
    }

    void morphsByDefaultAndOverTime() {
        Fbx fbx;
        const int blend = fbx.add("Deformer", "", "BlendShape", fbx.addSquares(fbx.add("Model", "A", "Mesh", 0)));
        const int channel = fbx.add("Deformer", "Lift", "BlendShapeChannel", blend, {}, "DeformPercent: 25\n");
        fbx.add("Geometry", "Lift", "Shape", channel, {}, array("Indexes", "5") + array("Vertices", "0,0,8"));
        fbx.animate(channel, "DeformPercent", "d|DeformPercent", "0,100");
        OPEN(save(fbx));
        QCOMPARE(scene.meshes[0]->data().targetNames, std::vector<std::string>{"Lift"});
        QCOMPARE(result.evaluation->tightSceneBox().max.z, 2.0);
        QCOMPARE(at(result, 1)->tightSceneBox().max.z, 4.0);
    }

    void leavesUnweightedVerticesWithTheirMesh() {
        Fbx fbx;
        const int skin =
            fbx.add("Deformer", "", "Skin",
                    fbx.addSquares(fbx.add("Model", "A", "Mesh", 0, entry("Lcl Translation", {-5, 0, 0}))));
        for (const char* vertex : {"2", "5"}) {
            const int cluster = fbx.add("Deformer", "", "Cluster", skin, {},
                                        array("Indexes", vertex) + array("Weights", "1") +
                                            array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"));
            fbx.connect(fbx.add("Model", "Bone", "LimbNode", 0, entry("Lcl Translation", {0, 0, *vertex - '0'})),
                        cluster);
        }
        OPEN(save(fbx));
        QVERIFY(near(result.evaluation->tightSceneBox(), Box{{-5, 0, 0}, {2, 1, 5}}, 1e-6));
        // glTF wants the two bones in one tree.
        QVERIFY(scene.parents[1] >= 0 && scene.parents[1] == scene.parents[2]);
    }

    void aimsCamerasAndLightsWithoutMovingTheirChildren() {
        Fbx fbx;
        const int camera = fbx.add("Model", "Camera", "Camera", 0, entry("Lcl Scaling", {1, 1, 2})),
                  lamp = fbx.add("Model", "Lamp", "Light", camera, entry("Lcl Translation", {1, 2, 3}));
        fbx.add("NodeAttribute", "", "Camera", camera, entry("FieldOfView", 30));
        fbx.add("NodeAttribute", "", "Light", lamp,
                entry("LightType", 2) + entry("OuterAngle", 60) + entry("Intensity", 250));
        OPEN(save(fbx));
        QCOMPARE(scene.nodeCount(), 2);
        QVERIFY(near(-result.evaluation->world(0)[2], {1, 0, 0}));
        QVERIFY(near(-result.evaluation->world(1)[2], {0, -1, 0}));
        QVERIFY(near(result.evaluation->world(1)[3], {1, 2, 6}));
        QCOMPARE(scene.lenses[0].fovY, glm::radians(30.0));
        QCOMPARE(scene.lights[0].outerAngle, glm::radians(30.0));
        QCOMPARE(scene.lights[0].intensity, 2.5);
    }

    void keepsLongNamesAndUserProperties() {
        Fbx fbx;
        const std::string name = std::string(3000, 'x') + "椅子";
        fbx.add("Model", name, "Null", 0,
                "P: \"part\",\"KString\",\"\",\"U\",\"a &quot;b&quot;\"\nP: \"count\",\"int\",\"\",\"AU\",3\n");
        OPEN(save(fbx));
        QCOMPARE(scene.names[0], name);
        QCOMPARE(scene.attachmentsOf(0).properties, std::string("{\"count\":3,\"part\":\"a \\\"b\\\"\"}"));
    }

    void readsADeepChain() {
        Fbx fbx;
        for (int node = 0; node < 30'000; ++node)
            fbx.add("Model", "", "Null", node, entry("Lcl Translation", {1, 0, 0}));
        const Imported result = importScene(save(fbx));
        QVERIFY(result.evaluation && near(result.evaluation->world(29'999)[3], {30'000, 0, 0}));
    }

    void judgesDanglingConnectionsByWhatTheyCost() {
        Fbx fbx;
        const int model = fbx.add("Model", "Cart", "Mesh", 0);
        fbx.addSquares(model);
        fbx.connect(99, model);
        OPEN(save(fbx));
        QVERIFY(find(result.diagnostics, Code::DanglingReference));
        fbx.add("Model", "Orphan", "Null", 98);
        QVERIFY(isRefused(load(save(fbx)), Code::MissingNode, "Orphan"));
    }

    void namesWhatIsWrong() {
        Fbx fbx;
        fbx.addSquares(fbx.add("Model", "A", "Mesh", 0, entry("Lcl Translation", {1.5, 0, 0})));
        const auto altered = [&](std::string_view from, std::string_view to) {
            return load(m_scratch.write("bad.fbx", replaced(fbx.text(), from, to)));
        };
        QVERIFY(isRefused(altered("0,1,4,-4", "0,1,9,-4"), Code::BadMesh, "Squares"));
        QVERIFY(isRefused(altered("*18", "*4000000000"), Code::Malformed, "declares"));
        QVERIFY(isRefused(altered("1.5", "1,5"), Code::BadNumber, "decimal commas"));
        QVERIFY(isRefused(altered("7400", "6100"), Code::UnsupportedFormat, "FBX 6.1"));
    }

    void noticesEveryCut_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("ASCII") << "fbx-pivot-geometric/door.fbx";
        QTest::newRow("binary") << "blender-character/character.fbx";
    }
    void noticesEveryCut() {
        QFETCH(QString, file);
        const Bytes whole = readFile(sourcePath("tests/cases/formats") / file.toStdString());
        // A binary file ends with a footer that holds nothing of the scene.
        const std::size_t needed = fbx::isBinary(viewOf(whole)) ? whole.size() - 180 : viewOf(whole).rfind('}');
        Diagnostics diagnostics;
        QVERIFY(!fbx::Document(whole, diagnostics).models().empty());
        for (std::size_t size = 0; size <= needed; size += 1 + whole.size() / 4000)
            QVERIFY_THROWS_EXCEPTION(Failure, fbx::Document(whole.slice(0, size), diagnostics));
    }
};

QTEST_GUILESS_MAIN(TestFbx)
#include "tst_fbx.moc"
