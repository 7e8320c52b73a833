#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

/// The median time of `work(run)` over so many runs.
template <class Work>
double medianMs(int runs, const Work& work) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work(run);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}
