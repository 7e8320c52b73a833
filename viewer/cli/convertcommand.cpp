#include "input.h"
#include "terminal.h"

namespace cgscene::cli {
namespace {

Exported write(const Imported& imported, const Path& target, const Arguments& arguments) {
    const Interruptible interruptible;
    ProgressBar bar(printable(target.filename().string()));
    const ExportOptions options{arguments.has("drop-missing-textures"), arguments.has("bake"), arguments.has("dry-run"),
                                imported.files};
    return exportScene(imported.evaluation, target, options, bar.progress());
}

Status convert(const Arguments& arguments) {
    const std::string& target = arguments.files[1];
    Report report(arguments, arguments.files[0]);
    return report.run([&] {
        Exported exported;
        try {
            exported = write(open(arguments.files[0], arguments, report), target, arguments);
        } catch (const Failure& failure) {
            exported.diagnostics = failure.diagnostics;
        }
        writeJson(report.json().key("losses"), exported.losses);
        report.json()
            .field("verified", exported.verified)
            .field("written", std::vector<std::string>(exported.files.begin(), exported.files.end()));
        report.add(exported.diagnostics);
        report.say(exported.losses.empty() ? tr("Drops nothing.") : lossSummary(exported.losses));
        std::vector<std::string> names;
        names.reserve(exported.files.size());
        for (const Path& file : exported.files)
            names.push_back(names.empty() ? target : file.filename().string());
        if (exported.verified)
            report.say(tr("Wrote and verified {}.", listed(names)));
        return true;
    });
}

} // namespace

Command convertCommand() {
    const Options own{{"dry-run", "", tr("Say what would be lost, and write nothing.")}};
    return {"convert", "IN OUT", tr("Export in the format of OUT's extension, and verify the result."),
            2,         2,        own + exportOptions() + editOptions() + importOptions() + jsonOption(),
            convert};
}

} // namespace cgscene::cli
