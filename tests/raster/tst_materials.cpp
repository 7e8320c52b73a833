// What surfaces look like.
#include "formats/images.h"
#include "pictures.h"
#include "support/paths.h"
#include "support/scenes.h"

#include <QTest>
#include <hwy/targets.h>

#include <random>

using namespace cgscene;
using namespace cgscene::test;

namespace {

/// The square, with one map.
Scene mapped(Material material, Material::Slot slot, Texture texture, int width, std::vector<Color> texels) {
    Scene scene;
    const int height = int(texels.size()) / width;
    texture.image = addImage(scene, width, height, std::move(texels));
    material.textures[slot] = texture;
    addPrimitive(scene, square(append(scene.materials, material)));
    return scene;
}

Scene pictured(const Texture& texture, int width, std::vector<Color> texels, AlphaMode alphaMode = AlphaMode::Opaque) {
    return mapped({.alphaMode = alphaMode, .unlit = true}, Material::BaseColor, texture, width, std::move(texels));
}

Color colorOf(const Material& material, const glm::vec3& normal = {0, 0, 1}) {
    Scene scene;
    Primitive primitive = square(append(scene.materials, material));
    primitive.normals = std::vector(4, normal);
    addPrimitive(scene, primitive);
    return centerOf(draw(scene, frontView()));
}

Scene stillLife() {
    Scene scene;
    Material painted;
    painted.textures[Material::BaseColor] = {
        .image = addImage(scene, 2, 2, {red, white, white, blue}), .nearest = true, .scale = {4, 2}};
    addPrimitive(scene, ball(8, append(scene.materials, painted)), Trs{{-2.1, 0, 0}});
    addPrimitive(scene,
                 ball(12, append(scene.materials, {.baseColor = {1, 0.75, 0.3, 1}, .metallic = 1, .roughness = 0.3F})));
    addPrimitive(scene, ball(12, append(scene.materials, {.roughness = 0.1F, .transmission = 1})),
                 Trs{{1.4, -0.2, 1.6}});
    addPrimitive(scene, square(append(scene.materials, {})), Trs{{0, 1.2, -2}, rotationFromDegrees({0, 180, 0})});
    scene.addNode("Cube", -1, append(scene.meshes, cube()), Trs{.translation = {2.2, 0, -1}, .scale = {-1, 1, 1}});
    return scene;
}

} // namespace

class TestMaterials : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void modesMatchTheirBaselines_data() {
        QTest::addColumn<int>("shading");
        int shading = 0;
        for (const char* name : {"lit", "clay", "normals", "wireframe", "uv", "backfaces", "nodes"})
            QTest::newRow(name) << shading++;
    }

    /// With CGSCENE_NEW_BASELINES set, writes them instead.
    void modesMatchTheirBaselines() {
        QFETCH(int, shading);
        const Frame frame = draw(stillLife(), Camera::lookingAt({2, 2.5, 7}, {0.2, 0.1, 0}),
                                 {.size = {192, 112}, .samples = 4, .shading = Shading(shading)});
        const Path path = sourcePath("tests/raster/baselines") / (std::string(QTest::currentDataTag()) + ".png");
        if (qEnvironmentVariableIsSet("CGSCENE_NEW_BASELINES"))
            replaceFile(path, viewOf(encodePng({frame.size.x, frame.size.y, {frame.rgba, nullptr}})));
        const auto baseline = decodeImage({.mimeType = "image/png", .encoded = readFile(path)});
        QCOMPARE_LT(differences(frame, {frame.size, {baseline->rgba.begin(), baseline->rgba.end()}}, 3), 20);
    }

    void unlitTexelsComeOutAsTheyAre() {
        std::vector<Color> texels(256);
        for (int i = 0; i < 256; ++i)
            texels[i] = {i, 255 - i, i * 7, 255};
        QVERIFY(std::ranges::equal(draw(pictured({}, 16, texels), frontView(), onBlack(16)).rgba, texels));
    }

    void texturesWrap() {
        const auto row = [](Wrap wrap) {
            const Texture texture{.wrapU = wrap, .nearest = true, .offset = {-1, 0}, .scale = {3, 1}};
            const Frame frame = draw(pictured(texture, 2, {red, blue}), frontView(), onBlack(6));
            return std::vector(frame.rgba.begin(), frame.rgba.begin() + 6);
        };
        QCOMPARE(row(Wrap::Repeat), std::vector({red, blue, red, blue, red, blue}));
        QCOMPARE(row(Wrap::Clamp), std::vector({red, red, red, blue, blue, blue}));
        QCOMPARE(row(Wrap::Mirror), std::vector({blue, red, red, blue, blue, red}));
    }

    void texturesAreFiltered() {
        const Frame repeated = draw(pictured({}, 2, {black, white}), frontView());
        QCOMPARE_LE(distance(centerOf(repeated), {131, 131, 131, 255}), 1);
        QCOMPARE_LE(distance(pixelAt(repeated, {0, 0}), {124, 124, 124, 255}), 1);
        QCOMPARE(pixelAt(draw(pictured({.wrapU = Wrap::Clamp}, 2, {black, white}), frontView()), {0, 0}), black);

        // From afar, a fine checker gives off half the light.
        std::vector<Color> checker(255 * 100);
        for (int i = 0; i < checker.size(); ++i)
            checker[i] = i % 2 ? white : black;
        for (const Color& color : draw(pictured({}, 255, checker), frontView(), onBlack(23)).rgba)
            QCOMPARE_LE(distance(color, {188, 188, 188, 255}), 1);
    }

    void texturesFollowPerspective() {
        const Camera camera = Camera::lookingAt({0.3, -1.3, 0.4}, {});
        const Frame frame = draw(pictured({.nearest = true}, 2, {red, green, blue, white}), camera, onBlack(200));
        const auto at = [&](double x, double y) { return pixelAt(frame, *camera.project({x, y, 0}, frame.size)); };
        QCOMPARE(std::vector({at(-0.04, 0.04), at(0.04, 0.04), at(-0.04, -0.04), at(0.04, -0.04)}),
                 std::vector({red, green, blue, white}));
    }

    void wildTextureCoordinatesAreHarmless() {
        for (const float scale : {1e9F, -1e30F, INFINITY, NAN}) {
            for (const Wrap wrap : {Wrap::Repeat, Wrap::Clamp, Wrap::Mirror}) {
                const Scene scene =
                    pictured({.wrapU = wrap, .wrapV = wrap, .scale = {scale, scale}}, 8, std::vector(64, green));
                QCOMPARE(countOf(draw(scene, frontView()), green), 64 * 64);
            }
        }
    }

    void imagesThatCannotBeShown() {
        Scene scene = pictured({}, 1, {red});
        scene.images.edit()[0].pixels = nullptr;
        const Color placeholder = pixelAt(draw(scene, frontView()), {12, 4});
        QVERIFY(placeholder.r > 200 && placeholder.g < 100 && placeholder.b > 180);
        scene.images.edit()[0].encoded = {};
        QCOMPARE(centerOf(draw(scene, frontView())), white);
    }

    void masksCutHoles() {
        Scene scene = pictured({.nearest = true}, 2, {{255, 0, 0, 120}, {255, 0, 0, 135}}, AlphaMode::Mask);
        addPrimitive(scene, square(addUnlit(scene, {0, 0, 1, 1})), Trs{{0, 0, -1}});
        for (const int cells : {1, 50}) {
            scene.meshes.edit()[0] = makeMesh({.primitives = {sheet(cells, 0)}});
            const Frame frame = draw(scene, frontView());
            QCOMPARE(countOf(frame, red), 32 * 64);
            QCOMPARE(countOf(frame, blue), 32 * 64);
        }
        QCOMPARE(centerOf(draw(pictured({}, 1, {{255, 0, 0, 0}}), frontView())), red);
    }

    void blendingIsInOrderAtEachPixel() {
        // The two cross, so no order of objects is right.
        Scene scene;
        addPrimitive(scene, square(addUnlit(scene, {1, 0, 0, 0.5}, AlphaMode::Blend)),
                     Trs{.rotation = rotationFromDegrees({0, 30, 0})});
        addPrimitive(scene, square(addUnlit(scene, {0, 0, 1, 0.5}, AlphaMode::Blend)),
                     Trs{.rotation = rotationFromDegrees({0, -30, 0})});
        const Frame frame = draw(scene, frontView());
        QCOMPARE_LE(distance(pixelAt(frame, {16, 32}), {188, 0, 137, 255}), 1);
        QCOMPARE_LE(distance(pixelAt(frame, {48, 32}), {137, 0, 188, 255}), 1);
    }

    /// Sheets of any fineness and in any order, whose texels are solid, clear or in between, against plain arithmetic.
    void blendedSheetsAddUp() {
        constexpr int side = 16;
        std::mt19937 random(1);
        for (int round = 0; round < 24; ++round) {
            Scene scene;
            std::vector<glm::vec3> expected(std::size_t(side) * side, glm::vec3(0));
            for (int layer = 0; layer < 4; ++layer) {
                const unsigned crispShare = random() % 4;
                std::vector<Color> texels(expected.size());
                for (std::size_t i = 0; i < texels.size(); ++i) {
                    texels[i] = {random(), random(), random(),
                                 random() % 3 < crispShare ? random() % 2 * 255 : random()};
                    for (int c = 0; c < 3; ++c)
                        expected[i][c] =
                            glm::mix(expected[i][c], srgbToLinear(texels[i][c] / 255.0F), texels[i].a / 255.0F);
                }
                Material material{.alphaMode = AlphaMode::Blend, .unlit = true};
                material.textures[Material::BaseColor] = {.image = addImage(scene, side, side, texels),
                                                          .nearest = true};
                addPrimitive(scene, sheet(1 + int(random() % 30), append(scene.materials, material)),
                             Trs{{0, 0, layer}});
            }
            for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
                hwy::SetSupportedTargetsForTest(target);
                const Frame frame = draw(scene, frontView(), onBlack(side));
                hwy::SetSupportedTargetsForTest(0);
                for (std::size_t i = 0; i < expected.size(); ++i) {
                    for (int c = 0; c < 3; ++c)
                        QCOMPARE_LE(std::abs(frame.rgba[i][c] - 255 * linearToSrgb(expected[i][c])), 2.5F);
                }
            }
        }
    }

    void aKeptRendererFollowsEdits() {
        Scene scene = pictured({}, 1, {white});
        Renderer renderer;
        const auto seen = [&] {
            Frame frame;
            renderer.setScene(evaluate(scene));
            renderer.render(frontView(), onBlack(), frame);
            return centerOf(frame);
        };
        QCOMPARE(seen(), white);
        scene.locals.edit()[0] = Trs{{0.1, 0, 0}};
        QCOMPARE(seen(), white);
        scene.materials.edit()[0].baseColor = {1, 0, 1, 1};
        QCOMPARE(seen(), Color(255, 0, 255, 255));
        scene.images.edit()[0].pixels = std::make_shared<const Pixels>(Pixels{1, 1, {blue}});
        QCOMPARE(seen(), blue);
    }

    void aMeshBlendsWithItself() {
        // Each pixel gets its three fragments one right after another.
        Scene scene;
        addPrimitive(scene, {.topology = Topology::Points,
                             .material = addUnlit(scene, {1, 1, 1, 0.5}, AlphaMode::Blend),
                             .indices = {0, 1, 2},
                             .positions = {{0, 0, 0}, {0, 0, 2}, {0, 0, 1}},
                             .colors = {{1, 0, 0, 1}, {0, 0, 1, 1}, {0, 1, 0, 1}}});
        QCOMPARE_LE(distance(centerOf(draw(scene, frontView(), onBlack(1))), {99, 137, 188, 255}), 1);
    }

    void solidImagesObeyTheFactorAndCutoff() {
        const auto seen = [](AlphaMode mode, float alpha, float cutoff) {
            const Material material{
                .baseColor = {1, 1, 1, alpha}, .alphaMode = mode, .alphaCutoff = cutoff, .unlit = true};
            return centerOf(draw(mapped(material, Material::BaseColor, {}, 1, {red}), frontView()));
        };
        QCOMPARE(seen(AlphaMode::Blend, 1, 0), red);
        QCOMPARE_LE(distance(seen(AlphaMode::Blend, 0.5F, 0), {188, 0, 0, 255}), 1);
        QCOMPARE(seen(AlphaMode::Mask, 0.6F, 0.5F), red);
        QCOMPARE(seen(AlphaMode::Mask, 0.4F, 0.5F), black);
        QCOMPARE(seen(AlphaMode::Mask, 1, 1.5F), black);
    }

    void mipLevelsKeepTheirBrightness() {
        std::mt19937 random(1);
        for (int grey = 8; grey < 250; grey += 11) {
            std::vector<Color> texels(std::size_t(128) * 128);
            for (Color& texel : texels)
                texel = {glm::u8vec3(grey - 3 + random() % 7), 255};
            const Frame frame = draw(pictured({}, 128, texels), frontView(), onBlack(1));
            QCOMPARE_LE(distance(centerOf(frame), {grey, grey, grey, 255}), 1);
        }
    }

    void manyLayersAllCount() {
        Scene scene;
        const int material = addUnlit(scene, {1, 1, 1, 0.2}, AlphaMode::Blend);
        for (int i = 0; i < 7; ++i)
            addPrimitive(scene, square(material), Trs{{0, 0, i * 3 % 7}});
        const int grey = int(255 * linearToSrgb(1 - std::pow(0.8F, 7.0F)));
        QCOMPARE_LE(distance(centerOf(draw(scene, frontView())), {grey, grey, grey, 255}), 2);
    }

    void transparentBackgroundKeepsColors() {
        Scene scene;
        addPrimitive(scene, square(addUnlit(scene, {1, 0, 0, 1})), Trs{{1 + 1.0 / 64, 0, 0}});
        const RenderOptions options{.size = {64, 64}, .samples = 4, .background = {0, 0, 0, 0}};
        const Frame frame = draw(scene, frontView(), options);
        QCOMPARE(pixelAt(frame, {31, 9}).a, 0);
        QCOMPARE(pixelAt(frame, {32, 9}), Color(255, 0, 0, 128));
        QCOMPARE(pixelAt(frame, {33, 9}), red);
        scene.materials.edit()[0] = {.baseColor = {1, 0, 0, 0.25}, .alphaMode = AlphaMode::Blend, .unlit = true};
        QCOMPARE(pixelAt(draw(scene, frontView(), options), {40, 9}), Color(255, 0, 0, 64));
    }

    void glassShowsWhatIsBehindIt() {
        Scene scene;
        addPrimitive(scene, square(addUnlit(scene, {1, 0, 0, 1})));
        addPrimitive(scene, square(append(scene.materials, {.roughness = 0, .transmission = 1})), Trs{{0, 0, 1}});
        const Color seen = centerOf(draw(scene, frontView()));
        QVERIFY(seen.r > 230 && seen.g > 20 && seen.g < 110);
    }

    void sidesAndMirrors() {
        Scene scene;
        addPrimitive(scene, square(append(scene.materials, {})));
        const Color front = centerOf(draw(scene, frontView()));
        scene.locals.edit()[0] = Trs{.scale = {-1, 1, 1}};
        QCOMPARE(centerOf(draw(scene, frontView())), front);
        scene.locals.edit()[0] = Trs{.scale = {1, 1, -1}};
        QCOMPARE(centerOf(draw(scene, frontView())), black);
        const Color flagged = centerOf(draw(scene, frontView(), {.size = {8, 8}, .shading = Shading::BackFaces}));
        QVERIFY(flagged.r > 180 && flagged.g < 70);
        scene.materials.edit()[0].doubleSided = true;
        QCOMPARE(centerOf(draw(scene, frontView())), front);
    }

    void missingNormalsMeanFlatFaces() {
        for (const Array<glm::vec3>& normals : {Array<glm::vec3>(), Array(std::vector(4, glm::vec3(0)))}) {
            Scene scene;
            Primitive primitive = square(append(scene.materials, {}));
            primitive.normals = normals;
            addPrimitive(scene, primitive);
            QCOMPARE(centerOf(draw(scene, frontView())), colorOf({}));
        }
    }

    void normalMapsBendTheNormal() {
        // Red points right and green points up, with tangents or without, and on a mirrored instance.
        Scene scene = mapped({}, Material::Normal, {}, 1, {{64, 191, 218, 255}});
        const Color bent = colorOf({}, {-0.5, 0.5, 0.71});
        QVERIFY(distance(bent, colorOf({})) > 10);
        QCOMPARE_LE(distance(centerOf(draw(scene, frontView())), bent), 1);
        Primitive primitive = square(0);
        primitive.tangents = std::vector(4, glm::vec4(1, 0, 0, 1));
        addPrimitive(scene, primitive, Trs{{0, 0, 1}});
        QCOMPARE_LE(distance(centerOf(draw(scene, frontView())), bent), 1);
        scene.locals.edit()[1] = Trs{.translation = {0, 0, 1}, .scale = {-1, 1, 1}};
        QCOMPARE_LE(distance(centerOf(draw(scene, frontView())), colorOf({}, {0.5, 0.5, 0.71})), 1);
    }

    void mapsActAsTheirFactors() {
        const auto through = [](const Material& material, Material::Slot slot, const Color& texel) {
            return centerOf(draw(mapped(material, slot, {}, 1, {texel}), frontView()));
        };
        QCOMPARE_LE(distance(through({.metallic = 1, .roughness = 1}, Material::MetallicRoughness, {0, 51, 204, 255}),
                             colorOf({.metallic = 0.8F, .roughness = 0.2F})),
                    1);
        QCOMPARE(through({.emissive = {1, 0, 0}}, Material::Occlusion, black), red);
        QCOMPARE_LE(distance(through({.baseColor = {0, 0, 0, 1}, .emissive = {1, 1, 0}}, Material::Emissive,
                                     {188, 0, 255, 255}),
                             colorOf({.baseColor = {0, 0, 0, 1}, .emissive = {0.5, 0, 0}})),
                    1);
    }

    void vertexColorsPointsAndLines() {
        const auto drawAs = [](Topology topology, Array<std::uint32_t> indices) {
            Scene scene;
            addPrimitive(scene, {.topology = topology,
                                 .indices = std::move(indices),
                                 .positions = {{-0.49, 0.01, 0}, {0.51, 0.01, 0}},
                                 .colors = {{1, 0, 0, 1}, {0, 0, 1, 1}}});
            return draw(scene, frontView());
        };
        const Frame points = drawAs(Topology::Points, {0, 1});
        QCOMPARE(countOf(points, red), 9);
        QCOMPARE(countOf(points, blue), 9);
        QCOMPARE(pixelAt(points, {16, 31}), red);
        const Frame line = drawAs(Topology::Lines, {0, 1});
        QCOMPARE(countOf(line, black), 64 * 64 - 33);
        QCOMPARE_LE(distance(pixelAt(line, {32, 31}), {188, 0, 188, 255}), 2);
    }
};

QTEST_APPLESS_MAIN(TestMaterials)
#include "tst_materials.moc"
