#include "skeletons.h"

#include "hierarchy.h"

#include <set>

namespace cgscene {

std::vector<int> rootsOfNodes(const Scene& scene) {
    std::vector<int> roots(scene.nodeCount());
    for (const int node : ChildLists(*scene.parents).subtree(-1))
        roots[node] = scene.parents[node] < 0 ? node : roots[scene.parents[node]];
    return roots;
}

std::vector<int> joinSkeletons(Scene& scene) {
    const std::vector<int> roots = rootsOfNodes(scene);
    std::set<int> split;
    for (const Skin& skin : scene.skins) {
        for (const int joint : skin.joints) {
            if (roots[joint] != roots[skin.joints.front()])
                split.insert({roots[joint], roots[skin.joints.front()]});
        }
    }
    const int group = split.empty() ? -1 : scene.addNode("Skeleton");
    for (const int root : split)
        scene.parents.edit()[root] = group;
    return {split.begin(), split.end()};
}

} // namespace cgscene
