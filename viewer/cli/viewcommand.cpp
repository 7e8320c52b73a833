#include "command.h"
#include "terminal.h"

#include <QCoreApplication>

#include <unistd.h>

#include <system_error>

namespace cgscene::cli {
namespace {

/// The window is a program of its own, so that the command starts quickly and needs no display.
Status view(const Arguments& arguments) {
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw UsageError(tr("There is no display for the window. `cgscene --help` lists what works without one."));
    const std::string viewer = QCoreApplication::applicationDirPath().toStdString() + "/cgscene-viewer";
    const std::string file =
        arguments.files.empty() ? "" : (arguments.files[0].starts_with('-') ? "./" : "") + arguments.files[0];
    execl(viewer.c_str(), viewer.c_str(), file.empty() ? nullptr : file.c_str(), nullptr);
    printError(tr("Cannot start {}: {}.", viewer, std::generic_category().message(errno)));
    return Rejected;
}

} // namespace

Command viewCommand() {
    return {"view", "[FILE]", tr("Open the window. The word \"view\" may be left out."), 0, 1, {}, view};
}

} // namespace cgscene::cli
