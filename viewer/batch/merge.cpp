// Makes one report of the JSON lines of several shards.
#include "folders.h"
#include "report.h"
#include "rowjson.h"

#include <fstream>
#include <map>

namespace cgscene {

using namespace batch;

namespace {

/// A later line about a file replaces an earlier one, so a shard that was run again can simply be appended.
void readLines(const Path& file, std::map<std::string, BatchRow>& rows, BatchResult& result) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file))
        fail(Code::MissingFile, tr("Cannot read {}.", validUtf8(file.string())));
    int number = 0;
    for (std::string line; std::getline(stream, line);) {
        ++number;
        if (std::optional<ParsedRow> parsed = parseRow(line)) {
            result.folderTotal = std::max(result.folderTotal, parsed->folderTotal);
            const std::string name = parsed->row.file;
            rows[name] = std::move(parsed->row);
        } else if (line.find_first_not_of(" \t\r") != line.npos) {
            report(result.diagnostics,
                   {Code::Malformed,
                    tr("Line {} of {} is not about a file of a batch.", number, validUtf8(file.string())),
                    {},
                    number});
        }
    }
}

} // namespace

BatchResult mergeReports(const std::vector<Path>& lineFiles, const Path& output) {
    BatchResult result;
    try {
        std::map<std::string, BatchRow> rows;
        for (const Path& file : lineFiles)
            readLines(file, rows, result);
        for (auto& [name, row] : rows)
            result.rows.push_back(std::move(row));
        if (std::ssize(rows) < result.folderTotal)
            report(
                result.diagnostics,
                {Code::Truncated, tr("Only {} of the folder's {} files are here: a shard is missing or did not finish.",
                                     rows.size(), result.folderTotal)});
        if (rows.empty())
            fail(Code::Truncated, tr("There are no lines to merge."));
        result.report = writeReport(result, createdFolder(output).filename().string(), output);
    } catch (...) {
        reportCurrentException(result.diagnostics, Code::WriteFailed);
    }
    return result;
}

} // namespace cgscene
