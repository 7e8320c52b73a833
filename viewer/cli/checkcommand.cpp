#include "input.h"

#include <algorithm>

namespace cgscene::cli {
namespace {

Status checkFile(const std::string& file, const Arguments& arguments) {
    Report report(arguments, file);
    return report.run([&] {
        const Imported imported = open(file, arguments, report);
        const auto warnings = std::ranges::count(imported.diagnostics, Severity::Warning, &Diagnostic::severity);
        const bool ok = warnings == 0 || !arguments.has("strict");
        report.say(tr("{}: {}, {}, {}{}", file, ok ? tr("ok") : tr("failed"),
                      counted(imported.evaluation->nodeCount(), tr("node"), tr("nodes")),
                      counted(imported.evaluation->triangleCount(), tr("triangle"), tr("triangles")),
                      warnings > 0 ? ", " + counted(warnings, tr("warning"), tr("warnings")) : ""));
        return ok;
    });
}

Status check(const Arguments& arguments) {
    Status status = Success;
    for (const std::string& file : arguments.files)
        status = std::max(status, checkFile(file, arguments));
    return status;
}

} // namespace

Command checkCommand() {
    return {"check", "FILE...", tr("Import and validate."),
            1,       SIZE_MAX,  Options{{"strict", "", tr("Fail on warnings too.")}} + importOptions() + jsonOption(),
            check};
}

} // namespace cgscene::cli
