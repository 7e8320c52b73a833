#include "parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <future>

namespace cgscene {

void parallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    if (count <= grain) {
        work(0, count);
        return;
    }
#ifdef CGSCENE_PLAIN_THREADS
    // ThreadSanitizer cannot see how a packaged oneTBB synchronises, so that build checks the work on plain threads.
    std::atomic<std::size_t> next = 0;
    const auto takePieces = [&] {
        for (std::size_t begin = 0; (begin = next.fetch_add(grain, std::memory_order_relaxed)) < count;)
            work(begin, std::min(begin + grain, count));
    };
    std::future<void> other = std::async(std::launch::async, takePieces);
    takePieces();
    other.get();
#else
    // Isolated, so that a caller who holds a lock never picks up an outer task that wants the same lock; and with a
    // context of its own, so that a failure in an outer loop cannot leave this one half done.
    tbb::this_task_arena::isolate([&] {
        using Range = tbb::blocked_range<std::size_t>;
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::parallel_for(
            Range(0, count, grain), [&](const Range& range) { work(range.begin(), range.end()); }, context);
    });
#endif
}

} // namespace cgscene
