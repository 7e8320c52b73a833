#include "losses.h"

#include "formats/flat/portable.h"
#include "formats/flat/weld.h"
#include "formats/formats.h"

#include <algorithm>

namespace cgscene {
namespace {

int pbrMapCount(const Material& material) {
    return bool(material.textures[Material::MetallicRoughness]) + bool(material.textures[Material::Occlusion]);
}

/// Not counting a placement that goes into the coordinates, nor the maps that are lost whole.
std::int64_t texturesWithSettings(Material material) {
    material.textures[Material::MetallicRoughness] = material.textures[Material::Occlusion] = {};
    takePlacement(material);
    return std::ranges::count_if(material.textures,
                                 [](const Texture& texture) { return texture != Texture{texture.image}; });
}

int tintCount(const Material& material) {
    return (material.textures[Material::BaseColor] && glm::vec3(material.baseColor) != glm::vec3(1)) +
           (material.textures[Material::Emissive] && material.emissive != glm::vec3(1));
}

bool hasFinish(const Material& material) {
    return material.transmission > 0 || material.alphaMode == AlphaMode::Mask || material.unlit;
}

bool hasMixedCulling(const Scene& scene, const Mesh& mesh) {
    const auto isCulled = [&](const Primitive& p) {
        return p.material >= 0 && !scene.materials[p.material].doubleSided;
    };
    return std::ranges::any_of(mesh.primitives(), isCulled) && !std::ranges::all_of(mesh.primitives(), isCulled);
}

bool hasVertexAlpha(const Primitive& primitive) {
    return std::ranges::any_of(primitive.colors, [](const glm::vec4& color) { return color.a < 1; });
}

/// Formats from before glTF blend a material only if its opacity or its texture says so.
bool blendsByVerticesAlone(const Scene& scene, const Primitive& primitive) {
    if (primitive.material < 0)
        return false;
    const Material& material = scene.materials[primitive.material];
    return material.alphaMode == AlphaMode::Blend && material.baseColor.a >= 1 &&
           !material.textures[Material::BaseColor] && hasVertexAlpha(primitive);
}

bool hasLooseAttributes(const Primitive& primitive, std::uint32_t keeps) {
    if (primitive.topology == Topology::Points)
        return (keeps & Points) && !(primitive.normals.empty() && primitive.uvs.empty());
    return primitive.topology == Topology::Lines && (keeps & Lines) && !primitive.normals.empty();
}

/// Whether vertices that lie and move together have different normals in a morph target.
bool hasSplitMorphNormals(const Primitive& primitive) {
    if (std::ranges::all_of(primitive.targets, [](const MorphTarget& target) { return target.normals.empty(); }))
        return false;
    Primitive shape{.positions = primitive.positions, .targets = primitive.targets};
    const std::size_t withNormals = findDuplicates(shape).firsts.size();
    for (MorphTarget& target : shape.targets)
        target.normals = {};
    return withNormals > findDuplicates(shape).firsts.size();
}

bool hasFalloff(const Light& light) {
    return (light.kind != Light::Kind::Directional && light.range > 0) ||
           (light.kind == Light::Kind::Spot && light.innerAngle > 0);
}

class Census {
public:
    Census(const Evaluation& evaluation, std::uint32_t keeps)
        : m_evaluation(evaluation), m_scene(evaluation.scene()), m_keeps(keeps), m_usage(m_scene) {}

    std::vector<Loss> take() {
        countAttachments();
        countDetails();
        countStructure();
        countMaterials();
        countGeometry();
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

    /// Of things that the format keeps as a whole.
    void countDetails() {
        const auto loses = [&](Feature detail, Feature whole) { return (m_keeps & whole) && !(m_keeps & detail); };
        if (loses(LightFalloff, Lights))
            lose(LightFalloff, "light-falloff",
                 nodesWith([&](const Attachments& a) { return a.light >= 0 && hasFalloff(m_scene.lights[a.light]); }),
                 tr("light's range or inner cone"), tr("lights' ranges or inner cones"));
        if (loses(OpenLenses, Lenses)) {
            const auto isOpen = [](const Lens& lens) { return lens.farDistance <= 0 || lens.aspect <= 0; };
            lose(OpenLenses, "open-cameras",
                 nodesWith([&](const Attachments& a) { return a.lens >= 0 && isOpen(m_scene.lenses[a.lens]); }),
                 tr("camera's endless depth or free aspect"), tr("cameras' endless depth or free aspect"),
                 tr("100 km and 16:9 stand in"));
        }
        if (loses(MorphNormals, Morphs))
            lose(MorphNormals, "morph-normals", meshesWith(hasSplitMorphNormals),
                 tr("mesh's morph normals at hard edges"), tr("meshes' morph normals at hard edges"));
        if (loses(Finishes, VertexAlpha) && (m_keeps & Materials))
            lose(Finishes, "vertex-blending",
                 meshesWith([&](const Primitive& p) { return blendsByVerticesAlone(m_scene, p); }),
                 tr("mesh's transparency from vertex alpha"), tr("meshes' transparency from vertex alpha"));
        if (loses(Tangents, Normals))
            lose(Tangents, "tangents", meshesWith([](const Primitive& p) { return !p.tangents.empty(); }),
                 tr("mesh's tangents"), tr("meshes' tangents"));
        if (loses(SceneProperties, Properties))
            lose(SceneProperties, "scene-properties", !m_scene.properties.empty(), tr("scene's own custom properties"),
                 {});
        if (loses(MeshNames, Names))
            lose(MeshNames, "mesh-names", meshesNamedApart(), tr("mesh's own name"), tr("meshes' own names"));
    }

    /// Meshes whose name is not that of any node that draws them.
    std::int64_t meshesNamedApart() const {
        std::vector<bool> known(m_scene.meshes.size());
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            if (const int mesh = m_scene.meshIndices[node];
                mesh >= 0 && m_scene.meshes[mesh]->name() == m_scene.names[node])
                known[mesh] = true;
        }
        std::int64_t count = 0;
        for (int mesh = 0; mesh < m_scene.meshes.size(); ++mesh)
            count += m_usage.meshes[mesh] > 0 && !known[mesh] && !m_scene.meshes[mesh]->name().empty();
        return count;
    }

    void countStructure() {
        std::int64_t linked = 0, named = 0;
        for (int node = 0; !(m_keeps & Hierarchy) && node < m_scene.nodeCount(); ++node) {
            const int mesh = m_scene.meshIndices[node];
            linked += mesh < 0 || m_scene.parents[node] >= 0 || m_usage.meshes[mesh] > 1 ||
                      m_evaluation.hasChildren(node) || !m_scene.attachmentsOf(node).instances.empty() ||
                      m_evaluation.world(node) != Affine(1);
            named += !m_scene.names[node].empty();
        }
        lose(Hierarchy, "hierarchy", linked, tr("node's place in the hierarchy"), tr("nodes' places in the hierarchy"),
             tr("transforms are baked"));
        lose(Names, "names", named, tr("name"), tr("names"));
    }

    std::int64_t meshesWith(const std::function<bool(const Primitive&)>& test) const {
        return sumOverMeshes([&](const Mesh& mesh) { return std::ranges::any_of(mesh.primitives(), test); });
    }

    void countMaterials() {
        lose(Materials, "materials", std::ranges::count(m_usage.materials, true), tr("material"), tr("materials"));
        lose(Textures, "textures", std::ranges::count(m_usage.images, true), tr("texture"), tr("textures"));
        if (!(m_keeps & Materials))
            return;
        lose(PbrMaps, "maps", sumOverMaterials(pbrMapCount), tr("metallic-roughness or occlusion map"),
             tr("metallic-roughness or occlusion maps"));
        lose(PbrMaps, "texture-settings", sumOverMaterials(texturesWithSettings), tr("texture's settings"),
             tr("textures' settings"), tr("some of wrapping, filtering, placement and strength"));
        lose(Tints, "tints", sumOverMaterials(tintCount), tr("texture's tint"), tr("textures' tints"));
        lose(Culling, "culling", sumOverMaterials(std::not_fn(&Material::doubleSided)),
             tr("material's back-face culling"), tr("materials' back-face culling"));
        if (m_keeps & Culling) {
            lose(MixedCulling, "mixed-culling",
                 sumOverMeshes([&](const Mesh& mesh) { return hasMixedCulling(m_scene, mesh); }),
                 tr("mesh's back-face culling"), tr("meshes' back-face culling"),
                 tr("where only some materials have it"));
        }
        lose(Finishes, "finishes", sumOverMaterials(hasFinish), tr("material's finish"), tr("materials' finishes"),
             tr("glass, cut-out or unlit"));
    }

    void countGeometry() {
        lose(Normals, "normals", meshesWith([](const Primitive& p) { return !p.normals.empty(); }),
             tr("mesh's normals"), tr("meshes' normals"), tr("faces are flat"));
        lose(Uvs, "uvs", meshesWith([](const Primitive& p) { return !p.uvs.empty(); }),
             tr("mesh's texture coordinates"), tr("meshes' texture coordinates"));
        if (m_keeps & Uvs)
            lose(UvSets, "uv-sets", meshesWith([](const Primitive& p) { return p.uvs.size() > 1; }),
                 tr("mesh's further UV sets"), tr("meshes' further UV sets"));
        lose(VertexColors, "vertex-colors", meshesWith([](const Primitive& p) { return !p.colors.empty(); }),
             tr("mesh's vertex colours"), tr("meshes' vertex colours"));
        if ((m_keeps & VertexColors) && !(m_keeps & VertexAlpha))
            lose(VertexAlpha, "vertex-alpha", meshesWith(hasVertexAlpha), tr("mesh's vertex alpha"),
                 tr("meshes' vertex alpha"));
        lose(LooseAttributes, "point-attributes",
             meshesWith([&](const Primitive& p) { return hasLooseAttributes(p, m_keeps); }),
             tr("mesh's normals or UVs on points and lines"), tr("meshes' normals or UVs on points and lines"));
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
