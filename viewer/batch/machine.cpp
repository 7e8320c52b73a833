#include "machine.h"

#include <algorithm>
#include <fstream>
#include <unistd.h>

namespace cgscene::batch {
namespace {

/// The least that a control group or any of its ancestors allows.
std::int64_t limitOf(const Path& mount, const Path& group, const Path& file, std::int64_t least) {
    for (Path folder = group.relative_path();; folder = folder.parent_path()) {
        if (std::int64_t limit = 0; std::ifstream(mount / folder / file) >> limit)
            least = std::min(least, limit);
        if (folder.empty())
            return least;
    }
}

} // namespace

std::int64_t availableMemory(const Path& root) {
    std::int64_t available = std::int64_t(4) << 30;
    std::ifstream info(root / "proc/meminfo");
    for (std::string word; info >> word;) {
        if (word == "MemAvailable:" && info >> available)
            available *= 1024;
    }
    // Each line is "number:controllers:group". Version 2 of control groups names no controller.
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, group;
         getline(groups, number, ':') && getline(groups, controllers, ':') && getline(groups, group);) {
        if (controllers.empty())
            available = limitOf(root / "sys/fs/cgroup", group, "memory.max", available);
        else if (controllers == "memory")
            available = limitOf(root / "sys/fs/cgroup/memory", group, "memory.limit_in_bytes", available);
    }
    return available;
}

std::int64_t residentMemory() {
    std::int64_t size = 0, pages = 0;
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

} // namespace cgscene::batch
