#include "job.h"

#include "formats/formats.h"
#include "formats/importer.h"
#include "scene/edits.h"
#include "thumbnail.h"

#include <algorithm>
#include <chrono>

namespace cgscene::batch {
namespace {

void convert(const Job& job, const EvaluationPtr& evaluation, const std::vector<Path>& sources,
             const Progress& progress, Record& record) {
    std::error_code ignored; // The export says why it cannot write.
    std::filesystem::create_directories(job.target.parent_path(), ignored);
    const ExportOptions options{
        .dropMissingTextures = job.options.dropMissingTextures, .bake = job.options.bake, .sources = sources};
    const Exported exported = exportScene(evaluation, job.target, options, progress);
    std::ranges::copy(exported.diagnostics, std::back_inserter(record.row.diagnostics));
    record.row.losses = exported.losses;
    record.row.verified = exported.verified;
    if (!hasErrors(exported.diagnostics))
        std::ranges::transform(exported.files, std::back_inserter(record.outputs), stampOf);
}

void inspectAndConvert(const Job& job, const Imported& imported, const Progress& progress, Record& record) {
    EvaluationPtr evaluation = imported.evaluation;
    if (job.options.unitScale != 1 || job.options.zUp)
        evaluation = evaluate(
            inOtherSpace(evaluation->scene(), job.options.unitScale, job.options.zUp ? zUpToYUp() : glm::dmat3(1)));
    BatchRow& row = record.row;
    row.triangles = evaluation->triangleCount();
    row.nodes = evaluation->nodeCount();
    row.worldBox = evaluation->tightSceneBox();
    if (const auto hint = suggestUnitScale(row.worldBox))
        report(row.diagnostics, {Code::SuspiciousSize, hint->message, {}, 0, Severity::Info});
    if (!row.worldBox.empty())
        row.thumbnail = thumbnailOf(evaluation, row.diagnostics);
    if (!job.target.empty())
        convert(job, evaluation, imported.files, progress, record);
}

/// The table's last row gathers the rare formats, which are better known by their extensions.
std::string formatName(const Format& format, const Path& model) {
    return &format == &formats().back() ? "." + extensionOf(model) : format.name;
}

/// Whether the failure may be the machine's rather than the file's.
bool mayPassNextTime(const Diagnostic& diagnostic) {
    using enum Code;
    return diagnostic.severity == Severity::Error &&
           std::ranges::count(std::array{WorkerFailed, WriteFailed, TooLarge, Cancelled, MissingFile},
                              diagnostic.code) > 0;
}

} // namespace

Record perform(const Job& job, const Progress& progress) {
    const std::int64_t start = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    const Imported imported = importScene(job.model, {.searchPaths = job.options.searchPaths}, progress);
    Record record{.unresolved = imported.unresolved};
    record.row.format = imported.format ? formatName(*imported.format, job.model) : "";
    record.row.diagnostics = imported.diagnostics;
    try {
        if (imported.evaluation)
            inspectAndConvert(job, imported, progress, record);
    } catch (...) {
        reportCurrentException(record.row.diagnostics, Code::WorkerFailed);
    }
    record.row.ok = !hasErrors(record.row.diagnostics);
    std::ranges::transform(imported.files, std::back_inserter(record.inputs), stampOf);
    const bool changedMeanwhile =
        std::ranges::any_of(record.inputs, [&](const Stamp& stamp) { return stamp.changed > start; });
    if (!changedMeanwhile && std::ranges::none_of(record.row.diagnostics, mayPassNextTime))
        record.recipe = "repeatable";
    return record;
}

} // namespace cgscene::batch
