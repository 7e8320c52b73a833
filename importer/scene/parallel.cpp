#include "parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace cgscene {

void parallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    if (count <= grain) {
        work(0, count);
        return;
    }
    // Isolated, so that a caller who holds a lock never picks up an outer task that wants the same lock; and with a
    // context of its own, so that a failure in an outer loop cannot leave this one half done.
    tbb::this_task_arena::isolate([&] {
        using Range = tbb::blocked_range<std::size_t>;
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::parallel_for(
            Range(0, count, grain), [&](const Range& range) { work(range.begin(), range.end()); }, context);
    });
}

} // namespace cgscene
