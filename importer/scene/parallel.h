#pragma once

#include <cstddef>
#include <functional>

namespace cgscene {

/// Calls `work(begin, end)` on pieces of [0, count) of about `grain` items, on the cores of the current TBB arena.
/// Work of one grain or less runs in the caller. An exception from any piece is thrown again here.
void parallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace cgscene
