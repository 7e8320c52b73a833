#pragma once

#include "formats/exporter.h"

/// Checks, thumbnails and converts every model under a folder, and writes a report.
///
///     BatchResult result = runBatch({.input = "delivery", .output = "out", .extension = "glb"});
///     show(result.report, result.summary());
namespace cgscene {

struct BatchOptions {
    Path input;
    Path output;
    std::string extension; ///< Of the format to convert to, such as "glb". Empty to check and thumbnail only.
    double unitScale = 1;
    bool zUp = false;
    std::vector<Path> searchPaths;
    bool dropMissingTextures = false;
    bool bake = false;

    int jobs = 0;                 ///< Files at a time; 0 is enough to keep every core busy.
    std::int64_t memoryBytes = 0; ///< For the files in progress together; 0 is half of what is free.
    double timeoutSeconds = 600;  ///< For one file.
    /// With more than one shard, only a share of the files is done, and the report is left to `mergeReports`.
    int shard = 0;
    int shardCount = 1;
    /// Does the files, in processes of their own. By default `cgscene-batch-worker` of this installation.
    Path program;
};

/// The verdict on one model.
struct BatchRow {
    std::string file;   ///< Relative to the input folder.
    std::string output; ///< Relative to the output folder; empty if nothing was written.
    bool ok = false;
    bool verified = false;
    bool reused = false; ///< An earlier run did it, and nothing has changed since.
    std::string format;
    std::int64_t fileBytes = 0;
    std::int64_t triangles = 0;
    int nodes = 0;
    Box worldBox;
    Diagnostics diagnostics;
    std::vector<Loss> losses;
    std::string thumbnail; ///< A JPEG file's bytes; empty if there was nothing to draw.
};

/// Any of these may be empty. They are called in the thread that called `runBatch`.
struct BatchObserver {
    std::function<void(int total)> started;
    std::function<void(const BatchRow& row, int done, int total)> finished;
    std::function<bool()> cancelled;             ///< Asked about twenty times a second.
    std::function<void(int folderTotal)> walked; ///< Before `started`, with the models of all shards.
};

struct BatchResult {
    Diagnostics diagnostics;    ///< About the run itself: a folder that cannot be read, a cancel.
    std::vector<BatchRow> rows; ///< By file name.
    int folderTotal = 0;        ///< The models in the folder, over all shards.
    Path report;                ///< Empty if none was written.

    int failedCount() const;
    bool ok() const { return failedCount() == 0 && !hasErrors(diagnostics); }
    /// "120 files: 118 ok, 2 failed, 40 unchanged since the last run."
    std::string summary() const;
};

/// Blocks until it is done, so call it off the GUI thread. Never throws. A run that was cancelled or killed keeps what
/// it finished, and the next one goes on from there.
BatchResult runBatch(const BatchOptions& options, const BatchObserver& observer = {});

/// Writes one report into `output` from files of JSON lines, as shards print them. Never throws.
BatchResult mergeReports(const std::vector<Path>& lineFiles, const Path& output);

} // namespace cgscene
