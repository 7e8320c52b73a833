#include "fbxwriter.h"

#include "formats/flat/portable.h"
#include "formats/formats.h"
#include "layout.h"

namespace cgscene {

using namespace fbxwriter;

Scene fitFbx(const Evaluation& evaluation, bool /*bake*/) {
    Scene scene = withPortableLooks(evaluation.scene(), Tints | VertexAlpha);
    const Layout layout(evaluation);
    std::map<int, int> movedMeshes;
    for (int node = 0; node < evaluation.nodeCount(); ++node) {
        const std::vector<Role> roles = layout.roles(node);
        for (const Role role : std::span(roles).subspan(1)) {
            const int child = scene.addNode(fmt::format("{}_{}", scene.names[node], lowerCase(subtypeOf(role))), node);
            Attachments &from = scene.attachments.edit()[node], &to = scene.attachments.edit()[child];
            if (role == Role::Camera) {
                std::swap(from.lens, to.lens);
            } else if (role == Role::Light) {
                std::swap(from.light, to.light);
            } else {
                std::swap(scene.meshIndices.edit()[node], scene.meshIndices.edit()[child]);
                std::swap(from.skin, to.skin);
                std::swap(from.weights, to.weights);
                movedMeshes[node] = child;
            }
        }
    }
    for (Animation& animation : scene.animations.edit()) {
        for (Channel& channel : animation.channels) {
            if (channel.property == Channel::Property::Weights && movedMeshes.contains(channel.node))
                channel.node = movedMeshes[channel.node];
        }
    }
    return scene;
}

} // namespace cgscene
