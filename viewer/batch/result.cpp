#include "batch.h"

#include <algorithm>

namespace cgscene {

int BatchResult::failedCount() const {
    return int(std::ranges::count(rows, false, &BatchRow::ok));
}

std::string BatchResult::summary() const {
    const std::int64_t total = std::ssize(rows), reused = std::ranges::count(rows, true, &BatchRow::reused);
    std::string text =
        counted(total, tr("file"), tr("files")) + ": " + counted(total - failedCount(), tr("ok"), tr("ok"));
    if (failedCount() > 0)
        text += ", " + counted(failedCount(), tr("failed"), tr("failed"));
    if (reused > 0)
        text += tr(", {} since the last run", counted(reused, tr("unchanged"), tr("unchanged")));
    return text + ".";
}

} // namespace cgscene
