#include "references.h"

#include <algorithm>

namespace cgscene {
namespace {

bool dangles(int index, int count) {
    return index < -1 || index >= count;
}

void checkMeshes(const Scene& scene, Diagnostics& diagnostics) {
    const int meshCount = scene.meshes.size();
    const std::span<const int> meshIndices = *scene.meshIndices;
    for (int node = 0; node < int(meshIndices.size()); ++node) {
        if (dangles(meshIndices[node], meshCount) &&
            !report(diagnostics,
                    {Code::MissingMesh,
                     tr("The mesh of {} is number {}, but the scene has {}, numbered from 0.", scene.nodeLabel(node),
                        meshIndices[node], counted(meshCount, tr("mesh"), tr("meshes"))),
                     {node}}))
            break;
    }
    for (int index = 0; index < meshCount; ++index) {
        for (const Primitive& primitive : scene.meshes[index]->primitives()) {
            if (dangles(primitive.material, scene.materials.size()))
                report(diagnostics,
                       {Code::BadMesh, tr("The material of {} is number {}, which does not exist.",
                                          label(tr("mesh"), index, scene.meshes[index]->name()), primitive.material)});
        }
    }
}

void checkMaterials(const Scene& scene, Diagnostics& diagnostics) {
    for (int index = 0; index < scene.materials.size(); ++index) {
        for (const Texture& texture : scene.materials[index].textures) {
            if (dangles(texture.image, scene.images.size()) || texture.uvSet < 0)
                report(diagnostics, {Code::Malformed, tr("A texture of {} has an image or UV set that does not exist.",
                                                         label(tr("material"), index, scene.materials[index].name))});
        }
    }
}

void checkAttachments(const Scene& scene, Diagnostics& diagnostics) {
    for (const auto& [node, attached] : scene.attachments) {
        if (dangles(attached.lens, scene.lenses.size()) || dangles(attached.light, scene.lights.size()) ||
            dangles(attached.skin, scene.skins.size())) {
            report(diagnostics, {Code::Malformed,
                                 tr("The camera, light or skin of {} does not exist.", scene.nodeLabel(node)),
                                 {node}});
            continue;
        }
        const int mesh = scene.meshIndices[node];
        if (attached.skin < 0 || mesh < 0 || mesh >= scene.meshes.size())
            continue;
        const int needed = scene.meshes[mesh]->jointCount(), given = int(scene.skins[attached.skin].joints.size());
        if (needed > given)
            report(diagnostics, {Code::BadMesh,
                                 tr("The mesh of {} is weighted to joint {}, but its skin has {}.",
                                    scene.nodeLabel(node), needed - 1, counted(given, tr("joint"), tr("joints"))),
                                 {node}});
    }
}

bool fits(const Channel& channel) {
    const std::size_t keys =
        channel.times.size() * (channel.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1);
    if (keys == 0)
        return false;
    if (channel.property == Channel::Property::Weights)
        return channel.values.size() % keys == 0;
    return channel.values.size() == keys * (channel.property == Channel::Property::Rotation ? 4 : 3);
}

void checkRigs(const Scene& scene, Diagnostics& diagnostics) {
    const auto absent = [&](int node) { return node < 0 || node >= scene.nodeCount(); };
    for (int index = 0; index < scene.skins.size(); ++index) {
        const Skin& skin = scene.skins[index];
        if (std::ranges::any_of(skin.joints, absent))
            report(diagnostics,
                   {Code::MissingNode, tr("A joint of {} does not exist.", label(tr("skin"), index, skin.name))});
        if (skin.inverseBinds.size() != skin.joints.size())
            report(diagnostics, {Code::Malformed, tr("There is not one bind matrix for each joint of {}.",
                                                     label(tr("skin"), index, skin.name))});
    }
    for (int index = 0; index < scene.animations.size(); ++index) {
        const std::string clip = label(tr("animation"), index, scene.animations[index].name);
        for (const Channel& channel : scene.animations[index].channels) {
            if (absent(channel.node))
                report(diagnostics, {Code::MissingNode, tr("A node that {} moves does not exist.", clip)});
            else if (!fits(channel))
                report(diagnostics, {Code::Malformed,
                                     tr("In {}, the keys for {} have {} times but {} numbers.", clip,
                                        scene.nodeLabel(channel.node), channel.times.size(), channel.values.size()),
                                     {channel.node}});
        }
    }
}

} // namespace

void checkReferences(const Scene& scene, Diagnostics& diagnostics) {
    checkMeshes(scene, diagnostics);
    checkMaterials(scene, diagnostics);
    checkAttachments(scene, diagnostics);
    checkRigs(scene, diagnostics);
}

} // namespace cgscene
