#include "placement.h"

#include "scene/capacity.h"
#include "scene/editframes.h"
#include "scene/edits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cgscene::worker {
namespace {

/// A rig that is placed several times drives each copy of its mesh with the matching copy of its joints.
void copySkins(Scene& scene, const Scene& parts, const ChildLists& copies) {
    scene.skins = {};
    for (const auto& [part, attached] : *parts.attachments) {
        const std::span<const int> users = copies.of(part);
        for (std::size_t copy = 0; attached.skin >= 0 && copy < users.size(); ++copy) {
            Skin skin = parts.skins[attached.skin];
            for (int& joint : skin.joints) {
                const std::span<const int> candidates = copies.of(joint);
                if (candidates.empty())
                    fail(Code::MissingNode, tr("The joint \"{}\" of {} is not in the scene.", parts.names[joint],
                                               scene.nodeLabel(users[copy])));
                joint = candidates[candidates.size() == users.size() ? copy : 0];
            }
            scene.attachments.edit()[users[copy]].skin = append(scene.skins, std::move(skin));
        }
    }
}

void copyChannels(Scene& scene, const ChildLists& copies) {
    for (Animation& animation : scene.animations.edit()) {
        std::vector<Channel> channels;
        for (const Channel& channel : animation.channels) {
            for (const int copy : copies.of(channel.node))
                channels.emplace_back(channel).node = copy;
        }
        animation.channels = std::move(channels);
    }
}

std::string axisName(const glm::dvec3& direction) {
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(direction[i]); });
    return {direction[axis] < 0 ? '-' : '+', char('X' + axis)};
}

std::string unitName(double metres) {
    const std::pair<double, std::string> units[] = {{1e-6, tr("micrometres")}, {1e-3, tr("millimetres")},
                                                    {0.01, tr("centimetres")}, {0.0254, tr("inches")},
                                                    {0.3048, tr("feet")},      {1000, tr("kilometres")}};
    for (const auto& [size, name] : units) {
        if (std::abs(metres / size - 1) < 1e-5)
            return name;
    }
    return tr("units of {}", lengthText(metres));
}

bool isUniform(const glm::dvec3& scale) {
    return std::abs(scale.x - scale.y) + std::abs(scale.x - scale.z) <= 1e-5 * std::abs(scale.x);
}

/// Whether the frame only exchanges axes, so that any scale can be exchanged with them.
bool exchangesAxes(const Affine& frame) {
    return glm::round(frame[0]) == frame[0] && glm::round(frame[1]) == frame[1];
}

glm::dvec3 scaleAlong(const Affine& frame, const glm::dvec3& scale) {
    return exchangesAxes(frame) ? scale * glm::dmat3(glm::abs(frame[0]), glm::abs(frame[1]), glm::abs(frame[2]))
                                : scale;
}

void exchangeScaleKeys(Scene& scene, const std::map<int, Affine>& frames, const std::set<int>& fixed) {
    for (Animation& animation : scene.animations.edit()) {
        for (Channel& channel : animation.channels) {
            if (channel.property != Channel::Property::Scale || !frames.contains(channel.node) ||
                fixed.contains(channel.node))
                continue;
            std::vector<glm::vec3> scales;
            for (const glm::vec3& scale : channel.values.as<glm::vec3>())
                scales.emplace_back(scaleAlong(frames.at(channel.node), scale));
            channel.values = Array<glm::vec3>(std::move(scales)).as<float>();
        }
    }
}

/// The nodes whose own frame something else depends on, in a way that turning the children back cannot make good.
std::set<int> nodesThatCannotTurn(const Scene& scene, const ChildLists& children, const std::map<int, Affine>& frames) {
    std::set<int> fixed;
    for (const Skin& skin : scene.skins)
        fixed.insert(skin.joints.begin(), skin.joints.end());
    for (const Animation& animation : scene.animations) {
        for (const Channel& channel : animation.channels) {
            const auto frame = frames.find(channel.node);
            const bool scalesChildren =
                channel.property == Channel::Property::Scale && !children.of(channel.node).empty();
            if (frame != frames.end() &&
                (frame->second[3] != glm::dvec3(0) || (scalesChildren && !exchangesAxes(frame->second))))
                fixed.insert(channel.node);
        }
    }
    for (const auto& [node, frame] : frames) {
        const bool distorts = !exchangesAxes(frame) && !isUniform(scene.locals[node].parts().scale);
        if (scene.meshIndices[node] >= 0 || (distorts && !children.of(node).empty()))
            fixed.insert(node);
    }
    return fixed;
}

} // namespace

Scene expanded(const Scene& parts, std::span<const Link> links) {
    const auto labels = [&](int part) { return parts.nodeLabel(part); };
    const double count = measureExpansion(parts.nodeCount(), links, labels).nodes;
    if (count > capacity::nodes)
        fail(Code::TooLarge, tr("With its instances expanded the scene would have {:.3g} nodes, and the limit is {}.",
                                count, counted(capacity::nodes, "node", "nodes")));

    Scene scene = parts;
    scene.names = {};
    scene.parents = {};
    scene.meshIndices = {};
    scene.locals = {};
    scene.origins = {};
    scene.attachments = {};
    scene.names.edit().reserve(count);
    scene.locals.edit().reserve(count);
    const ChildLists children(parts.nodeCount(), links);
    std::vector<Link> copyLinks, pending; // Pending ones go from a placed node to a part.
    const auto placeBelow = [&](int node, int part) {
        const std::span<const int> below = children.of(part);
        std::transform(below.rbegin(), below.rend(), std::back_inserter(pending), [&](int child) {
            return Link{node, child};
        });
    };
    for (placeBelow(-1, -1); !pending.empty();) {
        const auto [parent, part] = pending.back();
        pending.pop_back();
        const int node = scene.addNode(parts.names[part], parent, parts.meshIndices[part], parts.locals[part]);
        if (parts.attachments->contains(part))
            scene.attachments.edit()[node] = parts.attachmentsOf(part);
        copyLinks.push_back({part, node});
        placeBelow(node, part);
    }
    const ChildLists copies(parts.nodeCount(), copyLinks);
    copySkins(scene, parts, copies);
    copyChannels(scene, copies);
    return scene;
}

void convertSpace(Scene& scene, Job& job, double metresPerUnit, const glm::dmat3& axes) {
    if (!std::isfinite(metresPerUnit) || metresPerUnit <= 0)
        fail(Code::BadScale, tr("The file gives its unit as {} m, which is no length.", metresPerUnit));
    std::vector<std::string> changes;
    if (metresPerUnit != 1)
        changes.push_back(tr("from {} to metres", unitName(metresPerUnit)));
    const glm::dmat3 toFile = glm::transpose(axes);
    if (toFile[1] != glm::dvec3(0, 1, 0))
        changes.push_back(tr("from {} up to +Y up", axisName(toFile[1])));
    else if (toFile[2] != glm::dvec3(0, 0, 1))
        changes.push_back(tr("from {} in front to +Z in front", axisName(toFile[2])));
    if (isMirrored(Affine(axes)))
        changes.push_back(tr("from left-handed to right-handed"));
    if (changes.empty())
        return;
    scene = inOtherSpace(std::move(scene), metresPerUnit, axes);
    job.note(Code::ConvertedSpace, tr("Converted {}.", listed(changes)));
}

Trs rotationAbout(const glm::dvec3& axis, double radians) {
    return axis == glm::dvec3(0) ? Trs() : Trs{.rotation = glm::angleAxis(radians, glm::normalize(axis))};
}

Affine lookingAlong(const glm::dvec3& eye, const glm::dvec3& direction, const glm::dvec3& up) {
    const double length = glm::length(direction);
    const glm::dvec3 back = length > 0 && std::isfinite(length) ? -direction / length : glm::dvec3(0, 0, 1);
    glm::dvec3 right = glm::cross(up, back);
    if (!(glm::length(right) > 1e-9))
        right = glm::cross(std::abs(back.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -back.y), back);
    right = glm::normalize(right);
    return {right, glm::cross(back, right), back, eye};
}

void aim(Scene& scene, const std::map<int, Affine>& frames) {
    if (frames.empty())
        return;
    const ChildLists children(*scene.parents);
    const std::set<int> fixed = nodesThatCannotTurn(scene, children, frames);
    std::map<int, edits::KeyChange> turns;
    std::vector<int> turnedBack;
    for (const auto& [node, frame] : frames) {
        if (frame == Affine(1))
            continue;
        if (fixed.contains(node)) {
            const int child = scene.addNode(scene.names[node], node, -1, decompose(frame));
            Attachments& attached = scene.attachments.edit()[node];
            scene.attachments.edit()[child] = {std::exchange(attached.lens, -1), std::exchange(attached.light, -1)};
            continue;
        }
        Trs parts = scene.locals[node].parts();
        parts.translation = transformPoint(parts.affine(), frame[3]);
        parts.rotation *= turns[node].after = decompose(frame).rotation;
        parts.scale = scaleAlong(frame, parts.scale);
        const Affine whole = scene.locals[node].affine();
        scene.locals.edit()[node] = isSheared(whole) ? Transform(compose(whole, frame)) : Transform(parts);
        turnedBack.insert(turnedBack.end(), children.of(node).begin(), children.of(node).end());
    }
    edits::changeKeys(scene, turns);
    exchangeScaleKeys(scene, frames, fixed);
    edits::prepend(scene, turnedBack, [&](int child) { return inverse(frames.at(scene.parents[child])); });
}

std::vector<Affine> worldMatrices(const Scene& scene) {
    std::vector<Affine> worlds(scene.nodeCount());
    for (const int node : ChildLists(*scene.parents).subtree(-1)) {
        const int parent = scene.parents[node];
        worlds[node] = compose(parent < 0 ? Affine(1) : worlds[parent], scene.locals[node].affine());
    }
    return worlds;
}

} // namespace cgscene::worker
