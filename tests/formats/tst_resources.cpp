#include "formats/images.h"
#include "formats/resources.h"
#include "support/paths.h"
#include "support/scenes.h"

#include <QBuffer>
#include <QImage>
#include <QTest>

using namespace cgscene;
using namespace cgscene::test;
using namespace std::string_literals;

namespace {

std::string png(std::uint8_t shade) {
    return std::string(viewOf(encodePng({1, 1, {glm::u8vec4(shade)}})));
}

} // namespace

class TestResources : public QObject {
    Q_OBJECT

    Resources resources(const std::vector<Path>& searchPaths = {}) {
        return {m_scratch.path("job/models/chair.obj"), searchPaths, m_diagnostics};
    }

    Scratch m_scratch;
    Diagnostics m_diagnostics;

private Q_SLOTS:
    void initTestCase() {
        m_scratch.write("job/models/Maps/Grün 100%.png", png(1));
        m_scratch.write("job/models/data.bin", "data");
        m_scratch.write("job/models/notes.png", "not an image");
        m_scratch.write("job/textures/oak/color.png", png(2));
        m_scratch.write("job/textures/pine/color.png", png(3));
        m_scratch.write("job/private.bin", "secret");
        m_scratch.write("home/photo.png", png(4));
        std::filesystem::create_symlink("../private.bin", m_scratch.path("job/models/link.bin"));
        std::filesystem::create_symlink("../../home/photo.png", m_scratch.path("job/models/link.png"));
    }

    void findsTextures_data() {
        QTest::addColumn<int>("shade");
        QTest::newRow("Maps/Grün 100%.png") << 1;
        QTest::newRow(R"("maps\GRÜN 100%.PNG")") << 1;
        QTest::newRow("Maps/Gr%C3%BCn%20100%25.png") << 1;
        QTest::newRow("Maps/Gru\u0308n 100%.png") << 1;
        QTest::newRow("../textures/oak/color.png") << 2;
        QTest::newRow(R"(Q:\art\Pine\Color.png)") << 3;
        QTest::newRow("file:///Users/x/oak/color.png") << 2;
        QTest::newRow("../../home/photo.png") << 0;
        QTest::newRow("link.png") << 0;
        QTest::newRow("notes.png") << 0;
        QTest::newRow("../private.bin") << 0;
    }

    void findsTextures() {
        QFETCH(int, shade);
        m_diagnostics.clear();
        const Image image = resources().loadImage(QTest::currentDataTag());
        QVERIFY(viewOf(image.encoded) == (shade == 0 ? "" : png(shade)));
        QCOMPARE(find(m_diagnostics, Code::MissingTexture) != nullptr, shade == 0);
    }

    void confinesOtherFiles() {
        const auto outcome = [&](const std::string& reference, const std::vector<Path>& searchPaths = {}) {
            try {
                return resources(searchPaths).locate(reference).filename().string();
            } catch (const Failure& failure) {
                return std::string(codeName(failure.diagnostics[0].code));
            }
        };
        QCOMPARE(outcome(R"(.\DATA.BIN)"), "data.bin");
        QCOMPARE(outcome(R"(C:\work\data.bin)"), "data.bin");
        QCOMPARE(outcome("other.bin"), "missing-file");
        QCOMPARE(outcome("../private.bin"), "outside-root");
        QCOMPARE(outcome("link.bin"), "outside-root");
        QCOMPARE(outcome(m_scratch.path("job/private.bin")), "outside-root");
        QCOMPARE(outcome("../private.bin", {m_scratch.path("job")}), "private.bin");
        QVERIFY(!resources({m_scratch.path("home")}).loadImage("photo.png").missing());
    }

    void decodesTheUsualTypes() {
        QImage picture(8, 4, QImage::Format_RGB32);
        picture.fill(QColor(200, 100, 50));
        std::vector<std::string> files{
            "\0\0\x0A\0\0\0\0\0\0\0\0\0\x08\0\x04\0\x18\0\x9F\x32\x64\xC8"s}; // a run-length TGA
        for (const char* type : {"png", "jpg", "bmp", "webp", "tiff", "ppm"}) {
            QBuffer buffer;
            QVERIFY2(picture.save(&buffer, type, 100), type);
            files.push_back(buffer.data().toStdString());
        }
        files.push_back(std::string(files[3]).replace(22, 4, "\xFC\xFF\xFF\xFF")); // the BMP, stored top down
        for (const std::string& file : files) {
            const Image image{.mimeType = imageType(toBytes(file)), .encoded = toBytes(file)};
            const auto pixels = decodeImage(asPngOrJpeg(image));
            QVERIFY2(pixels && pixels->width == 8 && pixels->height == 4, image.mimeType.c_str());
            QVERIFY(near(glm::dvec3(pixels->rgba[9]), {200, 100, 50}, 2));
        }
    }

    void reportsDamagedAndOversizedImages() {
        Scene scene;
        append(scene.images, {"cut", "", "image/png", toBytes(png(1).substr(0, 60))});
        append(scene.images, {"huge", "", "image/x-portable-pixmap", toBytes("P6 20000 20000 255\n")});
        Diagnostics diagnostics;
        checkImages(scene, diagnostics);
        QCOMPARE(diagnostics.at(0).code, Code::UndecodableTexture);
        QCOMPARE(diagnostics.at(1).code, Code::TooLarge);
        QVERIFY(!decodeImage(scene.images[0]) && !decodeImage(scene.images[1]));
    }

    void namesNeedNotBeUtf8() {
        m_scratch.write("job/models/caf\xE9.png", png(6));
        QVERIFY(viewOf(resources().loadImage("caf\xE9.png").encoded) == png(6));
        std::filesystem::remove(m_scratch.path("job/models/caf\xE9.png"));
    }

    void relinksFromAFolder() {
        const Scene scene = load(sourcePath("tests/cases/formats/graphs/missing-texture.gltf")).evaluation->scene();
        m_scratch.write("found/deep/ABSENT.png", png(5));
        QVERIFY(relinkedTextures(scene, m_scratch.path("found"), m_diagnostics).images[0].pixels);
    }
};

QTEST_GUILESS_MAIN(TestResources)
#include "tst_resources.moc"
