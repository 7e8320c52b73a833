#include "formats/exporter.h"
#include "rigs.h"
#include "scene/edits.h"
#include "scene/pose.h"
#include "support/paths.h"

#include <QTest>

#include <numeric>

using namespace cgscene;
using namespace cgscene::test;

namespace {

EvaluationPtr at(const Scene& scene, double time) {
    std::vector<int> clips(scene.animations.size());
    std::iota(clips.begin(), clips.end(), 0);
    return evaluate(posed(scene, time, clips));
}

bool same(const Affine& a, const Affine& b, double tolerance = 1e-5) {
    const double size = 1 + glm::length(a[0]) + glm::length(a[1]) + glm::length(a[2]) + glm::length(a[3]);
    return std::ranges::all_of(std::array{0, 1, 2, 3},
                               [&](int column) { return near(a[column], b[column], tolerance * size); });
}

std::optional<Diagnostic> refusal(const std::function<Scene()>& edit) {
    try {
        edit();
        return std::nullopt;
    } catch (const Failure& failure) {
        return failure.diagnostics.front();
    }
}

bool refuses(Code code, const char* mentioning, const std::function<Scene()>& edit) {
    const auto found = refusal(edit);
    return found && found->code == code && found->message.find(mentioning) != std::string::npos;
}

Scene under(const Scene& scene, const char* node, const char* parent) {
    return reparented(*evaluate(scene), std::array{findNode(scene, node)}, parent ? findNode(scene, parent) : -1);
}

/// "Wheel" is animated in every way, and the others are parents to try it under.
Scene workshop() {
    Scene scene;
    const int wheel =
        scene.addNode("Wheel", -1, append(scene.meshes, cube()), trs({1, 2, 3}, {10, 20, 30}, {1, -2, 1}));
    scene.addNode("Even", -1, -1, trs({5, 0, 0}, {0, 70, 15}, {2, 2, 2}));
    scene.addNode("Mirror", -1, -1, trs({0, 5, 0}, {30, 0, 0}, {3, 3, -3}));
    scene.addNode("Stretch", -1, -1, trs({0, 0, 5}, {0, 0, 45}, {1, 4, 1}));
    scene.addNode("Flat", -1, -1, trs({}, {}, {1, 0, 1}));
    append(scene.animations, {"Roll", {turning(wheel), sliding(wheel), growing(wheel)}});
    return scene;
}

/// Makes one random edit, and says by how much each node of the old scene should have moved.
Scene randomEdit(std::mt19937& random, const Evaluation& old, std::function<std::optional<Affine>(int)>& expected) {
    const auto node = [&] { return int(random() % old.nodeCount()); };
    const auto real = [&](double most) { return std::uniform_real_distribution(-most, most)(random); };
    const std::vector<int> nodes{node(), node()};
    const auto inSelection = [&old, nodes](int at) {
        while (at >= 0 && std::ranges::count(nodes, at) == 0)
            at = old.scene().parents[at];
        return at >= 0;
    };
    const Trs change = trs({real(3), real(3), real(3)}, {real(180), real(90), real(180)}, glm::dvec3(1.2 + real(0.5)));
    expected = [](int) { return Affine(1); };
    switch (random() % 8) {
    case 0:
        expected = [=](int at) { return inSelection(at) ? change.affine() : Affine(1); };
        return movedInWorld(old, nodes, change.affine());
    case 1:
        expected = [=](int at) { return inSelection(at) ? std::nullopt : std::optional(Affine(1)); };
        return withTransform(old.scene(), nodes[0], {change.translation, change.rotation, glm::dvec3(1, -1.5, 0.75)});
    case 2:
        return renamed(old.scene(), nodes[0], random() % 2 ? "Twin" : "");
    case 3:
        return grouped(old, nodes, "Group");
    case 4:
        return old.nodeCount() > 12 ? withoutNodes(old, std::array{old.order().back()}) : old.scene();
    case 5:
        expected = [](int) { return Affine(zUpToYUp() * 0.5); };
        return inOtherSpace(old.scene(), 0.5, zUpToYUp());
    default:
        return reparented(old, nodes, random() % 5 == 0 ? -1 : node());
    }
}

} // namespace

class EditsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWholeMatrixTakesTheKeysAlong() {
        const Scene scene = workshop();
        const Trs wanted = trs({4, 2, 3}, {10, 80, 30}, {3, -2, 1});
        const Scene byMatrix = withLocal(scene, 0, wanted.affine());
        const Scene byParts = withTransform(scene, 0, {wanted.translation, wanted.rotation, wanted.scale});
        QVERIFY(same(evaluate(byMatrix)->world(0), wanted.affine()));
        QVERIFY(same(at(byMatrix, 0.4)->world(0), at(byParts, 0.4)->world(0)));
        Affine sheared(1);
        sheared[1].x = 0.5;
        QVERIFY(refuses(Code::RefusedEdit, "Wheel", [&] { return withLocal(scene, 0, sheared); }));
        QVERIFY(evaluate(withLocal(scene, 1, sheared))->world(1) == sheared);
    }

    void findsNodesByNameThenIndex() {
        Scene scene;
        for (const char* name : {"2", "Twin", "Twin"})
            scene.addNode(name);
        QCOMPARE(findNode(scene, "2"), 0);
        QCOMPARE(findNode(scene, "1"), 1);
        const auto finding = [&](const char* name) {
            return [=] { return renamed(scene, findNode(scene, name), ""); };
        };
        QVERIFY(refuses(Code::AmbiguousName, "1 and 2", finding("Twin")));
        for (const char* name : {"3", "-1", "1x", ""})
            QVERIFY(refuses(Code::MissingNode, "", finding(name)));
    }

    void keysFollowTheirNodeUnderANewParent() {
        const Scene scene = workshop();
        for (const char* parent : {"Even", "Mirror"}) {
            const Scene edited = under(scene, "Wheel", parent);
            QVERIFY(!edited.locals[0].givenMatrix());
            QVERIFY(same(evaluate(edited)->world(0), evaluate(scene)->world(0), 1e-12));
            for (const double time : {0.0, 0.3, 1.0})
                QVERIFY(same(at(edited, time)->world(0), at(scene, time)->world(0)));
        }
        QVERIFY(near(under(scene, "Wheel", "Even").locals[0].parts().scale, {0.5, -1, 0.5}));
    }

    void shearIsKeptOrRefused() {
        Scene scene = workshop();
        QVERIFY(refuses(Code::RefusedEdit, "Wheel", [&] { return under(scene, "Wheel", "Stretch"); }));
        scene.animations = {};
        const Scene sheared = under(scene, "Wheel", "Stretch");
        QVERIFY(isSheared(sheared.locals[0].affine()));
        QVERIFY(same(evaluate(sheared)->world(0), evaluate(scene)->world(0), 1e-12));
        QVERIFY(!under(sheared, "Wheel", nullptr).locals[0].givenMatrix());

        const Affine moved = withTransform(sheared, 0, {.translation = glm::dvec3(7)}).locals[0].affine();
        QVERIFY(glm::dmat3(moved) == glm::dmat3(sheared.locals[0].affine()));
        QVERIFY(moved[3] == glm::dvec3(7));
        const Transform turned = withTransform(sheared, 0, {.rotation = rotationFromDegrees({0, 50, 0})}).locals[0];
        QVERIFY(isSheared(turned.affine()));
        QVERIFY(near(degreesFromRotation(turned.parts().rotation), {0, 50, 0}));
    }

    void refusesCyclesAndFlatParents() {
        const Scene scene = under(workshop(), "Wheel", "Even");
        QVERIFY(refuses(Code::Cycle, "Wheel", [&] { return under(scene, "Even", "Wheel"); }));
        QVERIFY(refuses(Code::Cycle, "Even", [&] { return under(scene, "Even", "Even"); }));
        QVERIFY(refuses(Code::RefusedEdit, "Flat", [&] { return under(scene, "Even", "Flat"); }));
    }

    void aTypedTransformCarriesTheClip() {
        const Scene scene = workshop();
        const Scene edited = withTransform(scene, 0, {.translation = glm::dvec3(11, 2, 3)});
        QVERIFY(near(at(edited, 0.4)->world(0)[3], at(scene, 0.4)->world(0)[3] + glm::dvec3(10, 0, 0), 1e-5));
        QVERIFY(edited.animations[0].channels[0].values.sharesDataWith(scene.animations[0].channels[0].values));
        QVERIFY(edited.names.sharesDataWith(scene.names) && edited.parents.sharesDataWith(scene.parents));
        QVERIFY(grouped(*evaluate(scene), std::array{0, 1}, "Both").animations.sharesDataWith(scene.animations));
    }

    void skeletonsStayWhole() {
        Scene scene = workshop();
        addCharacter(scene);
        const EvaluationPtr evaluation = evaluate(scene);
        const int body = findNode(scene, "Body"), head = findNode(scene, "Head");
        QVERIFY(refuses(Code::RefusedEdit, "Hips", [&] { return under(scene, "Head", "Even"); }));
        QVERIFY(refuses(Code::RefusedEdit, "Body", [&] { return withoutNodes(*evaluation, std::array{head}); }));
        QVERIFY(refuses(Code::RefusedEdit, "Hips",
                        [&] { return withTransform(scene, body, {.translation = glm::dvec3(1)}); }));
        QVERIFY(refuses(Code::RefusedEdit, "Hips", [&] {
            return movedInWorld(*evaluation, std::array{body}, trs({1, 0, 0}).affine());
        }));
        for (const char* node : {"Hips", "Body", "Rig"})
            QVERIFY(near(at(under(scene, node, "Even"), 0.5)->tightBox(body), at(scene, 0.5)->tightBox(body), 1e-5));
    }

    void deletingRemapsAndKeepsTheTables() {
        Scene scene = workshop();
        addCharacter(scene);
        const Scene rest = withoutNodes(*evaluate(scene), std::array{0, 2});
        QCOMPARE(rest.nodeCount(), scene.nodeCount() - 2);
        QVERIFY(rest.meshes.sharesDataWith(scene.meshes));
        QVERIFY(rest.animations.size() == 2 && rest.animations[0].channels.empty());
        QVERIFY(near(at(rest, 0.5)->tightSceneBox(), at(scene, 0.5)->tightBox(findNode(scene, "Body"))));

        const Scene noRig = withoutNodes(*evaluate(scene), std::array{findNode(scene, "Rig")});
        QVERIFY(noRig.skins.size() == 1 && noRig.skins[0].joints.empty());
        QCOMPARE(evaluate(noRig)->triangleCount(), 12);
    }

    void extractingKeepsOnlyWhatIsUsed() {
        const Imported sample = load(sourcePath("samples/windmill.glb"));
        const Scene& whole = sample.evaluation->scene();
        const int cottage = findNode(whole, "Cottage mirrored");
        const Scene part = extracted(*sample.evaluation, std::array{cottage});
        QVERIFY(part.nodeCount() == 1 && part.meshes.size() == 1 && part.animations.empty() && !part.source);
        QCOMPARE(part.origins[0], cottage);
        QCOMPARE(part.materials.size(), int(part.meshes[0]->primitives().size()));
        QCOMPARE(part.images.size(), 3);
        QCOMPARE(part.materials[part.meshes[0]->primitives()[0].material].name, "Plaster");
        QVERIFY(near(evaluate(part)->tightSceneBox(), sample.evaluation->tightBox(cottage)));

        Scene scene = workshop();
        addCharacter(scene);
        const int body = findNode(scene, "Body");
        const Scene character = extracted(*evaluate(scene), std::array{body});
        QVERIFY(character.nodeCount() == 4 && character.animations.size() == 1);
        QVERIFY(near(at(character, 0.5)->tightSceneBox(), at(scene, 0.5)->tightBox(body)));
    }

    void otherSpaceTakesEverythingAlong() {
        Scene scene = workshop();
        addCharacter(scene);
        scene.attachments.edit()[1].lens = append(scene.lenses, {.nearDistance = 10, .farDistance = 1000});
        scene.attachments.edit()[2].light = append(scene.lights, {.range = 500});
        for (const glm::dmat3& axes : {zUpToYUp(), glm::dmat3(0, 1, 0, 1, 0, 0, 0, 0, 1)}) {
            const Scene other = inOtherSpace(scene, 0.01, axes);
            const Affine change(axes * 0.01);
            for (int node = 0; node < scene.nodeCount(); ++node)
                QVERIFY(same(at(other, 0.6)->world(node), compose(change, at(scene, 0.6)->world(node)), 1e-7));
            QVERIFY(near(at(other, 0.6)->tightSceneBox(), transformBox(change, at(scene, 0.6)->tightSceneBox()), 1e-6));
            QCOMPARE(other.lenses[0].farDistance, 10.0);
            QCOMPARE(other.lights[0].range, 5.0);
        }
        QVERIFY(near(zUpToYUp() * glm::dvec3(1, 2, 3), {1, 3, -2}));
        QVERIFY(refuses(Code::RefusedEdit, "above 0", [&] { return inOtherSpace(scene, 0); }));
    }

    void suggestsUnits() {
        const auto hint = [](const glm::dvec3& size) { return suggestUnitScale({glm::dvec3(0), size}); };
        QCOMPARE(hint({600, 250, 400})->message, "This scene is 600 m wide: centimetres?");
        QCOMPARE(hint({600, 250, 400})->unitScale, 0.01);
        QCOMPARE(hint({4500, 1400, 1800})->unitScale, 0.001);
        QCOMPARE(hint({0.005, 0.018, 0.003})->unitScale, 100.0);
        QVERIFY(!hint({6, 2.5, 4}) && !hint({0, 0, 0}) && !suggestUnitScale({}));
    }

    void anySequenceKeepsItsPromises_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 24; ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void anySequenceKeepsItsPromises() {
        QFETCH(int, seed);
        std::mt19937 random(seed);
        const Scratch scratch;
        Scene start = randomForest(random, 16);
        addCharacter(start);
        append(start.animations, {"Drift", {turning(0), sliding(1), growing(2)}});
        QVERIFY(exportScene(evaluate(start), scratch.path("start.glb")).verified);
        const EvaluationPtr original = load(scratch.path("start.glb")).evaluation;
        QVERIFY(exportScene(original, scratch.path("first.glb")).verified);

        EvaluationPtr current = original;
        for (int step = 0; step < 20; ++step) {
            std::function<std::optional<Affine>(int)> expected;
            EvaluationPtr next;
            try {
                next = evaluate(randomEdit(random, *current, expected));
            } catch (const Failure& failure) {
                QVERIFY2(find(failure.diagnostics, Code::RefusedEdit) || find(failure.diagnostics, Code::Cycle),
                         failure.what());
                continue;
            }
            QCOMPARE(checkInvariants(*next), QString());
            for (int node = 0; node < next->nodeCount(); ++node) {
                const Transform& local = next->scene().locals[node];
                const int origin = next->scene().origins[node];
                const Column<int>& origins = current->scene().origins;
                const int was = int(std::find(origins.begin(), origins.end(), origin) - origins.begin());
                if (origin < 0 || !expected(was))
                    continue;
                QVERIFY(same(next->world(node), compose(*expected(was), current->world(was))));
                QVERIFY(!local.givenMatrix() || isSheared(local.affine()) || local == current->scene().locals[was]);
            }
            current = next;
        }
        const Exported exported = exportScene(current, scratch.path("edited.glb"));
        QVERIFY2(exported.verified, describe(exported.diagnostics));
        const Box box = current->tightSceneBox();
        QVERIFY(
            near(load(scratch.path("edited.glb")).evaluation->tightSceneBox(), box, 1e-4 * glm::length(box.size())));
        QVERIFY(exportScene(original, scratch.path("undone.glb")).verified);
        QVERIFY(viewOf(readFile(scratch.path("undone.glb"))) == viewOf(readFile(scratch.path("first.glb"))));
    }
};

QTEST_GUILESS_MAIN(EditsTest)
#include "tst_edits.moc"
