#include "edits.h"

#include "editframes.h"
#include "hierarchy.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace cgscene {

using namespace edits;

namespace {

/// A skinned mesh ignores its own node's transform, so moving it without a joint would only seem to work.
void refuseSkinWithoutJoints(const Scene& scene, int node, const std::function<bool(int joint)>& movesToo) {
    const int skin = scene.attachmentsOf(node).skin;
    if (skin < 0 || scene.meshIndices[node] < 0)
        return;
    const std::vector<int>& joints = scene.skins[skin].joints;
    if (joints.empty() || std::ranges::any_of(joints, movesToo))
        return;
    fail(Code::RefusedEdit,
         tr("{} is skinned, so its skeleton places it. Move the skeleton instead: {} or a node above it.",
            scene.nodeLabel(node), scene.nodeLabel(joints.front())),
         {node, joints.front()});
}

void refuseSingularParent(const Evaluation& evaluation, int parent, int child) {
    if (parent < 0 || !isSingular(evaluation.world(parent)))
        return;
    const Scene& scene = evaluation.scene();
    fail(Code::RefusedEdit,
         tr("{} is scaled flat, so {} cannot be placed freely under it. Give it a scale other than 0 first.",
            scene.nodeLabel(parent), scene.nodeLabel(child)),
         {parent, child});
}

/// Part of a skeleton under another parent would tear the skin as soon as the rest moves.
void refuseSplitSkeletons(const Evaluation& evaluation, std::span<const int> moving, bool toRoots) {
    const Scene& scene = evaluation.scene();
    if (scene.skins.empty())
        return;
    std::vector<int> carrier(scene.nodeCount(), -1);
    for (const int node : moving)
        carrier[node] = node;
    for (const int node : evaluation.order()) {
        if (carrier[node] < 0 && scene.parents[node] >= 0)
            carrier[node] = carrier[scene.parents[node]];
    }
    for (const Skin& skin : scene.skins) {
        const auto moved = std::ranges::find_if(skin.joints, [&](int joint) { return carrier[joint] >= 0; });
        if (moved == skin.joints.end())
            continue;
        const auto apart = std::ranges::find_if(skin.joints, [&](int joint) {
            return carrier[joint] < 0 || (toRoots && carrier[joint] != carrier[*moved]);
        });
        if (apart != skin.joints.end())
            fail(Code::RefusedEdit,
                 tr("The joint {} would be parted from {}, a joint of the same skeleton. Move the whole skeleton.",
                    scene.nodeLabel(*moved), scene.nodeLabel(*apart)),
                 {*moved, *apart});
    }
}

/// The scene with the local transforms that the nodes need under `parent`. The parents are the caller's to set.
Scene placedUnder(const Evaluation& evaluation, std::vector<int> tops, int parent, bool toRoots) {
    Scene scene = evaluation.scene();
    std::erase_if(tops, [&](int node) { return scene.parents[node] == parent; });
    if (tops.empty())
        return scene;
    refuseSingularParent(evaluation, parent, tops.front());
    refuseSplitSkeletons(evaluation, tops, toRoots);
    const Affine world = worldOrIdentity(evaluation, parent), fromWorld = inverse(world);
    prepend(scene, tops, [&](int node) {
        const Affine old = worldOrIdentity(evaluation, evaluation.scene().parents[node]);
        return old == world ? Affine(1) : compose(fromWorld, old);
    });
    return scene;
}

/// The lowest node that has all of `tops` below it, or -1.
int commonAncestor(const Evaluation& evaluation, std::span<const int> tops) {
    const Scene& scene = evaluation.scene();
    std::vector<int> below(scene.nodeCount());
    for (const int node : tops) {
        if (scene.parents[node] < 0)
            return -1;
        ++below[scene.parents[node]];
    }
    for (const int node : evaluation.order() | std::views::reverse) {
        if (below[node] == tops.size())
            return node;
        if (scene.parents[node] >= 0)
            below[scene.parents[node]] += below[node];
    }
    return -1;
}

void setParents(Scene& scene, std::span<const int> nodes, int parent) {
    for (const int node : nodes) {
        if (scene.parents[node] != parent)
            scene.parents.edit()[node] = parent;
    }
}

/// A matrix with the same change made to it as to its parts, so that its shear stays.
Affine changedMatrix(Affine matrix, const KeyChange& change, const glm::dvec3& translation) {
    matrix = compose(Trs{.rotation = change.before}.affine(), matrix);
    return {matrix[0] * change.scale.x, matrix[1] * change.scale.y, matrix[2] * change.scale.z, translation};
}

} // namespace

int findNode(const Scene& scene, std::string_view nameOrIndex) {
    std::vector<int> found;
    for (int node = 0; node < scene.nodeCount() && !nameOrIndex.empty(); ++node) {
        if (scene.names[node] == nameOrIndex)
            found.push_back(node);
    }
    if (found.size() == 1)
        return found.front();
    if (!found.empty()) {
        std::vector<std::string> numbers;
        numbers.reserve(found.size());
        for (const int node : found)
            numbers.push_back(std::to_string(node));
        found.resize(std::min<std::size_t>(found.size(), 100));
        fail(Code::AmbiguousName,
             tr("{} nodes are named \"{}\". Give the number of one instead: {}.", numbers.size(), nameOrIndex,
                listed(numbers)),
             found);
    }
    int node = -1;
    const char* end = nameOrIndex.data() + nameOrIndex.size();
    if (const auto parsed = std::from_chars(nameOrIndex.data(), end, node);
        parsed.ec != std::errc() || parsed.ptr != end)
        fail(Code::MissingNode, tr("No node is named \"{}\".", nameOrIndex));
    requireNode(scene, node);
    return node;
}

std::vector<std::uint8_t> subtreeFlags(const Evaluation& evaluation, std::span<const int> nodes) {
    const Scene& scene = evaluation.scene();
    std::vector<std::uint8_t> flags(scene.nodeCount());
    for (const int node : nodes) {
        requireNode(scene, node);
        flags[node] = 1;
    }
    for (const int node : evaluation.order()) {
        if (const int parent = scene.parents[node]; parent >= 0 && flags[parent])
            flags[node] = 1;
    }
    return flags;
}

Scene withTransform(Scene scene, int node, const TransformChange& change) {
    requireNode(scene, node);
    const Transform local = scene.locals[node];
    const Trs old = local.parts();
    const Trs now{change.translation.value_or(old.translation), change.rotation.value_or(old.rotation),
                  change.scale.value_or(old.scale)};
    if (now == old)
        return scene;
    if (scene.attachmentsOf(node).skin >= 0) {
        std::vector<int> below = ChildLists(*scene.parents).subtree(node);
        std::ranges::sort(below);
        refuseSkinWithoutJoints(scene, node, [&](int joint) { return std::ranges::binary_search(below, joint); });
    }

    KeyChange keys;
    keys.translation[3] = now.translation - old.translation;
    if (now.rotation != old.rotation)
        keys.before = glm::normalize(now.rotation * glm::inverse(old.rotation));
    bool regrows = false;
    for (int axis = 0; axis < 3; ++axis) {
        keys.scale[axis] = old.scale[axis] == 0 ? 1 : now.scale[axis] / old.scale[axis];
        regrows |= old.scale[axis] == 0 && now.scale[axis] != 0;
    }
    // The clips go along, or the edit would vanish as soon as one plays.
    if (animatedNodes(scene).contains(node))
        changeKeys(scene, {{node, keys}});

    const bool keepsShear = local.givenMatrix() && isSheared(local.affine()) && !regrows;
    scene.locals.edit()[node] =
        keepsShear ? Transform(changedMatrix(local.affine(), keys, now.translation)) : Transform(now);
    return scene;
}

Scene withLocal(Scene scene, int node, const Transform& local) {
    requireNode(scene, node);
    // One that is not affine is set too, for the evaluator to reject.
    const bool isAffine = !local.givenMatrix() || Transform(local.affine()) == local;
    if (!isAffine || !animatedNodes(scene).contains(node)) {
        scene.locals.edit()[node] = local;
        return scene;
    }
    if (isSheared(local.affine()))
        fail(Code::RefusedEdit, tr("{} is animated, and keys cannot hold shear.", scene.nodeLabel(node)), {node});
    // A matrix does not tell which axes are mirrored. Any but those of the keys would turn the motion about.
    const Trs signs{.scale = glm::mix(glm::dvec3(1), glm::dvec3(-1),
                                      glm::lessThan(scene.locals[node].parts().scale, glm::dvec3(0)))};
    const Trs parts = decompose(compose(local.affine(), signs.affine()));
    return withTransform(std::move(scene), node, {parts.translation, parts.rotation, parts.scale * signs.scale});
}

Scene movedInWorld(const Evaluation& evaluation, std::span<const int> nodes, const Affine& change) {
    Scene scene = evaluation.scene();
    const std::vector<std::uint8_t> moving = subtreeFlags(evaluation, nodes);
    if (change == Affine(1))
        return scene;
    const std::vector<int> tops = topsOf(scene, moving);
    for (const int node : tops) {
        refuseSingularParent(evaluation, scene.parents[node], node);
        refuseSkinWithoutJoints(scene, node, [&](int joint) { return moving[joint] != 0; });
    }
    prepend(scene, tops, [&](int node) {
        const Affine parent = worldOrIdentity(evaluation, evaluation.scene().parents[node]);
        return compose(inverse(parent), compose(change, parent));
    });
    return scene;
}

Scene renamed(Scene scene, int node, std::string name) {
    requireNode(scene, node);
    if (scene.names[node] != name)
        scene.names.edit()[node] = std::move(name);
    return scene;
}

Scene reparented(const Evaluation& evaluation, std::span<const int> nodes, int parent) {
    const Scene& old = evaluation.scene();
    if (parent != -1)
        requireNode(old, parent);
    const std::vector<std::uint8_t> moving = subtreeFlags(evaluation, nodes);
    if (parent >= 0 && moving[parent]) {
        int top = parent;
        while (old.parents[top] >= 0 && moving[old.parents[top]])
            top = old.parents[top];
        fail(Code::Cycle,
             top == parent ? tr("{} cannot be its own parent: that would make a cycle.", old.nodeLabel(top))
                           : tr("{} cannot go under {}, which is below it: that would make a cycle.",
                                old.nodeLabel(top), old.nodeLabel(parent)),
             {top, parent});
    }
    const std::vector<int> tops = topsOf(old, moving);
    Scene scene = placedUnder(evaluation, tops, parent, parent < 0);
    setParents(scene, tops, parent);
    return scene;
}

Scene grouped(const Evaluation& evaluation, std::span<const int> nodes, std::string name) {
    const std::vector<int> tops = topsOf(evaluation.scene(), subtreeFlags(evaluation, nodes));
    const int parent = tops.empty() ? -1 : commonAncestor(evaluation, tops);
    Scene scene = placedUnder(evaluation, tops, parent, false);
    // Else each column would be copied twice: once to be this scene's own, and once to grow.
    const auto makeRoom = []<class T>(Column<T>& column) {
        Buffer<T> values;
        values.reserve(column.size() + 1);
        values.assign(column.begin(), column.end());
        column = std::move(values);
    };
    makeRoom(scene.names);
    makeRoom(scene.locals);
    const int group = scene.addNode(std::move(name), parent);
    setParents(scene, tops, group);
    return scene;
}

} // namespace cgscene
