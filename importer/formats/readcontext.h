#pragma once

#include "importer.h"
#include "resources.h"

namespace cgscene {

/// What a reader is given. It returns a scene in metres with +Y up, or throws a Failure. It need not evaluate the
/// scene, set `origins`, or decode images. An image that it gives only a `path` is looked up afterwards, and one that
/// it gives `encoded` bytes has its type found.
struct ReadContext {
    Path path;
    Bytes bytes; ///< From `readFile`.
    const ImportOptions& options;
    Resources& resources;
    Diagnostics& diagnostics;
    Progress progress;

    void warn(Code code, std::string message, std::vector<int> nodes = {}, int line = 0) const {
        report(diagnostics, {code, std::move(message), std::move(nodes), line, Severity::Warning});
    }
    void note(Code code, std::string message) const {
        report(diagnostics, {code, std::move(message), {}, 0, Severity::Info});
    }
};

} // namespace cgscene
