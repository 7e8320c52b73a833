#pragma once

#include "stage.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace cgscene::raster {

/// Builds drafts of models on a thread of its own, which runs only while there is work, and ends with this object.
class Simplifier {
public:
    /// Between frames: gives models the drafts that are ready, and asks for those that the stage lacks.
    void update(const Stage& stage);

private:
    struct Job {
        std::weak_ptr<Model> model;
        std::vector<std::vector<ClusterTree>> drafts; ///< For each part.
    };

    void work(const std::stop_token& stop);

    std::mutex m_mutex;
    std::condition_variable_any m_asked;
    std::deque<Job> m_waiting;
    std::vector<Job> m_done;
    std::jthread m_thread;
};

} // namespace cgscene::raster
