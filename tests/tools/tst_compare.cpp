#include "formats/comparable.h"
#include "formats/images.h"
#include "rigs.h"
#include "scene/compare.h"
#include "scene/edits.h"
#include "support/paths.h"

#include <QTest>

#include <numeric>

using namespace cgscene;
using namespace cgscene::test;

namespace {

/// "moved Table, renamed Chair"
QString differences(const Scene& a, const Scene& b, const CompareOptions& options = {}) {
    QStringList list;
    for (const Difference& difference : compare(*evaluate(a), *evaluate(b), options))
        list << QString::fromStdString(std::string(kindName(difference.kind)) + " " + difference.node).trimmed();
    return list.join(", ");
}

QString messages(const Scene& a, const Scene& b, const CompareOptions& options = comparing(~0U)) {
    QStringList list;
    for (const Difference& difference : compare(*evaluate(a), *evaluate(b), options))
        list << QString::fromStdString(difference.message);
    return list.join(' ');
}

Scene character(const char* file = "character.glb") {
    return load(sourcePath("tests/cases/formats/blender-character") / file).evaluation->scene();
}

Scene withMeshChanged(Scene scene, int node, const std::function<void(MeshData&)>& change) {
    MeshData data = scene.meshes[scene.meshIndices[node]]->data();
    change(data);
    scene.meshIndices.edit()[node] = append(scene.meshes, makeMesh(std::move(data)));
    return scene;
}

Scene room(const char* file = "room.glb") {
    const Imported imported = load(sourcePath("tests/cases/formats/blender-room") / file);
    return imported.evaluation ? imported.evaluation->scene() : Scene();
}

Scene moved(const Scene& scene, int node, const Trs& change) {
    return movedInWorld(*evaluate(scene), std::array{node}, change.affine());
}

/// A grid of quads, each split along one diagonal or the other.
Primitive terrain(int side, float bumps, bool otherDiagonal = false) {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices;
    for (int z = 0; z <= side; ++z) {
        for (int x = 0; x <= side; ++x) {
            uvs.emplace_back(glm::vec2(x, z) / float(side));
            positions.emplace_back(2 * uvs.back().x, bumps * std::sin(float(7 * x + 3 * z * z)), uvs.back().y);
            const std::uint32_t a = z * (side + 1) + x, b = a + side + 1, c = b + 1, d = a + 1;
            if (x < side && z < side)
                std::ranges::copy(otherDiagonal ? std::array{a, b, d, b, c, d} : std::array{a, b, c, a, c, d},
                                  std::back_inserter(indices));
        }
    }
    return {.indices = std::move(indices), .positions = std::move(positions), .uvs = {std::move(uvs)}};
}

Scene sceneOf(const Primitive& primitive) {
    Scene scene;
    append(scene.materials, {"Red", {1, 0, 0, 1}});
    append(scene.materials, {"Blue", {0, 0, 1, 1}});
    scene.addNode("Part", -1, append(scene.meshes, makeMesh({.primitives = {primitive}})), trs({1, 2, 3}, {0, 30, 0}));
    return scene;
}

template <class T>
Array<T> changed(const Array<T>& values, const auto& change) {
    std::vector<T> copy(values.begin(), values.end());
    change(copy);
    return copy;
}

/// The same triangles in a random order, each from a random corner and with vertices of its own.
Primitive shuffled(const Primitive& primitive, std::mt19937& random) {
    std::vector<int> order(primitive.elementCount());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    for (const int triangle : order) {
        for (int corner = int(random() % 3), end = corner + 3; corner < end; ++corner) {
            const std::uint32_t vertex = primitive.indices[3 * triangle + corner % 3];
            positions.push_back(primitive.positions[vertex]);
            uvs.push_back(primitive.uvs[0][vertex]);
            if (!primitive.normals.empty())
                normals.push_back(primitive.normals[vertex]);
        }
    }
    return {.material = primitive.material,
            .indices = sequentialIndices(3 * order.size()),
            .positions = std::move(positions),
            .normals = std::move(normals),
            .uvs = {std::move(uvs)}};
}

/// The same world as another program might store it: centimetres and Z up in the vertices, nodes in another order.
Scene inOtherWords(const Scene& scene, std::mt19937& random) {
    const Affine bake(glm::transpose(zUpToYUp()) * 100.0), unbake = inverse(bake);
    std::vector<int> order(scene.nodeCount()), place(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    for (int i = 0; i < std::ssize(order); ++i)
        place[order[i]] = i;
    Scene result;
    result.materials = scene.materials;
    for (const MeshPtr& mesh : scene.meshes)
        append(result.meshes, makeMesh({.primitives = {shuffled(transformed(mesh->primitives()[0], bake), random)}}));
    for (const int node : order) {
        const int parent = scene.parents[node];
        const Affine local = compose(scene.locals[node].affine(), unbake);
        result.addNode(scene.names[node], parent < 0 ? -1 : place[parent], scene.meshIndices[node],
                       Affine(glm::mat4x3(parent < 0 ? local : compose(bake, local))));
    }
    return result;
}

Image picture(glm::u8vec4 color) {
    return {.mimeType = "image/png", .encoded = encodePng({1, 1, {color}})};
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void formatsDoNotDiffer() {
        const Path folder = sourcePath("tests/cases/formats/blender-room");
        const std::array files{load(folder / "room.glb"), load(folder / "room.fbx"), load(folder / "room_zup.fbx"),
                               load(folder / "room.dae")};
        for (const Imported& a : files) {
            QCOMPARE(a.evaluation->nodeCount(), 20);
            for (const Imported& b : files)
                QCOMPARE(messages(a.evaluation->scene(), b.evaluation->scene(), comparing(a, b)), "");
        }
        QCOMPARE(differences(room(), room("room.obj"), {.materials = false, .nodes = false}), "");
        QCOMPARE(differences(room(), room("room.stl"), {.materials = false, .nodes = false}), "geometry");
        QCOMPARE(messages(character(), character("character.fbx"), {}), "");
        QCOMPARE(messages(character("character.fbx"), character(), {}), "");
    }

    void anEditIsOneDifferenceInAnyFormat() {
        const Scene scene = room();
        const EvaluationPtr evaluation = evaluate(scene);
        const auto node = [&](const char* name) { return findNode(scene, name); };
        Scene added = scene, painted = scene;
        added.addNode("Shade", added.addNode("Lamp", node("Table")), 0);
        painted.materials.edit()[0].baseColor.g = 0.4F;
        const std::vector<std::pair<Scene, QString>> edits{
            {moved(scene, node("Dining"), trs({0, 0, 0.5})), "moved Dining"},
            {moved(scene, node("Room"), trs({}, {0, 90, 0})), "moved Room"},
            {moved(scene, node("Room"), trs({1, 0, 0}, {0, 25, 0}, glm::dvec3(100))), "moved Room"},
            {withTransform(scene, node("Table"), {.rotation = rotationFromDegrees({0, 180, 0})}), "moved Table"},
            {withTransform(scene, node("SOCKET_lamp"), {.rotation = rotationFromDegrees({0, 90, 0})}),
             "moved SOCKET_lamp"},
            {withTransform(scene, node("ShotCam"), {.rotation = rotationFromDegrees({0, 5, 0})}), "moved ShotCam"},
            {withTransform(scene, node("Leg_2"), {.scale = glm::dvec3(1, 0, 1)}), "moved Leg_2"},
            {moved(scene, 19, trs({0, 0.001, 0})), "moved Prop"},
            {renamed(scene, node("Dining"), "Diner"), "renamed Diner"},
            {renamed(scene, node("Leg_1"), "Foot"), "renamed Foot"},
            {reparented(*evaluation, std::array{node("Chair_R_mirrored")}, node("Stretch")),
             "reparented Chair_R_mirrored"},
            {reparented(*evaluation, std::array{18}, node("Table")), "reparented Prop"},
            {withoutNodes(*evaluation, std::array{node("Table")}), "removed Table"},
            {added, "added Lamp"},
            {painted, "material Chair_L, material Chair_R_mirrored, material Table, material Floor"},
        };
        for (const char* file : {"room.glb", "room.fbx", "room_zup.fbx", "room.dae"}) {
            const Scene original = room(file);
            for (const auto& [edited, expected] : edits)
                QCOMPARE(file + (": " + differences(original, edited, {.lightFalloff = false})),
                         file + (": " + expected));
        }
        QCOMPARE(differences(edits[6].first, scene), "moved Leg_2");
    }

    void distancesAreInMetres() {
        const Scene scene = room(), shifted = moved(scene, findNode(scene, "Table"), trs({0.003, 0, 0.004}));
        const std::vector<Difference> found = compare(*evaluate(scene), *evaluate(shifted));
        QCOMPARE(found.size(), 1);
        QVERIFY(std::abs(found[0].distance - 0.005) < 1e-9);
        QCOMPARE(found[0].message, "\"Table\" (node 10) was moved by 5 mm.");
        const Scene turned =
            withTransform(scene, findNode(scene, "Stretch"), {.rotation = rotationFromDegrees({0, 40, 0})});
        QCOMPARE(compare(*evaluate(scene), *evaluate(turned)).at(0).message,
                 "\"Stretch\" (node 16) was turned by 30°.");
        QCOMPARE(differences(scene, shifted, {.tolerance = 0.006}), "");
        QCOMPARE(differences(scene, shifted, {.tolerance = 0.004}), "moved Table");
        const Trs far = trs({6378137, 0, 0});
        QCOMPARE(differences(moved(scene, 17, far), moved(moved(scene, 17, far), 10, trs({0.05, 0, 0}))),
                 "moved Table");
    }

    void theSameSurfaceInOtherTriangles() {
        std::mt19937 random(1);
        const Scene bumpy = sceneOf(terrain(12, 0.05F));
        QCOMPARE(differences(bumpy, sceneOf(shuffled(terrain(12, 0.05F), random))), "");
        QCOMPARE(differences(bumpy, sceneOf(shuffled(terrain(12, 0.05F, true), random))), "");
        QCOMPARE(differences(sceneOf(terrain(3, 0)), sceneOf(terrain(7, 0))), "");
    }

    void manyTrianglesInAnotherOrder() {
        std::mt19937 random(4);
        Primitive base = terrain(110, 0.01F);
        base.indices = changed(base.indices, [](auto& indices) {
            for (int copy = 0; copy < 200; ++copy)
                indices.insert(indices.end(), {0, 111, 112});
        });
        QCOMPARE(differences(sceneOf(base), sceneOf(shuffled(base, random))), "");
        Primitive dented = base;
        dented.positions = changed(base.positions, [](auto& positions) { positions[5000].y *= 0.5F; });
        QCOMPARE(differences(sceneOf(base), sceneOf(shuffled(dented, random))), "geometry Part");
    }

    void driftInASurface() {
        std::mt19937 random(2);
        const Primitive base = terrain(12, 0.01F);
        std::vector<std::pair<Primitive, QString>> faults(7, {base, "geometry Part"});
        faults[0].first.positions = changed(base.positions, [](auto& positions) { positions[70].y += 0.002F; });
        faults[1].first.indices = changed(base.indices, [](auto& indices) { std::swap(indices[300], indices[301]); });
        faults[2].first.indices = changed(base.indices, [](auto& indices) { std::ranges::reverse(indices); });
        faults[3].first.indices = changed(base.indices, [](auto& indices) { std::fill_n(&indices[390], 3, 0); });
        faults[4].first.indices = changed(base.indices, [](auto& indices) {
            indices.insert(indices.end(), {0, 13, 14});
        });
        faults[5].first.uvs[0] = changed(base.uvs[0], [](auto& uvs) { uvs[70].y += 0.01F; });
        faults[6] = {base, "material Part"};
        faults[6].first.material = 1;
        for (const auto& [faulty, expected] : faults) {
            QCOMPARE(differences(sceneOf(base), sceneOf(faulty)), expected);
            QCOMPARE(differences(sceneOf(shuffled(faulty, random)), sceneOf(base)), expected);
            QCOMPARE(differences(sceneOf(base), inOtherWords(sceneOf(faulty), random)), expected);
            QCOMPARE(differences(sceneOf(base), sceneOf(faulty), {.nodes = false}), expected.section(' ', 0, 0));
        }
        QCOMPARE(differences(sceneOf(base), sceneOf(faults[0].first), {.tolerance = 0.003}), "");
        QCOMPARE(differences(sceneOf(base), sceneOf(faults[2].first), {.tolerance = 0.003}), "geometry Part");
        QCOMPARE(differences(sceneOf(base), sceneOf(transformed(base, trs({0, 1, 0}).affine()))), "moved Part");
    }

    void pointsAndLinesCount() {
        for (const Topology topology : {Topology::Points, Topology::Lines}) {
            Primitive base = terrain(4, 0.1F);
            base.topology = topology;
            Primitive other = base;
            other.indices = changed(base.indices, [](auto& indices) { std::ranges::reverse(indices); });
            QCOMPARE(differences(sceneOf(base), sceneOf(other)), "");
            other.positions = changed(base.positions, [](auto& positions) { positions[12].x += 0.01F; });
            QCOMPARE(differences(sceneOf(base), sceneOf(other)), "geometry Part");
            QCOMPARE(differences(sceneOf(base), sceneOf(terrain(4, 0.1F))), "geometry Part");
        }
    }

    void texturesCountByTheirPictures() {
        Primitive primitive = terrain(1, 0);
        primitive.material = 0;
        Scene scene = sceneOf(primitive);
        scene.materials.edit()[0].textures[Material::BaseColor].image = append(scene.images, picture({9, 9, 9, 255}));
        Scene swapped = scene, recoded = scene, rough = scene;
        swapped.images.edit()[0] = picture({9, 99, 9, 255});
        recoded.images.edit()[0] = {.mimeType = "image/x-portable-pixmap", .encoded = toBytes("P6 1 1 255\n\t\t\t")};
        rough.materials.edit()[0].roughness = 1;
        Scene tinted = scene, clamped = scene;
        tinted.materials.edit()[0].baseColor.r = 0.8F;
        clamped.materials.edit()[0].textures[Material::BaseColor].wrapU = Wrap::Clamp;
        QCOMPARE(differences(scene, swapped, {.decode = decodeImage}), "material Part");
        QCOMPARE(differences(scene, swapped, {.materials = false}), "");
        QCOMPARE(differences(scene, recoded, {.decode = decodeImage}), "");
        for (const Scene& refinished : {rough, tinted, clamped}) {
            QCOMPARE(differences(scene, refinished, {.finish = true}), "material Part");
            QCOMPARE(differences(scene, refinished, {.finish = false}), "");
        }
    }

    void gpuInstancesCount() {
        Scene scene = sceneOf(terrain(2, 0.1F));
        const Affine a = trs({5, 0, 0}).affine(), b = trs({0, 5, 0}, {0, 20, 0}).affine();
        const auto with = [&](Array<Affine> instances) {
            scene.attachments.edit()[0].instances = std::move(instances);
            return scene;
        };
        const Scene original = with({a, b});
        QCOMPARE(differences(original, with({b, a})), "");
        QCOMPARE(differences(original, with({a, a})), "geometry Part");
        QCOMPARE(differences(original, with({a})), "geometry Part");
    }

    void normalsCount() {
        std::mt19937 random(3);
        const Primitive base = cube()->primitives()[0];
        Primitive bent = base, flat = base, round = base;
        bent.normals = changed(base.normals, [](auto& normals) { normals[5].x += 0.1F; });
        flat.normals = {};
        round.normals = base.positions;
        for (const auto& [a, b] : {std::pair(base, bent), {flat, round}, {round, flat}}) {
            QCOMPARE(differences(sceneOf(a), sceneOf(b)), "normals Part");
            QCOMPARE(differences(sceneOf(a), inOtherWords(sceneOf(b), random)), "normals Part");
            QCOMPARE(differences(sceneOf(b), inOtherWords(sceneOf(b), random)), "");
            QCOMPARE(differences(sceneOf(a), sceneOf(b), {.normals = false}), "");
        }
        QCOMPARE(differences(sceneOf(base), sceneOf(flat)), "");
    }

    void camerasAndLightsCount() {
        Scene scene;
        scene.attachments.edit()[scene.addNode("Cam")].lens = append(scene.lenses, {.fovY = glm::radians(40.0)});
        scene.attachments.edit()[scene.addNode("Key")].light =
            append(scene.lights, {.kind = Light::Kind::Spot, .intensity = 8});
        Scene other = scene;
        other.lenses.edit()[0] = {.fovY = glm::radians(35.0), .aspect = 2, .farDistance = 50};
        other.lights.edit()[0] = {.kind = Light::Kind::Spot, .color = {1, 0, 0}, .intensity = 9, .range = 3};
        QCOMPARE(messages(scene, other), "The camera of \"Cam\" (node 0) has a field of view of 35° instead of 40° and "
                                         "a far plane of 50 m instead of infinity. "
                                         "The light of \"Key\" (node 1) has another colour, an intensity of 9 instead "
                                         "of 8 and a range of 3 m instead of infinity.");
        QCOMPARE(differences(scene, other, {.lenses = false}), "light Key");
        other = scene;
        other.lights.edit()[0] = {.kind = Light::Kind::Spot, .color = glm::vec3(0.5), .intensity = 16};
        QCOMPARE(messages(scene, other), "");
        other.attachments.edit()[1].light = -1;
        QCOMPARE(messages(scene, other), "\"Key\" (node 1) has lost its light.");
    }

    void skinsAndMorphsCountInAnyFormat() {
        const auto unmorphed = [](const Scene& scene) {
            return withMeshChanged(scene, findNode(scene, "Body"), [](MeshData& data) { data.weights.clear(); });
        };
        const Scene scene = unmorphed(character());
        const int body = findNode(scene, "Body");
        const Scene reweighted = withMeshChanged(scene, body, [](MeshData& data) {
            Influences& set = data.primitives[0].influences[0];
            set.joints =
                changed(set.joints, [](auto& joints) { joints[7] = (joints[7] + glm::u16vec4(1)) % glm::u16vec4(3); });
        });
        const Scene resculpted = withMeshChanged(scene, body, [](MeshData& data) {
            Array<glm::vec3>& offsets = data.primitives[0].targets[1].positions;
            offsets = changed(offsets, [](auto& values) { values[7] += 0.005F; });
        });
        const Scene reordered = withMeshChanged(scene, body, [](MeshData& data) {
            std::ranges::reverse(data.targetNames);
            for (Primitive& primitive : data.primitives)
                std::ranges::reverse(primitive.targets);
        });
        const std::string subject = scene.nodeLabel(body);
        for (const Scene& original : {scene, unmorphed(character("character.fbx"))}) {
            QCOMPARE(messages(original, reweighted, {}), (subject + " has other skin weights.").c_str());
            QCOMPARE(messages(original, resculpted, {}),
                     (subject + " has another shape in \"BigHead\" (morph target 1).").c_str());
            QCOMPARE(messages(original, reordered, {.animation = false}), "");
            QCOMPARE(messages(original, reweighted, {.skins = false}), "");
        }
        QCOMPARE(differences(scene, reordered), "animation Body");
    }

    void clipsCountByTheirPoses() {
        Scene scene;
        addCharacter(scene);
        append(scene.animations, {"Slide", {sliding(0), growing(2)}});
        const auto with = [&](const std::function<void(std::vector<Animation>&)>& change) {
            Scene other = scene;
            change(other.animations.edit());
            return messages(scene, other);
        };
        QCOMPARE(with([](auto& clips) { std::ranges::reverse(clips); }), "");
        QCOMPARE(with([](auto& clips) { clips.pop_back(); }), "The clip \"Slide\" was removed.");
        QCOMPARE(with([](auto& clips) { clips.push_back({"Grow", {growing(0)}}); }), "The clip \"Grow\" was added.");
        QCOMPARE(with([](auto& clips) {
                     clips.push_back({"Still", {{2, {}, {}, {0}, {0, 0, 0}}}});
                 }),
                 "The clip \"Still\" was added.");
        QCOMPARE(with([](auto& clips) { clips[0].name = "Bow"; }), "The clip \"Nod\" was renamed to \"Bow\".");
        QCOMPARE(with([](auto& clips) {
                     clips[1].channels[1].times = {0, 0.5, 1};
                     clips[1].channels[1].values = {1, 1, 1, 1.5, 2, 2.5, 2, 3, 4};
                 }),
                 "");
        const QString head = "The clip \"Nod\" moves \"Head\" (node 3) in another way: ";
        QVERIFY(with([](auto& clips) { clips[0].channels[0].times = {0.5, 1.5}; }).startsWith(head));
        QVERIFY(with([](auto& clips) {
                    clips[0].channels[0].interpolation = Channel::Interpolation::Step;
                }).startsWith(head));
        QCOMPARE(with([](auto& clips) {
                     clips[0].channels.push_back({3, {}, {}, {0, 1}, {0, 1, 0, 0, 1.25, 0}});
                 }),
                 head + "it is 25 cm away at 1 s.");

        const Scene shifted = moved(scene, 0, trs({0, 0, 2}, {0, 30, 0}));
        QCOMPARE(differences(scene, shifted), "moved Rig");
        // What pops up from nothing has no axes at rest.
        scene.locals.edit()[scene.addNode("Puff", -1, 0)] = trs({}, {}, glm::dvec3(0));
        scene.animations.edit()[0].channels.push_back(growing(4));
        QVERIFY(with([](auto& clips) { clips[0].channels[1].times = {0, 2}; }).contains("Puff"));
    }

    void anyForestInOtherWords() {
        for (int seed = 0; seed < 60; ++seed) {
            std::mt19937 random(seed);
            Scene scene = randomForest(random, 40);
            for (MeshPtr& mesh : scene.meshes.edit())
                mesh = seed % 2 ? cube() : makeMesh({.primitives = {terrain(3, 0.2F)}});
            for (std::string& name : scene.names.edit())
                name = seed % 3 == 0 ? name : seed % 3 == 1 ? "" : std::string(1, char('A' + random() % 3));
            const QString prefix = QString("seed %1: ").arg(seed);
            QCOMPARE(prefix + differences(scene, inOtherWords(scene, random)), prefix);
            const int node = int(random() % scene.nodeCount());
            const Scene edited = moved(scene, node, trs({0.2, 0.1, 0}));
            QCOMPARE(prefix + differences(scene, inOtherWords(edited, random)),
                     prefix + QString::fromStdString("moved " + scene.names[node]).trimmed());
        }
    }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "tst_compare.moc"
