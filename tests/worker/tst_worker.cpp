#include "formats/remote/connection.h"
#include "formats/remote/payloads.h"
#include "formats/remote/programs.h"
#include "formats/remote/remote.h"
#include "formats/remote/workerprocess.h"
#include "samples.h"
#include "scene/sanitized.h"

#include <atomic>
#include <csignal>
#include <fstream>
#include <set>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace cgscene;
using namespace cgscene::test;

namespace {

Path room() {
    return sourcePath("tests/cases/formats/blender-room/room.fbx");
}

/// The state letter and the parent of a process; 0 and 0 if it is gone.
std::pair<char, int> statusOf(const Path& process) {
    std::string line;
    std::getline(std::ifstream(process / "stat"), line);
    const std::size_t end = line.rfind(") ");
    return end == std::string::npos ? std::pair('\0', 0) : std::pair(line[end + 2], std::atoi(&line[end + 4]));
}

/// Zombies included.
std::vector<int> childrenOf(int parent = getpid()) {
    std::vector<int> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        if (const int id = std::atoi(entry.path().filename().c_str()); id > 0 && statusOf(entry).second == parent)
            children.push_back(id);
    }
    return children;
}

/// Sends the worker a signal as soon as it is there. The importer asks for a cancel before the file has been sent.
Progress signalling(int signal, bool thenCancel = false) {
    return {{}, [=, sent = false]() mutable {
                if (sent)
                    return thenCancel;
                for (const int worker : childrenOf())
                    sent = kill(worker, signal) == 0;
                return false;
            }};
}

} // namespace

class TestWorker : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    void useScriptAsWorker(const std::string& commands) {
        const Path script = m_scratch.write("worker.sh", "#!/bin/sh\n" + commands + "\n");
        permissions(script, std::filesystem::perms::owner_all);
        qputenv("CGSCENE_WORKER", script.c_str());
    }

private Q_SLOTS:
    void cleanup() {
        qunsetenv("CGSCENE_WORKER");
        qunsetenv("CGSCENE_WORKER_TIMEOUT");
        QVERIFY(childrenOf().empty());
    }

    void findsItsSiblings() {
        QCOMPARE(siblingProgram("cgscene-worker"), canonical(builtProgram("cgscene-worker")));
        QVERIFY(siblingProgram("cgscene-absent").empty());
    }

    void reportsProgress() {
        std::vector<double> shares;
        QVERIFY(importScene(room(), {}, {[&](double share) { shares.push_back(share); }}).evaluation);
        QVERIFY(std::ranges::is_sorted(shares));
        QVERIFY(std::ranges::any_of(shares, [](double share) { return share > 0.2 && share < 0.8; }));
    }

    void aCrashCostsOneImport() {
        QVERIFY(isRefused(importScene(room(), {}, signalling(SIGKILL)), Code::WorkerFailed, "room.fbx"));
        QVERIFY(load(room()).evaluation);
    }

    void aHangCostsOneImport() {
        qputenv("CGSCENE_WORKER_TIMEOUT", "1");
        QVERIFY(
            isRefused(importScene(room(), {}, signalling(SIGSTOP)), Code::WorkerFailed, "room.fbx made no progress"));
    }

    void aCancelNeedsNoHelpFromTheWorker() {
        QVERIFY(isRefused(importScene(room(), {}, signalling(SIGSTOP, true)), Code::Cancelled));
    }

    void namesAMissingWorker() {
        qputenv("CGSCENE_WORKER", m_scratch.path("absent").c_str());
        QVERIFY(isRefused(load(room()), Code::WorkerFailed, "absent does not start"));
    }

    void refusesNonsenseFromTheWorker() {
        useScriptAsWorker("echo 'this is no message of the protocol' >&0; exec cat");
        QVERIFY(isRefused(load(room()), Code::WorkerFailed, "room.fbx"));
    }

    void refusesCutPayloads() {
        const std::string whole = encodeDiagnostics({{Code::Cycle, "A loop", {3, 4}, 7, Severity::Warning}});
        QCOMPARE(decodeDiagnostics(whole).at(0).nodes, (std::vector{3, 4}));
        for (std::size_t size = 1; size < whole.size(); ++size)
            QVERIFY_THROWS_EXCEPTION(ConnectionLost, decodeDiagnostics(whole.substr(0, size)));
    }

    void carriesEveryCodeAndNoOther() {
        int code = 0;
        for (; !codeName(Code(code)).empty(); ++code)
            QCOMPARE(decodeDiagnostics(encodeDiagnostics({{Code(code)}})).at(0).code, Code(code));
        QVERIFY_THROWS_EXCEPTION(ConnectionLost, decodeDiagnostics(encodeDiagnostics({{Code(code)}})));
    }

    void capsMemory() {
        if (sanitized)
            QSKIP("A sanitizer cannot run under a cap.");
        useScriptAsWorker("ulimit -d 400000; exec '" + builtProgram("cgscene-worker").string() + "'");
        QVERIFY(
            isRefused(load(m_scratch.write("many.dae", doublings(22))), Code::TooLarge, "many.dae needs more than"));
    }

    void importsOnManyThreadsAtOnce() {
        std::atomic<int> opened = 0;
        {
            std::vector<std::jthread> threads(6);
            for (std::jthread& thread : threads)
                thread = std::jthread([&] { opened += importScene(room()).evaluation != nullptr; });
        }
        QCOMPARE(opened.load(), 6);
    }

    void reusesAWorkerThatOutlivesItsThread() {
        const WorkerReuse reuse;
        std::jthread([] { importScene(room()); }).join();
        const std::vector<int> first = childrenOf();
        QCOMPARE(first.size(), 1);
        QVERIFY(load(testModel("Collada/duck.dae")).evaluation);
        QCOMPARE(childrenOf(), first);
        // That an idle worker has died is not the next file's fault.
        kill(first.front(), SIGKILL);
        QVERIFY(load(room()).evaluation);
    }

    void endsWithItsParentThoughTheSocketStaysOpen() {
        std::array<int, 2> report{}, hold{};
        QVERIFY(pipe(report.data()) == 0 && pipe(hold.data()) == 0);
        const int host = fork();
        if (host == 0) {
            const WorkerProcess worker(builtProgram("cgscene-worker"));
            const Connection connection(worker.socket());
            connection.send(MessageKind::FileName, "empty.fbx");
            connection.send(MessageKind::FileContent, "");
            connection.receive();
            int id = childrenOf().front();
            close(hold[1]);
            // A fork of the host keeps the socket until this test lets it go.
            _exit(fork() == 0 ? read(hold[0], &id, 1) < 0 : write(report[1], &id, sizeof id) < 0);
        }
        int worker = 0;
        QVERIFY(read(report[0], &worker, sizeof worker) == sizeof worker);
        waitpid(host, nullptr, 0);
        const auto hasEnded = [&] {
            return std::set{'\0', 'Z'}.contains(statusOf("/proc/" + std::to_string(worker)).first);
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasEnded(), 30'000);
        for (const int end : {report[0], report[1], hold[0], hold[1]})
            close(end);
    }

    void leavesTheHostsSignalsAlone() {
        // A host that ignores SIGCHLD has its children reaped for it.
        const auto before = std::signal(SIGCHLD, SIG_IGN);
        const auto pipeBefore = std::signal(SIGPIPE, SIG_DFL);
        const bool opened = load(room()).evaluation != nullptr;
        const Imported killed = importScene(room(), {}, signalling(SIGKILL));
        QVERIFY(std::signal(SIGCHLD, before) == SIG_IGN);
        QVERIFY(std::signal(SIGPIPE, pipeBefore) == SIG_DFL);
        QVERIFY(opened && isRefused(killed, Code::WorkerFailed));
    }
};

QTEST_GUILESS_MAIN(TestWorker)
#include "tst_worker.moc"
