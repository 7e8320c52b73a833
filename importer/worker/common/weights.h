#pragma once

#include "scene/mesh.h"

namespace cgscene::worker {

struct Weight {
    int point;
    int joint;
    float share;
};

/// The heaviest sixteen weights of each point; ones that name no point or joint are passed over. A point without any
/// gets the joint `jointCount`, which `repair` adds to its skin.
std::vector<Influences> influencesOf(std::size_t pointCount, int jointCount, std::vector<Weight> weights);

} // namespace cgscene::worker
