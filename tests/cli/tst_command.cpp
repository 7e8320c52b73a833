#include "support/paths.h"
#include "support/process.h"

#include <QJsonArray>
#include <QProcess>
#include <QTest>

using namespace cgscene;
using namespace cgscene::test;

class TestCommand : public QObject {
    Q_OBJECT

    const QString m_reference = text(sourcePath("samples/reference.cgscene"));
    const QString m_room = text(sourcePath("tests/cases/formats/blender-room/room.glb"));
    const QString m_broken = text(sourcePath("tests/cases/hierarchy/two-parents.gltf"));

private Q_SLOTS:
    void wrongUsage_data() {
        QTest::addColumn<QString>("words");
        for (const char* words :
             {"check", "info", "info a b", "render a", "render a -o", "render a -o b.jpg", "convert a", "diff a",
              "batch", "frobnicate", "check a --wat", "info a --rotate 1,2,3", "info a --scale A=1,2",
              "info a --time soon", "info a --unit-scale 0", "render a -o b.png --size 10",
              "render a -o b.png --samples 2", "render a -o b.png --background red"}) {

            QTest::newRow(words) << words;
        }
    }

    void wrongUsage() {
        QFETCH(QString, words);
        const Outcome outcome = runCommand(words.split(' '));
        QCOMPARE(outcome.status, 2);
        QVERIFY(outcome.err.contains("Usage: cgscene") && outcome.out.isEmpty());
    }

    void helpAndFormats() {
        QVERIFY(runCommand({"--help"}).out.contains("convert IN OUT"));
        QCOMPARE(runCommand({"render", "--help"}).status, 0);
        QCOMPARE(runCommand({"formats", "--json"}).json().value("formats")[0]["extensions"][0], "glb");
    }

    void checkGivesALineForEachInput() {
        const Outcome outcome = runCommand({"check", "--json", m_broken, "absent.glb", m_room});
        QCOMPARE(outcome.status, 1);
        const QList<QByteArray> lines = outcome.out.trimmed().split('\n');
        QCOMPARE(lines.size(), 3);
        QCOMPARE((Outcome{1, lines[1]}.errors()), QStringList("missing-file"));
        QCOMPARE((Outcome{0, lines[2]}.json()["ok"]), true);
    }

    void strictFailsOnWarnings() {
        const QString file = text(sourcePath("tests/cases/cgscene/decimal-comma.txt"));
        QCOMPARE(runCommand({"check", file}).status, 0);
        QCOMPARE(runCommand({"check", file, "--strict"}).status, 1);
    }

    void editsApplyInOrder() {
        const QJsonValue node =
            runCommand({"info", m_reference, "--json", "--reparent", "1=2", "--translate", "2=-2,5,0"})
                .json()
                .value("nodes")[1];
        QCOMPARE(node["parent"], 2);
        QVERIFY(std::abs(node["world"][3].toDouble() - 12) + std::abs(node["world"][7].toDouble() - 5) < 1e-9);
        QCOMPARE(runCommand({"info", m_room, "--json", "--scale", "Prop=1,1,1"}).errors(),
                 QStringList("ambiguous-name"));
        QCOMPARE(runCommand({"info", m_room, "--json", "--animation", "Walk"}).errors(), QStringList("unknown-name"));
    }

    void namesCannotActOnTheTerminal() {
        const Scratch scratch;
        const QString file = text(scratch.write("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": )" +
                                                              std::string("\"\\u001b[2J\\u009b\"}]}")));
        QVERIFY(runCommand({"info", file}).out.contains("\\x1b[2J\\x9b"));
    }

    void decimalCommaLocaleChangesNothing() {
        const Scratch scratch;
        QCOMPARE(QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", text(scratch.path("de_DE.UTF-8"))}), 0);
        const auto roundTrips = [&] {
            QByteArray reports;
            for (const char* name : {"a.gltf", "a.fbx", "a.dae", "a.obj", "a.ply", "a.txt"}) {
                const QString file = text(scratch.path(name));
                reports += runCommand({"convert", m_room, file, "--bake", "--unit-scale", "1.5"}).out;
                reports += runCommand({"info", file, "--json"}).out;
            }
            for (const char* name : {"tests/cases/formats/graphs/inches.3mf", "tests/cases/formats/graphs/def-use.x3d"})
                reports += runCommand({"info", text(sourcePath(name)), "--json"}).out;
            return reports;
        };
        const QByteArray plain = roundTrips();
        QCOMPARE(plain.count("Wrote and verified"), 6);
        qputenv("LOCPATH", scratch.path().c_str());
        qputenv("LC_ALL", "de_DE.UTF-8");
        const int commaLocale = QProcess::execute("sh", {"-c", "test $(locale decimal_point) = ,"});
        const QByteArray german = roundTrips();
        qunsetenv("LOCPATH");
        qunsetenv("LC_ALL");
        QCOMPARE(commaLocale, 0);
        QCOMPARE(german, plain);
    }

    void rendersTheFilesCameras() {
        const Scratch scratch;
        const Outcome outcome = runCommand(
            {"render", m_room, "--camera", "all", "--size", "8x6", "-o", text(scratch.path("f-%d.ppm")), "--json"});
        QCOMPARE(outcome.json().value("frames")[0]["file"], text(scratch.path("f-0.ppm")));
        QCOMPARE(contentOf(scratch.path("f-0.ppm")).size(), std::string("P6\n8 6\n255\n").size() + 144);
    }

    void aPictureReplacesNoTextureAndNoPipe() {
        const Scratch scratch;
        const QString picture = text(scratch.path("crate.png"));
        QCOMPARE(runCommand({"render", m_reference, "-o", picture, "--size", "4x4"}).status, 0);
        const std::string texture = contentOf(scratch.path("crate.png"));
        scratch.write("crate.mtl", "newmtl wood\nmap_Kd crate.png\n");
        const QString model =
            text(scratch.write("crate.obj", "mtllib crate.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
        QCOMPARE(runCommand({"render", model, "-o", picture, "--json"}).errors(), QStringList("write-failed"));
        QCOMPARE(contentOf(scratch.path("crate.png")), texture);

        const Path pipe = scratch.path("pipe.png");
        QCOMPARE(QProcess::execute("mkfifo", {text(pipe)}), 0);
        QCOMPARE(runCommand({"render", model, "-o", text(pipe), "--json"}).errors(), QStringList("write-failed"));
        QVERIFY(is_fifo(pipe));
    }

    void badInputDrawsAndWritesNothing() {
        const Scratch scratch;
        QCOMPARE(runCommand({"render", m_broken, "-o", text(scratch.path("a.png"))}).status, 1);
        QCOMPARE(
            runCommand({"render", m_room, "-o", text(scratch.path("a.png")), "--size", "99999x9", "--json"}).errors(),
            QStringList("too-large"));
        QCOMPARE(runCommand({"convert", m_broken, text(scratch.path("a.glb")), "--json"}).json()["verified"], false);
        QCOMPARE(entriesOf(scratch.path()), QStringList());
    }
};

QTEST_GUILESS_MAIN(TestCommand)
#include "tst_command.moc"
