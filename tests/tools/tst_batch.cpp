#include "batch/batch.h"
#include "batch/machine.h"
#include "formats/images.h"
#include "support/paths.h"
#include "support/scenes.h"
#include "support/threadsanitizer.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>
#include <QTest>

using namespace cgscene;
using namespace cgscene::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view triangle = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";

std::string contentOf(const Path& file) {
    return std::string(viewOf(readFile(file)));
}

Path roomFile(std::string_view name) {
    return sourcePath("tests/cases/formats/blender-room") / name;
}

std::string picture(std::uint8_t red) {
    return std::string(viewOf(encodePng({1, 1, {{red, 0, 0, 255}}})));
}

void writeTextured(const Scratch& scratch, const std::string& stem, const std::string& texture) {
    const std::string library = Path(stem).filename().string() + ".mtl";
    scratch.write(stem + ".obj",
                  "mtllib " + library + "\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    scratch.write(stem + ".mtl", "newmtl m\nKd 1 1 1\nmap_Kd " + texture + "\n");
}

BatchOptions optionsFor(const Scratch& scratch) {
    return {.input = scratch.path("in"), .output = scratch.path("out"), .extension = "glb"};
}

QString filesWhere(const BatchResult& result, const std::function<bool(const BatchRow&)>& test) {
    QStringList files;
    for (const BatchRow& row : result.rows) {
        if (test(row))
            files << QString::fromStdString(row.file);
    }
    return files.join(' ');
}

QString redone(const BatchOptions& options) {
    return filesWhere(runBatch(options), [](const BatchRow& row) { return !row.reused; });
}

QString failures(const BatchResult& result) {
    return filesWhere(result, [](const BatchRow& row) { return !row.ok; });
}

struct Ran {
    int status;
    QByteArray output;

    QJsonValue json(int line = 0) const { return QJsonDocument::fromJson(output.split('\n').value(line)).object(); }
};

Ran run(const std::vector<std::string>& words, const Path& program = builtProgram("cgscene")) {
    QStringList arguments;
    std::ranges::transform(words, std::back_inserter(arguments), QString::fromStdString);
    QProcess process;
    process.start(program.c_str(), arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput()};
}

} // namespace

class BatchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void memoryLimitsOfControlGroupsCount() {
        const Scratch root;
        root.write("proc/meminfo", "MemTotal: 90 kB\nMemAvailable: 80 kB\n");
        QCOMPARE(batch::availableMemory(root.path("")), 80 * 1024);
        root.write("proc/self/cgroup", "5:pids:/\n4:memory:/slurm/job 7\n0::/user/session\n");
        root.write("sys/fs/cgroup/user/session/memory.max", "max\n");
        root.write("sys/fs/cgroup/user/memory.max", "7000\n");
        QCOMPARE(batch::availableMemory(root.path("")), 7000);
        root.write("sys/fs/cgroup/memory/slurm/job 7/memory.limit_in_bytes", "6000\n");
        QCOMPARE(batch::availableMemory(root.path("")), 6000);
    }

    void convertsATree() {
        const Scratch scratch;
        for (const char* name : {"room.fbx", "room.dae", "room.glb"})
            scratch.write(std::string("in/sets/") + name, contentOf(roomFile(name)));
        for (const char* name : {"in/Prop.OBJ", "in/prop.obj", "in/sets/room.fbx.obj", "in/café.obj"})
            scratch.write(name, triangle);
        for (const char* name :
             {"in/notes.txt", "in/._prop.obj", "in/site.prj", "in/meta.xml", "in/a.mtl", "in/broken.glb"})
            scratch.write(name, "not a model");
        scratch.write("in/scene.txt", contentOf(sourcePath("samples/reference.cgscene")));
        scratch.write("in/scene.meshes.glb", contentOf(roomFile("room.glb")));
        BatchOptions options = optionsFor(scratch);
        options.output = scratch.path("in/sets/converted");
        const BatchResult result = runBatch(options);

        QCOMPARE(failures(result), "broken.glb");
        QStringList outputs;
        for (const BatchRow& row : result.rows) {
            outputs << QString::fromStdString(row.output);
            QCOMPARE(row.verified, row.ok);
            QCOMPARE(row.thumbnail.starts_with("\xFF\xD8"), row.ok);
            if (row.ok)
                QCOMPARE(load(options.output / row.output).evaluation->triangleCount(), row.triangles);
        }
        QCOMPARE(outputs.join(' '), QString("Prop.OBJ.glb  café.glb prop.obj-2.glb scene.glb sets/room.dae.glb "
                                            "sets/room.fbx-2.glb sets/room.fbx.glb sets/room.glb"));
        QCOMPARE(result.rows.back().nodes, 20);
        QVERIFY(near(result.rows.back().worldBox.size(), {6, 1.175, 4}, 1e-5));
        QCOMPARE(redone(options), "");
        QCOMPARE(runBatch(optionsFor(scratch)).rows.size(), result.rows.size());
    }

    void sideFilesOfOneNameStayApart() {
        const Scratch scratch;
        for (int i = 0; i < 12; ++i) {
            writeTextured(scratch, fmt::format("in/m{}", i), fmt::format("t{}/wood.png", i));
            scratch.write(fmt::format("in/t{}/wood.png", i), picture(i));
        }
        BatchOptions options = optionsFor(scratch);
        options.extension = "obj";
        options.jobs = 6;
        QCOMPARE(failures(runBatch(options)), "");
        for (int i = 0; i < 12; ++i)
            QVERIFY(viewOf(load(options.output / fmt::format("m{}.obj", i)).evaluation->scene().images[0].encoded) ==
                    picture(i));
    }

    void redoesOnlyWhatChanged() {
        const Scratch scratch;
        scratch.write("in/plain.obj", triangle);
        writeTextured(scratch, "in/painted", "wood.png");
        BatchOptions options = optionsFor(scratch);
        QCOMPARE(failures(runBatch(options)), "painted.obj");
        QCOMPARE(redone(options), "");
        scratch.write("in/maps/WOOD.png", picture(1));
        QCOMPARE(redone(options), "painted.obj");
        const auto time = fs::last_write_time(scratch.path("in/maps/WOOD.png"));
        fs::last_write_time(scratch.write("in/maps/WOOD.png", picture(2)), time);
        QCOMPARE(redone(options), "painted.obj");
        scratch.write("in/plain.obj", triangle);
        QCOMPARE(redone(options), "");
        fs::remove(scratch.path("out/plain.glb"));
        QCOMPARE(redone(options), "plain.obj");
        options.unitScale = 0.5;
        options.zUp = true;
        QCOMPARE(redone(options), "painted.obj plain.obj");
        QVERIFY(near(load(scratch.path("out/plain.glb")).evaluation->tightSceneBox(), {{0, 0, -1.5}, {1, 0, 0}}, 1e-6));
        scratch.write("in/plain.stl", contentOf(roomFile("room.stl")));
        QCOMPARE(redone(options), "plain.obj plain.stl");
        QVERIFY(!fs::exists(scratch.path("out/plain.glb")));
    }

    void aCancelledRunResumes() {
        const Scratch scratch;
        for (int i = 0; i < 40; ++i)
            scratch.write(fmt::format("in/{}.obj", i), triangle);
        int done = 0;
        const BatchResult first =
            runBatch(optionsFor(scratch), {.finished = [&](const BatchRow&, int count, int) { done = count; },
                                           .cancelled = [&] { return done > 0; }});
        QVERIFY(find(first.diagnostics, Code::Cancelled) && done < 40);
        const BatchResult second = runBatch(optionsFor(scratch));
        QVERIFY(second.ok());
        QCOMPARE(std::ranges::count(second.rows, true, &BatchRow::reused), done);
        QCOMPARE(std::distance(fs::directory_iterator(scratch.path("out")), {}), 42);
    }

    void aCrashOrHangCostsOneRow() {
        const Scratch scratch;
        for (const char* name : {"a", "crash", "d", "hang", "z"})
            scratch.write(fmt::format("in/{}.obj", name), triangle);
        BatchOptions options = optionsFor(scratch);
        options.program = builtProgram("faulty-batch-worker");
        options.jobs = 1;
        options.timeoutSeconds = 3;
        const BatchResult result = runBatch(options);
        QCOMPARE(failures(result), "crash.obj hang.obj");
        QVERIFY(describe(result.rows[1].diagnostics).contains("crashed"));
        QVERIFY(describe(result.rows[3].diagnostics).contains("--timeout"));
        QVERIFY(!result.ok() && fs::exists(result.report));
    }

    void largeFilesTakeTurns() {
        const Scratch scratch;
        for (int i = 0; i < 3; ++i)
            scratch.write(fmt::format("in/hungry{}.obj", i), triangle);
        BatchOptions options = optionsFor(scratch);
        options.program = builtProgram("faulty-batch-worker");
        options.jobs = 3;
        options.memoryBytes = 1500 << 20;
        QCOMPARE(failures(runBatch(options)), "");
        options.input = scratch.write("more/hungry0-together.obj", triangle).parent_path();
        scratch.write("more/hungry1-together.obj", triangle);
        options.memoryBytes = std::int64_t(8) << 30;
        QCOMPARE(failures(runBatch(options)), "");
    }

    void refusesWhatWouldLoseOrLeakFiles() {
        const Scratch scratch;
        scratch.write("in/in/a.obj", triangle);
        fs::create_symlink(scratch.write("private/b.obj", triangle), scratch.path("in/b.obj"));
        BatchOptions options = optionsFor(scratch);
        QVERIFY(find(runBatch(options).rows[0].diagnostics, Code::OutsideRoot));
        options.searchPaths = {scratch.path("private")};
        QVERIFY(runBatch(options).ok());
        options.output = options.input / ".";
        QVERIFY(find(runBatch(options).diagnostics, Code::WriteFailed));
        options.output = scratch.path();
        QCOMPARE(failures(runBatch(options)), "in/a.obj");
        options.extension = "3ds";
        QVERIFY(find(runBatch(options).diagnostics, Code::UnsupportedFormat));
    }

    void theReportKeepsNamesAsTextAndFailuresFirst() {
        const Scratch scratch;
        scratch.write("in/<img src=x>\"&#.obj", triangle);
        writeTextured(scratch, "in/zebra", "<script>.png");
        const QByteArray page = QByteArray::fromStdString(contentOf(runBatch(optionsFor(scratch)).report));
        QCOMPARE(page.count("<script>"), 1);
        QVERIFY(!page.contains("<img src=x>") && page.contains("&lt;script&gt;.png"));
        QVERIFY(page.contains("href=\"./%3Cimg%20src%3Dx%3E%22%26%23.glb\"") && page.contains("2 × 3 × 0"));
        QVERIFY(page.indexOf("zebra.obj") < page.indexOf("&lt;img src=x&gt;&quot;&amp;#.obj"));
    }

    void theCommandGivesALineAFile() {
        SKIP_UNDER_THREAD_SANITIZER();
        const Scratch scratch;
        scratch.write("in/good.obj", triangle);
        const std::vector<std::string> words{
            "batch", scratch.path("in"), "-o", scratch.path("out"), "--to", "stl", "--unit-scale", "2", "--json"};
        const Ran ran = run(words);
        QCOMPARE(ran.status, 0);
        QCOMPARE(ran.json()["output"], "good.stl");
        QCOMPARE(ran.json()["bounds"]["max"][1], 6);
        scratch.write("in/bad.glb", "glTF");
        QCOMPARE(run(words).status, 1);
        QCOMPARE(run(words).output.count('\n'), 2);
        QCOMPARE(run({"batch", scratch.path("in")}).status, 2);
        QCOMPARE(run({"batch", scratch.path("in"), "-o", scratch.path("out"), "--shard", "4/3"}).status, 2);
        const Ran missing = run({"batch", scratch.path("none"), "-o", scratch.path("out"), "--json"});
        QCOMPARE(missing.status, 1);
        QCOMPARE(missing.json()["diagnostics"][0]["code"], "missing-file");
    }

    void shardsMergeIntoOneReport() {
        SKIP_UNDER_THREAD_SANITIZER();
        const Path parallel = QStandardPaths::findExecutable("parallel").toStdString();
        if (parallel.empty())
            QSKIP("GNU Parallel is not installed.");
        const Scratch scratch;
        for (int i = 0; i < 12; ++i)
            scratch.write(fmt::format("in/{}.obj", i), triangle);
        const Ran shards =
            run({"--quote", "--sshlogin", ":", "--jobs", "1", builtProgram("cgscene"), "batch", scratch.path("in"),
                 "-o", scratch.path("out"), "--to", "glb", "--json", "--shard", "{}/3", ":::", "1", "2", "3"},
                parallel);
        QCOMPARE(shards.status, 0);
        QCOMPARE(shards.output.count('\n'), 12);
        QVERIFY(!fs::exists(scratch.path("out/report.html")));
        QCOMPARE(run({"batch", "--merge", scratch.write("all.jsonl", shards.output.toStdString()), "-o",
                      scratch.path("out")})
                     .status,
                 0);
        QCOMPARE(QByteArray::fromStdString(contentOf(scratch.path("out/report.html"))).count("data:image/jpeg"), 12);
        const Path part = scratch.write("part.jsonl", shards.output.left(shards.output.size() / 2).toStdString());
        QVERIFY(find(mergeReports({part}, scratch.path("out")).diagnostics, Code::Truncated));
        QCOMPARE(redone(optionsFor(scratch)), "");
    }

    void diffSaysSameOrDifferent() {
        SKIP_UNDER_THREAD_SANITIZER();
        const Scratch scratch;
        const Path moved = scratch.path("moved.glb");
        QCOMPARE(run({"convert", roomFile("room.glb"), moved, "--translate", "Dining=1,0.02,-0.5"}).status, 0);
        QCOMPARE(run({"diff", roomFile("room.fbx"), roomFile("room.glb")}).status, 0);
        const Ran ran = run({"diff", roomFile("room.fbx"), moved, "--json"});
        QCOMPARE(ran.status, 1);
        QCOMPARE(ran.json()["differences"].toArray().size(), 1);
        QCOMPARE(ran.json()["differences"][0]["kind"], "moved");
        QCOMPARE(ran.json()["differences"][0]["node"], "Dining");
        QVERIFY(run({"diff", roomFile("room.fbx"), moved}).output.contains("moved by"));
        QCOMPARE(run({"diff", roomFile("room.fbx"), moved, "--tolerance", "0.03"}).status, 0);
        QCOMPARE(run({"diff", roomFile("room.fbx"), moved, "--tolerance", "15mm"}).status, 1);
        QCOMPARE(run({"diff", roomFile("room.fbx"), moved, "--tolerance", "-1"}).status, 2);
        const Ran missing = run({"diff", moved, scratch.path("none.glb"), "--json"});
        QCOMPARE(missing.status, 1);
        QCOMPARE(missing.json()["ok"], false);
    }
};

QTEST_GUILESS_MAIN(BatchTest)
#include "tst_batch.moc"
