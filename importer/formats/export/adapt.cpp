#include "adapt.h"

#include "formats/loosemaps.h"
#include "losses.h"
#include "scene/capacity.h"
#include "scene/shear.h"
#include "scene/skeletons.h"
#include "scene/usable.h"
#include "source.h"

#include <algorithm>
#include <set>
#include <utility>

namespace cgscene {
namespace {

class Adapter {
public:
    Adapter(const Evaluation& evaluation, const Format& format, Exported& result)
        : m_evaluation(evaluation), m_scene(evaluation.scene()), m_format(format), m_result(result) {}

    Scene run(const ExportOptions& options) {
        if (!keepsSource(m_format, m_scene))
            m_scene.source = nullptr;
        if (keeps(Textures))
            checkTextures(options.dropMissingTextures);
        bakePoses();
        if (!keeps(GpuInstances) && keeps(Hierarchy))
            expandInstances();
        stripMeshes();
        stripMaterials();
        stripAttachments();
        if (!keeps(Shear) && keeps(Hierarchy))
            removeShear();
        if (keeps(Skins))
            giveSkinsOneRoot();
        return std::move(m_scene);
    }

private:
    bool keeps(Feature feature) const { return m_format.keeps & feature; }

    /// The scene as it was read, if its document is going to be patched.
    const Scene* original() const {
        const auto* source = dynamic_cast<const gltf::Source*>(m_scene.source.get());
        return source ? &source->original : nullptr;
    }

    std::string names(const std::vector<int>& nodes) const {
        std::vector<std::string> labels(nodes.size());
        std::ranges::transform(nodes, labels.begin(), [&](int node) { return m_scene.nodeLabel(node); });
        return listed(labels);
    }

    void note(std::string message, std::vector<int> nodes) {
        m_result.diagnostics.push_back({Code::AdaptedScene, std::move(message), std::move(nodes), 0, Severity::Info});
    }

    void checkTextures(bool drop) {
        const Usage usage(m_scene);
        const std::set<int> loose = missingLooseMaps(m_evaluation.scene());
        std::vector<std::string> missing;
        for (int index = 0; index < m_scene.images.size(); ++index) {
            // A source document carries all its images along, and some are used only by its extensions.
            if (m_scene.images[index].missing() && (usage.images[index] || original() || loose.contains(index)))
                missing.push_back(fmt::format("\"{}\"", m_scene.images[index].path));
        }
        const std::string count = counted(std::ssize(missing), tr("missing texture"), tr("missing textures"));
        if (!missing.empty() && !drop)
            fail(Code::MissingTexture, tr("The export would lack {}: {}. Say where to look with --search-path, or "
                                          "export without by --drop-missing-textures.",
                                          count, listed(missing)));
        if (!missing.empty())
            m_result.losses.push_back({"missing-textures", std::ssize(missing), count});
    }

    /// A mesh with a skin or morph targets that the format lacks is replaced by what its node draws.
    void bakePoses() {
        if (keeps(Skins) && keeps(Morphs))
            return;
        std::map<const Mesh*, int> morphed;
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            const Drawing drawn = m_evaluation.drawing(node);
            if (!drawn.mesh || drawn.mesh == m_scene.meshes[m_scene.meshIndices[node]])
                continue;
            const Mesh& mesh = *m_scene.meshes[m_scene.meshIndices[node]];
            const bool skinned = mesh.jointCount() > 0 && m_scene.attachmentsOf(node).skin >= 0;
            if ((!skinned || keeps(Skins)) && (mesh.targetCount() == 0 || keeps(Morphs)))
                continue;
            if (!skinned && !morphed.contains(drawn.mesh.get()))
                morphed[drawn.mesh.get()] = append(m_scene.meshes, drawn.mesh);
            m_scene.meshIndices.edit()[node] =
                skinned ? append(m_scene.meshes, inSpaceOf(node, drawn)) : morphed[drawn.mesh.get()];
            Attachments& attached = m_scene.attachments.edit()[node];
            attached.skin = -1;
            attached.weights.clear();
            if (skinned)
                attached.instances = {};
        }
    }

    MeshPtr inSpaceOf(int node, const Drawing& drawn) const {
        if (isSingular(m_evaluation.world(node)))
            fail(Code::NotRepresentable,
                 tr("The pose of {} cannot be baked, because the node is scaled to nothing.", m_scene.nodeLabel(node)),
                 {node});
        MeshData data = drawn.mesh->data();
        for (Primitive& primitive : data.primitives)
            primitive = transformed(primitive, compose(inverse(m_evaluation.world(node)), drawn.placements.front()));
        return makeMesh(std::move(data));
    }

    void expandInstances() {
        std::vector<int> expanded;
        std::map<int, std::pair<int, int>> children;
        const auto before = m_scene.attachments;
        for (const auto& [node, attached] : before) {
            if (attached.instances.empty() || m_scene.meshIndices[node] < 0)
                continue;
            if (m_scene.nodeCount() + attached.instances.size() > capacity::nodes)
                fail(Code::TooLarge,
                     tr("With its instances as nodes, the scene passes the limit of {}.",
                        counted(capacity::nodes, tr("node"), tr("nodes"))),
                     {node});
            children[node] = {m_scene.nodeCount(), m_scene.nodeCount() + int(attached.instances.size())};
            for (std::size_t i = 0; i < attached.instances.size(); ++i) {
                const int instance = m_scene.addNode(fmt::format("{}_{}", m_scene.names[node], i), node,
                                                     m_scene.meshIndices[node], attached.instances[i]);
                if (!attached.weights.empty())
                    m_scene.attachments.edit()[instance].weights = attached.weights;
            }
            m_scene.meshIndices.edit()[node] = -1;
            m_scene.attachments.edit()[node].instances = {};
            expanded.push_back(node);
        }
        if (expanded.empty())
            return;
        handDownWeights(children);
        note(tr("The GPU instances of {} become child nodes.", names(expanded)), expanded);
    }

    /// Gives the animated morph weights of nodes to the ranges of nodes that now draw their meshes.
    void handDownWeights(const std::map<int, std::pair<int, int>>& children) {
        for (Animation& animation : m_scene.animations.edit()) {
            for (Channel& channel : std::exchange(animation.channels, {})) {
                const auto found =
                    channel.property == Channel::Property::Weights ? children.find(channel.node) : children.end();
                const auto [first, end] =
                    found == children.end() ? std::pair(channel.node, channel.node + 1) : found->second;
                for (channel.node = first; channel.node < end; ++channel.node)
                    animation.channels.push_back(channel);
            }
        }
    }

    /// Returns whether anything went.
    bool strip(MeshData& data) const {
        bool changed = std::erase_if(data.primitives, [&](const Primitive& primitive) {
                           return (primitive.topology == Topology::Points && !keeps(Points)) ||
                                  (primitive.topology == Topology::Lines && !keeps(Lines));
                       }) > 0;
        const auto clear = [&](Feature feature, auto& values) {
            changed |= !keeps(feature) && !values.empty();
            if (!keeps(feature))
                values = {};
        };
        for (Primitive& primitive : data.primitives) {
            clear(VertexColors, primitive.colors);
            clear(Skins, primitive.influences);
            clear(Morphs, primitive.targets);
        }
        clear(Morphs, data.weights);
        clear(Morphs, data.targetNames);
        clear(Properties, data.properties);
        return changed;
    }

    void stripMeshes() {
        for (int index = 0; !original() && index < m_scene.meshes.size(); ++index) {
            if (MeshData data = m_scene.meshes[index]->data(); strip(data))
                m_scene.meshes.edit()[index] = makeMesh(std::move(data));
        }
    }

    void stripMaterials() {
        for (int index = 0; index < m_scene.materials.size(); ++index) {
            Material material = original() ? m_scene.materials[index] : usable(m_scene.materials[index]);
            for (int slot = 0; slot < Material::SlotCount; ++slot) {
                Texture& texture = material.textures[slot];
                const bool isPbr = slot == Material::MetallicRoughness || slot == Material::Occlusion;
                if (texture && (!keeps(isPbr ? PbrMaps : Textures) || m_scene.images[texture.image].missing()))
                    texture = {};
            }
            if (!keeps(Properties))
                material.properties.clear();
            if (material != m_scene.materials[index])
                m_scene.materials.edit()[index] = material;
        }
    }

    void stripAttachments() {
        if (original())
            return;
        for (Lens& lens : m_scene.lenses.edit())
            lens = usable(lens);
        for (Light& light : m_scene.lights.edit())
            light = usable(light);
        for (auto& [node, attached] : m_scene.attachments.edit()) {
            attached.lens = keeps(Lenses) ? attached.lens : -1;
            attached.light = keeps(Lights) ? attached.light : -1;
            attached.skin = keeps(Skins) ? attached.skin : -1;
            if (!keeps(Properties))
                attached.properties.clear();
        }
        if (!keeps(Properties))
            m_scene.properties.clear();
        if (!keeps(Skins))
            m_scene.skins = {};
        if (!keeps(Animations))
            m_scene.animations = {};
    }

    bool hasNewShear(int node) const {
        const Transform& local = m_scene.locals[node];
        if (!local.givenMatrix() || !isSheared(local.affine()))
            return false;
        // What a source document had already is copied as it was.
        return !original() || m_scene.origins[node] < 0 || original()->locals[m_scene.origins[node]] != local;
    }

    void removeShear() {
        std::set<int> moving;
        for (const Animation& animation : m_scene.animations) {
            for (const Channel& channel : animation.channels) {
                if (channel.property != Channel::Property::Weights)
                    moving.insert(channel.node);
            }
        }
        std::vector<int> split, straightened;
        for (int node = 0, count = m_scene.nodeCount(); node < count; ++node) {
            if (!hasNewShear(node))
                continue;
            // Keys replace a node's translation, rotation and scale, so a parent could not take over a part of them.
            if (moving.contains(node)) {
                m_scene.locals.edit()[node] = m_scene.locals[node].parts();
                straightened.push_back(node);
                continue;
            }
            const auto [outer, inner] = splitShear(m_scene.locals[node].affine());
            const int holder = m_scene.addNode(m_scene.names[node] + "_shear", m_scene.parents[node], -1, outer);
            m_scene.parents.edit()[node] = holder;
            m_scene.locals.edit()[node] = inner;
            split.push_back(node);
        }
        if (!split.empty())
            note(tr("{} has no shear, so a new parent keeps the shape of {}.", m_format.name, names(split)), split);
        if (!straightened.empty())
            m_result.losses.push_back(
                {"shear", std::ssize(straightened), tr("the shear of the animated {}", names(straightened))});
    }

    void giveSkinsOneRoot() {
        if (m_scene.skins.empty() || (original() && original()->parents.sharesDataWith(m_scene.parents)))
            return;
        if (const std::vector<int> roots = joinSkeletons(m_scene); !roots.empty())
            note(tr("The joints of a skin must have one root, so {} get a new parent.", names(roots)), roots);
    }

    const Evaluation& m_evaluation;
    Scene m_scene;
    const Format& m_format;
    Exported& m_result;
};

} // namespace

EvaluationPtr adapted(const EvaluationPtr& evaluation, const Format& format, const ExportOptions& options,
                      Exported& result) {
    Scene scene = Adapter(*evaluation, format, result).run(options);
    const Scene& before = evaluation->scene();
    // A source document is adapted in these only.
    const bool unchanged = scene.source && (format.keeps & SourceData) &&
                           scene.parents.sharesDataWith(before.parents) && scene.locals.sharesDataWith(before.locals) &&
                           scene.materials.sharesDataWith(before.materials);
    const EvaluationPtr stripped = unchanged ? evaluation : evaluate(std::move(scene));
    return format.fit ? evaluate(format.fit(*stripped, options.bake)) : stripped;
}

} // namespace cgscene
