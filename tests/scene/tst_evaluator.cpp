#include "scene/hierarchy.h"
#include "scene/pose.h"
#include "scene/shear.h"
#include "support/paths.h"
#include "support/scenes.h"

#include <QTest>

#include <numbers>

using namespace cgscene;
using namespace cgscene::test;
using glm::dvec3;

namespace {

Scene withCube() {
    return {.meshes = std::vector{cube()}};
}

Diagnostics faultsOf(const Scene& scene) {
    Diagnostics faults;
    return evaluate(scene, faults) ? Diagnostics() : faults;
}

Diagnostics thrownBy(const std::function<void()>& work) {
    try {
        work();
    } catch (const Failure& failure) {
        return failure.diagnostics;
    }
    return {};
}

bool same(const Affine& a, const Affine& b) {
    return near(a[0], b[0]) && near(a[1], b[1]) && near(a[2], b[2]) && near(a[3], b[3]);
}

std::string letter(int node) {
    return {char('A' + node)};
}

} // namespace

class TestEvaluator : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void referenceTable() {
        const EvaluationPtr rest = load(sourcePath("samples/reference.cgscene")).evaluation;
        QVERIFY(rest);
        QVERIFY(near(rest->world(1)[3], {12, 0, 0}) && near(rest->world(2)[3], {8, 0, 0}));
        QVERIFY(near(rest->subtreeBox(0), {{6.9393398282, -1.0606601718, 0}, {13, 1.0606601718, 0}}));
        QVERIFY(rest->instanceBox(0).empty());

        Scene scene = rest->scene();
        scene.locals.edit()[0] = Trs{{10, 0, 0}, rotationFromDegrees({0, 0, 90})};
        const EvaluationPtr turned = evaluate(scene);
        QVERIFY(near(turned->world(1)[3], {10, 2, 0}) && near(turned->world(2)[3], {10, -2, 0}));
        QVERIFY(near(turned->subtreeBox(0), {{8.9393398282, -3.0606601718, 0}, {11.0606601718, 3, 0}}));
        QVERIFY(near(rest->world(1)[3], {12, 0, 0}));

        for (const int node : {1, 2}) {
            QVERIFY(near(turned->instanceBox(node), turned->tightBox(node), 1e-14));
            for (const glm::vec3& vertex : scene.meshes[0]->primitives()[0].positions) {
                const dvec3 p = transformPoint(scene.locals[node].affine(), vertex);
                QVERIFY(near(transformPoint(rest->world(node), vertex), {10 + p.x, p.y, p.z}, 13e-15));
                QVERIFY(near(transformPoint(turned->world(node), vertex), {10 - p.y, p.x, p.z}, 13e-15));
            }
        }
    }

    void twoCornersAreNotEnough() {
        Scene scene = withCube();
        scene.addNode("", -1, 0, Trs{.rotation = rotationFromDegrees({0, 0, 45})});
        const double half = std::numbers::sqrt2;
        QVERIFY(near(evaluate(scene)->instanceBox(0), {{-half, -half, -1}, {half, half, 1}}));
    }

    void agreesWithNaiveEvaluator() {
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            const QString fault = checkInvariants(*evaluate(randomForest(random, seed == 0 ? 30'000 : int(seed))));
            QVERIFY2(fault.isEmpty(), qPrintable(QString("Seed %1: %2").arg(seed).arg(fault)));
        }
    }

    void subtreesHoldTheDeformedBoxes() {
        Primitive shrinking = cube()->primitives().front();
        shrinking.targets = {{shrinking.positions}};
        const MeshPtr mesh = makeMesh({.primitives = {shrinking}});
        for (unsigned seed = 0; seed < 50; ++seed) {
            std::mt19937 random(seed);
            Scene scene = randomForest(random, 30);
            scene.meshes = std::vector{mesh};
            for (int node = 0; node < 30; node += 2)
                scene.attachments.edit()[node].weights = {float(random() % 4) / 2 - 0.9F};
            QCOMPARE(checkInvariants(*evaluate(scene)), "");
        }
    }

    void longChainWithParentsLast() {
        constexpr int count = 1'000'000;
        Scene scene = withCube();
        for (int node = 0; node < count; ++node)
            scene.addNode("", node + 1 < count ? node + 1 : -1, node == 0 ? 0 : -1, Trs{{1, 0, 0}});
        QCOMPARE(evaluate(scene)->subtreeBox(count - 1).max.x, count + 1.0);
    }

    void rejects_data() {
        QTest::addColumn<int>("parent");
        QTest::addColumn<int>("mesh");
        QTest::addColumn<int>("element");
        QTest::addColumn<double>("value");
        QTest::addColumn<QString>("code");
        QTest::newRow("parent past the end") << 3 << 0 << 0 << 1.0 << "parent-out-of-range";
        QTest::newRow("parent -2") << -2 << 0 << 0 << 1.0 << "parent-out-of-range";
        QTest::newRow("self") << 1 << 0 << 0 << 1.0 << "self-parent";
        QTest::newRow("cycle beside a root") << 2 << 0 << 0 << 1.0 << "cycle";
        QTest::newRow("mesh") << 0 << 1 << 0 << 1.0 << "missing-mesh";
        QTest::newRow("NaN") << 0 << 0 << 5 << qQNaN() << "non-finite-matrix";
        QTest::newRow("NaN below") << 0 << 0 << 3 << qQNaN() << "non-finite-matrix";
        QTest::newRow("infinity") << 0 << -1 << 12 << qInf() << "non-finite-matrix";
        QTest::newRow("projective") << 0 << 0 << 11 << -1.0 << "non-affine-matrix";
        QTest::newRow("far") << 0 << -1 << 12 << 2e15 << "out-of-range";
        QTest::newRow("only the box is far") << 0 << 0 << 12 << 1e15 << "out-of-range";
    }

    void rejects() {
        QFETCH(int, parent);
        QFETCH(int, mesh);
        QFETCH(int, element);
        QFETCH(double, value);
        QFETCH(QString, code);
        glm::dmat4 local(1);
        local[element / 4][element % 4] = value;
        Scene scene = withCube();
        scene.addNode("Root");
        scene.addNode("Culprit", parent, mesh, local);
        scene.addNode("Heir", 1);
        const Diagnostics faults = faultsOf(scene);
        QCOMPARE(faults.size(), 1);
        QCOMPARE(codeName(faults[0].code), code.toStdString());
        QCOMPARE(faults[0].nodes[0], 1);
        QVERIFY(describe(faults).contains("Culprit"));
    }

    void acceptsSingularAndMirrored() {
        Scene scene = withCube();
        scene.addNode("", -1, 0, Trs{.scale = {0, -2, 1}});
        QVERIFY(near(evaluate(scene)->sceneBox(), {{0, -2, -1}, {0, 2, 1}}));
    }

    void meshesAreCheckedAndBoundedByDrawnVertices() {
        const Array<glm::vec3> positions{{0, 0, 0}, {qQNaN(), 9, 9}, {1, 0, 0}, {0, 1, 0}};
        const auto make = [&](const Array<std::uint32_t>& indices) {
            return makeMesh({"M", {{.indices = indices, .positions = positions}}});
        };
        QVERIFY(near(make({0, 2, 3})->localBox(), {{0, 0, 0}, {1, 1, 0}}));
        QVERIFY(find(thrownBy([&] { make({0, 1, 2}); }), Code::BadMesh));
        QVERIFY(find(thrownBy([&] { make({0, 2, 4}); }), Code::BadMesh));
        QVERIFY(find(thrownBy([&] { make({0, 2}); }), Code::BadMesh));
    }

    void secondParentNamesAllThree() {
        QCOMPARE(parentsFromLinks(3, std::vector<Link>{{-1, 2}, {2, 0}, {-1, 2}}, letter), (std::vector{2, -1, -1}));
        const Diagnostics faults = thrownBy([] { parentsFromLinks(3, std::vector<Link>{{0, 2}, {1, 2}}, letter); });
        QCOMPARE(faults.size(), 1);
        QVERIFY(describe(faults).startsWith("duplicate-parent: There are two parents for C: A and B."));
        QCOMPARE(faults[0].nodes, (std::vector{2, 0, 1}));
    }

    void reuseIsMeasuredWithoutExpanding() {
        std::vector<Link> links{{-1, 0}};
        for (int node = 0; node < 40; ++node)
            links.insert(links.end(), 2, {node, node + 1});
        QCOMPARE(measureExpansion(41, links, letter).nodes, std::pow(2.0, 41) - 1);
        QCOMPARE(measureExpansion(41, links, letter).depth, 41);
        links.push_back({2, 1});
        QCOMPARE(thrownBy([&] { measureExpansion(41, links, letter); }).at(0).nodes, (std::vector{1, 2}));
    }

    void transformsComeApartAndTogether() {
        std::mt19937 random(1);
        const auto vector = [&](double reach) {
            std::uniform_real_distribution real(-reach, reach);
            return dvec3{real(random), real(random), real(random)};
        };
        for (int i = 0; i < 500; ++i) {
            const dvec3 flatten(i % 5 != 0, i % 7 != 0, i % 3 != 0),
                degrees = i % 11 == 0 ? dvec3(20, 90, 50) : vector(180);
            const Affine m = Trs{vector(9), rotationFromDegrees(degrees), vector(3) * flatten}.affine();
            QVERIFY(same(decompose(m).affine(), m));
            const Trs turn{.rotation = rotationFromDegrees(degrees)};
            QVERIFY(
                same(Trs{.rotation = rotationFromDegrees(degreesFromRotation(turn.rotation))}.affine(), turn.affine()));
            const Affine sheared(vector(3), vector(3), vector(3) * flatten.z, vector(9));
            const auto [outer, inner] = splitShear(sheared);
            QVERIFY(same(compose(outer.affine(), inner.affine()), sheared));
        }
        QVERIFY(near(rotationFromDegrees({90, 90, 0}) * dvec3(0, 1, 0), {1, 0, 0}));
    }

    void channelsAreSampledAsGltfDefines() {
        using enum Channel::Interpolation;
        const auto at = [](Channel::Interpolation kind, const Array<float>& values, double time) {
            return sample({0, Channel::Property::Weights, kind, {1, 3}, values}, time).at(0);
        };
        QCOMPARE(at(Linear, {2, 6}, 0), 2.0);
        QCOMPARE(at(Linear, {2, 6}, 1.5), 3.0);
        QCOMPARE(at(Linear, {2, 6}, 9), 6.0);
        QCOMPARE(at(Step, {2, 6}, 2.9), 2.0);
        QCOMPARE(at(CubicSpline, {0, 2, 4, 1, 6, 0}, 2), 4.75);
        const std::vector<double> q =
            sample({0, Channel::Property::Rotation, Linear, {0, 1}, {0, 0, 0, 1, 0, 0, -0.6F, -0.8F}}, 0.5);
        QVERIFY(std::abs(q[2] / q[3] - 1.0 / 3) < 1e-6);
    }

    void boxesEncloseTheMorphedAndSkinnedPose() {
        const glm::vec4 whole(1, 0, 0, 0);
        const Primitive primitive{.indices = {0, 1, 2},
                                  .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                  .influences = {{{{0, 0, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0}}, {whole, whole, whole}}},
                                  .targets = {{{{0, 0, 0}, {2, 0, 0}, {0, 0, 0}}}}};
        Scene scene{.meshes = std::vector{makeMesh({"M", {primitive}, {0.5F}})}};
        scene.addNode("Body", -1, 0, Trs{{100, 0, 0}});
        scene.addNode("Hip");
        scene.addNode("Head", 1);
        scene.attachments.edit()[0].skin = append(scene.skins, {"", {1, 2}, {Affine(1), Affine(1)}});
        append(scene.animations,
               {"", {{2, Channel::Property::Translation, Channel::Interpolation::Linear, {0, 2}, {0, 0, 0, 0, 4, 0}}}});
        QVERIFY(near(evaluate(scene)->instanceBox(0), {{0, 0, 0}, {2, 1, 0}}));
        QVERIFY(near(evaluate(posed(scene, 1, std::vector{0}))->instanceBox(0), {{0, 0, 0}, {2, 3, 0}}));
        scene.skins.edit()[0] = {"", {1}, {Affine(1)}};
        QVERIFY(find(faultsOf(scene), Code::BadMesh));
    }
};

QTEST_GUILESS_MAIN(TestEvaluator)
#include "tst_evaluator.moc"
