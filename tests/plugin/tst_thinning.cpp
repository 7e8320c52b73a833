#include "support/scenes.h"
#include "widgets/thinning.h"

#include <QTest>

#include <algorithm>

using namespace cgscene;

namespace {

/// Node 0 is a large cube, and the others are small ones at the same place.
EvaluationPtr crowd(int count) {
    Scene scene;
    append(scene.meshes, test::cube());
    for (int node = 0; node < count; ++node)
        scene.addNode({}, -1, 0, Trs{.scale = glm::dvec3(node == 0 ? 100 : 1)});
    return evaluate(scene);
}

/// With a small cube's diagonal at that many pixels.
Array<std::uint8_t> hiddenAt(const Evaluation& scene, double pixels, Array<std::uint8_t> hiddenByUser = {}) {
    const RenderOptions options{.hidden = std::move(hiddenByUser)};
    const double halfHeight = std::sqrt(12.0) * options.size.y / (2 * pixels);
    Camera camera;
    camera.eye.z = halfHeight / std::tan(camera.fovY / 2);
    return thinnedOut(scene, camera, options);
}

} // namespace

class ThinningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thinsOnlyTheTinyPartsOfACrowd() {
        const EvaluationPtr scene = crowd(40'000);
        QVERIFY(hiddenAt(*crowd(1000), 1).empty());
        QCOMPARE(std::ranges::count(hiddenAt(*scene, 6), 1), 0);
        const Array<std::uint8_t> near = hiddenAt(*scene, 2.5), far = hiddenAt(*scene, 1);
        QVERIFY(std::abs(std::ranges::count(near, 0) - 10'000) < 100);
        QVERIFY(far[0] == 0 && std::ranges::equal(near, far, std::less_equal()));
    }

    void keepsHiddenNodesHidden() {
        const std::vector<std::uint8_t> all(40'000, 1);
        QVERIFY(std::ranges::equal(hiddenAt(*crowd(40'000), 6, std::vector(all)), all));
    }
};

QTEST_GUILESS_MAIN(ThinningTest)
#include "tst_thinning.moc"
