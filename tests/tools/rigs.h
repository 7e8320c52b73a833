#pragma once

#include "scene/evaluation.h"
#include "support/scenes.h"

namespace cgscene::test {

inline Trs trs(const glm::dvec3& translation, const glm::dvec3& degrees = {}, const glm::dvec3& scale = glm::dvec3(1)) {
    return {translation, rotationFromDegrees(degrees), scale};
}

inline Channel turning(int node) {
    return {node, Channel::Property::Rotation, Channel::Interpolation::Linear, {0, 1}, {0, 0, 0, 1, 0.6F, 0, 0, 0.8F}};
}

inline Channel sliding(int node) {
    return {node,
            Channel::Property::Translation,
            Channel::Interpolation::CubicSpline,
            {0, 1},
            {0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 5, 0, -1, 0, 2, 0, 0, 0}};
}

inline Channel growing(int node) {
    return {node, Channel::Property::Scale, Channel::Interpolation::Linear, {0, 1}, {1, 1, 1, 2, 3, 4}};
}

/// Appends "Rig", with the skinned cube "Body" and the joints "Hips" and "Head", of which the last turns in a clip.
inline void addCharacter(Scene& scene) {
    MeshData data = cube()->data();
    for (Primitive& primitive : data.primitives) {
        std::vector<glm::u16vec4> joints;
        for (const glm::vec3& position : primitive.positions)
            joints.emplace_back(position.y > 0 ? 1 : 0, 0, 0, 0);
        primitive.influences = {{std::move(joints), std::vector<glm::vec4>(primitive.positions.size(), {1, 0, 0, 0})}};
    }
    const int rig = scene.addNode("Rig", -1, -1, trs({3, 0, 0}, {0, 40, 0}));
    const int body = scene.addNode("Body", rig, append(scene.meshes, makeMesh(std::move(data))));
    const int hips = scene.addNode("Hips", rig);
    const int head = scene.addNode("Head", hips, -1, trs({0, 1, 0}));
    scene.attachments.edit()[body].skin =
        append(scene.skins, {"Skin", {hips, head}, {Affine(1), trs({0, -1, 0}).affine()}});
    append(scene.animations, {"Nod", {turning(head)}});
}

} // namespace cgscene::test
