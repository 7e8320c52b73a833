#pragma once

#include "formats/images.h"
#include "support/scenes.h"

#include <algorithm>

namespace cgscene::test {

/// A random scene that has each thing of the scene model now and then.
class RichScene {
public:
    explicit RichScene(int seed) : m_random(seed), m_scene(randomForest(m_random, 8)) {
        m_scene.meshes = std::vector{mesh(), mesh()};
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            m_scene.meshIndices.edit()[node] = node < 2 ? node : node < 4 ? pick(2) : -1;
            attach(node, m_scene.attachments.edit()[node]);
        }
        m_scene.properties = properties();
        for (int clips = pick(3); clips > 0; --clips)
            append(m_scene.animations, clip());
    }

    const Scene& scene() const { return m_scene; }

private:
    int pick(int count) { return int(m_random() % count); }
    bool sometimes() { return pick(3) == 0; }
    float real(float least = 0.1F, float most = 0.9F) { return std::uniform_real_distribution(least, most)(m_random); }
    glm::vec3 vector(float least = 0.1F, float most = 0.9F) {
        return {real(least, most), real(least, most), real(least, most)};
    }
    std::string properties() { return sometimes() ? fmt::format(R"({{"part":{}}})", pick(99)) : ""; }

    template <class Make>
    auto values(std::size_t count, const Make& make) {
        std::vector<decltype(make())> result(count);
        std::ranges::generate(result, make);
        return result;
    }

    Texture texture() {
        const glm::u8vec4 color(pick(255), pick(255), 255, 255);
        Texture result{append(m_scene.images, {"map", {}, "image/png", encodePng({1, 1, {color}})})};
        result.wrapU = pick(6) == 0 ? Wrap::Mirror : Wrap::Repeat;
        result.nearest = pick(6) == 0;
        return result;
    }

    int material(bool textured) {
        Material made{.name = fmt::format("Paint {}", m_scene.materials.size()),
                      .baseColor = {vector(), sometimes() ? 1 : real()},
                      .metallic = real(),
                      .roughness = real(),
                      .emissive = sometimes() ? vector(0.1F, 4) : glm::vec3(0),
                      .alphaMode = AlphaMode(pick(3)),
                      .transmission = pick(8) == 0 ? real() : 0,
                      .doubleSided = sometimes(),
                      .unlit = pick(8) == 0,
                      .properties = properties()};
        for (int slot = 0; textured && slot < Material::SlotCount; ++slot) {
            if (sometimes() && (slot != Material::Emissive || made.emissive != glm::vec3(0)))
                made.textures[slot] = texture();
        }
        return append(m_scene.materials, made);
    }

    Primitive primitive(Topology topology, int targets, bool skinned) {
        constexpr std::size_t count = 6;
        const auto direction = [&] { return glm::normalize(vector(-1, 1)); };
        Primitive made{topology, -1, sequentialIndices(count), values(count, [&] { return vector(-1, 1); })};
        if (pick(2))
            made.normals = values(count, direction);
        if (!made.normals.empty() && sometimes())
            made.tangents = values(count, [&] { return glm::vec4(direction(), 1); });
        if (sometimes())
            made.colors = values(count, [&, opaque = pick(2)] { return glm::vec4(vector(), opaque ? 1 : real()); });
        for (int sets = pick(3); sets > 0; --sets)
            made.uvs.emplace_back(values(count, [&] { return glm::vec2(vector()); }));
        for (int sets = skinned ? 1 + pick(2) : 0; sets > 0; --sets)
            made.influences.push_back({values(count, [&] { return glm::u16vec4(pick(3), pick(3), pick(3), 0); }),
                                       values(count, [&] { return glm::vec4(vector(), 0); })});
        for (int target = 0; target < targets; ++target)
            made.targets.push_back({values(count, direction)});
        made.material = sometimes() ? -1 : material(!made.uvs.empty());
        return made;
    }

    MeshPtr mesh() {
        const int targets = pick(3);
        const bool skinned = sometimes();
        MeshData data{fmt::format("Mesh {}", m_random()), {primitive(Topology::Triangles, targets, skinned)}};
        for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
            if (sometimes())
                data.primitives.push_back(primitive(topology, targets, skinned));
        }
        data.weights = values(targets, [&] { return sometimes() ? real() : 0; });
        data.properties = properties();
        return makeMesh(std::move(data));
    }

    void attach(int node, Attachments& attached) {
        attached.properties = properties();
        if (pick(6) == 0)
            attached.lens = append(m_scene.lenses, {"Lens", sometimes(), real(), real(), sometimes() ? 0 : real(1, 2),
                                                    real(), real(10, 99)});
        if (attached.lens >= 0 && !m_scene.lenses[attached.lens].orthographic && sometimes())
            m_scene.lenses.edit()[attached.lens].farDistance = 0;
        if (attached.lens >= 0 && m_scene.lenses[attached.lens].orthographic)
            m_scene.lenses.edit()[attached.lens].aspect = real(0.5, 2);
        if (pick(6) == 0)
            attached.light =
                append(m_scene.lights, {"Light", Light::Kind(pick(3)), vector(), real(1, 500), pick(2) ? 0 : real(1, 9),
                                        pick(2) ? 0 : real(0.1F, 0.4F), real(0.5, 1)});
        const int mesh = m_scene.meshIndices[node];
        const auto placement = [&] { return Trs{vector(-2, 2), rotationFromDegrees(vector(-90, 90))}.affine(); };
        if (mesh >= 0 && m_scene.meshes[mesh]->jointCount() > 0)
            attached.skin = append(m_scene.skins, {"Skin", {5, 6 + pick(2), 4 - pick(2)}, values(3, placement)});
        else if (mesh >= 0 && pick(5) == 0)
            attached.instances = values(2, placement);
    }

    Animation clip() {
        Animation made{sometimes() ? "" : "Act"};
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            const int mesh = m_scene.meshIndices[node], targets = mesh < 0 ? 0 : m_scene.meshes[mesh]->targetCount();
            for (int property = 0; property < 4; ++property) {
                const int width = std::array{3, 4, 3, targets}[property];
                if (width > 0 && (node == 0 || pick(4) == 0))
                    made.channels.push_back(channel(node, Channel::Property(property), width));
            }
        }
        return made;
    }

    Channel channel(int node, Channel::Property property, int width) {
        Channel made{node, property, Channel::Interpolation(pick(3))};
        float time = 0;
        made.times = values(2 + pick(3), [&] { return time += real(); });
        const std::size_t rows =
            made.times.size() * (made.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1);
        if (property == Channel::Property::Rotation)
            made.values = Array<glm::vec4>(values(rows, [&] {
                              return glm::normalize(glm::vec4(vector(-1, 1), real()));
                          })).as<float>();
        else
            made.values = values(rows * width, [&] { return real(0.5, 1.5); });
        return made;
    }

    std::mt19937 m_random;
    Scene m_scene;
};

} // namespace cgscene::test
