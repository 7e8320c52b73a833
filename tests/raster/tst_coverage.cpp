// Which pixels triangles cover, on every instruction set that this machine runs.
#include "pictures.h"
#include "reference.h"
#include "support/scenes.h"

#include <QTest>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

using namespace cgscene;
using namespace cgscene::test;

namespace {

class Dice {
public:
    explicit Dice(int seed) : m_random(seed) {}

    double real(double least, double most) { return std::uniform_real_distribution(least, most)(m_random); }
    glm::dvec3 vector(double reach) { return {real(-reach, reach), real(-reach, reach), real(-reach, reach)}; }
    /// As likely in any power of ten as in another.
    double size(double least, double most) { return std::exp(real(std::log(least), std::log(most))); }
    std::mt19937& engine() { return m_random; }

private:
    std::mt19937 m_random;
};

/// Triangles that share no vertices. `corner` gives the position and normal of a triangle's corner.
Primitive soup(int count, int material, const std::function<glm::mat2x3(int, int)>& corner) {
    std::vector<glm::vec3> positions, normals;
    for (int i = 0; i < 3 * count; ++i) {
        const glm::mat2x3 vertex = corner(i / 3, i % 3);
        positions.push_back(vertex[0]);
        normals.push_back(vertex[1]);
    }
    return {.material = material,
            .indices = sequentialIndices(3 * count),
            .positions = std::move(positions),
            .normals = std::move(normals)};
}

/// In pixels, each at a depth of its own. Many corners are on samples, and all can be transformed without rounding.
Scene flatTriangles(Dice& dice, int count, double largest) {
    Scene scene;
    glm::dvec3 center, normal;
    double size = 0, step = 0;
    for (const int material : {-1, append(scene.materials, {})}) {
        addPrimitive(scene, soup(count, material, [&](int triangle, int corner) {
                         if (corner == 0) {
                             center = dice.vector(300);
                             normal = glm::normalize(dice.vector(1));
                             size = dice.size(0.3, largest);
                             step = triangle % 2 ? 0.5 : 1.0 / 256;
                         }
                         // Large ones lie behind, or they would hide all the others.
                         const glm::dvec2 place = glm::round(glm::dvec2(center + dice.vector(size)) / step) * step;
                         return glm::mat2x3(
                             glm::vec3(place, -std::round(std::log(size)) * count - triangle - 0.5 * material), normal);
                     }));
    }
    return scene;
}

Scene trianglesAround(Dice& dice) {
    Scene scene;
    glm::dvec3 center;
    double size = 0;
    for (const int material : {-1, append(scene.materials, {}), 0}) {
        const glm::dvec3 scale = dice.vector(0.5) + glm::dvec3(scene.nodeCount() == 2 ? -1 : 1, 1, 1);
        addPrimitive(scene,
                     soup(60, material,
                          [&](int, int corner) {
                              if (corner == 0) {
                                  center = dice.vector(3);
                                  size = dice.size(0.05, 8);
                              }
                              return glm::mat2x3(center + dice.vector(size), dice.vector(0.5) + glm::dvec3(0, 1, 0));
                          }),
                     Trs{dice.vector(1), rotationFromDegrees(dice.vector(180)), scale});
    }
    return scene;
}

Primitive shuffled(Primitive primitive, Dice& dice) {
    const auto triangles = primitive.indices.as<glm::uvec3>();
    std::vector<glm::uvec3> order(triangles.begin(), triangles.end());
    std::ranges::shuffle(order, dice.engine());
    primitive.indices = Array<glm::uvec3>(std::move(order)).as<std::uint32_t>();
    return primitive;
}

RenderOptions normalsOf(const glm::ivec2& size) {
    return {.size = size, .shading = Shading::Normals, .background = black};
}

/// A bit of everything that has a path of its own.
Scene mixedScene() {
    Dice dice(5);
    Scene scene;
    std::vector<Color> texels(64 * 64);
    for (Color& texel : texels)
        texel = Color(dice.vector(100) + 128.0, dice.real(0, 255));
    const Texture texture{.image = addImage(scene, 64, 64, texels)};
    for (int i = 0; i < 40; ++i) {
        Material material{.metallic = i % 2 ? 1.0F : 0.0F, .alphaMode = AlphaMode(i % 3), .doubleSided = i % 5 == 0};
        material.textures[i % Material::SlotCount] = texture;
        addPrimitive(scene, ball(3 + i, append(scene.materials, material)), Trs{dice.vector(3)});
    }
    return scene;
}

} // namespace

class TestCoverage : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<qint64>("target");
        const std::int64_t supported = hwy::SupportedTargets() | HWY_EMU128;
        for (const std::int64_t target : {HWY_AVX2, HWY_SSE4, HWY_NEON, HWY_EMU128}) {
            if (supported & target)
                QTest::newRow(hwy::TargetName(target)) << qint64(target);
        }
    }

    void init() {
        QFETCH_GLOBAL(qint64, target);
        hwy::SetSupportedTargetsForTest(target);
    }

    void coversExactlyThePixelsOfTheRule() {
        for (int seed = 0; seed < 6; ++seed) {
            Dice dice(seed);
            const Scene scene = flatTriangles(dice, seed < 2 ? 6000 : 300, seed < 2 ? 12 : 1500);
            const glm::ivec2 size(601 + seed, 512);
            const Frame expected = fillByRule(*evaluate(scene), frontView(256), size);
            QVERIFY(countOf(expected, black) < size.x * size.y * 0.95);
            QCOMPARE(differences(draw(scene, frontView(256), normalsOf(size)), expected, 1), 0);
        }
    }

    void agreesWithRaysThroughClippedTriangles() {
        for (int seed = 0; seed < 8; ++seed) {
            Dice dice(seed);
            const Scene scene = trianglesAround(dice);
            Camera camera = Camera::lookingAt(dice.vector(3), dice.vector(1));
            camera.fovY = seed % 4 == 3 ? 0.02 : 1.2;
            camera.orthographic = seed == 1;
            if (seed % 2) {
                camera.nearDistance = 0.7;
                camera.farDistance = 5;
            }
            const glm::ivec2 size(150, 100);
            const Frame expected = castRays(*evaluate(scene), camera, size);
            QVERIFY(countOf(expected, black) < size.x * size.y);
            // Snapping moves an edge by up to a 512th of a pixel.
            QCOMPARE_LT(differences(draw(scene, camera, normalsOf(size)), expected, 2), 25);
        }
    }

    void coversEachPixelOfAMeshOnce() {
        // Through a half-clear ball from inside, a crack shows as black and an overlap as a lighter pixel.
        for (int seed = 0; seed < 12; ++seed) {
            Dice dice(seed);
            Scene scene;
            const int material = addUnlit(scene, {1, 1, 1, 0.5}, AlphaMode::Blend);
            scene.materials.edit()[material].doubleSided = true;
            addPrimitive(scene, ball(std::array{2, 9, 60, 250}[seed % 4], material),
                         Trs{.rotation = rotationFromDegrees(dice.vector(180))});
            Camera camera = Camera::lookingAt(dice.vector(0.3), dice.vector(1));
            camera.fovY = std::array{0.05, 1.0, 2.8}[seed % 3];
            const Frame frame = draw(scene, camera, onBlack(300));
            QCOMPARE(countOf(frame, {188, 188, 188, 255}), 300 * 300);
        }
    }

    void orderOfTrianglesMakesNoDifference() {
        Dice dice(1);
        Scene ordered, mixed;
        addPrimitive(ordered, ball(150));
        addPrimitive(mixed, shuffled(ball(150), dice));
        const Camera camera = Camera::lookingAt({1, 2, 3}, {});
        // Where two faces meet at the outline, either may win.
        QCOMPARE_LT(differences(draw(ordered, camera, onBlack(300)), draw(mixed, camera, onBlack(300))), 10);
    }

    void cullingHidesNothingThatShows() {
        std::mt19937 random(3);
        Scene scene = randomForest(random, 150);
        for (int& mesh : scene.meshIndices.edit())
            mesh = 0;
        const EvaluationPtr evaluation = evaluate(scene);
        Camera camera = Camera::overview(*evaluation, 1);
        camera.fovY /= 2;
        const Frame expected = castRays(*evaluation, camera, {64, 64});
        QVERIFY(countOf(expected, black) < 64 * 60);
        QCOMPARE_LT(differences(draw(scene, camera, normalsOf({64, 64})), expected, 2), 12);
    }

    void anyNumberOfThreadsGivesTheSamePixels() {
        const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 8);
        const Scene scene = mixedScene();
        const RenderOptions options{
            .size = {500, 300}, .samples = 4, .overlays = {.instanceBoxes = true, .grid = true}};
        const auto drawOn = [&](int threads) {
            return tbb::task_arena(threads).execute([&] {
                return draw(scene, Camera::lookingAt({3, 4, 9}, {}), options);
            });
        };
        const Frame alone = drawOn(1);
        for (const int threads : {2, 7})
            QCOMPARE(differences(drawOn(threads), alone), 0);
    }

    void shadesLikeTheOtherInstructionSets() {
        const Scene scene = mixedScene();
        const Camera camera = Camera::lookingAt({3, 4, 9}, {});
        const Frame frame = draw(scene, camera, onBlack(200));
        hwy::SetSupportedTargetsForTest(0);
        QCOMPARE_LT(differences(frame, draw(scene, camera, onBlack(200)), 3), 60);
    }
};

QTEST_APPLESS_MAIN(TestCoverage)
#include "tst_coverage.moc"
