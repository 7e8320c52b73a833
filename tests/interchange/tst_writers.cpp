#include "facts.h"
#include "measures.h"
#include "richscene.h"

#include "formats/exporter.h"
#include "formats/formats.h"
#include "formats/images.h"
#include "scene/pose.h"

#include <QTest>

#include <set>

using namespace cgscene;
using namespace cgscene::test;

namespace {

/// The diagnostics are those of the export if it failed.
Imported roundTrip(const Scene& scene, const QByteArray& extension) {
    const Scratch scratch;
    const Path target = scratch.path("my scène." + extension.toStdString());
    const Exported exported = exportScene(evaluate(scene), target);
    return exported.verified ? load(target) : Imported{.diagnostics = exported.diagnostics};
}

void addRows(std::initializer_list<const char*> extensions) {
    QTest::addColumn<QByteArray>("extension");
    for (const char* extension : extensions)
        QTest::newRow(extension) << QByteArray(extension);
}

int nodeNamed(const Scene& scene, std::string_view name) {
    return int(std::ranges::find(scene.names, name) - scene.names.begin());
}

Channel rotation(int node, Channel::Interpolation interpolation, Array<float> times, Array<float> values) {
    return {node, Channel::Property::Rotation, interpolation, std::move(times), std::move(values)};
}

/// A scene with one of everything that a row can claim, except what only glTF holds.
Scene sampler() {
    Scene scene;
    Material paint{.name = "Paint & <Co>", .metallic = 0.75F, .roughness = 0.25F, .alphaMode = AlphaMode::Blend};
    for (const Material::Slot slot : {Material::BaseColor, Material::Normal, Material::Emissive, Material::Occlusion})
        paint.textures[slot].image =
            append(scene.images, {"-s 1 map", {}, "image/png", encodePng({1, 1, {glm::u8vec4(slot, 9, 255, 255)}})});
    paint.emissive = glm::vec3(1);
    paint.baseColor.g = 0.5;
    paint.transmission = 0.5;
    append(scene.materials, paint);
    append(scene.materials, {.name = paint.name,
                             .baseColor = {0.5, 0.25, 0.125, 0.5},
                             .emissive = {4, 2, 1},
                             .alphaMode = AlphaMode::Blend,
                             .doubleSided = true});

    MeshData parts = cube(0)->data();
    parts.primitives[0].uvs.resize(2, parts.primitives[0].uvs[0]);
    const Array<glm::vec3> positions{{2, 0, 0}, {3, 0, 0}, {2, 1, 0}};
    const Array<glm::vec4> colors{{1, 0, 0, 0.5}, {0, 0.5, 0, 1}, {0, 0, 1, 1}};
    parts.primitives.push_back({.material = 1, .indices = {0, 1, 2}, .positions = positions, .colors = colors});
    parts.primitives.push_back({Topology::Lines, -1, {0, 1}, positions});
    parts.primitives[0].tangents = std::vector(24, glm::vec4(1, 0, 0, 1));
    parts.primitives.push_back({Topology::Points, -1, {2}, positions, std::vector(3, glm::vec3(0.6F, 0, 0.8F))});
    const int group = scene.addNode("Group", -1, -1, Trs{{1, 2, 3}});
    scene.addNode("Parts", group, append(scene.meshes, makeMesh(parts)), Affine(1, 0, 0, 0.5, 1, 0, 0, 0, 1, 0, 0, 0));

    scene.addNode("Culled", group, append(scene.meshes, cube(append(scene.materials, {}))));

    MeshData puffed = cube()->data();
    puffed.primitives[0].targets = {{puffed.primitives[0].positions, puffed.primitives[0].normals}};
    scene.addNode("Puffed", group, append(scene.meshes, makeMesh(puffed)));

    const int joint = scene.addNode("Joint", group);
    const int body = scene.addNode(
        "Body", group,
        append(scene.meshes, makeMesh({.primitives = {{.indices = {0, 1, 2},
                                                       .positions = positions,
                                                       .influences = {{std::vector(3, glm::u16vec4(0)),
                                                                       std::vector(3, glm::vec4(1, 0, 0, 0))}},
                                                       .targets = {{positions}}}},
                                       .weights = {0.5}})));
    const int camera = scene.addNode("Camera"), lamp = scene.addNode("Lamp");
    auto& attachments = scene.attachments.edit();
    attachments[body].skin = append(scene.skins, {"Skin", {joint}, {Affine(1)}});
    attachments[camera].lens = append(scene.lenses, {});
    attachments[lamp].light = append(scene.lights, {.range = 5});
    scene.properties = R"({"shot":4})";
    attachments[group].properties = R"({"part":"A-7"})";
    append(scene.animations,
           {"Turn", {rotation(joint, Channel::Interpolation::Linear, {0, 1}, {0, 0, 0, 1, 0, 1, 0, 0})}});
    return scene;
}

std::uint32_t featuresIn(const Scene& scene) {
    std::uint32_t found = 0;
    const auto note = [&](Feature feature, bool present) { found |= present ? std::uint32_t(feature) : 0; };
    for (int node = 0; node < scene.nodeCount(); ++node) {
        note(Hierarchy, scene.parents[node] >= 0);
        note(Names, scene.names[node] == "Parts");
        note(Shear, isSheared(scene.locals[node].affine()));
        note(Properties, scene.attachmentsOf(node).properties.find("A-7") != std::string::npos);
    }
    for (const MeshPtr& mesh : scene.meshes) {
        note(Morphs, mesh->targetCount() > 0);
        note(MeshNames, mesh->name() == "cube");
        std::set<bool> sidedness;
        for (const Primitive& primitive : mesh->primitives())
            sidedness.insert(primitive.material < 0 || scene.materials[primitive.material].doubleSided);
        note(MixedCulling, sidedness.size() == 2);
        for (const Primitive& primitive : mesh->primitives()) {
            note(VertexColors, !primitive.colors.empty());
            note(VertexAlpha,
                 std::ranges::any_of(primitive.colors, [](const glm::vec4& color) { return color.a < 1; }));
            note(Normals, !primitive.normals.empty());
            note(Tangents, !primitive.tangents.empty());
            note(LooseAttributes, primitive.topology == Topology::Points && !primitive.normals.empty());
            note(MorphNormals, !primitive.targets.empty() && !primitive.normals.empty() &&
                                   viewOf(primitive.targets[0].normals) == viewOf(primitive.normals));
            note(Uvs, !primitive.uvs.empty());
            note(UvSets, primitive.uvs.size() > 1);
            note(Points, primitive.topology == Topology::Points);
            note(Lines, primitive.topology == Topology::Lines);
        }
    }
    for (const Material& material : scene.materials) {
        note(Materials, material.metallic == 0.75F && std::abs(material.roughness - 0.25) < 1e-5);
        note(Textures, material.textures[Material::BaseColor] && material.textures[Material::Normal] &&
                           material.textures[Material::Emissive]);
        note(Tints, material.textures[Material::BaseColor] && material.baseColor.g == 0.5F);
        note(Culling, !material.doubleSided);
        note(Finishes, material.transmission > 0);
        note(PbrMaps, bool(material.textures[Material::Occlusion]));
    }
    note(Lenses, !scene.lenses.empty());
    note(Lights, !scene.lights.empty());
    note(OpenLenses, !scene.lenses.empty() && scene.lenses[0].farDistance == 0);
    note(LightFalloff, !scene.lights.empty() && scene.lights[0].range == 5);
    note(SceneProperties, !scene.properties.empty());
    note(Skins, !scene.skins.empty());
    note(Animations, !scene.animations.empty());
    return found;
}

/// The largest distance between the boxes of a node in the two scenes, over the first clip.
double driftInMotion(const Scene& before, const Scene& after, std::string_view name) {
    double drift = 0;
    for (int step = 0; step <= 40; ++step) {
        const auto boxIn = [&](const Scene& scene) {
            return evaluate(posed(scene, step * 0.0513, std::array{0}))->tightBox(nodeNamed(scene, name));
        };
        const Box a = boxIn(before), b = boxIn(after);
        drift = std::max({drift, glm::distance(a.min, b.min), glm::distance(a.max, b.max)});
    }
    return drift;
}

std::string tableRow(const Format& format) {
    std::string extensions, kept = format.write ? "triangles" : "import only";
    for (const std::string& extension : format.extensions)
        extensions += " `." + extension + '`';
    for (const std::string& feature : featureNames(format.keeps))
        kept += ", " + feature;
    return fmt::format("| {} |{} | {} |", format.name, extensions, kept);
}

} // namespace

class TestWriters : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theManualShowsTheTable() {
        const Bytes manual = readFile(sourcePath("docs/formats.md"));
        std::string table = "|---|---|---|\n";
        for (const Format& format : formats()) {
            table += tableRow(format) + '\n';
            QVERIFY2(viewOf(manual).find(table) != std::string_view::npos,
                     ("The next row should be\n" + tableRow(format) + '\n').c_str());
        }
        QVERIFY2(viewOf(manual).find(table + '\n') != std::string_view::npos, "The manual has a row too many.");
    }

    void rowsClaimExactlyWhatIsKept_data() { addRows({"fbx", "dae", "obj", "stl", "ply"}); }
    void rowsClaimExactlyWhatIsKept() {
        QFETCH(QByteArray, extension);
        const Imported back = roundTrip(sampler(), extension);
        QVERIFY_OPENED(back);
        QCOMPARE(complaints(back), QByteArray());
        QCOMPARE(listed(featureNames(featuresIn(back.evaluation->scene()) ^ back.format->keeps)).c_str(), "");
    }

    void whatIsNotKeptIsReported_data() { rowsClaimExactlyWhatIsKept_data(); }
    void whatIsNotKeptIsReported() {
        QFETCH(QByteArray, extension);
        const Path target = Scratch().path("scene." + extension.toStdString());
        const std::uint32_t keeps = formatOf(target)->keeps;
        // Shear is kept by other means, and the loss of a whole stands for that of its parts.
        std::uint32_t unsaid = Shear;
        for (const auto& [whole, parts] :
             std::map<Feature, std::uint32_t>{{Materials, Tints | PbrMaps | Culling | Finishes},
                                              {VertexColors, VertexAlpha},
                                              {Culling, MixedCulling},
                                              {Names, MeshNames},
                                              {Normals, Tangents},
                                              {Uvs, UvSets},
                                              {Points, LooseAttributes},
                                              {Lenses, OpenLenses},
                                              {Lights, LightFalloff},
                                              {Morphs, MorphNormals},
                                              {Properties, SceneProperties}})
            unsaid |= keeps & whole ? 0 : parts;
        std::vector<std::string> lost = featureNames(featuresIn(sampler()) & ~keeps & ~unsaid), reported;
        for (const Loss& loss : exportScene(evaluate(sampler()), target, {.dryRun = true}).losses)
            reported.push_back(loss.what);
        std::ranges::sort(lost);
        std::ranges::sort(reported);
        QCOMPARE(listed(reported, 99).c_str(), listed(lost, 99).c_str());
    }

    void everyDifferenceIsAReportedLoss_data() { addRows({"glb", "fbx", "dae", "obj", "stl", "ply", "cgscene"}); }
    void everyDifferenceIsAReportedLoss() {
        QFETCH(QByteArray, extension);
        const Scratch scratch;
        QByteArrayList faults;
        for (int seed = 50; seed < 70; ++seed) {
            const EvaluationPtr before = evaluate(RichScene(seed).scene());
            const Path target = scratch.path(fmt::format("{}.{}", seed, extension.data()));
            const Exported exported = exportScene(before, target, {.bake = true});
            if (!exported.verified) {
                faults << fmt::format("seed {}: {}", seed, describe(exported.diagnostics).data()).c_str();
                continue;
            }
            Facts was(*before), now(*load(target).evaluation);
            for (const auto& [words, value] : now)
                was.try_emplace(words, 0);
            for (const auto& [words, value] : was) {
                const QByteArrayList excuses = QByteArray(words.c_str()).split(' ');
                if (std::abs(now[words] - value) > 0.01 + 0.01 * std::abs(value) &&
                    std::ranges::none_of(exported.losses,
                                         [&](const Loss& loss) { return excuses.contains(loss.what.c_str()); }))
                    faults << fmt::format("seed {}: \"{}\" went from {} to {}", seed, words, value, now[words]).c_str();
            }
        }
        for (const QByteArray& fault : faults)
            qWarning("%s", fault.data());
        QCOMPARE(faults.size(), 0);
    }

    void texturePlacementGoesIntoTheCoordinates_data() { addRows({"fbx", "dae", "obj"}); }
    void texturePlacementGoesIntoTheCoordinates() {
        QFETCH(QByteArray, extension);
        Scene scene;
        Material material;
        const int image = append(scene.images, {"map", {}, "image/png", encodePng({1, 1, {glm::u8vec4(255)}})});
        material.textures[Material::BaseColor] = {
            .image = image, .uvSet = 1, .offset = {10, 20}, .scale = {2, 3}, .rotation = glm::half_pi<float>()};
        Primitive triangle{.material = append(scene.materials, material),
                           .indices = {0, 1, 2},
                           .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
        triangle.uvs = {std::vector(3, glm::vec2(0)), std::vector(3, glm::vec2(1))};
        scene.addNode("Sign", -1, append(scene.meshes, makeMesh({"Sign", {triangle}})));
        const Imported back = roundTrip(scene, extension);
        QVERIFY_OPENED(back);
        QCOMPARE(back.evaluation->scene().materials[0].textures[Material::BaseColor], Texture{0});
        QVERIFY(near({firstPrimitive(back).uvs[0][0], 0}, {13, 18, 0}, 1e-5));
    }

    void fbxSplitsANodeOfSeveralKinds() {
        Scene scene;
        scene.addNode("Lamp", -1, append(scene.meshes, cube()), Trs{{1, 2, 3}});
        scene.attachments.edit()[0].light = append(scene.lights, {});
        const Imported back = roundTrip(scene, "fbx");
        QVERIFY_OPENED(back);
        QCOMPARE(*back.evaluation->scene().names, (Buffer<std::string>{"Lamp", "Lamp_light"}));
        QCOMPARE(back.evaluation->scene().attachmentsOf(1).light, 0);
        QVERIFY(near(back.evaluation->world(1)[2], {0, 0, 1}));
    }

    void forestsKeepTheirPlaceAndFaceOutward_data() { rowsClaimExactlyWhatIsKept_data(); }
    void forestsKeepTheirPlaceAndFaceOutward() {
        QFETCH(QByteArray, extension);
        std::mt19937 random(3);
        for (const int nodeCount : {8, 40, 1500}) {
            const EvaluationPtr before = evaluate(randomForest(random, nodeCount));
            const Imported back = roundTrip(before->scene(), extension);
            QVERIFY_OPENED(back);
            QCOMPARE(back.evaluation->triangleCount(), before->triangleCount());
            QVERIFY(near(back.evaluation->tightSceneBox(), before->tightSceneBox(),
                         1e-6 * glm::length(before->sceneBox().size())));
            QVERIFY(std::abs(measure(*back.evaluation).volume / measure(*before).volume - 1) < 1e-4);
            if (back.format->keeps & Hierarchy)
                QCOMPARE(back.evaluation->scene().meshes.size(), before->scene().meshes.size());
        }
    }

    void farPartsKeepTheirShape_data() { rowsClaimExactlyWhatIsKept_data(); }
    void farPartsKeepTheirShape() {
        QFETCH(QByteArray, extension);
        const std::map<double, glm::dvec3> placesBySize{{40, {431250.011, 87.5, -5412340.022}},
                                                        {0.003, {0, 6378137.123, 0}},
                                                        {0.001, {5000.0123, 0, 0}},
                                                        {2e-6, {0.7, 0, 0}}};
        for (const auto& [size, place] : placesBySize) {
            Scene scene;
            scene.addNode("Marker", -1, append(scene.meshes, cube()),
                          Trs{.translation = place, .scale = glm::dvec3(size)});
            const Imported back = roundTrip(scene, extension);
            QVERIFY_OPENED(back);
            QVERIFY(near(back.evaluation->tightSceneBox(), {place - size, place + size}, 2e-6 * size));
        }
    }

    void namesStayText_data() { addRows({"fbx", "dae", "obj"}); }
    void namesStayText() {
        QFETCH(QByteArray, extension);
        Buffer<std::string> names{
            "椅子",         "Wheel",   "Wheel", "Bolt 3/8\" <A&B>.001", "Model::a#b", "]]>'", std::string(3000, 'n'),
            "two\nv 1 2 3", "folder\\"};
        Scene scene;
        const int mesh = append(scene.meshes, cube());
        for (const std::string& name : names)
            scene.addNode(name, -1, mesh, Trs{{3.0 * scene.nodeCount(), 0, 0}});
        const Imported back = roundTrip(scene, extension);
        QVERIFY_OPENED(back);
        if (extension == "obj") {
            names[7] = "two v 1 2 3";
            names[8] = "folder/";
        }
        QCOMPARE(*back.evaluation->scene().names, names);
    }

    void camerasAndLightsKeepTheirAim_data() { addRows({"fbx", "dae"}); }
    void camerasAndLightsKeepTheirAim() {
        QFETCH(QByteArray, extension);
        Scene scene;
        const Trs askew{{1, 2, 3}, rotationFromDegrees({20, 50, -70}), {1, 2, 3}};
        const int camera = scene.addNode("Camera", -1, -1, askew), lamp = scene.addNode("Lamp", camera, -1, askew);
        scene.addNode("Shade", lamp, append(scene.meshes, cube()), askew);
        scene.attachments.edit()[camera].lens =
            append(scene.lenses, {.fovY = 0.6, .aspect = 1.5, .nearDistance = 0.25, .farDistance = 80});
        scene.attachments.edit()[lamp].light = append(
            scene.lights, {.kind = Light::Kind::Spot, .color = {1, 0.5, 0.25}, .intensity = 12, .outerAngle = 0.5});
        const Imported back = roundTrip(scene, extension);
        QVERIFY_OPENED(back);
        const Scene& after = back.evaluation->scene();
        QCOMPARE(*after.names, *scene.names);
        for (int node = 0; node < 3; ++node) {
            for (int column = 0; column < 4; ++column)
                QVERIFY(near(back.evaluation->world(node)[column], evaluate(scene)->world(node)[column], 1e-5));
        }
        const Lens& lens = after.lenses[after.attachmentsOf(camera).lens];
        QVERIFY(near({lens.fovY, lens.aspect, lens.farDistance / lens.nearDistance}, {0.6, 1.5, 320}, 1e-4));
        const Light& light = after.lights[after.attachmentsOf(lamp).light];
        QCOMPARE(light.kind, Light::Kind::Spot);
        QVERIFY(near(glm::dvec3(light.color) * light.intensity, {12, 6, 3}, 1e-4));
        QVERIFY(std::abs(light.outerAngle - 0.5) < 1e-4);
    }

    void fbxPropertiesCannotMoveANode() {
        Scene scene;
        scene.addNode("Box", -1, append(scene.meshes, cube()));
        scene.attachments.edit()[0].properties =
            R"({"Lcl Translation":[9,9,9],"count":3,"id":9007199254740993,"tags":[1,true]})";
        const Imported back = roundTrip(scene, "fbx");
        QVERIFY_OPENED(back);
        QCOMPARE(back.evaluation->world(0), Affine(1));
        const QByteArray properties = QByteArray::fromStdString(back.evaluation->scene().attachmentsOf(0).properties);
        for (const char* member : {R"("count":3)", R"("id":"9007199254740993")", R"("tags":"[1,true]")"})
            QVERIFY2(properties.contains(member), properties);
    }

    void fbxKeepsACharacterInMotion() {
        const Scene before =
            load(sourcePath("tests/cases/formats/blender-character/character.glb")).evaluation->scene();
        const Imported back = roundTrip(before, "fbx");
        QVERIFY_OPENED(back);
        QCOMPARE(back.evaluation->scene().animations.size(), before.animations.size());
        QVERIFY(driftInMotion(before, back.evaluation->scene(), "Body") < 1e-3);
        QVERIFY(driftInMotion(before, back.evaluation->scene(), "Hat") < 1e-3);
    }

    /// FBX has straight lines between angles, so wide turns, gimbal lock, steps and splines all need more keys.
    void fbxFollowsEveryInterpolation() {
        using enum Channel::Interpolation;
        const Array<float> times{0, 1, 2}, turns{0.5, 0.5, 0.5, 0.5, 0, 0.8F, 0, 0.6F, -0.6F, 0, 0.8F, 0};
        const Channel spline{0,
                             Channel::Property::Translation,
                             CubicSpline,
                             {0, 2},
                             {0, 0, 0, 0, 0, 0, 5, 0, 0, 5, 0, 0, 0, 1, 0, 0, 0, 0}};
        for (const Channel& channel : {rotation(0, Linear, times, turns), rotation(0, Step, times, turns),
                                       rotation(0, Linear, {0, 1, 1}, turns), spline}) {
            Scene scene;
            scene.addNode("Box", scene.addNode("Camera"), append(scene.meshes, cube()), Trs{{0.5, 0, 0}});
            scene.attachments.edit()[0].lens = append(scene.lenses, {});
            append(scene.animations, {"Move", {channel}});
            const Imported back = roundTrip(scene, "fbx");
            QVERIFY_OPENED(back);
            QVERIFY(driftInMotion(scene, back.evaluation->scene(), "Box") < 2e-3);
        }
    }

    void fbxInstancesKeepTheirMorphAnimation() {
        MeshData data = cube()->data();
        data.primitives[0].targets = {{data.primitives[0].positions}};
        Scene scene;
        scene.addNode("Bush", -1, append(scene.meshes, makeMesh(data)));
        scene.attachments.edit()[0].instances = {Affine(1), Affine(2)};
        append(scene.animations, {"Grow", {{0, Channel::Property::Weights, {}, {0, 1}, {0, 1}}}});
        const Imported back = roundTrip(scene, "fbx");
        QVERIFY_OPENED(back);
        QVERIFY(near(evaluate(posed(back.evaluation->scene(), 1, std::array{0}))->sceneBox().max, glm::dvec3(4), 1e-5));
    }

    void flatFormatsRefuseWhatTheyCannotHold_data() { addRows({"obj", "stl", "ply"}); }
    void flatFormatsRefuseWhatTheyCannotHold() {
        QFETCH(QByteArray, extension);
        Scene scene;
        scene.addNode("Empty");
        QCOMPARE(complaints(roundTrip(scene, extension)), QByteArray("not-representable@0"));

        Primitive dense = cube()->primitives()[0];
        dense.indices = Buffer<std::uint32_t>(900'000, 0);
        const int mesh = append(scene.meshes, makeMesh({"Dense", {dense}}));
        for (int i = 0; i < 10'000; ++i)
            scene.addNode("Copy", -1, mesh);
        QCOMPARE(complaints(roundTrip(scene, extension)), QByteArray("too-large@0"));
    }
};

QTEST_GUILESS_MAIN(TestWriters)
#include "tst_writers.moc"
