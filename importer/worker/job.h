#pragma once

#include "formats/loosemaps.h"

#include <mutex>

namespace cgscene::worker {

/// One import, as the worker's readers see it. Any thread may warn and report progress.
class Job {
public:
    std::string fileName;
    Bytes bytes;
    Progress progress;
    /// Another file that the model refers to, if the importer allows it. Throws `missing-file` or `outside-root`.
    std::function<Bytes(std::string_view reference)> readReferenced;
    Diagnostics diagnostics;
    std::vector<LooseMap> looseMaps;

    void warn(Code code, std::string message, std::vector<int> nodes = {}) {
        add({code, std::move(message), std::move(nodes), 0, Severity::Warning});
    }
    void note(Code code, std::string message) { add({code, std::move(message), {}, 0, Severity::Info}); }

private:
    void add(Diagnostic diagnostic) {
        const std::lock_guard lock(m_mutex);
        for (const Diagnostic& known : diagnostics) {
            if (known.message == diagnostic.message)
                return;
        }
        report(diagnostics, std::move(diagnostic));
    }

    std::mutex m_mutex;
};

} // namespace cgscene::worker
