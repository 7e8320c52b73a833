#include "repairs.h"

#include "placement.h"
#include "scene/skeletons.h"

#include <algorithm>
#include <set>

namespace cgscene::worker {
namespace {

/// Vertices without weights stay with their mesh in other formats, and collapse in glTF. Readers bind them to the
/// joint after the skin's last, which is added here.
void addRestJoints(Scene& scene) {
    const std::vector<int> roots = rootsOfNodes(scene);
    const std::vector<Affine> worlds = worldMatrices(scene);
    const Table<Skin> given = scene.skins;
    const auto attachments = scene.attachments;
    std::set<int> extended;
    for (const auto& [node, attached] : *attachments) {
        if (attached.skin < 0)
            continue;
        Skin skin = given[attached.skin];
        if (scene.meshes[scene.meshIndices[node]]->jointCount() <= std::ssize(skin.joints))
            continue;
        const int root = roots[skin.joints.front()];
        int joint = roots[node] == root ? node : root;
        if (std::ranges::count(skin.joints, joint) > 0)
            joint = scene.addNode(scene.names[node] + " unweighted", joint);
        const Affine& jointWorld = worlds[joint < std::ssize(worlds) ? joint : scene.parents[joint]];
        skin.joints.push_back(joint);
        skin.inverseBinds.push_back(isSingular(jointWorld) ? Affine(1) : compose(inverse(jointWorld), worlds[node]));
        if (extended.insert(attached.skin).second)
            scene.skins.edit()[attached.skin] = std::move(skin);
        else
            scene.attachments.edit()[node].skin = append(scene.skins, std::move(skin));
    }
}

bool isFinite(const Array<float>& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

/// Several formats let a clip drive a property twice, or the weights of a node that has no morph targets.
void dropUnusableChannels(Animation& animation, const Scene& scene, Job& job) {
    std::set<std::pair<int, Channel::Property>> driven;
    std::erase_if(animation.channels, [&](const Channel& channel) {
        if (!isFinite(channel.times) || !isFinite(channel.values)) {
            job.warn(Code::IgnoredData,
                     tr("Animation of {} is left out: its keys are not all numbers.", scene.nodeLabel(channel.node)),
                     {channel.node});
            return true;
        }
        return channel.times.empty() || channel.values.empty() ||
               !driven.emplace(channel.node, channel.property).second;
    });
}

/// glTF has no negative time. All clips move by the same amount, so that they stay in step.
void startAtZeroOrLater(Scene& scene) {
    float earliest = 0;
    for (const Animation& animation : scene.animations) {
        for (const Channel& channel : animation.channels)
            earliest = std::min(earliest, std::ranges::min(channel.times));
    }
    for (int index = 0; earliest < 0 && index < scene.animations.size(); ++index) {
        for (Channel& channel : scene.animations.edit()[index].channels) {
            std::vector<float> times;
            for (const float time : channel.times)
                times.push_back(time - earliest);
            channel.times = std::move(times);
        }
    }
}

void repairAnimations(Scene& scene, Job& job) {
    for (Animation& animation : scene.animations.edit())
        dropUnusableChannels(animation, scene, job);
    std::erase_if(scene.animations.edit(), [](const Animation& animation) { return animation.channels.empty(); });
    startAtZeroOrLater(scene);
    for (Animation& animation : scene.animations.edit()) {
        for (Channel& channel : animation.channels) {
            // glTF animates only nodes that are given as parts.
            const Transform& local = scene.locals[channel.node];
            if (local.givenMatrix() && !isSheared(local.affine()))
                scene.locals.edit()[channel.node] = local.parts();
        }
    }
}

/// A map that is packed later may name coordinates that some mesh of its material lacks.
void keepLooseMapsOnGivenUvs(const Scene& scene, Job& job) {
    std::vector<int> fewestSets(scene.materials.size(), std::numeric_limits<int>::max());
    for (const MeshPtr& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh->primitives()) {
            if (primitive.material >= 0)
                fewestSets[primitive.material] = std::min<int>(fewestSets[primitive.material], primitive.uvs.size());
        }
    }
    std::erase_if(job.looseMaps, [&](const LooseMap& map) {
        if (fewestSets[map.material] == 0)
            job.warn(Code::IgnoredData, tr("Maps of the material \"{}\" are left out: a mesh that has it has no "
                                           "texture coordinates.",
                                           scene.materials[map.material].name));
        return fewestSets[map.material] == 0;
    });
    for (LooseMap& map : job.looseMaps)
        map.uvSet = map.uvSet < fewestSets[map.material] ? map.uvSet : 0;
}

} // namespace

void repair(Scene& scene, Job& job) {
    if (!scene.skins.empty()) {
        if (!joinSkeletons(scene).empty())
            job.note(Code::AdaptedScene,
                     tr("The joints of a skin had no common root, so they were grouped as \"Skeleton\"."));
        addRestJoints(scene);
    }
    repairAnimations(scene, job);
    keepLooseMapsOnGivenUvs(scene, job);
}

} // namespace cgscene::worker
