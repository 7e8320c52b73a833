#include "input.h"
#include "terminal.h"

#include <QCoreApplication>

#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace cgscene::cli {
namespace {

/// The window is a program of its own, so that the command starts quickly and needs no display.
Status view(const Arguments& arguments) {
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw UsageError(tr("There is no display for the window. `cgscene --help` lists what works without one."));
    const std::string viewer = QCoreApplication::applicationDirPath().toStdString() + "/cgscene-viewer";
    std::vector<std::string> words{viewer};
    for (const std::string& folder : arguments.texts("search-path"))
        words.push_back("--search-path=" + folder);
    words.emplace_back("--");
    words.insert(words.end(), arguments.files.begin(), arguments.files.end());
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    execv(viewer.c_str(), pointers.data());
    printError(tr("Cannot start {}: {}.", viewer, std::generic_category().message(errno)));
    return Rejected;
}

} // namespace

Command viewCommand() {
    return {"view", "[FILE]", tr("Open the window. The word \"view\" may be left out."), 0, 1, searchOption(), view};
}

} // namespace cgscene::cli
