// Cameras, precision, overlays, and what the window asks of the renderer.
#include "pictures.h"
#include "raster/gridlabel.h"
#include "scene/edits.h"
#include "support/paths.h"
#include "support/scenes.h"

#include <QTest>

using namespace cgscene;
using namespace cgscene::test;

namespace {

/// The pixels that are not black, as a box.
Box inkOf(const Frame& frame) {
    Box box;
    for (int i = 0; i < frame.rgba.size(); ++i) {
        if (frame.rgba[i] != black)
            box.add(glm::dvec3(glm::ivec3(i % frame.size.x, i / frame.size.x, 0)));
    }
    return box;
}

Frame overviewOf(const Scene& scene, const RenderOptions& options = onBlack(200)) {
    return draw(scene, Camera::overview(*evaluate(scene), double(options.size.x) / options.size.y), options);
}

Scene ballAt(const glm::dvec3& place, double radius, int rows = 10) {
    Scene scene;
    addPrimitive(scene, ball(rows), Trs{.translation = place, .scale = glm::dvec3(radius)});
    return scene;
}

/// A red square, and in front of its right half a blue one.
Scene twoSquares() {
    Scene scene;
    addPrimitive(scene, square(addUnlit(scene, {1, 0, 0, 1})));
    addPrimitive(scene, square(addUnlit(scene, {0, 0, 1, 1})), Trs{.translation = {1, 0, 1}, .scale = {1, 1.5, 1}});
    return scene;
}

Scene crowd(int side, int rows) {
    Scene scene = ballAt({}, 1, rows);
    for (int i = 1; i < side * side; ++i)
        scene.addNode({}, -1, 0, Trs{3.0 * glm::dvec3(glm::ivec3(i % side, i / side, 0))});
    return scene;
}

} // namespace

class TestViewing : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void referencePicture() {
        const Scene rest = load(sourcePath("samples/reference.cgscene")).evaluation->scene();
        const Camera camera{
            .eye = {10, 0, 12}, .orthographic = true, .halfHeight = 5, .nearDistance = 1, .farDistance = 20};
        RenderOptions options = onBlack(256);
        options.overlays = {.instanceBoxes = true, .subtreeBoxes = true};
        for (const bool turned : {false, true}) {
            const Scene scene = withTransform(rest, 0, {.rotation = rotationFromDegrees({0, 0, turned ? 90 : 0})});
            const Frame frame = draw(scene, camera, options);
            // By the place in node 0's frame.
            const auto at = [&](double x, double y) {
                return pixelAt(
                    frame, *camera.project(turned ? glm::dvec3(10 - y, x, 0) : glm::dvec3(10 + x, y, 0), frame.size));
            };
            const Color first = at(2, 0), second = at(-2, 0);
            QVERIFY(first.r > 200 && first.g > 100 && first.g < 160 && first.b < 80);
            QVERIFY(second.b > 200 && second.r < 100);
            QCOMPARE(at(0, 0), black);
            QCOMPARE(std::vector({at(1, 0), at(2, 1), at(2, -1), at(-0.9393, 0)}), std::vector(4, white));
            QCOMPARE(std::vector({at(3, 0), at(-3.0607, 0), at(0, 1.0607), at(-2, -1.0607)}), std::vector(4, green));
            QCOMPARE(countOf(frame, green), 2 * (155 + 55));
        }
    }

    void decalStaysAboveAWideSheet() {
        for (const int cells : {1, 300}) {
            Scene scene;
            const glm::dquat flat = rotationFromDegrees({-90, 0, 0});
            addPrimitive(scene, sheet(cells, addUnlit(scene, {1, 0, 0, 1})), Trs{{}, flat, glm::dvec3(1000)});
            addPrimitive(scene, sheet(cells, addUnlit(scene, {0, 0, 1, 1})),
                         Trs{{30, 0.01, 20}, flat, glm::dvec3(500)});
            RenderOptions decalOnly = onBlack(256);
            decalOnly.hidden = {1, 0};
            for (int view = 0; view < 12; ++view) {
                Camera camera = Camera::lookingAt({std::sin(view), 0.03 + view * view * 0.02, std::cos(view)}, {});
                camera.orthographic = view % 4 == 3;
                camera = camera.framing(*evaluate(scene), 1);
                if (view % 4 == 2)
                    camera.eye *= 0.002;
                const int expected = countOf(draw(scene, camera, decalOnly), blue);
                QVERIFY(expected > 50);
                QCOMPARE(countOf(draw(scene, camera, onBlack(256)), blue), expected);
            }
        }
    }

    void sizeAndPlaceMakeNoDifference() {
        const Frame expected = overviewOf(ballAt({}, 1));
        QVERIFY(countOf(expected, black) < 200 * 200 / 2);
        for (const Scene& scene : {ballAt({}, 0.0025), ballAt({6e6, -4e5, 3e6}, 1), ballAt({6e6, 0, 0}, 0.0025),
                                   ballAt({}, 1e12), ballAt({}, 1e-12)})
            QCOMPARE_LT(differences(overviewOf(scene), expected, 1), 4);
    }

    void farVerticesDoNotJitter() {
        Scene near, far;
        const Primitive primitive = cube()->primitives()[0];
        const glm::dvec3 away(6e6, 0, -6e6);
        addPrimitive(near, primitive);
        addPrimitive(far, transformed(primitive, Trs{away}.affine()));
        for (int step = 0; step < 10; ++step) {
            const glm::dvec3 eye(3 + 0.01 * step, 2, 5);
            QCOMPARE_LT(differences(draw(near, Camera::lookingAt(eye, {}), onBlack(200)),
                                    draw(far, Camera::lookingAt(eye + away, away), onBlack(200)), 1),
                        4);
        }
    }

    void overviewFillsThePicture() {
        std::mt19937 random(1);
        for (int i = 0; i < 8; ++i) {
            const glm::ivec2 size = i % 2 ? glm::ivec2(300, 150) : glm::ivec2(120, 200);
            Scene scene = ballAt({5, 1, 2}, 1 + i);
            addPrimitive(scene, ball(6), Trs{glm::dvec3(random() % 20, random() % 20, random() % 20)});
            const Box ink = inkOf(overviewOf(scene, {.size = size, .background = black}));
            QVERIFY(ink.min.x > 2 && ink.min.y > 2 && ink.max.x < size.x - 3 && ink.max.y < size.y - 3);
            QCOMPARE_GT(std::max(ink.size().x / size.x, ink.size().y / size.y), 0.87);
        }
    }

    void raysAndProjectionAgree() {
        for (const bool orthographic : {false, true}) {
            Camera camera = Camera::lookingAt({1, 2, 3}, {0, 1, 0});
            camera.orthographic = orthographic;
            const Ray ray = camera.rayThrough({17, 90}, {200, 100});
            QVERIFY(glm::distance(*camera.project(ray.origin + ray.direction * 4.0, {200, 100}), {17, 90}) < 1e-9);
            QCOMPARE(camera.project(ray.origin - ray.direction, {200, 100}).has_value(), orthographic);
        }
        QVERIFY(near(Camera::lookingAt({0, 5, 0}, {}).axes[1], {0, 0, -1}));
    }

    void boxesShowOnFlatGeometry() {
        Scene scene;
        addPrimitive(scene, square(addUnlit(scene, {1, 0, 0, 1})));
        addPrimitive(scene, square(0), Trs{.scale = glm::dvec3(0.6)});
        RenderOptions options = onBlack(400);
        options.overlays.instanceBoxes = true;
        Scene clear = scene;
        clear.materials.edit()[0] = {.baseColor = {0, 0, 0, 0}, .alphaMode = AlphaMode::Mask};
        for (int view = 0; view < 8; ++view) {
            Camera camera = Camera::lookingAt({4 * std::sin(view), 4 * std::cos(view), 0.3 + view}, {});
            camera.orthographic = view % 3 == 0;
            const int unhidden = countOf(draw(clear, camera, options), white);
            QVERIFY(unhidden > 500);
            QCOMPARE(countOf(draw(scene, camera, options), white), unhidden);
        }
    }

    void linesAreHiddenByWhatIsInFront() {
        RenderOptions options = onBlack();
        options.lines = {{{-9, 0.01, 0.5}, {9, 0.01, 0.5}, green}, {{-9, 0.51, -500}, {9, 0.51, -500}, white}};
        const Frame frame = draw(twoSquares(), frontView(2), options);
        QCOMPARE(countOf(frame, green), 32);
        QCOMPARE(countOf(frame, white), 16);
    }

    void aCrowdOfBoxesStaysReadable() {
        const Scene scene = crowd(150, 2);
        RenderOptions options = onBlack(600);
        options.overlays.instanceBoxes = true;
        const Frame frame = overviewOf(scene, options);
        QVERIFY(frame.boxesLeftOut > 15'000 && frame.boxesLeftOut < 150 * 150 - 500);
        QVERIFY(countOf(frame, white) > 2000 && countOf(frame, white) < 600 * 600 / 5);
        QCOMPARE(overviewOf(crowd(30, 2), options).boxesLeftOut, 0);
    }

    void gridFollowsTheScale() {
        RenderOptions options = onBlack(200);
        options.overlays = {.grid = true, .axes = true};
        const Frame metres = overviewOf(ballAt({0, 1, 0}, 1), options);
        QCOMPARE(metres.gridSpacing, 0.1);
        QVERIFY(differences(metres, overviewOf(ballAt({0, 1, 0}, 1))) > 2000);
        QCOMPARE(overviewOf(ballAt({0, 1000, 0}, 1000), options).gridSpacing, 100.0);
        Frame labelled = metres;
        labelGrid(labelled);
        // A square, a space and "10 cm".
        QCOMPARE(countOf(labelled, {200, 202, 206, 255}), 16 + 10 + 16 + 11 + 15);
        QVERIFY(countOf(draw({}, Camera::overview(Box(), 1), options), black) < 200 * 190);
    }

    void picksWhatShows() {
        Renderer renderer;
        QVERIFY(!renderer.pick({0, 0}));
        renderer.setScene(evaluate(twoSquares()));
        Frame frame;
        RenderOptions options = onBlack(400);
        for (const Camera& camera : {frontView(2), Camera::lookingAt({1, 1, 9}, {})}) {
            renderer.render(camera, options, frame);
            for (const glm::dvec3& point : {glm::dvec3(-0.5, 0.2, 0), glm::dvec3(0.5, 0.2, 1)}) {
                const std::optional<Hit> hit = renderer.pick(*camera.project(point, frame.size));
                QVERIFY(hit && hit->node == point.z && near(hit->worldPoint, point, 0.02));
            }
            QVERIFY(!renderer.pick({1, 1}) && !renderer.pick({-1, 200}) && !renderer.pick({200, 400}));
        }
        options.hidden = {0, 1};
        renderer.render(frontView(2), options, frame);
        QCOMPARE(countOf(frame, blue), 0);
        renderer.setScene(nullptr);
        QCOMPARE(renderer.pick({250, 200})->node, 0);
    }

    void outlinesTheSelection() {
        RenderOptions options = onBlack();
        options.outlined = {1, 0};
        const Frame frame = draw(twoSquares(), frontView(2), options);
        const Color bright = pixelAt(frame, {15, 32}), faint = pixelAt(frame, {48, 32});
        QVERIFY(bright.r == 255 && bright.g > 128);
        QVERIFY(faint.r > 100 && faint.b > 100);
        QCOMPARE(std::vector({pixelAt(frame, {13, 32}), pixelAt(frame, {16, 32}), pixelAt(frame, {40, 32})}),
                 std::vector({black, red, blue}));
    }

    void ghostShowsOnlyWhereItDiffers() {
        Renderer renderer;
        const Scene scene = ballAt({}, 1);
        renderer.setScene(evaluate(scene));
        Frame frame;
        renderer.setGhost(evaluate(ballAt({}, 1)));
        renderer.render(frontView(2), onBlack(), frame);
        QCOMPARE(differences(frame, draw(scene, frontView(2))), 0);
        renderer.setGhost(evaluate(ballAt({1, 0, 0}, 1)));
        renderer.render(frontView(2), onBlack(), frame);
        QCOMPARE_GT(pixelAt(frame, {56, 32}).b, 80);
    }

    void nothingCarriesOverBetweenScenes() {
        Renderer renderer;
        Frame frame;
        Scene scene = twoSquares();
        const auto check = [&] {
            renderer.setScene(evaluate(scene));
            renderer.render(frontView(2), onBlack(), frame);
            return differences(frame, draw(scene, frontView(2)));
        };
        QCOMPARE(check(), 0);
        scene.materials.edit()[0].baseColor = {0, 1, 0, 1};
        QCOMPARE(check(), 0);
        std::swap(scene.meshes.edit()[0], scene.meshes.edit()[1]);
        QCOMPARE(check(), 0);
        // Another pose: new positions for the same indices.
        Primitive posed = scene.meshes[0]->primitives()[0];
        posed.positions = {{-2, 2, 0}, {-1, 2, 0}, {-2, 0, 0}, {-1, 1, 0}};
        scene.meshes.edit()[0] = makeMesh({.primitives = {posed}});
        QCOMPARE(check(), 0);
    }

    void draftsAreCloseAndOnlyOnRequest_data() {
        QTest::addColumn<bool>("asPoints");
        QTest::newRow("triangles") << false;
        QTest::newRow("points") << true;
    }

    void draftsAreCloseAndOnlyOnRequest() {
        QFETCH(bool, asPoints);
        Scene scene = crowd(10, 100);
        if (asPoints) {
            const Array<glm::vec3> positions = ball(100).positions;
            const Primitive cloud{
                .topology = Topology::Points, .indices = sequentialIndices(positions.size()), .positions = positions};
            scene.meshes.edit()[0] = makeMesh({.primitives = {cloud}});
        }
        const Camera camera = Camera::overview(*evaluate(scene), 1);
        RenderOptions options = onBlack(400);
        const Frame exact = draw(scene, camera, options);
        Renderer renderer;
        renderer.setScene(evaluate(scene));
        Frame frame;
        options.draft = true;
        for (int tries = 0; tries < 3000 && frame.exact; ++tries)
            renderer.render(camera, options, frame);
        QVERIFY(!frame.exact);
        QCOMPARE_LT(differences(frame, exact, 60), 400 * 400 / 15);
        options.draft = false;
        renderer.render(camera, options, frame);
        QVERIFY(frame.exact);
        QCOMPARE(differences(frame, exact), 0);
    }
};

QTEST_APPLESS_MAIN(TestViewing)
#include "tst_viewing.moc"
