#include "formats/exporter.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/scenes.h"

#include <QTest>

using namespace cgscene;
using namespace cgscene::test;

class TestCgscene : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsWhatPeopleType_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<bool>("warns");
        const auto row = [](const char* name, const QByteArray& content, bool warns) {
            QTest::newRow(name) << content << warns;
        };
        row("clean", "CGSCENE1 1\n-1 0 -2.5 0 0 0 1 1 1\n", false);
        row("old Mac line ends", "CGSCENE1 1\r-1 0 -2.5 0 0 0 1 1 1\r", false);
        row("spellings", "CGSCENE1 01\n-1.0 +0 -25E-1 1e-999 -0 .0 1. 1.000 1e0", false);
        row("word processor", "CGSCENE1\u00a01\n\u22121 0 \u22122.5 0 0 0 1 1 1", false);
        row("commas", "CGSCENE1,1,,,\n-1,0,-2.5,0,0,0,1,1,1\n,,,\n", true);
        row("commas and spaces", "CGSCENE1 1\n-1, 0, -2.5, 0, 0, 0, 1, 1, 1\n", true);
        row("quoted decimal commas", "\"CGSCENE1\",1\n-1,0,\"-2,5\",0,0,0,1,1,1\n", true);
        row("three decimals", "CGSCENE1 1\n-1 0 -2,500 0,000 0,000 0,000 1,000 1,000 1,000\n", true);
        const QString wide = QString(QChar::ByteOrderMark) + "CGSCENE1 1\r\n-1 0 -2.5 0 0 0 1 1 1";
        row("UTF-16", QByteArray(reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2), false);
    }

    void readsWhatPeopleType() {
        QFETCH(QByteArray, content);
        QFETCH(bool, warns);
        const Imported imported = load(m_scratch.write("scene.dat", content.toStdString()));
        QVERIFY2(imported.evaluation, describe(imported.diagnostics));
        QVERIFY(near(imported.evaluation->sceneBox(), {{-3.5, -1, 0}, {-1.5, 1, 0}}));
        QCOMPARE(find(imported.diagnostics, Code::NonstandardSyntax) != nullptr, warns);
    }

    void rejects_data() {
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("code");
        QTest::addColumn<int>("line");
        const auto row = [](const char* content, const char* code, int line) {
            QTest::addRow("%s", QByteArray(content).simplified().constData()) << content << code << line;
        };
        row("\nhello", "bad-header", 2);
        row("CGSCENE1 257", "bad-node-count", 1);
        row("CGSCENE1 2\n-1 0 0 0 0 0 1 1 1\n", "truncated", 3);
        row("CGSCENE1 1\n\n-1 0 0 0 0 0 1 1", "truncated", 3);
        row("CGSCENE1 1\n-1;0;;0;0;0;1;1;1", "bad-number", 2);
        row("CGSCENE1 1\n-1 0 0 0 0 0 1 1 1 1", "trailing-data", 2);
        row("CGSCENE1 1\n-1 0 0 0 0 0 1 1 1\nx", "trailing-data", 3);
        row("CGSCENE1 1\n-1 0 inf 0 0 0 1 1 1", "bad-number", 2);
        row("CGSCENE1 1\n-1 0 1,000 0 0 0 1 1 1", "bad-number", 2);
        row("CGSCENE1 1\n-1 0 1.000 0,5 0 0 1 1 1", "bad-number", 2);
        row("CGSCENE1 1\n-1 0 1e999 0 0 0 1 1 1", "out-of-range", 2);
        row("CGSCENE1 1\n-1 0 0 0 0 0 0 1 1", "bad-scale", 2);
        row("CGSCENE1 1\n99999999999 0 0 0 0 0 1 1 1", "parent-out-of-range", 2);
        row("CGSCENE1 1\n-1 -2 0 0 0 0 1 1 1", "missing-mesh", 2);
    }

    void rejects() {
        QFETCH(QString, content);
        QFETCH(QString, code);
        QFETCH(int, line);
        const Imported imported = load(m_scratch.write("bad.txt", content.toStdString()));
        QVERIFY(!imported.evaluation);
        QCOMPARE(codeName(imported.diagnostics.at(0).code), code.toStdString());
        QCOMPARE(imported.diagnostics.at(0).line, line);
    }

    void referenceComesBackByteForByte() {
        const Scratch scratch;
        Path file = sourcePath("samples/reference.cgscene");
        const std::string original = contentOf(file);
        for (const char* name : {"a.txt", "b.glb", "c.cgscene"}) {
            QVERIFY(exportScene(load(file).evaluation, scratch.path(name)).verified);
            file = scratch.path(name);
        }
        QCOMPARE(contentOf(scratch.path("a.txt")), original);
        QCOMPARE(contentOf(file), original);
        QCOMPARE(entriesOf(scratch.path()), QStringList({"a.txt", "b.glb", "c.cgscene"}));
    }

    void typedNumbersComeBack() {
        std::mt19937 random(3);
        const auto real = [&](int least, int most) { return (least + int(random() % (most - least))) / 1000.0; };
        std::string content = "CGSCENE1 256\n";
        for (int node = 0; node < 256; ++node)
            content += fmt::format("{} 0 {} 0 0 {} {} 1 1\n", node % 4 == 0 ? -1 : node - 1, real(-900'000, 900'000),
                                   real(-300'000, 300'000) * 3.3, real(1, 9000));
        QVERIFY(
            exportScene(load(m_scratch.write("typed.txt", content)).evaluation, m_scratch.path("again.txt")).verified);
        QCOMPARE(contentOf(m_scratch.path("again.txt")), content);
    }

    void refusesOrBakesWhatItCannotHold() {
        for (unsigned seed = 0; seed < 10; ++seed) {
            const Scratch scratch;
            std::mt19937 random(seed);
            const EvaluationPtr scene = evaluate(randomForest(random, 40));
            const Exported refused = exportScene(scene, scratch.path("out.txt"));
            QVERIFY(find(refused.diagnostics, Code::NotRepresentable) &&
                    describe(refused.diagnostics).contains("\"node"));
            QCOMPARE(entriesOf(scratch.path()), QStringList());

            const Exported baked = exportScene(scene, scratch.path("out.txt"), {.bake = true});
            QVERIFY2(baked.verified, describe(baked.diagnostics));
            const EvaluationPtr back = load(scratch.path("out.txt")).evaluation;
            QVERIFY(*back->scene().names == *scene->scene().names && *back->scene().parents == *scene->scene().parents);
            for (int node = 0; node < 40; ++node)
                QVERIFY(near(back->tightBox(node), scene->tightBox(node), 1e-4));
        }
    }

    void meshTableBelongsToItsFile() {
        const Scratch scratch;
        Scene cubes{.meshes = std::vector{cube()}};
        cubes.addNode("Crate", -1, 0);
        QVERIFY(exportScene(evaluate(cubes), scratch.path("a.txt")).verified);
        const Path reference = sourcePath("samples/reference.cgscene");
        QCOMPARE(load(reference, {.meshTable = scratch.path("a.meshes.glb")}).evaluation->triangleCount(), 24);

        // a.cgscene would take over the table of a.txt.
        QVERIFY(
            find(exportScene(load(reference).evaluation, scratch.path("a.cgscene")).diagnostics, Code::WriteFailed));
        QVERIFY(exportScene(load(reference).evaluation, scratch.path("a.txt")).verified);
        QCOMPARE(entriesOf(scratch.path()), QStringList("a.txt"));

        scratch.write("b.meshes.glb", "mine");
        QVERIFY(find(exportScene(evaluate(cubes), scratch.path("b.txt")).diagnostics, Code::WriteFailed));
        QCOMPARE(contentOf(scratch.path("b.meshes.glb")), "mine");
    }

private:
    Scratch m_scratch;
};

QTEST_GUILESS_MAIN(TestCgscene)
#include "tst_cgscene.moc"
