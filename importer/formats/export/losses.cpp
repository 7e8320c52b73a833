#include "losses.h"

#include "formats/formats.h"

#include <algorithm>

namespace cgscene {
namespace {

class Census {
public:
    Census(const Evaluation& evaluation, std::uint32_t keeps)
        : m_evaluation(evaluation), m_scene(evaluation.scene()), m_keeps(keeps), m_usage(m_scene) {}

    std::vector<Loss> take() {
        countAttachments();
        countStructure();
        countSurfaces();
        countSourceData();
        return std::move(m_losses);
    }

private:
    void lose(std::uint32_t feature, std::string what, std::int64_t count, const std::string& one,
              const std::string& many, const std::string& remark = {}) {
        if (count > 0 && !(m_keeps & feature))
            m_losses.push_back(
                {std::move(what), count, counted(count, one, many) + (remark.empty() ? "" : " (" + remark + ")")});
    }

    std::int64_t nodesWith(const std::function<bool(const Attachments&)>& test) const {
        return std::ranges::count_if(m_scene.attachments, [&](const auto& entry) { return test(entry.second); });
    }

    std::int64_t sumOverMeshes(const std::function<std::int64_t(const Mesh&)>& count) const {
        std::int64_t sum = 0;
        for (int mesh = 0; mesh < m_scene.meshes.size(); ++mesh)
            sum += m_usage.meshes[mesh] > 0 ? count(*m_scene.meshes[mesh]) : 0;
        return sum;
    }

    std::int64_t sumOverMaterials(const std::function<std::int64_t(const Material&)>& count) const {
        std::int64_t sum = 0;
        for (int material = 0; material < m_scene.materials.size(); ++material)
            sum += m_usage.materials[material] ? count(m_scene.materials[material]) : 0;
        return sum;
    }

    std::int64_t elementCount(Topology topology) const {
        return sumOverMeshes([&](const Mesh& mesh) {
            std::int64_t sum = 0;
            for (const Primitive& primitive : mesh.primitives())
                sum += primitive.topology == topology ? std::int64_t(primitive.elementCount()) : 0;
            return sum;
        });
    }

    void countAttachments() {
        lose(Lights, "lights", nodesWith([](const Attachments& a) { return a.light >= 0; }), tr("light"), tr("lights"));
        lose(Lenses, "cameras", nodesWith([](const Attachments& a) { return a.lens >= 0; }), tr("camera"),
             tr("cameras"));
        lose(Animations, "animation",
             std::ranges::count_if(m_scene.animations, [](const Animation& a) { return !a.channels.empty(); }),
             tr("clip"), tr("clips"));
        lose(Skins, "skins", nodesWith([](const Attachments& a) { return a.skin >= 0; }), tr("skin"), tr("skins"),
             tr("the pose is baked"));
        lose(Morphs, "morphs", sumOverMeshes(&Mesh::targetCount), tr("morph target"), tr("morph targets"),
             tr("the shape is baked"));
        const std::int64_t properties =
            nodesWith([](const Attachments& a) { return !a.properties.empty(); }) +
            sumOverMeshes([](const Mesh& mesh) { return !mesh.data().properties.empty(); }) +
            sumOverMaterials([](const Material& material) { return !material.properties.empty(); }) +
            !m_scene.properties.empty();
        lose(Properties, "properties", properties, tr("set of custom properties"), tr("sets of custom properties"));
    }

    void countStructure() {
        std::int64_t linked = 0, named = 0;
        for (int node = 0; !(m_keeps & Hierarchy) && node < m_scene.nodeCount(); ++node) {
            const int mesh = m_scene.meshIndices[node];
            linked += mesh < 0 || m_scene.parents[node] >= 0 || m_usage.meshes[mesh] > 1 ||
                      m_evaluation.hasChildren(node) || m_evaluation.world(node) != Affine(1);
            named += !m_scene.names[node].empty();
        }
        lose(Hierarchy, "hierarchy", linked, tr("node's place in the hierarchy"), tr("nodes' places in the hierarchy"),
             tr("transforms are baked"));
        lose(Names, "names", named, tr("name"), tr("names"));
    }

    void countSurfaces() {
        lose(Materials, "materials", std::ranges::count(m_usage.materials, true), tr("material"), tr("materials"));
        lose(Textures, "textures", std::ranges::count(m_usage.images, true), tr("texture"), tr("textures"));
        if (m_keeps & Textures) {
            lose(PbrMaps, "maps", sumOverMaterials([](const Material& m) {
                     return bool(m.textures[Material::MetallicRoughness]) + bool(m.textures[Material::Occlusion]);
                 }),
                 tr("metallic-roughness or occlusion map"), tr("metallic-roughness or occlusion maps"));
            lose(PbrMaps, "texture-settings", sumOverMaterials([](const Material& m) {
                     return std::ranges::count_if(
                         m.textures, [](const Texture& texture) { return texture != Texture{texture.image}; });
                 }),
                 tr("texture's settings"), tr("textures' settings"),
                 tr("some of wrapping, filtering, placement and strength"));
        }
        lose(VertexColors, "vertex-colors", sumOverMeshes([](const Mesh& mesh) {
                 return std::ranges::any_of(mesh.primitives(),
                                            [](const Primitive& primitive) { return !primitive.colors.empty(); });
             }),
             tr("mesh's vertex colours"), tr("meshes' vertex colours"));
        lose(Points, "points", elementCount(Topology::Points), tr("point"), tr("points"));
        lose(Lines, "lines", elementCount(Topology::Lines), tr("line"), tr("lines"));
    }

    void countSourceData() {
        if (const SourceDocument* source = m_scene.source.get()) {
            lose(SourceData, "extensions", std::ssize(source->extensions), tr("glTF extension"), tr("glTF extensions"),
                 listed(source->extensions));
            lose(SourceData, "scenes", source->otherScenes, tr("other scene"), tr("other scenes"));
            lose(SourceData, "unused-nodes", source->unusedNodes, tr("node outside the scene"),
                 tr("nodes outside the scene"));
        }
    }

    const Evaluation& m_evaluation;
    const Scene& m_scene;
    std::uint32_t m_keeps;
    Usage m_usage;
    std::vector<Loss> m_losses;
};

} // namespace

Usage::Usage(const Scene& scene)
    : meshes(scene.meshes.size()), materials(scene.materials.size()), images(scene.images.size()) {
    for (const int mesh : scene.meshIndices) {
        if (mesh >= 0)
            ++meshes[mesh];
    }
    for (int mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        for (const Primitive& primitive : scene.meshes[mesh]->primitives()) {
            if (meshes[mesh] > 0 && primitive.material >= 0)
                materials[primitive.material] = true;
        }
    }
    for (int material = 0; material < scene.materials.size(); ++material) {
        for (const Texture& texture : scene.materials[material].textures) {
            if (materials[material] && texture)
                images[texture.image] = true;
        }
    }
}

std::vector<Loss> lossesOf(const Evaluation& evaluation, std::uint32_t keeps) {
    return Census(evaluation, keeps).take();
}

std::string lossSummary(const std::vector<Loss>& losses) {
    std::vector<std::string> phrases(losses.size());
    std::ranges::transform(losses, phrases.begin(), &Loss::message);
    return losses.empty() ? std::string() : tr("Drops {}.", listed(phrases, phrases.size()));
}

} // namespace cgscene
