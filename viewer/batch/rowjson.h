#pragma once

#include "batch.h"

#include <optional>

namespace cgscene {

/// One line of `cgscene batch --json`. A shard gives the number of files in the whole folder, and then the line holds
/// that and the thumbnail: all that `mergeReports` needs.
std::string rowJson(const BatchRow& row, std::optional<int> folderTotal = {});

struct ParsedRow {
    BatchRow row;
    int folderTotal = 0;
};

/// Nothing if the text is no such line.
std::optional<ParsedRow> parseRow(std::string_view line);

} // namespace cgscene
