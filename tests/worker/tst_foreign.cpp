// COLLADA, X3D, 3MF, 3DS and the formats that go through Assimp whole.

#include "formats/images.h"
#include "samples.h"

#include <zip.h>

using namespace cgscene;
using namespace cgscene::test;

namespace {

std::string source(std::string_view id, std::string_view numbers, int stride = 1, std::string_view type = "float") {
    const int count = std::ranges::count(numbers, ' ') + 1;
    return fmt::format(
        "<source id='{0}'><{1}_array id='{0}-a' count='{2}'>{3}</{1}_array><technique_common>"
        "<accessor source='#{0}-a' count='{4}' stride='{5}'>{6}</accessor></technique_common></source>",
        id, type, count, numbers, count / stride, stride,
        stride == 3 ? "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>"
                    : "");
}

std::string geometry(std::string_view id, std::string_view points, const std::string& elements) {
    return fmt::format(
        "<library_geometries><geometry id='{0}'><mesh>{1}<vertices id='{0}-v'><input semantic='POSITION' "
        "source='#{0}-p'/>"
        "</vertices>{2}</mesh></geometry></library_geometries>",
        id, source(fmt::format("{}-p", id), points, 3),
        replaced(elements, "INPUT", fmt::format("<input semantic='VERTEX' source='#{}-v' offset='0'/>", id)));
}

std::string x3d(const std::string& scene, const std::string& head = {}) {
    return "<X3D><head>" + head + "</head><Scene>" + scene + "</Scene></X3D>";
}

double areaOf(const Primitive& primitive) {
    double area = 0;
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        const auto corner = [&](int k) { return primitive.positions[primitive.indices[i + k]]; };
        area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    }
    return area;
}

} // namespace

class TestForeign : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    Path zipped(std::string_view name, const std::map<std::string, std::string>& files) const {
        Path path = m_scratch.path(name);
        zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [entry, content] : files)
            zip_file_add(archive, entry.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
        zip_close(archive);
        return path;
    }

private Q_SLOTS:
    void colladaKeepsNamesGroupsAndPrecision() {
        OPEN(m_scratch.write(
            "Größe ä/MAP.DAE",
            "\xEF\xBB\xBF" +
                collada("", "<node id='a' name='椅子'><translate>6378137.123 0 0</translate>"
                            "<node id='b' name='椅子'/><instance_geometry url='#tri'/></node><node id='c'/>")));
        QCOMPARE(std::vector(scene.names.begin(), scene.names.end()), (std::vector<std::string>{"椅子", "椅子", "c"}));
        QCOMPARE(std::vector(scene.parents.begin(), scene.parents.end()), (std::vector{-1, 0, -1}));
        QVERIFY(near(result.evaluation->world(1)[3], {6378137.123, 0, 0}));
    }

    void colladaReadsDecimalCommas() {
        OPEN(m_scratch.write(
            "a.dae", replaced(collada("", "<node><translate>1,5 0 0</translate><instance_geometry url='#tri'/></node>"),
                              "0 0 0 1 0", "0 0 0 2,5 0")));
        QCOMPARE(result.evaluation->tightSceneBox().max.x, 4.0);
        QVERIFY(find(result.diagnostics, Code::NonstandardSyntax));
    }

    void colladaCountsMustBeBackedByData() {
        for (const char* count : {"400000000", "-1"}) {
            const std::string file =
                collada(geometry("big", "0 0 0 1 0 0 0 5 0",
                                 fmt::format("<triangles count='{}'>INPUT<p>0 1 2</p></triangles>", count)),
                        "<node><instance_geometry url='#big'/></node>");
            QVERIFY(isRefused(load(m_scratch.write("a.dae", file)), Code::BadMesh, "more than it holds"));
        }
    }

    void colladaIndicesMustBeNumbers() {
        const std::string file =
            collada(geometry("odd", "0 0 0 1 0 0 0 5 0", "<triangles count='1'>INPUT<p>0 1 x2</p></triangles>"),
                    "<node><instance_geometry url='#odd'/></node>");
        QVERIFY(isRefused(load(m_scratch.write("a.dae", file)), Code::BadMesh, "whole numbers"));
    }

    void colladaBindsMaterialsForEachInstance() {
        std::string libraries, nodes;
        for (const char* name : {"1", "0"}) {
            libraries +=
                fmt::format("<library_effects><effect id='e{0}'><profile_COMMON><technique><phong><diffuse><color>{0} "
                            "0.5 0 1</color>"
                            "</diffuse><transparent opaque='RGB_ZERO'><color>0.25 0.25 0.25 "
                            "1</color></transparent></phong></technique></profile_COMMON></effect></library_effects>"
                            "<library_materials><material id='m{0}' name='Paint'><instance_effect "
                            "url='#e{0}'/></material></library_materials>",
                            name);
            nodes += fmt::format("<node name='N{0}'><instance_geometry url='#tri'><bind_material><technique_common>"
                                 "<instance_material symbol='skin' "
                                 "target='#m{0}'/></technique_common></bind_material></instance_geometry></node>",
                                 name);
        }
        OPEN(m_scratch.write("a.dae", collada(libraries, nodes)));
        for (const int red : {0, 1}) {
            const Material& material = scene.materials[primitiveOf(scene, fmt::format("N{}", red)).material];
            QCOMPARE(material.name, "Paint");
            QVERIFY(glm::distance(material.baseColor, glm::vec4(red, 0.5, 0, 0.75)) < 1e-6);
        }
    }

    void colladaReadsEveryKindOfFace_data() {
        QTest::addColumn<QString>("elements");
        QTest::addColumn<std::vector<float>>("points");
        const auto row = [](const char* kind, const char* lists, const std::vector<float>& points) {
            QTest::newRow(kind) << QString("<%1 count='2'>INPUT%2</%1>").arg(kind, lists) << points;
        };
        row("triangles", "<p>0 1 2 2 3 4</p>", {0, 1, 2, 2, 3, 4});
        row("polylist", "<vcount>4 3</vcount><p>0 1 2 3 4 0 1</p>", {0, 1, 2, 0, 2, 3, 4, 0, 1});
        row("polygons", "<p>0 1 2 3</p><p>4 0 1</p>", {0, 1, 2, 0, 2, 3, 4, 0, 1});
        row("trifans", "<p>1 2 3 4</p><p>4 0 1</p>", {1, 2, 3, 1, 3, 4, 4, 0, 1});
        row("tristrips", "<p>0 1 2 3 4</p><p>4 0 1</p>", {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 0, 1});
        row("lines", "<p>0 1 3 4</p>", {0, 1, 3, 4});
        row("linestrips", "<p>0 1 2</p><p>3 4</p>", {0, 1, 1, 2, 3, 4});
    }
    void colladaReadsEveryKindOfFace() {
        QFETCH(QString, elements);
        QFETCH(std::vector<float>, points);
        OPEN(m_scratch.write("a.dae", collada(geometry("g", "0 0 0 1 1 0 2 4 0 3 9 0 4 16 0", elements.toStdString()),
                                              "<node name='N'><instance_geometry url='#g'/></node>")));
        QCOMPARE(xOfCorners(primitiveOf(scene, "N")), points);
    }

    void colladaFollowsAccessorsAndSourcesOfEqualIds() {
        // The id is also that of the points of "tri".
        const std::string library =
            "<library_geometries><geometry id='g'><mesh><source id='p'><float_array count='13'>9 9 1 0 0 9 2 0 0 9 3 1 "
            "0</float_array><technique_common><accessor offset='1' count='3' stride='4'><param/><param "
            "name='X'/><param "
            "name='Y'/><param name='Z'/></accessor></technique_common></source><vertices id='v'><input "
            "semantic='POSITION' source='#p'/></vertices><triangles count='1'><input semantic='VERTEX' source='#v' "
            "offset='1'/><p>7 0 7 1 7 2</p></triangles></mesh></geometry></library_geometries>";
        OPEN(m_scratch.write("a.dae", collada(library, "<node name='N'><instance_geometry url='#g'/></node>")));
        QCOMPARE(xOfCorners(primitiveOf(scene, "N")), (std::vector<float>{1, 2, 3}));
    }

    /// Blender leaves it standing. Its keys go from 1080 to 1440 degrees, between 1/30 and 359/30 seconds.
    void colladaTurnsWholeCirclesBetweenKeys() {
        OPEN(testModel("Collada/anims_with_full_rotations_between_keys.DAE"));
        QVERIFY(near(at(result, 6)->world(findNode(scene, "Box001"))[0], {-1, 0, 0}, 1e-4));
    }

    void xmlFaultsHaveTheirLine() {
        const Imported result = load(m_scratch.write("a.dae", "<COLLADA\r\n>\n<a>\ntext\n</a>\n<b c=d/>\n</COLLADA>"));
        QVERIFY(isRefused(result, Code::Malformed, "line 6"));
    }

    void colladaCutsHoles() {
        const std::string wall =
            geometry("wall", "0 0 0 9 0 0 9 3 0 0 3 0 1 1 0 2 1 0 2 2 0 1 2 0 4 1 0 6 1 0 6 2 0 4 2 0",
                     "<polygons count='1'>INPUT<ph><p>0 1 2 3</p><h>4 5 6 7</h><h>11 10 9 8</h></ph></polygons>");
        OPEN(m_scratch.write("a.dae", collada(wall, "<node name='Wall'><instance_geometry url='#wall'/></node>")));
        QCOMPARE(areaOf(primitiveOf(scene, "Wall")), 27.0 - 1 - 2);
    }

    void colladaSkinsMorphsAndAnimates() {
        const std::string libraries =
            geometry("tall", "0 0 0 1 0 0 0 5 0", "<triangles count='1'>INPUT<p>0 1 2</p></triangles>") +
            "<library_controllers><controller id='morph'><morph source='#tri'>" +
            source("targets", "tall", 1, "IDREF") + source("amounts", "0.25") +
            "<targets><input semantic='MORPH_TARGET' source='#targets'/><input semantic='MORPH_WEIGHT' "
            "source='#amounts'/></targets></morph></controller>"
            "<controller id='rig'><skin source='#morph'>" +
            source("joints", "arm", 1, "Name") + source("binds", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", 16) +
            source("weights", "1") +
            "<joints><input semantic='JOINT' source='#joints'/><input semantic='INV_BIND_MATRIX' "
            "source='#binds'/></joints><vertex_weights count='3'>"
            "<input semantic='JOINT' source='#joints' offset='0'/><input semantic='WEIGHT' source='#weights' "
            "offset='1'/>"
            "<vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>"
            "<library_animations><animation>" +
            source("t", "0 2") + source("x", "0 1") +
            "<sampler id='ramp'><input semantic='INPUT' source='#t'/><input semantic='OUTPUT' source='#x'/></sampler>"
            "<channel source='#ramp' target='Arm.L/move.Z'/><channel source='#ramp' "
            "target='amounts(0)'/></animation></library_animations>";
        OPEN(m_scratch.write(
            "a.dae",
            collada(
                libraries,
                "<node id='decoy' sid='arm'/><node id='Arm.L' sid='arm'><translate sid='move'>7 0 0</translate></node>"
                "<node><instance_controller url='#rig'><skeleton>#Arm.L</skeleton></instance_controller></node>")));
        QVERIFY(near(result.evaluation->tightSceneBox(), Box{{7, 0, 0}, {8, 2, 0}}, 1e-6));
        QVERIFY(near(at(result, 1)->tightSceneBox(), Box{{7, 0, 0.5}, {8, 3, 0.5}}, 1e-6));
    }

    void colladaMendsBlendersDecomposedOrder() {
        const std::string node = "<node><scale sid='scale'>2 2 2</scale><rotate>0 0 1 90</rotate><rotate>0 1 0 "
                                 "0</rotate><rotate>1 0 0 0</rotate>"
                                 "<translate sid='location'>1 0 0</translate></node>";
        for (const auto& [tool, origin] :
             {std::pair{"Blender 3.4", glm::dvec3(1, 0, 0)}, {"Maya", glm::dvec3(0, 2, 0)}}) {
            OPEN(m_scratch.write(
                "a.dae",
                collada(
                    fmt::format("<asset><contributor><authoring_tool>{}</authoring_tool></contributor></asset>", tool),
                    node)));
            QVERIFY(near(result.evaluation->world(0)[3], origin));
        }
    }

    void colladaChecksItsGraph() {
        const auto opened = [&](const std::string& text) { return load(m_scratch.write("a.dae", text)); };
        QVERIFY(isRefused(opened(doublings(60)), Code::TooLarge, "instances"));
        QCOMPARE(opened(doublings(5)).evaluation->nodeCount(), 64);
        QVERIFY(isRefused(
            opened(collada("<library_nodes><node id='Loop'><instance_node url='#Loop'/></node></library_nodes>", "")),
            Code::Cycle, "Loop"));
        QVERIFY(isRefused(opened(collada("", "<node name='Cart'><instance_node url='#gone'/></node>")),
                          Code::MissingNode, "Cart"));
        QVERIFY(
            opened(collada("<library_nodes><node><instance_node url='#gone'/></node></library_nodes>", "")).evaluation);
        const std::string plain = collada("", "<node><instance_geometry url='#tri'/></node>");
        QVERIFY(isRefused(opened(replaced(plain, "0 1 2<", "0 1 7<")), Code::BadMesh, "tri"));
        QVERIFY(isRefused(opened(replaced(plain, "count=\"3\"", "count=\"300\"")), Code::BadMesh, "tri"));
    }

    void x3dKeepsSeamsUnitsAndReuse() {
        OPEN(m_scratch.write(
            "a.x3d",
            x3d("<Transform DEF='A' rotation='0 0 1 90'><Shape DEF='S'><IndexedFaceSet coordIndex='0,1,2,-1,0,2,3' "
                "texCoordIndex='0 0 0 -1 1 1 1'>"
                "<Coordinate point='0 0 0, 200 0 0, 200 100 0, 0 100 0'/><TextureCoordinate point='0 0 1 "
                "1'/></IndexedFaceSet></Shape></Transform>"
                "<Switch whichChoice='1'><Group DEF='Hidden'/><Group DEF='B'><Shape USE='S'/></Group></Switch>",
                "<unit category='length' conversionFactor='0.01'/><unit category='angle' "
                "conversionFactor='0.017453292519943295'/>")));
        QCOMPARE(scene.nodeCount(), 3);
        QCOMPARE(scene.meshes.size(), 1);
        QCOMPARE(primitiveOf(scene, "B").positions.size(), 6);
        QVERIFY(near(result.evaluation->tightBox(0), Box{{-1, 0, 0}, {0, 2, 0}}));
    }

    void x3dAnimatesAndSmoothsASphere() {
        OPEN(testModel("X3D/HelloX3dTrademark.x3d"));
        const Primitive& globe = primitiveOf(scene, "MiniWorld");
        QCOMPARE(globe.normals.size(), globe.positions.size());
        for (std::size_t i = 0; i < globe.positions.size(); ++i)
            QVERIFY(near(globe.normals[i], globe.positions[i], 0.05));
        QVERIFY(near(at(result, 3)->world(findNode(scene, "SimpleGeoStationarySatellite"))[3], {4, 0, 0}, 1e-3));
        QVERIFY(find(result.diagnostics, Code::IgnoredData)); // Its Text.
    }

    void x3dInlinesOnlyFromItsFolder() {
        const std::string box = x3d("<Shape><Box size='2 4 6'/></Shape>");
        m_scratch.write("outside.x3d", box);
        m_scratch.write("model/parts/box.x3d", box);
        m_scratch.write("model/parts/kit.x3d", x3d("<Inline url='\"gone.x3d\" \"box.x3d\"'/>"));
        const auto including = [&](const std::string& url) {
            return m_scratch.write("model/a.x3d", x3d("<Inline DEF='In' url='\"" + url + "\"'/>"));
        };
        OPEN(including("parts/kit.x3d"));
        QVERIFY(near(result.evaluation->tightSceneBox(), Box{{-1, -2, -3}, {1, 2, 3}}));
        QCOMPARE(result.files.size(), 3);
        QVERIFY(isRefused(load(including("../outside.x3d")), Code::OutsideRoot, "outside.x3d"));
        QVERIFY(isRefused(load(including("a.x3d")), Code::Cycle, "In"));
    }

    void x3dChecksItsGraph() {
        QVERIFY(isRefused(load(m_scratch.write("a.x3d", x3d("<Group DEF='Loop'><Group USE='Loop'/></Group>"))),
                          Code::Cycle, "Loop"));
        QVERIFY(isRefused(load(m_scratch.write("a.x3d", x3d("<Group DEF='A'><Group USE='Gone'/></Group>"))),
                          Code::MissingNode, "Gone"));
    }

    void threeMfReadsPartsInOtherFilesWithTheirColours() {
        const std::string part =
            "<model><resources><basematerials id='5'><base name='Red' displaycolor='#FF0000'/></basematerials>"
            "<m:colorgroup id='6'><m:color color='#808080'/></m:colorgroup><object id='1' name='Plate' pid='5' "
            "pindex='0'><mesh><vertices>"
            "<vertex x='0' y='0' z='0'/><vertex x='1234.5' y='0' z='0'/><vertex x='0' y='0' "
            "z='1000'/></vertices><triangles>"
            "<triangle v1='0' v2='1' v3='2'/><triangle v1='0' v2='2' v3='1' pid='6' "
            "p1='0'/></triangles></mesh></object></resources></model>";
        const std::string main = "<model><resources><object id='1' name='Kit'><components><component "
                                 "p:path='/3D/Objects/a.model' objectid='1'/>"
                                 "</components></object></resources><build><item objectid='1'/><item objectid='1' "
                                 "transform='1 0 0 0 1 0 0 0 1 0 500 0'/></build></model>";
        OPEN(zipped("a.3mf", {{"3D/3dmodel.model", main}, {"3D/Objects/a.model", part}}));
        QCOMPARE(std::vector(scene.names.begin(), scene.names.end()),
                 (std::vector<std::string>{"Kit", "Plate", "Kit", "Plate"}));
        QCOMPARE(scene.meshes.size(), 1);
        QVERIFY(near(result.evaluation->tightSceneBox(), Box{{0, 0, -0.5}, {1.2345, 1, 0}}));
        QCOMPARE(primitiveOf(scene, "1", 0).colors[0].r, srgbToLinear(128 / 255.F));
        QCOMPARE(scene.materials[primitiveOf(scene, "1", 1).material].baseColor, glm::vec4(1, 0, 0, 1));

        QVERIFY(isRefused(load(zipped("a.3mf", {{"3D/3dmodel.model", main},
                                                {"3D/Objects/a.model", replaced(part, "id='1'", "id='2'")}})),
                          Code::MissingNode, "Kit"));
        QVERIFY(isRefused(
            load(zipped("a.3mf", {{"3D/3dmodel.model", "<model requiredextensions='b' xmlns:b='beamlattice'/>"}})),
            Code::UnsupportedExtension, "beamlattice"));
    }

    /// 3ds Max wrote this scene in both formats, and the ASE has every vertex in the world.
    void threeDsAgreesWithItsTwin() {
        const Imported twin = load(testModel("ASE/CameraRollAnimWithChildObject.ase"));
        OPEN(testModel("3DS/CameraRollAnimWithChildObject.3ds"));
        QCOMPARE(scene.nodeCount(), 3);
        QCOMPARE(scene.parents[findNode(scene, "Box02")], findNode(scene, "Camera01"));
        for (const char* name : {"Box01", "Box02"})
            QVERIFY(near(result.evaluation->tightBox(findNode(scene, name)),
                         twin.evaluation->tightBox(findNode(twin.evaluation->scene(), name)), 1e-2));
    }

    void threeDsSmoothsOnlyWithinAGroup() {
        const auto bytes = [](const auto&... values) {
            return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
        };
        const auto chunk = [&](std::uint16_t id, const std::string& content) {
            return bytes(id, std::uint32_t(6 + content.size())) + content;
        };
        const std::array<float, 12> roof{0, 0, 0, 0, 1, 0, 1, 0, -1, -1, 0, -1};
        const std::array<std::uint16_t, 8> faces{0, 2, 1, 0, 0, 1, 3, 0};
        for (const auto& [otherGroups, vertexCount] : {std::pair{3, 4}, {2, 6}, {0, 6}}) {
            const std::string mesh =
                chunk(0x4110, bytes(std::uint16_t(4), roof)) +
                chunk(0x4120, bytes(std::uint16_t(2), faces) + chunk(0x4150, bytes(1, otherGroups)));
            OPEN(m_scratch.write("a.3ds",
                                 chunk(0x4D4D, chunk(0x3D3D, chunk(0x4000, bytes("Roof") + chunk(0x4100, mesh))))));
            const Primitive& primitive = primitiveOf(scene, "Roof");
            QCOMPARE(primitive.normals.size(), vertexCount);
            const glm::dvec3 atRidge = result.evaluation->world(0) * glm::dvec4(primitive.normals[0], 0);
            QVERIFY(near(atRidge, glm::normalize(glm::dvec3(vertexCount == 4 ? 0 : 1, 1, 0)), 1e-5));
        }
    }

    void x3dReadsClockwiseTriangleSets() {
        OPEN(m_scratch.write("a.x3d",
                             x3d("<Group DEF='A'><Shape><IndexedTriangleSet ccw='false' index='0 1 2'>"
                                 "<Coordinate point='0 0 0, 1 0 0, 2 1 0'/></IndexedTriangleSet></Shape></Group>")));
        QCOMPARE(xOfCorners(primitiveOf(scene, "A")), (std::vector<float>{2, 1, 0}));
        QVERIFY(near(primitiveOf(scene, "A").normals[0], {0, 0, -1}, 1e-6));
    }

    void standsUpright_data() {
        QTest::addColumn<QString>("file");
        for (const char* file :
             {"BLEND/HUMAN.blend", "COB/dwarf.cob", "SMD/holy_grailref.smd", "MD2/sydney.md2", "X/BCN_Epileptic.X"})
            QTest::newRow(file) << file;
    }
    void standsUpright() {
        QFETCH(QString, file);
        OPEN(testModel(file.toStdString()));
        const glm::dvec3 size = result.evaluation->tightSceneBox().size();
        QVERIFY(size.y > size.x && size.y > size.z);
        QVERIFY(std::ranges::none_of(
            scene.names, [](const std::string& name) { return name.starts_with('<') || name.starts_with('$'); }));
    }

    void saysWhenAssimpReadsLittleOrNothing() {
        const Imported irrlicht = load(testModel("IRR/box.irr"));
        QVERIFY(!irrlicht.evaluation || irrlicht.evaluation->triangleCount() > 0);
        QVERIFY(find(load(testModel("BLEND/CubeHierarchy_248.blend")).diagnostics, Code::IgnoredData));
        QVERIFY(isRefused(load(m_scratch.write("a.blend", "BLENDER-v304REND")), Code::UnsupportedFormat, "too new"));
    }

    void decodesRawTexels() {
        OPEN(testModel("MDL/MDL (HL1)/chrome_sphere.mdl"));
        QVERIFY(decodeImage(scene.images[0]));
    }

    void confinesFilesThatAssimpOpens() {
        const std::string script(viewOf(readFile(testModel("LWS/move_x.lws"))));
        m_scratch.write("simple_cube.lwo", viewOf(readFile(testModel("LWS/simple_cube.lwo"))));
        OPEN(m_scratch.write("a.lws", script));
        QCOMPARE(result.evaluation->triangleCount(), 12);
        QCOMPARE(result.files.back().filename(), "simple_cube.lwo");
        QVERIFY(
            isRefused(load(m_scratch.write("below/a.lws", replaced(script, "simple_cube.lwo", "../simple_cube.lwo"))),
                      Code::OutsideRoot, "simple_cube.lwo"));
    }

    void gltf1NamesACycle() {
        const std::string text =
            "{'asset':{'version':'1.0'},'nodes':{'Hub':{'children':['Blade']},'Blade':{'children':['Hub']}}}";
        QVERIFY(isRefused(load(m_scratch.write("a.gltf", replaced(text, "'", "\""))), Code::Cycle, "Blade"));
    }

    void refusesCutFiles_data() {
        QTest::addColumn<QString>("file");
        for (const char* file : {"Collada/cube_triangulate.dae", "Collada/duck.zae", "X3D/ComputerKeyboard.x3d",
                                 "3MF/box.3mf", "3DS/fels.3ds"})
            QTest::newRow(file) << file;
    }
    void refusesCutFiles() {
        QFETCH(QString, file);
        const Path path = testModel(file.toStdString());
        const Bytes whole = readFile(path);
        for (std::size_t tenths = 0; tenths < 10; ++tenths) {
            const Imported result =
                load(m_scratch.write(path.filename().string(), viewOf(whole).substr(0, whole.size() * tenths / 10)));
            QVERIFY(!result.evaluation && !find(result.diagnostics, Code::WorkerFailed));
        }
    }
};

QTEST_GUILESS_MAIN(TestForeign)
#include "tst_foreign.moc"
