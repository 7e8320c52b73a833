#pragma once

#include "evaluation.h"

#include <functional>

/// What the edits share: changing local transforms so that their animation goes along.
namespace cgscene::edits {

/// How the keys of one node change: a translation t becomes `translation`(t), a rotation q becomes
/// `before` · q · `after`, and a scale is multiplied by `scale`. All are linear, so every interpolation stays exact.
struct KeyChange {
    Affine translation{1};
    glm::dquat before{1, 0, 0, 0};
    glm::dquat after{1, 0, 0, 0};
    glm::dvec3 scale{1};
};

void changeKeys(Scene& scene, const std::map<int, KeyChange>& changes);

/// Whether `prepend` has a right result for a node with this local transform, if its rotation is animated or not.
bool keysCanFollow(const Affine& change, const Transform& local, bool rotates);

/// The nodes whose transform a clip drives, and whether one drives the rotation.
std::map<int, bool> animatedNodes(const Scene& scene);

/// Makes each node's local transform `changeOf(node)` · local, at rest and in every clip. Throws `refused-edit` for an
/// animated node that would have to be sheared. `changeOf` is called from several threads.
void prepend(Scene& scene, std::span<const int> nodes, const std::function<Affine(int node)>& changeOf);

/// The identity for -1.
Affine worldOrIdentity(const Evaluation& evaluation, int node);

/// The flagged nodes whose parent is not flagged.
std::vector<int> topsOf(const Scene& scene, const std::vector<std::uint8_t>& flags);

/// Throws `missing-node`.
void requireNode(const Scene& scene, int node);

} // namespace cgscene::edits
