#pragma once

#include "scene/evaluation.h"

#include <algorithm>

namespace cgscene::test {

/// Sums over a scene that do not depend on how a format orders, splits or places things. The key lists the losses
/// of which any one explains a change in that sum.
class Facts : public std::map<std::string, double> {
public:
    explicit Facts(const Evaluation& evaluation) : m_scene(evaluation.scene()) {
        add("properties scene-properties", !m_scene.properties.empty());
        add("animation", m_scene.animations.size());
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            addAttachments(m_scene.attachmentsOf(node));
            if (m_scene.meshIndices[node] >= 0)
                addMesh(node, double(evaluation.drawing(node).placements.size()));
        }
    }

private:
    void add(const std::string& losses, double value) { (*this)[losses] += value; }

    void addAttachments(const Attachments& attached) {
        add("properties", !attached.properties.empty());
        add("skins", attached.skin >= 0);
        if (attached.lens >= 0) {
            const Lens& lens = m_scene.lenses[attached.lens];
            add("cameras", lens.nearDistance + (lens.orthographic ? 9 + lens.halfHeight : lens.fovY));
            add("cameras open-cameras", lens.aspect + lens.farDistance);
        }
        if (attached.light >= 0) {
            const Light& light = m_scene.lights[attached.light];
            const bool isSpot = light.kind == Light::Kind::Spot;
            add("lights", int(light.kind) + std::log(light.intensity * light.color.g) + isSpot * light.outerAngle);
            add("lights light-falloff",
                (light.kind != Light::Kind::Directional) * light.range + isSpot * light.innerAngle);
        }
    }

    void addMesh(int node, double copies) {
        const Mesh& mesh = *m_scene.meshes[m_scene.meshIndices[node]];
        add("morphs", copies * mesh.targetCount());
        add("properties (of meshes)", copies * !mesh.data().properties.empty());
        add("names mesh-names", copies * mesh.name().starts_with("Mesh "));
        for (const Primitive& primitive : mesh.primitives()) {
            const std::array<std::string, 3> kinds{"points ", "lines ", ""};
            const std::string& kind = kinds[int(primitive.topology) - 1];
            const double corners = copies * double(primitive.indices.size());
            add(kind, corners);
            addVertices(primitive, kind, copies);
            if (primitive.material >= 0 && m_scene.materials[primitive.material].name.starts_with("Paint"))
                addMaterial(primitive, kind + "materials ", corners);
        }
    }

    void addVertices(const Primitive& primitive, const std::string& kind, double copies) {
        const std::string loose = kind.empty() ? "" : kind + "point-attributes ";
        const Array<glm::vec3>& normals = primitive.normals;
        // The normals that a writer adds are the same all over an element.
        const auto isGiven = [&](std::size_t i) {
            const std::size_t first = i - i % std::max(int(primitive.topology), 2);
            return !normals.empty() && normals[primitive.indices[first]] != normals[primitive.indices[first + 1]];
        };
        for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
            const std::uint32_t vertex = primitive.indices[i];
            add(loose + "normals", copies * isGiven(i));
            add(kind + "normals tangents", copies * !primitive.tangents.empty());
            for (std::size_t set = 0; set < primitive.uvs.size(); ++set)
                add(loose + (set == 0 ? "uvs" : "uvs uv-sets"), copies * primitive.uvs[set][vertex].x);
            const glm::vec4 color = primitive.colors.empty() ? glm::vec4(1) : primitive.colors[vertex];
            add(kind + "vertex-colors", copies * (1 - color.r));
            add(kind + "vertex-colors vertex-alpha", copies * (1 - color.a));
        }
    }

    void addMaterial(const Primitive& primitive, const std::string& whole, double corners) {
        const Material& material = m_scene.materials[primitive.material];
        const auto& textures = material.textures;
        const bool blends = material.alphaMode != AlphaMode::Opaque;
        add(whole + "(metal and roughness)", corners * (material.metallic + material.roughness));
        add(whole + "(opacity)", corners * (blends ? material.baseColor.a : 1));
        add(whole + (textures[Material::BaseColor] ? "tints" : "(colour)"), corners * material.baseColor.g);
        add(whole + (textures[Material::Emissive] ? "tints" : "(emission)"), corners * material.emissive.g);
        add(whole + "culling mixed-culling", corners * material.doubleSided);
        add(whole + "finishes",
            corners * (material.transmission + float(material.unlit + (material.alphaMode == AlphaMode::Mask))));
        add(whole + "finishes vertex-alpha vertex-blending",
            corners *
                (blends && std::ranges::any_of(primitive.colors, [](const glm::vec4& color) { return color.a < 1; })));
        add(whole + "properties", corners * !material.properties.empty());
        for (int slot = 0; slot < Material::SlotCount; ++slot) {
            const bool isPbr = slot == Material::MetallicRoughness || slot == Material::Occlusion;
            add(whole + (isPbr ? "maps" : "textures"), corners * bool(textures[slot]));
            add(whole + (isPbr ? "maps" : "texture-settings"),
                corners * (int(textures[slot].wrapU) + textures[slot].nearest));
        }
    }

    const Scene& m_scene;
};

} // namespace cgscene::test
