#include "formats/exporter.h"
#include "scene/sanitized.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/scenes.h"

#include <QProcess>
#include <QTest>

#include <unistd.h>

#include <csignal>

using namespace cgscene;
using namespace cgscene::test;

namespace {

// Sanitizers reserve terabytes of address space.
const QString smallCaps = sanitized ? "-t 60" : "-t 10 && ulimit -d 500000";
const QString largeCaps = sanitized ? "-t 300" : "-t 60 && ulimit -d 2000000";

std::string chain(int length) {
    std::string json = R"({"asset":{"version":"2.0"},"accessors":[{"componentType":5126,"count":3,"type":"VEC3"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[)";
    for (int node = 1; node < length; ++node)
        json += fmt::format(R"({{"translation":[1,0,0],"children":[{}]}},)", node);
    return json + R"({"mesh":0}]})";
}

} // namespace

/// What goes wrong around the program: damaged files, hostile counts, full disks and signals.
class TestFaults : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyTruncationIsNoticed_data() {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {"cgscene", "glb", "gltf", "stl", "ply", "dae", "fbx"})
            QTest::newRow(extension) << extension;
    }

    void everyTruncationIsNoticed() {
        QFETCH(QString, extension);
        const Scratch scratch;
        const std::string name = "whole." + extension.toStdString();
        const EvaluationPtr whole = load(sourcePath("samples/reference.cgscene")).evaluation;
        QVERIFY(exportScene(whole, scratch.path(name)).verified);
        const std::string content = contentOf(scratch.path(name));
        // Each cut of these starts a worker, which takes long under a sanitizer.
        const std::size_t step = sanitized && (extension == "dae" || extension == "fbx") ? 23 : 1;
        for (std::size_t size = 0; size < content.size(); size += step) {
            const Imported cut = load(scratch.write(name, content.substr(0, size)));
            const bool intact = cut.evaluation && cut.evaluation->triangleCount() == 4 &&
                                near(cut.evaluation->sceneBox(), whole->sceneBox(), 1e-5);
            QVERIFY2(intact || (hasErrors(cut.diagnostics) && !find(cut.diagnostics, Code::WorkerFailed)),
                     QByteArray::number(qsizetype(size)) + " bytes: " + describe(cut.diagnostics));
        }
    }

    void declaredCountsAllocateNothing_data() {
        QTest::addColumn<QString>("members");
        QTest::newRow("zeros") << R"("accessors":[{"componentType":5126,"count":2000000000,"type":"VEC3"}],
            "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])";
        QTest::newRow("instances") << R"("accessors":[{"componentType":5126,"count":9000000,"type":"VEC3"}],
            "nodes":[{"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}}])";
        QTest::newRow("meshopt")
            << R"("buffers":[{"uri":"data:;base64,AAAA"}],"bufferViews":[{"extensions":{"EXT_meshopt_compression":
            {"buffer":0,"byteLength":3,"byteStride":256,"count":2000000000,"mode":"ATTRIBUTES"}}}])";
        QString faces;
        for (int weight = 1; weight < 500; ++weight)
            faces += QString(R"(,{"mesh":0,"weights":[%1]})").arg(weight);
        QTest::newRow("morphs") << R"("accessors":[{"componentType":5126,"count":900000,"type":"VEC3"}],
            "meshes":[{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}],"nodes":[{})" +
                                       faces + "]";
        QTest::newRow("image") << R"("images":[{"uri":"data:,P6 30000 30000 255 "}])";
    }

    void declaredCountsAllocateNothing() {
        QFETCH(QString, members);
        const Scratch scratch;
        const Path file = scratch.write("a.gltf", R"({"asset":{"version":"2.0"},)" + members.toStdString() + "}");
        const Outcome outcome = runCommand({"check", text(file), "--json"}, smallCaps);
        QCOMPARE(outcome.errors(), QStringList("too-large"));
        QVERIFY(!outcome.out.contains("not enough memory"));
    }

    void fileBeyondTheLimitIsRefusedUnread() {
        const Scratch scratch;
        std::filesystem::resize_file(scratch.write("a.glb", "glTF"), std::uintmax_t(9) << 30);
        QVERIFY(
            runCommand({"check", text(scratch.path("a.glb"))}, smallCaps).err.contains("limit of 8 GiB. [too-large]"));
    }

    void chainAMillionDeep() {
        const Scratch scratch;
        const QString file = text(scratch.write("chain.gltf", chain(1'000'000)));
        QCOMPARE(runCommand({"render", file, "-o", text(scratch.path("a.png")), "--bounds", "all"}, largeCaps).status,
                 0);
        QCOMPARE(runCommand({"convert", file, text(scratch.path("a.glb"))}, largeCaps).status, 0);
    }

    void fullDiskLeavesThePreviousFile() {
        for (const char* name : {"a.glb", "a.gltf", "a.obj", "a.fbx"}) {
            const Scratch scratch;
            const Path target = scratch.write(name, "previous");
            const Outcome outcome = runCommand(
                {"convert", text(sourcePath("tests/cases/formats/blender-room/room.glb")), text(target), "--json"},
                "-f 4");
            QCOMPARE(outcome.errors(), QStringList("write-failed"));
            QCOMPARE(contentOf(target), "previous");
            QCOMPARE(entriesOf(scratch.path()), QStringList(name));
        }
    }

    void readOnlyFolder() {
        const Scratch scratch;
        // Permissions do not hold root back, but nobody can create a file in /proc.
        const Path folder = geteuid() == 0 ? Path("/proc") : scratch.path();
        std::filesystem::permissions(scratch.path(), std::filesystem::perms(0555));
        QCOMPARE(
            runCommand({"convert", text(sourcePath("samples/reference.cgscene")), text(folder / "a.glb"), "--json"})
                .errors(),
            QStringList("write-failed"));
        QVERIFY(!exists(folder / "a.glb"));
    }

    void killAtAnyStepLeavesOneWholeScene_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        const QString squares = "samples/reference.cgscene", room = "tests/cases/formats/blender-room/room.glb",
                      mill = "samples/windmill.glb";
        QTest::newRow("table added") << "a.txt" << squares << room;
        QTest::newRow("table removed") << "a.txt" << room << squares;
        QTest::newRow("table replaced") << "a.txt" << mill << room;
        QTest::newRow("buffer") << "a.gltf" << squares << room;
        QTest::newRow("materials") << "a.obj" << squares << room;
    }

    void killAtAnyStepLeavesOneWholeScene() {
        QFETCH(QString, name);
        QFETCH(QString, before);
        QFETCH(QString, after);
        const auto convert = [&](const QString& source, const Scratch& into) {
            return QStringList{"convert", text(sourcePath(source.toStdString())), text(into.path()) + "/" + name,
                               "--bake"};
        };
        const auto described = [&](const Scratch& in) {
            QJsonObject info = runCommand({"info", text(in.path()) + "/" + name, "--json"}).json();
            info.remove("file");
            return info;
        };
        const Scratch old, fresh;
        QCOMPARE(runCommand(convert(before, old)).status + runCommand(convert(after, fresh)).status, 0);
        const QJsonObject then = described(old), now = described(fresh);
        int kills = 0;
        for (const char* calls : {"/^rename", "/^link", "/^unlink"}) {
            for (int step = 1;; ++step, ++kills) {
                const Scratch scratch;
                std::filesystem::copy(old.path(), scratch.path());
                // The leak checker does not work in a traced process.
                const QStringList killer{"-qq",
                                         "-o",
                                         "/dev/null",
                                         "-E",
                                         "ASAN_OPTIONS=detect_leaks=0",
                                         "-e",
                                         QString("inject=%1:signal=KILL:when=%2").arg(calls).arg(step),
                                         text(builtProgram("cgscene"))};
                QProcess process;
                process.start("strace", killer + convert(after, scratch));
                QVERIFY(process.waitForFinished());
                if (process.exitStatus() == QProcess::NormalExit) {
                    QCOMPARE(process.exitCode(), 0);
                    break;
                }
                const QJsonObject left = described(scratch);
                QVERIFY2(left == then || left == now, calls + QByteArray::number(step));
                // The next export clears up, and loses nothing if it then fails.
                QCOMPARE(runCommand(convert(after, scratch), "-f 0").status, 1);
                QCOMPARE(described(scratch), left);
                QCOMPARE(entriesOf(scratch.path()).filter(".cgscene-"), QStringList());
            }
        }
        QVERIFY(kills > 1);
    }

    void signalLeavesThePreviousFile() {
        const Scratch scratch;
        const QStringList arguments{"convert", text(scratch.write("in/chain.gltf", chain(400'000))),
                                    text(scratch.write("out/a.glb", "previous"))};
        for (const int signal : {SIGINT, SIGKILL}) {
            QProcess process;
            process.start(text(builtProgram("cgscene")), arguments);
            QVERIFY(process.waitForStarted());
            while (entriesOf(scratch.path("out")).size() == 1 && !process.waitForFinished(1)) {
            }
            QVERIFY(process.processId() > 0);
            kill(pid_t(process.processId()), signal);
            process.waitForFinished();
            QCOMPARE(contentOf(scratch.path("out/a.glb")), "previous");
            QCOMPARE(entriesOf(scratch.path("out")).size(), signal == SIGKILL ? 2 : 1);
        }
        QCOMPARE(runCommand(arguments).status, 0);
        QCOMPARE(entriesOf(scratch.path("out")), QStringList("a.glb"));
    }
};

QTEST_GUILESS_MAIN(TestFaults)
#include "tst_faults.moc"
