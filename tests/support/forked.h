#pragma once

#include <QProcess>

namespace cgscene::test {

/// Starts its program by a plain fork, since ThreadSanitizer does not survive the clone that Qt prefers.
struct ForkedProcess : QProcess {
    ForkedProcess() {
        setChildProcessModifier([] {});
    }
};

} // namespace cgscene::test
