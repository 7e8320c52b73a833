#include "remote.h"

#include "connection.h"
#include "formats/gltf/gltf.h"
#include "payloads.h"
#include "programs.h"
#include "workerprocess.h"

#include <chrono>
#include <mutex>

namespace cgscene {
namespace {

using Clock = std::chrono::steady_clock;
using WorkerPtr = std::unique_ptr<WorkerProcess>;

/// After a larger file, a worker's heap is worth more than its start-up.
constexpr std::size_t mostBytesBeforeReuse = std::size_t(16) << 20;

struct IdleWorkers {
    std::mutex mutex;
    int keepers = 0;
    std::vector<WorkerPtr> workers;
} idle;

WorkerPtr takeIdleWorker() {
    const std::lock_guard lock(idle.mutex);
    if (idle.workers.empty())
        return nullptr;
    WorkerPtr worker = std::move(idle.workers.back());
    idle.workers.pop_back();
    return worker;
}

void offerForReuse(WorkerPtr& worker) {
    const std::lock_guard lock(idle.mutex);
    if (idle.keepers > 0)
        idle.workers.push_back(std::move(worker));
}

WorkerPtr startWorker(const std::string& fileName) {
    const char* chosen = std::getenv("CGSCENE_WORKER");
    const Path program = chosen && *chosen ? Path(chosen) : siblingProgram("cgscene-worker");
    if (program.empty())
        fail(Code::WorkerFailed,
             tr("{} cannot be read, because cgscene-worker is missing from this installation.", fileName));
    try {
        return std::make_unique<WorkerProcess>(program);
    } catch (const std::system_error& error) {
        fail(Code::WorkerFailed, tr("{} cannot be read, because the worker {} does not start: {}.", fileName,
                                    program.string(), error.code().message()));
    }
}

/// How long a worker may stay silent before it is taken to hang.
std::chrono::duration<double> patience(std::size_t fileBytes) {
    const char* chosen = std::getenv("CGSCENE_WORKER_TIMEOUT");
    const int seconds = chosen ? std::atoi(chosen) : 0;
    return std::chrono::seconds(seconds > 0 ? seconds : 30 + 5 * (fileBytes >> 20));
}

struct Reply {
    Diagnostics diagnostics;
    std::vector<LooseMap> looseMaps;
    Bytes glb;
    WorkerPtr ending; ///< Giving back its memory takes a while, in which the reply can be read.
};

void answerLocate(const Connection& connection, std::string_view reference, Resources& resources) {
    try {
        connection.send(MessageKind::Located, absolute(resources.locate(reference)).string());
    } catch (const Failure& failure) {
        connection.send(MessageKind::Refusal, encodeDiagnostics(failure.diagnostics));
    }
}

Reply converse(const WorkerProcess& worker, const std::string& fileName, ReadContext& context) {
    const auto allowed = patience(context.bytes.size());
    Clock::time_point lastHeard = Clock::now();
    const Connection connection(worker.socket(), [&] {
        context.progress.throwIfCancelled();
        if (Clock::now() - lastHeard > allowed)
            fail(Code::WorkerFailed, tr("Reading {} made no progress for {} s and was stopped. The file may be "
                                        "damaged; if it is only large, set CGSCENE_WORKER_TIMEOUT to more seconds.",
                                        fileName, allowed.count()));
    });
    connection.send(MessageKind::FileName, fileName);
    connection.send(MessageKind::FileContent, viewOf(context.bytes));

    double done = 0;
    for (Reply reply;; lastHeard = Clock::now()) {
        const Message message = connection.receive();
        const std::string_view content = viewOf(message.content);
        switch (message.kind) {
        case MessageKind::Progress:
            // The worker's threads may overtake each other.
            done = std::max(done, decodeShare(content));
            context.progress.reach(0.9 * done);
            break;
        case MessageKind::Locate:
            answerLocate(connection, content, context.resources);
            break;
        case MessageKind::Diagnostics:
            reply.diagnostics = decodeDiagnostics(content);
            break;
        case MessageKind::LooseMaps:
            reply.looseMaps = decodeLooseMaps(content);
            break;
        case MessageKind::Scene:
            reply.glb = message.content;
            return reply;
        case MessageKind::Refusal:
            failOnErrors(decodeDiagnostics(content));
            [[fallthrough]];
        default:
            throw ConnectionLost();
        }
    }
}

/// Only a worker that succeeded is used again.
Reply askWorker(ReadContext& context) {
    const std::string fileName = context.path.filename().string();
    for (WorkerPtr worker = takeIdleWorker();; worker.reset()) {
        const bool isFresh = !worker;
        if (isFresh)
            worker = startWorker(fileName);
        try {
            Reply reply = converse(*worker, fileName, context);
            if (context.bytes.size() + reply.glb.size() < mostBytesBeforeReuse)
                offerForReuse(worker);
            if (worker)
                worker->stop();
            reply.ending = std::move(worker);
            return reply;
        } catch (const ConnectionLost&) {
            // An earlier file may have damaged a used worker, so only the end of a fresh one counts against this file.
            if (isFresh)
                fail(Code::WorkerFailed, tr("The process that was reading {} {}. The file may be damaged: try "
                                            "exporting it again, or in another format.",
                                            fileName, worker->end()));
        }
    }
}

} // namespace

Scene readInWorker(ReadContext& context) {
    const Reply reply = askWorker(context);
    for (const Diagnostic& diagnostic : reply.diagnostics)
        context.diagnostics.push_back(diagnostic);
    ReadContext rest = context;
    rest.progress = context.progress.part(0.9, 1);
    Scene scene = decodeGlb(reply.glb, rest);
    packLooseMaps(scene, reply.looseMaps, rest);
    return scene;
}

WorkerReuse::WorkerReuse() {
    const std::lock_guard lock(idle.mutex);
    ++idle.keepers;
}

WorkerReuse::~WorkerReuse() {
    const std::lock_guard lock(idle.mutex);
    if (--idle.keepers == 0)
        idle.workers.clear();
}

} // namespace cgscene
