// cgscene-worker reads foreign formats for the importer, which starts it and talks to it over standard input.

#include "formats/gltf/gltf.h"
#include "formats/remote/connection.h"
#include "formats/remote/payloads.h"
#include "guards.h"
#include "readers.h"
#include "scene/capacity.h"

#include <cstdio>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace cgscene::worker {
namespace {

const Connection connection(STDIN_FILENO);
std::mutex connectionMutex;
/// Prepared beforehand, since there is no memory to do so when it is needed.
std::string outOfMemoryRefusal;

void send(MessageKind kind, std::string_view content) {
    const std::lock_guard lock(connectionMutex);
    connection.send(kind, content);
}

/// Assimp catches std::bad_alloc in places and goes on with half a scene, so it is never thrown.
void refuseForLackOfMemory() {
    send(MessageKind::Refusal, outOfMemoryRefusal);
    _exit(0);
}

void allowInput(const std::string& fileName, std::size_t inputBytes) {
    const double gigabytes = capMemory(inputBytes) / 1e9;
    outOfMemoryRefusal =
        encodeDiagnostics({{Code::TooLarge, tr("Reading {} needs more than the {:.1f} GB of memory allowed for it.",
                                               fileName, gigabytes)}});
}

Path locate(std::string_view reference) {
    const std::lock_guard lock(connectionMutex);
    connection.send(MessageKind::Locate, reference);
    const Message answer = connection.receive();
    if (answer.kind == MessageKind::Refusal)
        throw Failure(decodeDiagnostics(viewOf(answer.content)));
    return viewOf(answer.content);
}

/// As it is encoded, without a copy of the whole. A GLB says in its header how long it is.
void sendScene(const Scene& scene) {
    constexpr std::size_t lengthOffset = 8, smallPiece = 1 << 16;
    std::string pending;
    pending.reserve(2 * smallPiece);
    bool announced = false;
    const auto flush = [&] {
        if (!std::exchange(announced, true)) {
            std::uint32_t length = 0;
            pending.copy(reinterpret_cast<char*>(&length), sizeof length, lengthOffset);
            connection.announce(MessageKind::Scene, length);
        }
        connection.write(pending);
        pending.clear();
    };
    encodeGlb(scene, [&](std::string_view piece) {
        pending += piece.substr(0, smallPiece);
        if (pending.size() >= smallPiece)
            flush();
        if (piece.size() > smallPiece)
            connection.write(piece.substr(smallPiece));
    });
    flush();
}

void serve(const std::string& fileName) {
    // The size is not known yet, and the last file's cap must not stand in the way.
    allowInput(fileName, capacity::fileBytes);
    Job job;
    job.fileName = fileName;
    job.bytes = connection.receive().content;
    std::size_t inputBytes = job.bytes.size();
    allowInput(fileName, inputBytes);
    job.progress.advanced = [](double share) { send(MessageKind::Progress, encodeShare(share)); };
    job.readReferenced = [&](std::string_view reference) {
        const Path path = locate(reference);
        allowInput(fileName, inputBytes += file_size(path));
        return readFile(path);
    };

    try {
        const Scene scene = readScene(job);
        send(MessageKind::Diagnostics, encodeDiagnostics(job.diagnostics));
        send(MessageKind::LooseMaps, encodeLooseMaps(job.looseMaps));
        sendScene(scene);
    } catch (...) {
        Diagnostics faults;
        reportCurrentException(faults, Code::Malformed);
        send(MessageKind::Refusal, encodeDiagnostics(faults));
    }
}

} // namespace
} // namespace cgscene::worker

int main() {
    using namespace cgscene;
    struct stat input {};
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        std::fputs(tr("cgscene-worker is started by cgscene, and does nothing by itself.\n").c_str(), stderr);
        return 2;
    }
    worker::endWithParent(STDIN_FILENO);
    worker::prepareLimits();
    std::set_new_handler(worker::refuseForLackOfMemory);
    try {
        for (;;)
            worker::serve(std::string(viewOf(worker::connection.receive().content)));
    } catch (const ConnectionLost&) {
        _exit(0);
    }
}
