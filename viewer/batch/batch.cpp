#include "batch.h"

#include "folders.h"
#include "formats/formats.h"
#include "formats/remote/programs.h"
#include "formats/resources.h"
#include "inputs.h"
#include "pool.h"
#include "report.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace cgscene {

using namespace batch;
namespace fs = std::filesystem;

namespace {

/// With canonical folders, of which the output exists.
BatchOptions prepared(BatchOptions options) {
    options.input = existingFolder(options.input);
    for (Path& folder : options.searchPaths)
        folder = existingFolder(folder);
    options.extension = lowerCase(options.extension.substr(options.extension.starts_with('.') ? 1 : 0));
    const Format* format = formatOf("model." + options.extension);
    if (!options.extension.empty() &&
        (!format || !format->write || extensionOf("model." + options.extension) != options.extension))
        fail(Code::UnsupportedFormat, tr("\"{}\" is not a format that can be written; `cgscene formats` lists them.",
                                         validUtf8(options.extension)));
    if (options.shard < 0 || options.shard >= options.shardCount)
        fail(Code::OutOfRange, tr("There is no shard {} of {}.", options.shard + 1, options.shardCount));
    if (options.program.empty())
        options.program = siblingProgram("cgscene-batch-worker");
    if (options.program.empty())
        fail(Code::WorkerFailed, tr("cgscene-batch-worker is missing from this installation."));
    if (std::error_code ignored; fs::equivalent(options.input, options.output, ignored))
        fail(Code::WriteFailed, tr("The output folder is the input folder, where conversions would replace models. "
                                   "Choose another, which may lie inside it."));
    options.output = createdFolder(options.output);
    createdFolder(options.output / stateFolder);
    return options;
}

/// Looks again for what a model lacked. Models of one folder share a listing, so ask folder by folder.
class Lookout {
public:
    explicit Lookout(const BatchOptions& options) : m_options(options) {}

    bool finds(const Path& model, const std::string& reference) {
        if (!m_resources || m_folder != model.parent_path())
            m_resources.emplace(model, m_options.searchPaths, m_ignored);
        m_folder = model.parent_path();
        try {
            return !m_resources->loadImage(reference).missing() || !m_resources->locate(reference).empty();
        } catch (const Failure&) {
            return false;
        }
    }

private:
    const BatchOptions& m_options;
    Diagnostics m_ignored;
    Path m_folder;
    std::optional<Resources> m_resources;
};

class Run {
public:
    Run(const BatchOptions& options, const BatchObserver& observer, BatchResult& result)
        : m_options(prepared(options)), m_observer(observer),
          m_result(result), m_progress{.cancelled = observer.cancelled}, m_lookout(m_options) {
        std::error_code ignored;
        m_programVersion = fmt::format("{} {}", CGSCENE_BATCH_VERSION, fs::file_size(m_options.program, ignored));
    }

    void run() {
        m_inputs = findInputs(m_options, m_progress, m_result.diagnostics);
        m_result.folderTotal = int(m_inputs.size());
        if (m_observer.walked)
            m_observer.walked(m_result.folderTotal);
        if (m_inputs.empty())
            report(m_result.diagnostics, {Code::NoGeometry,
                                          tr("There are no models in {}.", validUtf8(m_options.input.string())),
                                          {},
                                          0,
                                          Severity::Warning});
        // By name, so that a file stays in its shard when others come and go.
        std::erase_if(m_inputs, [&](const Input& input) {
            return hashOf(input.file.string()) % m_options.shardCount != m_options.shard;
        });
        if (m_observer.started)
            m_observer.started(int(m_inputs.size()));

        std::vector<Task> tasks;
        for (int id = 0; id < std::ssize(m_inputs); ++id) {
            m_progress.throwIfCancelled();
            if (!settleAtOnce(m_inputs[id]))
                tasks.push_back({jobFor(m_inputs[id]), m_inputs[id].bytes, id});
        }
        runTasks(std::move(tasks), m_options, m_progress,
                 [&](int id, Record record) { keep(m_inputs[id], std::move(record)); });
        std::ranges::sort(m_result.rows, {}, &BatchRow::file);
        if (m_options.shardCount == 1)
            m_result.report = writeReport(m_result, m_options.input.filename().string(), m_options.output);
    }

private:
    Job jobFor(const Input& input) const {
        return {m_options.input / input.file, input.target.empty() ? Path() : m_options.output / input.target,
                m_options};
    }
    std::string recipeFor(const Input& input) const { return m_programVersion + encode(jobFor(input)); }
    Path recordPath(const Input& input) const {
        return m_options.output / stateFolder / fmt::format("{:016x}", hashOf(input.file.string()));
    }

    /// True if the file needs no worker.
    bool settleAtOnce(const Input& input) {
        if (!input.refusal.empty()) {
            finish(input, {.diagnostics = input.refusal});
            return true;
        }
        std::ostringstream bytes;
        bytes << std::ifstream(recordPath(input), std::ios::binary).rdbuf();
        std::optional<Record> record = decodeRecord(bytes.view());
        if (!record)
            return false;
        removeIfRenamed(*record, input);
        const auto turnedUp = [&](const std::string& reference) {
            return m_lookout.finds(m_options.input / input.file, reference);
        };
        if (record->recipe != recipeFor(input) || !std::ranges::all_of(record->inputs, &Stamp::holds) ||
            !std::ranges::all_of(record->outputs, &Stamp::holds) || std::ranges::any_of(record->unresolved, turnedUp))
            return false;
        record->row.reused = true;
        finish(input, std::move(record->row));
        return true;
    }

    /// When room.dae joins room.fbx, the room.glb of the last run would pass for the conversion of either.
    void removeIfRenamed(const Record& record, const Input& input) const {
        if (record.outputs.empty() || input.target.empty())
            return;
        const Stamp& old = record.outputs.front();
        const Path now = m_options.output / input.target;
        std::error_code ignored;
        if (old.path != now && old.path.parent_path() == now.parent_path() && old.path.extension() == now.extension() &&
            old.holds())
            fs::remove(old.path, ignored);
    }

    /// A record that cannot be written, or is cut short, only means that the file is done again.
    void keep(const Input& input, Record record) {
        if (!record.recipe.empty())
            record.recipe = recipeFor(input);
        std::ofstream(recordPath(input), std::ios::binary) << encode(record);
        finish(input, std::move(record.row));
    }

    void finish(const Input& input, BatchRow row) {
        row.file = validUtf8(input.file.string());
        row.output = row.ok ? input.target.string() : "";
        row.fileBytes = input.bytes;
        m_result.rows.push_back(std::move(row));
        if (m_observer.finished)
            m_observer.finished(m_result.rows.back(), int(m_result.rows.size()), int(m_inputs.size()));
    }

    BatchOptions m_options;
    const BatchObserver& m_observer;
    BatchResult& m_result;
    Progress m_progress;
    Lookout m_lookout;
    std::string m_programVersion;
    std::vector<Input> m_inputs;
};

} // namespace

BatchResult runBatch(const BatchOptions& options, const BatchObserver& observer) {
    BatchResult result;
    try {
        Run(options, observer, result).run();
    } catch (...) {
        reportCurrentException(result.diagnostics, Code::WriteFailed);
        std::ranges::sort(result.rows, {}, &BatchRow::file);
    }
    return result;
}

} // namespace cgscene
