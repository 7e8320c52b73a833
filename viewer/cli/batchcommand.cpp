#include "batch/rowjson.h"
#include "input.h"
#include "terminal.h"

#include <climits>
#include <unistd.h>

namespace cgscene::cli {
namespace {

BatchOptions optionsOf(const Arguments& arguments) {
    if (arguments.files.size() > 1)
        throw UsageError(tr("\"{}\" is one argument too many.", arguments.files[1]));
    BatchOptions options{.input = arguments.files[0],
                         .output = arguments.required("output").text,
                         .dropMissingTextures = arguments.has("drop-missing-textures"),
                         .bake = arguments.has("bake")};
    options.searchPaths = searchPathsOf(arguments);
    options.unitScale = unitScaleOf(arguments);
    options.zUp = isZUp(arguments);
    for (const Given& given : arguments.options) {
        if (given.name == "to") {
            options.extension = given.text;
        } else if (given.name == "jobs") {
            options.jobs = given.whole(1, 1024);
        } else if (given.name == "memory") {
            options.memoryBytes = std::int64_t(given.whole(1, INT_MAX)) << 20;
        } else if (given.name == "timeout") {
            options.timeoutSeconds = given.positive();
        } else if (given.name == "shard") {
            given.numbers(2, '/');
            const std::size_t slash = given.text.find('/');
            options.shardCount = Given{given.name, given.text.substr(slash + 1)}.whole(1, 1'000'000);
            options.shard = Given{given.name, given.text.substr(0, slash)}.whole(1, options.shardCount) - 1;
        }
    }
    return options;
}

void printFaults(const BatchRow& row) {
    for (const Diagnostic& diagnostic : row.diagnostics) {
        if (diagnostic.severity == Severity::Error)
            printError(printable(tr("{}: error: {} [{}]", row.file, diagnostic.message, codeName(diagnostic.code))));
    }
}

/// With --json the lines are about files, and one about the folder follows only if the run itself failed.
Status conclude(const BatchResult& result, const Arguments& arguments, bool linesPrinted) {
    const Arguments asText;
    Report report(!linesPrinted || hasErrors(result.diagnostics) ? arguments : asText, arguments.files[0]);
    const Status status = report.run([&] {
        if (!arguments.has("json") && !result.rows.empty())
            report.say(result.summary());
        if (!arguments.has("json") && !result.report.empty())
            report.say(tr("Wrote {}.", (Path(arguments.required("output").text) / result.report.filename()).string()));
        report.add(result.diagnostics);
        return result.ok();
    });
    return std::ferror(stdout) ? Rejected : status;
}

BatchResult runWithProgress(const BatchOptions& options, const Arguments& arguments) {
    const Interruptible interruptible;
    ProgressBar bar(printable(options.input.string()));
    const Progress progress = bar.progress();
    std::optional<int> folderTotal;
    const auto finished = [&](const BatchRow& row, int done, int total) {
        if (progress.advanced && (arguments.has("json") ? isatty(STDOUT_FILENO) != 0 : !row.ok))
            std::fputs("\r\x1b[K", stderr);
        if (arguments.has("json"))
            printLine(rowJson(row, folderTotal));
        else
            printFaults(row);
        std::fflush(stdout);
        if (progress.advanced)
            progress.advanced(double(done) / total);
    };
    const auto walked = [&](int total) { folderTotal = arguments.has("shard") ? std::optional(total) : std::nullopt; };
    return runBatch(options, {.finished = finished, .cancelled = progress.cancelled, .walked = walked});
}

Status batch(const Arguments& arguments) {
    if (!arguments.has("merge"))
        return conclude(runWithProgress(optionsOf(arguments), arguments), arguments, true);
    return conclude(mergeReports({arguments.files.begin(), arguments.files.end()}, arguments.required("output").text),
                    arguments, false);
}

} // namespace

Command batchCommand() {
    const Options own{
        {"output", "DIR", tr("Where report.html and the conversions go."), "o"},
        {"to", "EXT", tr("Convert to this format, such as glb.")},
        {"jobs", "N", tr("Files at a time; by default enough to keep every core busy."), "j"},
        {"memory", "MB", tr("For the files in progress together; by default half of what is free.")},
        {"timeout", "S", tr("Give up on a file after this many seconds; by default 600.")},
        {"shard", "I/N", tr("Do only the Ith of N shares of the folder, from 1.")},
        {"merge", "", tr("In place of DIR, take files of the shards' --json lines and write the report.")}};
    return {"batch", "DIR -o OUT", tr("Check, thumbnail and convert a whole folder, and write a report."),
            1,       SIZE_MAX,     own + searchOption() + exportOptions() + spaceOptions() + jsonOption(),
            batch};
}

} // namespace cgscene::cli
