#include "guards.h"

#include "scene/sanitized.h"

#include <algorithm>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace cgscene::worker {
namespace {

rlim_t softLimit(int resource) {
    rlimit limit{};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

void setSoftLimit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

} // namespace

void endWithParent(int socket) {
    // Not PR_SET_PDEATHSIG, which fires when the thread that started the worker ends. The parent is checked as well as
    // the socket because a fork of the host would keep that open.
    std::thread([socket, parent = getppid()] {
        pollfd watched{socket, POLLRDHUP, 0};
        while (poll(&watched, 1, 500) <= 0 && getppid() == parent) {
        }
        _exit(0);
    }).detach();
}

void prepareLimits() {
    // Each batch of shapes needs what the last one freed, and fresh pages cost more than the decoding.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 1 << 20);
    setSoftLimit(RLIMIT_CORE, 0);
    setSoftLimit(RLIMIT_STACK, rlim_t(96) << 20);
}

std::size_t capMemory(std::size_t inputBytes) {
    static const std::size_t inherited = softLimit(RLIMIT_DATA);
    const std::size_t physical = std::size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    const std::size_t threadStacks = std::size_t(std::thread::hardware_concurrency()) << 23;
    const std::size_t wanted = (std::size_t(2) << 30) + 256 * inputBytes + threadStacks;
    const std::size_t cap = std::min({wanted, physical / 4 * 3, inherited});
    // Sanitizers reserve terabytes for themselves.
    if (!sanitized)
        setSoftLimit(RLIMIT_DATA, cap);
    return cap;
}

} // namespace cgscene::worker
