#pragma once

#include "scene.h"

namespace cgscene {

/// The root above each node. The hierarchy must be valid.
std::vector<int> rootsOfNodes(const Scene& scene);

/// glTF requires the joints of a skin to be in one tree. Puts the trees of skins that span several under a new group,
/// "Skeleton", and returns their former roots.
std::vector<int> joinSkeletons(Scene& scene);

} // namespace cgscene
