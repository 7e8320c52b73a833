// The edits that keep some of the nodes: deleting and extracting.

#include "editframes.h"
#include "edits.h"
#include "parallel.h"

#include <algorithm>

namespace cgscene {

using namespace edits;

namespace {

template <class T>
void keepRows(Column<T>& column, const std::vector<int>& kept) {
    Buffer<T> values(kept.size());
    parallelFor(kept.size(), 16384, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row)
            values[row] = column[kept[row]];
    });
    column = std::move(values);
}

/// A node whose parent is not kept becomes a root, and a skin that loses a joint is emptied.
void keepNodes(Scene& scene, const std::vector<std::uint8_t>& keep) {
    std::vector<int> kept, newIndex(keep.size(), -1);
    for (int node = 0; node < std::ssize(keep); ++node) {
        if (keep[node]) {
            newIndex[node] = int(kept.size());
            kept.push_back(node);
        }
    }
    if (kept.size() == keep.size())
        return;
    if (scene.origins.size() == scene.nodeCount())
        keepRows(scene.origins, kept);
    keepRows(scene.names, kept);
    keepRows(scene.meshIndices, kept);
    keepRows(scene.locals, kept);
    keepRows(scene.parents, kept);
    for (int& parent : scene.parents.edit())
        parent = parent < 0 ? -1 : newIndex[parent];

    std::map<int, Attachments> attachments;
    for (const auto& [node, attached] : scene.attachments) {
        if (keep[node])
            attachments.emplace_hint(attachments.end(), newIndex[node], attached);
    }
    if (!scene.attachments.empty())
        scene.attachments = std::move(attachments);
    for (int index = 0; index < scene.skins.size(); ++index) {
        Skin& skin = scene.skins.edit()[index];
        for (int& joint : skin.joints)
            joint = newIndex[joint];
        if (std::ranges::count(skin.joints, -1) > 0)
            skin = {skin.name};
    }
    for (int index = 0; index < scene.animations.size(); ++index) {
        std::vector<Channel>& channels = scene.animations.edit()[index].channels;
        std::erase_if(channels, [&](const Channel& channel) { return !keep[channel.node]; });
        for (Channel& channel : channels)
            channel.node = newIndex[channel.node];
    }
}

/// Builds a table of just the entries that are asked for, in their old order.
template <class T, class ForEachUse>
void keepUsed(Table<T>& table, const ForEachUse& forEachUse) {
    std::vector<int> newIndex(table.size(), -1);
    forEachUse([&](int& index) {
        if (index >= 0)
            newIndex[index] = 0;
    });
    std::vector<T> used;
    for (int index = 0; index < table.size(); ++index) {
        if (newIndex[index] == 0) {
            newIndex[index] = int(used.size());
            used.push_back(table[index]);
        }
    }
    forEachUse([&](int& index) { index = index < 0 ? -1 : newIndex[index]; });
    table = std::move(used);
}

void dropUnusedMaterials(Scene& scene) {
    std::vector<MeshData> meshes;
    for (const MeshPtr& mesh : scene.meshes)
        meshes.push_back(mesh->data());
    keepUsed(scene.materials, [&](const auto& use) {
        for (MeshData& mesh : meshes) {
            for (Primitive& primitive : mesh.primitives)
                use(primitive.material);
        }
    });
    std::vector<MeshPtr>& table = scene.meshes.edit();
    parallelFor(meshes.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (!std::ranges::equal(meshes[i].primitives, table[i]->primitives(), {}, &Primitive::material,
                                    &Primitive::material))
                table[i] = makeMesh(std::move(meshes[i]));
        }
    });
}

void dropUnusedResources(Scene& scene) {
    const auto attached = [&](int Attachments::*field) {
        return [&scene, field](const auto& use) {
            for (auto& entry : scene.attachments.edit())
                use(entry.second.*field);
        };
    };
    keepUsed(scene.lenses, attached(&Attachments::lens));
    keepUsed(scene.lights, attached(&Attachments::light));
    keepUsed(scene.skins, attached(&Attachments::skin));
    keepUsed(scene.meshes, [&](const auto& use) { std::ranges::for_each(scene.meshIndices.edit(), use); });
    dropUnusedMaterials(scene);
    keepUsed(scene.images, [&](const auto& use) {
        for (Material& material : scene.materials.edit()) {
            for (Texture& texture : material.textures)
                use(texture.image);
        }
    });
    std::erase_if(scene.animations.edit(), [](const Animation& animation) { return animation.channels.empty(); });
}

/// The selection, and the nodes that it cannot be placed without: the skeletons of its skins, and the ancestors of an
/// animated node whose keys could not take their transform over.
std::vector<std::uint8_t> withSupports(const Evaluation& evaluation, const std::vector<std::uint8_t>& selected) {
    const Scene& scene = evaluation.scene();
    std::vector<std::uint8_t> keep = selected, chained(selected.size());
    const auto keepChain = [&](int node) {
        for (; node >= 0 && !chained[node]; node = scene.parents[node])
            keep[node] = chained[node] = 1;
    };
    for (const auto& [node, attached] : scene.attachments) {
        if (!selected[node] || attached.skin < 0)
            continue;
        const std::vector<int>& joints = scene.skins[attached.skin].joints;
        const bool whole = std::ranges::all_of(joints, [&](int joint) { return selected[joint] != 0; });
        // Joints that would become separate roots keep the ancestor that they share.
        const auto cutOff = [&](int joint) { return scene.parents[joint] >= 0 && !selected[scene.parents[joint]]; };
        if (!whole || std::ranges::count_if(joints, cutOff) > 1)
            std::ranges::for_each(joints, keepChain);
    }
    for (const auto& [node, rotates] : animatedNodes(scene)) {
        const int parent = scene.parents[node];
        if (selected[node] && parent >= 0 && !selected[parent] &&
            !keysCanFollow(evaluation.world(parent), scene.locals[node], rotates))
            keepChain(parent);
    }
    return keep;
}

/// Leaves the nodes that are not selected nothing but their place.
void strip(Scene& scene, const std::vector<std::uint8_t>& selected) {
    Buffer<int>& meshes = scene.meshIndices.edit();
    for (int node = 0; node < scene.nodeCount(); ++node)
        meshes[node] = selected[node] ? meshes[node] : -1;
    std::erase_if(scene.attachments.edit(), [&](const auto& entry) { return !selected[entry.first]; });
    for (Animation& animation : scene.animations.edit()) {
        std::erase_if(animation.channels, [&](const Channel& channel) {
            return channel.property == Channel::Property::Weights && !selected[channel.node];
        });
    }
}

} // namespace

Scene withoutNodes(const Evaluation& evaluation, std::span<const int> nodes) {
    Scene scene = evaluation.scene();
    std::vector<std::uint8_t> keep = subtreeFlags(evaluation, nodes);
    for (std::uint8_t& flag : keep)
        flag ^= 1;
    for (const auto& [node, attached] : scene.attachments) {
        if (!keep[node] || attached.skin < 0)
            continue;
        for (const int joint : scene.skins[attached.skin].joints) {
            if (!keep[joint])
                fail(Code::RefusedEdit,
                     tr("{} is a joint that the mesh of {} is skinned to. Delete them together, or keep the joint.",
                        scene.nodeLabel(joint), scene.nodeLabel(node)),
                     {joint, node});
        }
    }
    keepNodes(scene, keep);
    return scene;
}

Scene extracted(const Evaluation& evaluation, std::span<const int> nodes) {
    Scene scene = evaluation.scene();
    const std::vector<std::uint8_t> selected = subtreeFlags(evaluation, nodes);
    const std::vector<std::uint8_t> keep = withSupports(evaluation, selected);
    prepend(scene, topsOf(scene, keep),
            [&](int node) { return worldOrIdentity(evaluation, evaluation.scene().parents[node]); });
    strip(scene, selected);
    keepNodes(scene, keep);
    scene.source = nullptr;
    dropUnusedResources(scene);
    return scene;
}

} // namespace cgscene
