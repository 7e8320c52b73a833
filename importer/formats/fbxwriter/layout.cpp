#include "layout.h"

#include <set>

namespace cgscene::fbxwriter {

Layout::Layout(const Evaluation& evaluation) : evaluation(evaluation), scene(evaluation.scene()) {
    findGeometries();
    findJoints();
}

void Layout::findGeometries() {
    std::set<int> morphing;
    for (const Animation& animation : scene.animations) {
        for (const Channel& channel : animation.channels) {
            if (channel.property == Channel::Property::Weights)
                morphing.insert(channel.node);
        }
    }
    std::vector<int> shared(scene.meshes.size(), -1);
    geometryOf.assign(scene.nodeCount(), -1);
    for (int node = 0; node < scene.nodeCount(); ++node) {
        const int mesh = scene.meshIndices[node];
        if (mesh < 0 || scene.meshes[mesh]->primitives().empty())
            continue;
        const bool needsOwn = skinOf(node) || !scene.attachmentsOf(node).weights.empty() || morphing.contains(node);
        int& number = needsOwn ? geometryOf[node] : shared[mesh];
        if (number < 0) {
            number = int(geometries.size());
            Geometry& geometry = geometries.emplace_back(Geometry{mesh, node});
            std::set<int> seen;
            for (const Primitive& primitive : scene.meshes[mesh]->primitives()) {
                if (seen.insert(primitive.material).second)
                    geometry.materials.push_back(primitive.material);
            }
        }
        geometryOf[node] = number;
    }
}

/// A node between two joints is one too, since a skeleton has no gaps.
void Layout::findJoints() {
    m_isJoint.assign(scene.nodeCount(), false);
    for (const Skin& skin : scene.skins) {
        for (const int joint : skin.joints)
            m_isJoint[joint] = true;
    }
    std::vector<bool> leadsToJoint = m_isJoint;
    for (std::size_t left = evaluation.order().size(); left > 0; --left) {
        const int node = evaluation.order()[left - 1];
        if (leadsToJoint[node] && scene.parents[node] >= 0)
            leadsToJoint[scene.parents[node]] = true;
    }
    for (const int node : evaluation.order()) {
        if (leadsToJoint[node] && scene.parents[node] >= 0 && m_isJoint[scene.parents[node]])
            m_isJoint[node] = true;
    }
}

std::vector<Role> Layout::roles(int node) const {
    const Attachments& attachments = scene.attachmentsOf(node);
    std::vector<Role> found;
    for (const auto& [has, role] : {std::pair{isJoint(node), Role::Joint},
                                    {geometryOf[node] >= 0, Role::Mesh},
                                    {attachments.lens >= 0, Role::Camera},
                                    {attachments.light >= 0, Role::Light}}) {
        if (has)
            found.push_back(role);
    }
    if (found.empty())
        found.push_back(Role::Null);
    return found;
}

glm::dmat3 Layout::axes(int node) const {
    const glm::dvec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    const Attachments& attachments = scene.attachmentsOf(node);
    return attachments.lens >= 0 ? glm::dmat3(-z, y, x) : attachments.light >= 0 ? glm::dmat3(x, z, -y) : glm::dmat3(1);
}

Trs Layout::inFileAxes(int node, const Trs& local) const {
    const glm::dmat3 own = axes(node), fromParent = glm::transpose(axes(scene.parents[node]));
    const auto along = [&](int axis) { return glm::dot(glm::abs(own[axis]), local.scale); };
    return {fromParent * local.translation,
            glm::quat_cast(fromParent) * local.rotation * glm::quat_cast(own),
            {along(0), along(1), along(2)}};
}

Affine Layout::worldInFile(int node) const {
    return node < 0 ? Affine(1) : compose(evaluation.world(node), Affine(axes(node)));
}

const Skin* Layout::skinOf(int node) const {
    const int skin = scene.attachmentsOf(node).skin, mesh = scene.meshIndices[node];
    return skin >= 0 && mesh >= 0 && scene.meshes[mesh]->jointCount() > 0 ? &scene.skins[skin] : nullptr;
}

} // namespace cgscene::fbxwriter
