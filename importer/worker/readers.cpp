#include "readers.h"

#include "common/repairs.h"
#include "formats/fbx/records.h"

namespace cgscene::worker {
namespace {

using Reader = Scene (*)(Job&);

Reader readerFor(const Job& job) {
    // Content first: files get renamed, and ".xml" stands for several formats.
    const std::string_view start = viewOf(job.bytes).substr(0, 512);
    if (fbx::isBinary(start))
        return readFbx;
    if (start.find("<COLLADA") != std::string_view::npos && !start.starts_with("PK"))
        return readCollada;
    static const std::map<std::string, Reader> byExtension = {{"fbx", readFbx},     {"dae", readCollada},
                                                              {"zae", readCollada}, {"x3d", readX3d},
                                                              {"3mf", read3mf},     {"3ds", read3ds}};
    const auto found = byExtension.find(extensionOf(job.fileName));
    return found == byExtension.end() ? readOther : found->second;
}

} // namespace

Scene readScene(Job& job) {
    if (job.bytes.empty())
        fail(Code::Truncated, tr("{} is empty.", job.fileName));
    Scene scene = readerFor(job)(job);
    repair(scene, job);
    return scene;
}

} // namespace cgscene::worker
