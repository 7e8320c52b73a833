#pragma once

#include "scene/progress.h"

#include <memory>

namespace cgscene::cli {

/// Text from a file, with control characters spelled out so that they cannot act on the terminal.
std::string printable(std::string_view text);

void printLine(std::string_view text);
void printError(std::string_view text);

/// A progress bar on standard error, if that is a terminal and the work takes a while. It is erased at the end.
class ProgressBar {
public:
    explicit ProgressBar(std::string title);
    ~ProgressBar();

    /// Also says that the work is cancelled once `Interruptible` has caught a signal.
    Progress progress();

private:
    struct State;
    std::shared_ptr<State> m_state;
};

/// While one lives, Ctrl+C and a request to terminate cancel the work instead of ending the process, so that it can
/// clean up. A second signal ends it.
class Interruptible {
public:
    Interruptible();
    ~Interruptible();

    static bool interrupted();
};

} // namespace cgscene::cli
