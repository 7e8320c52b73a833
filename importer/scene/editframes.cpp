#include "editframes.h"

#include "parallel.h"

#include <algorithm>
#include <optional>

namespace cgscene::edits {
namespace {

const glm::dquat noTurn(1, 0, 0, 0);

/// Within what the product of a matrix and its inverse leaves behind.
bool onlyTranslates(const Affine& m) {
    const glm::dmat3 error = glm::dmat3(m) - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-12;
}

bool isUniform(const glm::dvec3& scale, double tolerance) {
    const glm::dvec3 size = glm::abs(scale);
    return std::abs(size.x - size.y) + std::abs(size.x - size.z) <= tolerance * size.x;
}

glm::dquat halfTurn(int axis) {
    glm::dvec3 direction(0);
    direction[axis] = 1;
    return {0, direction};
}

/// Where a further mirror goes: it undoes the author's own, else it takes the axis that needs the least turning.
int mirrorAxis(const Trs& old, const glm::dquat& turnedAboutX) {
    const glm::bvec3 mirrored = glm::lessThan(old.scale, glm::dvec3(0));
    if (int(mirrored.x) + int(mirrored.y) + int(mirrored.z) == 1)
        return mirrored.x ? 0 : mirrored.y ? 1 : 2;
    const auto closeness = [&](int axis) { return std::abs(glm::dot(turnedAboutX * halfTurn(axis), old.rotation)); };
    return std::ranges::max({0, 1, 2}, {}, closeness);
}

/// Writes `change` · R as R' · D with a diagonal D. Nothing if that is sheared.
std::optional<KeyChange> keyChangeFor(const Affine& change, const Trs& old) {
    KeyChange result{.translation = change};
    if (onlyTranslates(change))
        return result;
    const Affine turned = compose(change, Trs{.rotation = old.rotation}.affine());
    if (isSheared(turned))
        return std::nullopt;
    const Trs parts = decompose(turned);
    glm::dquat rotation = parts.rotation;
    result.scale = glm::abs(parts.scale);
    if (isUniform(result.scale, 1e-12)) {
        const double factor = glm::length(change[0]);
        result.scale = glm::dvec3(std::abs(factor - 1) < 1e-12 ? 1 : factor);
    }
    if (parts.scale.x < 0) {
        const int axis = mirrorAxis(old, rotation * halfTurn(0));
        result.after = halfTurn(axis);
        result.scale[axis] = -result.scale[axis];
        rotation = rotation * halfTurn(0) * result.after;
    }
    if (glm::dot(rotation, old.rotation) < 0)
        rotation = -rotation;
    result.before = glm::normalize(rotation * glm::inverse(old.rotation * result.after));
    return result;
}

Transform prepended(const Affine& change, const Transform& local) {
    const glm::dmat4* matrix = local.givenMatrix();
    // A matrix that is not affine stays so, for the evaluator to reject.
    if (matrix && glm::transpose(*matrix)[3] != glm::dvec4(0, 0, 0, 1))
        return glm::dmat4(change) * *matrix;
    if (!matrix || !isSheared(local.affine())) {
        const Trs old = local.parts();
        if (const auto keys = keyChangeFor(change, old))
            return Trs{transformPoint(change, old.translation), keys->before * old.rotation * keys->after,
                       old.scale * keys->scale};
    }
    const Affine whole = compose(change, local.affine());
    return isSheared(whole) ? Transform(whole) : Transform(decompose(whole));
}

template <class Value, class Change>
void changeValues(Channel& channel, const Change& change) {
    const bool spline = channel.interpolation == Channel::Interpolation::CubicSpline;
    const Array<Value> old = channel.values.as<Value>();
    std::vector<Value> values(old.size());
    for (std::size_t i = 0; i < old.size(); ++i)
        values[i] = Value(change(old[i], spline && i % 3 != 1));
    channel.values = Array<Value>(std::move(values)).template as<float>();
}

void changeChannel(Channel& channel, const KeyChange& change) {
    using enum Channel::Property;
    if (channel.property == Translation && change.translation != Affine(1)) {
        changeValues<glm::vec3>(channel, [&](const glm::dvec3& value, bool tangent) {
            return tangent ? transformVector(change.translation, value) : transformPoint(change.translation, value);
        });
    } else if (channel.property == Rotation && (change.before != noTurn || change.after != noTurn)) {
        changeValues<glm::vec4>(channel, [&](const glm::dvec4& value, bool) {
            const glm::dquat q = change.before * glm::dquat(value.w, value.x, value.y, value.z) * change.after;
            return glm::dvec4(q.x, q.y, q.z, q.w);
        });
    } else if (channel.property == Scale && change.scale != glm::dvec3(1)) {
        changeValues<glm::vec3>(channel, [&](const glm::dvec3& value, bool) { return value * change.scale; });
    }
}

} // namespace

void changeKeys(Scene& scene, const std::map<int, KeyChange>& changes) {
    if (changes.empty())
        return;
    for (Animation& animation : scene.animations.edit()) {
        for (Channel& channel : animation.channels) {
            if (const auto change = changes.find(channel.node); change != changes.end())
                changeChannel(channel, change->second);
        }
    }
}

bool keysCanFollow(const Affine& change, const Transform& local, bool rotates) {
    const auto keys = keyChangeFor(change, local.parts());
    return keys && (!rotates || isUniform(keys->scale, 1e-5));
}

std::map<int, bool> animatedNodes(const Scene& scene) {
    std::map<int, bool> nodes;
    for (const Animation& animation : scene.animations) {
        for (const Channel& channel : animation.channels) {
            if (channel.property != Channel::Property::Weights)
                nodes[channel.node] |= channel.property == Channel::Property::Rotation;
        }
    }
    return nodes;
}

void prepend(Scene& scene, std::span<const int> nodes, const std::function<Affine(int node)>& changeOf) {
    const std::map<int, bool> animated = animatedNodes(scene);
    std::map<int, KeyChange> keyChanges;
    for (const int node : nodes) {
        const auto found = animated.find(node);
        if (found == animated.end())
            continue;
        if (!keysCanFollow(changeOf(node), scene.locals[node], found->second))
            fail(Code::RefusedEdit,
                 tr("{} is animated, and this would stretch it at an angle to its own axes, which keys cannot hold. "
                    "Use a parent that is scaled equally along all axes.",
                    scene.nodeLabel(node)),
                 {node});
        keyChanges[node] = *keyChangeFor(changeOf(node), scene.locals[node].parts());
    }
    changeKeys(scene, keyChanges);

    if (std::ranges::all_of(nodes, [&](int node) { return changeOf(node) == Affine(1); }))
        return;
    Buffer<Transform>& locals = scene.locals.edit();
    parallelFor(nodes.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (const int node : nodes.subspan(begin, end - begin)) {
            if (const Affine change = changeOf(node); change != Affine(1))
                locals[node] = prepended(change, locals[node]);
        }
    });
}

Affine worldOrIdentity(const Evaluation& evaluation, int node) {
    return node < 0 ? Affine(1) : evaluation.world(node);
}

std::vector<int> topsOf(const Scene& scene, const std::vector<std::uint8_t>& flags) {
    std::vector<int> tops;
    for (int node = 0; node < scene.nodeCount(); ++node) {
        if (flags[node] && (scene.parents[node] < 0 || !flags[scene.parents[node]]))
            tops.push_back(node);
    }
    return tops;
}

void requireNode(const Scene& scene, int node) {
    if (node < 0 || node >= scene.nodeCount())
        fail(Code::MissingNode,
             tr("There is no node {}: the scene has {}.", node, counted(scene.nodeCount(), tr("node"), tr("nodes"))));
}

} // namespace cgscene::edits
