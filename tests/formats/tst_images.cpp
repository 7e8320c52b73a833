// Our own PNG and JPEG paths, held against Qt's.
#include "formats/codecs/codecs.h"
#include "formats/images.h"

#include <QBuffer>
#include <QImage>
#include <QTest>
#include <QtEndian>

#include <random>

using namespace cgscene;

namespace {

constexpr int fullSize = capacity::imageSide;

std::string bigEndian(std::uint32_t value) {
    std::string bytes(4, '\0');
    qToBigEndian(value, bytes.data());
    return bytes;
}

std::string chunk(const std::string& type, const std::string& content) {
    std::uint32_t crc = ~0U;
    for (const char byte : type + content) {
        crc ^= std::uint8_t(byte);
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return bigEndian(content.size()) + type + content + bigEndian(~crc);
}

/// Any bytes are valid rows, so these are noise behind random filters, in chunks of random lengths.
std::string noisePng(std::mt19937& random, int width, int height, int channels, int depth,
                     const std::string& otherChunks = {}) {
    QByteArray rows;
    for (int y = 0; y < height; ++y) {
        rows += char(random() % 5);
        for (int i = 0, spread = y % 2 ? 256 : 3; i < width * channels * depth / 8; ++i)
            rows += char(random() % spread);
    }
    const std::string header{char(depth), "\0\4\2\6"[channels - 1], 0, 0, 0};
    std::string file = "\x89PNG\r\n\x1A\n" + chunk("IHDR", bigEndian(width) + bigEndian(height) + header) + otherChunks;
    const std::string packed = qCompress(rows, int(random() % 3)).mid(4).toStdString();
    for (std::size_t at = 0, length = 0; at < packed.size(); at += length)
        file += chunk("IDAT", packed.substr(at, length = random() % (random() % 2 ? 4 : 2 + packed.size() / 8)));
    return file + chunk("IEND", "");
}

/// The largest difference in any channel, or 256 if the sizes differ.
int distanceFromQt(const Pixels& pixels, std::string_view file) {
    const QImage expected = QImage::fromData(QByteArrayView(file)).convertToFormat(QImage::Format_RGBA8888);
    if (expected.isNull() || expected.size() != QSize(pixels.width, pixels.height))
        return 256;
    const Array<std::uint8_t> bytes = pixels.rgba.as<std::uint8_t>();
    int distance = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        distance = std::max(distance, std::abs(bytes[i] - expected.constBits()[i]));
    return distance;
}

Image saved(const QImage& picture, const char* type) {
    QBuffer buffer;
    picture.save(&buffer, type, 95);
    return {.encoded = toBytes(buffer.data().toStdString())};
}

/// Grey, with a blue lower right quarter.
QImage quartered(int width, int height) {
    QImage picture(width, height, QImage::Format_RGB32);
    for (int i = 0; i < width * height; ++i)
        picture.setPixel(i % width, i / width,
                         i % width > width / 2 && i / width > height / 2 ? 0xFF0000FF : 0xFF808080);
    return picture;
}

} // namespace

class TestImages : public QObject {
    Q_OBJECT

    std::mt19937 m_random{1};

private Q_SLOTS:
    void plainPngsDecodeAsInQt() {
        for (int round = 0; round < 240; ++round) {
            const int channels = 1 + round % 4, depth = round % 8 < 4 ? 8 : 16;
            // The first are large enough for several bands.
            const int least = round < 8 ? 450 : 1;
            const std::string file =
                noisePng(m_random, least + int(m_random() % 40), least + int(m_random() % 20), channels, depth);
            QCOMPARE_LE(distanceFromQt(codecs::decodePlainPng(toBytes(file), fullSize), file), depth == 16 ? 1 : 0);
        }
    }

    void otherPngsDecodeToo() {
        const std::string keyed = noisePng(m_random, 40, 40, 1, 8, chunk("tRNS", std::string(2, '\0')));
        const auto pixels = decodeImage({.encoded = toBytes(keyed)});
        QCOMPARE(distanceFromQt(*pixels, keyed), 0);
        QVERIFY(std::ranges::any_of(pixels->rgba, [](const glm::u8vec4& pixel) { return pixel.a == 0; }));
        for (const QImage::Format format : {QImage::Format_Indexed8, QImage::Format_Mono}) {
            const Image image = saved(quartered(9, 7).convertToFormat(format), "png");
            QCOMPARE(distanceFromQt(*decodeImage(image), viewOf(image.encoded)), 0);
        }
    }

    void damageNeverGivesOtherPixels() {
        const std::string file = noisePng(m_random, 9, 9, 3, 8);
        int refused = 0;
        for (std::size_t at = 0; at < file.size(); ++at) {
            std::string flipped = file;
            flipped[at] = char(flipped[at] ^ 1 << at % 8);
            for (const std::string& damaged : {flipped, file.substr(0, at)}) {
                const Pixels pixels = codecs::decodePlainPng(toBytes(damaged), fullSize);
                QVERIFY(pixels.rgba.empty() || distanceFromQt(pixels, file) == 0);
                refused += pixels.rgba.empty() ? 1 : 0;
            }
        }
        QCOMPARE_GT(refused, file.size());
    }

    void writtenPngsReadBackInQt() {
        for (int round = 0; round < 40; ++round) {
            const int least = round < 2 ? 400 : 1;
            const int width = least + int(m_random() % 30), height = least + int(m_random() % 9);
            std::vector<glm::u8vec4> rgba(std::size_t(width) * height);
            for (glm::u8vec4& pixel : rgba)
                pixel = {m_random(), m_random() % 2, m_random(), round % 2 ? 255 : m_random()};
            const Pixels pixels{width, height, std::move(rgba)};
            QCOMPARE(distanceFromQt(pixels, viewOf(encodePng(pixels))), 0);
        }
    }

    void jpegsDecodeAsInQt() {
        const Bytes ours = encodeJpeg(*decodeImage(saved(quartered(37, 21), "png")));
        for (const Bytes& file :
             {ours, saved(quartered(37, 21).convertToFormat(QImage::Format_Grayscale8), "jpg").encoded})
            QCOMPARE_LE(distanceFromQt(codecs::decodePlainJpeg(file, fullSize), viewOf(file)), 1);
        QCOMPARE_GT(codecs::decodePlainJpeg(ours, fullSize).rgba[37 * 20 - 2].b, 240);
        QVERIFY(!decodeImage({.encoded = ours.slice(0, ours.size() - 20)}));
    }

    void reducedImagesKeepTheirPicture() {
        for (const char* type : {"png", "jpg"}) {
            const auto pixels = decodeReduced(saved(quartered(200, 80), type), 16);
            QCOMPARE(QSize(pixels->width, pixels->height), QSize(50, 20));
            QCOMPARE_GT(pixels->rgba[13 * 50 + 28].b, 240);
            QCOMPARE_LT(pixels->rgba[7 * 50 + 28].b, 140);
            QCOMPARE_LT(pixels->rgba[13 * 50 + 22].b, 140);
        }
    }

    void colorIsFoundAnywhereInAnImage() {
        for (const char* type : {"png", "jpg", "bmp"}) {
            const QImage picture = quartered(100, 300);
            QVERIFY(!isGrey(saved(picture, type)) && !isGrey(saved(picture.copy(0, 200, 100, 100), type)));
            QVERIFY(isGrey(saved(picture.copy(0, 0, 40, 300), type)));
        }
    }

    void onlyDrawnImagesAreDecoded() {
        Scene scene;
        for (int i = 0; i < 3; ++i)
            append(scene.images, saved(quartered(4, 4), "png"));
        for (int i = 0; i < 2; ++i) {
            Material material;
            material.textures[Material::Normal].image = i;
            const Primitive triangle{.material = append(scene.materials, material),
                                     .indices = {0, 1, 2},
                                     .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
            append(scene.meshes, makeMesh({.primitives = {triangle}}));
        }
        scene.addNode("Drawn", -1, 1, {});
        Diagnostics diagnostics;
        decodeDrawnImages(scene, diagnostics);
        QVERIFY(!scene.images[0].pixels && scene.images[1].pixels && !scene.images[2].pixels);
    }
};

QTEST_GUILESS_MAIN(TestImages)
#include "tst_images.moc"
