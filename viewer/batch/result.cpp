#include "batch.h"

#include <algorithm>

namespace cgscene {

int BatchResult::failedCount() const {
    return int(std::ranges::count(rows, false, &BatchRow::ok));
}

std::string BatchResult::summary() const {
    const std::int64_t total = std::ssize(rows), reused = std::ranges::count(rows, true, &BatchRow::reused);
    std::string text = tr("{}: {} ok", counted(total, tr("file"), tr("files")), total - failedCount());
    if (failedCount() > 0)
        text += tr(", {} failed", failedCount());
    if (reused > 0)
        text += tr(", {} unchanged since the last run", reused);
    return text + ".";
}

} // namespace cgscene
