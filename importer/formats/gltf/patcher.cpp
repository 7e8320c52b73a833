#include "scene/hierarchy.h"
#include "schema.h"
#include "writers.h"

#include <algorithm>
#include <set>

namespace cgscene::gltf {
namespace {

/// Carries what differs between two versions of an element into the file's own version, whose other members stay.
void merge(JsonEdit& target, JsonEdit before, JsonEdit after) {
    for (const JsonEdit& member : before.children()) {
        if (!after.find(member.key()))
            target.remove(member.key());
    }
    for (const JsonEdit& member : after.children()) {
        const JsonEdit* old = before.find(member.key());
        if (old && old->raw() == member.raw())
            continue;
        if (old && member.raw().starts_with('{'))
            merge(target[member.key()], *old, member);
        else
            target[member.key()].setRaw(std::string(member.raw()));
    }
}

template <class T>
void mergeTable(const Table<T>& before, const Table<T>& after, std::string (*jsonOf)(const T&),
                const std::function<JsonEdit&()>& array) {
    for (int i = 0; i < before.size(); ++i) {
        if (before[i] != after[i])
            merge(array().children()[i], JsonEdit::owning(jsonOf(before[i])), JsonEdit::owning(jsonOf(after[i])));
    }
}

/// Nothing is renumbered, since extensions and extras may hold indices: new nodes go last, and a deleted one stays as
/// an empty entry that nothing refers to.
class Patcher {
public:
    Patcher(const Scene& scene, const Source& source, Document& document)
        : m_scene(scene), m_source(source), m_original(source.original), m_document(document), m_root(document.root()) {
    }

    void run() {
        const bool sameTree = m_scene.parents.sharesDataWith(m_original.parents);
        const bool sameNodes = sameTree && m_scene.names.sharesDataWith(m_original.names) &&
                               m_scene.locals.sharesDataWith(m_original.locals) &&
                               m_scene.attachments.sharesDataWith(m_original.attachments);
        const bool sameClips = m_scene.animations.sharesDataWith(m_original.animations);
        if (!sameNodes || !sameClips) {
            matchNodes();
            patchNodes();
        }
        if (!sameTree) {
            patchTree();
            patchSkins();
        }
        // Before anything is added to the buffer.
        const std::vector<int> deletedMeshes = sameTree ? std::vector<int>() : meshesOfDeletedNodes();
        if (!deletedMeshes.empty() || (m_document.isGlb() && m_document.filledBufferCount() > 1))
            repack(m_source, deletedMeshes, m_document);
        for (int clip = 0; !sameClips && clip < m_original.animations.size(); ++clip)
            patchAnimation(clip);
        mergeTable(m_original.lenses, m_scene.lenses, lensJson, [&]() -> JsonEdit& { return m_root["cameras"]; });
        mergeTable(m_original.lights, m_scene.lights, lightJson,
                   [&]() -> JsonEdit& { return m_root["extensions"][lightsExtension]["lights"]; });
    }

private:
    JsonEdit& fileNode(int index) { return m_root["nodes"].children()[index]; }

    void matchNodes() {
        m_survivors.assign(m_original.nodeCount(), -1);
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            const int origin = m_scene.origins[node];
            m_fileIndices.push_back(origin >= 0 ? m_source.fileNodes[origin] : m_document.add("nodes", "{}"));
            if (origin >= 0)
                m_survivors[origin] = node;
        }
        for (int origin = 0; origin < m_original.nodeCount(); ++origin) {
            if (m_survivors[origin] < 0) {
                fileNode(m_source.fileNodes[origin]).setRaw("{}");
            }
        }
    }

    static JsonEdit nodeJson(const Scene& scene, int node, bool withTransform) {
        JsonWriter json;
        json.beginObject();
        if (node >= 0) {
            json.field("name", scene.names[node], "").field("mesh", scene.meshIndices[node], -1);
            json.field("weights", scene.attachmentsOf(node).weights, {});
            if (withTransform)
                writeTransform(json, scene.locals[node]);
        }
        return JsonEdit::owning(json.endObject().take());
    }

    void patchNodes() {
        const bool sameAttachments = m_scene.attachments.sharesDataWith(m_original.attachments);
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            const int origin = m_scene.origins[node];
            const bool moved = origin < 0 || m_scene.locals[node] != m_original.locals[origin];
            if (!moved && m_scene.names[node] == m_original.names[origin] &&
                (sameAttachments || m_scene.attachmentsOf(node).weights == m_original.attachmentsOf(origin).weights))
                continue;
            JsonEdit& target = fileNode(m_fileIndices[node]);
            const bool wasMatrix = moved && target.find("matrix");
            for (const std::string_view key : {"matrix", "translation", "rotation", "scale"}) {
                if (wasMatrix)
                    target.remove(key);
            }
            merge(target, nodeJson(m_original, origin, moved && !wasMatrix), nodeJson(m_scene, node, moved));
        }
    }

    /// Keeps the file's order for the entries that stay.
    static void patchList(JsonEdit& owner, std::string_view key, std::span<const int> gone, std::span<const int> come) {
        const std::set<std::int64_t> leaving(gone.begin(), gone.end());
        std::erase_if(owner[key].children(), [&](const JsonEdit& entry) { return leaving.contains(entry.integer()); });
        for (const int node : come)
            owner[key].append(std::to_string(node));
        if (owner[key].children().empty())
            owner.remove(key);
    }

    void patchTree() {
        struct Changes {
            std::vector<int> gone, come;
        };
        std::map<int, Changes> byParent;
        const auto parentNow = [&](int node) {
            return m_scene.parents[node] < 0 ? -1 : m_fileIndices[m_scene.parents[node]];
        };
        const auto parentThen = [&](int origin) {
            return m_original.parents[origin] < 0 ? -1 : m_source.fileNodes[m_original.parents[origin]];
        };
        for (int origin = 0; origin < m_original.nodeCount(); ++origin) {
            if (m_survivors[origin] < 0 || parentNow(m_survivors[origin]) != parentThen(origin))
                byParent[parentThen(origin)].gone.push_back(m_source.fileNodes[origin]);
        }
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            if (m_scene.origins[node] < 0 || parentNow(node) != parentThen(m_scene.origins[node]))
                byParent[parentNow(node)].come.push_back(m_fileIndices[node]);
        }
        for (const auto& [parent, changes] : byParent) {
            if (parent >= 0)
                patchList(fileNode(parent), "children", changes.gone, changes.come);
        }
        // A root that several scenes share is one node, so it leaves them all.
        for (int index = 0; JsonEdit & scene : m_root.childrenOf("scenes"))
            patchList(scene, "nodes", byParent[-1].gone,
                      index++ == m_source.shownScene ? byParent[-1].come : std::span<const int>());
        if (m_source.shownScene < 0 && std::ranges::count(m_survivors, -1) > 0) {
            const ChildLists children(*m_scene.parents);
            std::vector<int> roots;
            for (const int root : children.of(-1))
                roots.push_back(m_fileIndices[root]);
            m_document.add("scenes", JsonWriter().beginObject().field("nodes", roots, {}).endObject().take());
        }
    }

    void patchSkins() {
        const ChildLists children(*m_scene.parents);
        for (int index = 0; JsonEdit & skin : m_root.childrenOf("skins")) {
            const std::vector<int>& joints = m_scene.skins[index].joints;
            if (m_original.skins[index++].joints.empty())
                continue;
            if (joints.empty()) {
                // A skin cannot be empty, and one joint always has a common root.
                skin["joints"].children().resize(1);
                skin.remove("inverseBindMatrices");
            }
            const auto skeleton = std::ranges::find(m_fileIndices, skin.integerAt("skeleton"));
            const std::vector<int> below = skeleton == m_fileIndices.end()
                                               ? std::vector<int>()
                                               : children.subtree(int(skeleton - m_fileIndices.begin()));
            const std::set<int> inside(below.begin(), below.end());
            if (joints.empty() || !std::ranges::all_of(joints, [&](int joint) { return inside.contains(joint); }))
                skin.remove("skeleton");
        }
    }

    std::vector<int> meshesOfDeletedNodes() {
        std::set<int> meshes;
        for (int origin = 0; origin < m_original.nodeCount(); ++origin) {
            if (m_survivors[origin] < 0 && m_original.meshIndices[origin] >= 0)
                meshes.insert(m_original.meshIndices[origin]);
        }
        for (const JsonEdit& node : meshes.empty() ? std::span<JsonEdit>() : m_root.childrenOf("nodes"))
            meshes.erase(int(JsonEdit(node).integerAt("mesh")));
        return {meshes.begin(), meshes.end()};
    }

    void patchAnimation(int clip) {
        using Target = std::pair<std::int64_t, std::string>;
        const auto byTarget = [&](const Scene& scene, const std::vector<int>& fileIndices) {
            std::map<Target, const Channel*> channels;
            for (const Channel& channel : scene.animations[clip].channels)
                channels[{fileIndices[channel.node], JsonWriter().value(propertyNames[int(channel.property)]).take()}] =
                    &channel;
            return channels;
        };
        const std::map<Target, const Channel*> before = byTarget(m_original, m_source.fileNodes);
        std::map<Target, const Channel*> after = byTarget(m_scene, m_fileIndices);
        const auto animation = [&]() -> JsonEdit& { return m_root["animations"].children()[clip]; };
        const auto addSampler = [&](const Channel& channel) {
            const int mesh = m_scene.meshIndices[channel.node];
            std::string json = samplerJson(channel, mesh < 0 ? 0 : m_scene.meshes[mesh]->targetCount(), m_document);
            return animation()["samplers"].append(std::move(json));
        };
        for (JsonEdit& entry : animation().childrenOf("channels")) {
            const JsonEdit* path = entry["target"].find("path");
            const Target target(entry["target"].integerAt("node"), path ? path->raw() : "");
            const auto then = before.find(target);
            const auto now = after.extract(target);
            if (then == before.end())
                continue;
            // A channel without a node is ignored, and an animation cannot be left with no channels.
            if (!now)
                entry["target"].remove("node");
            else if (!now.mapped()->values.sharesDataWith(then->second->values) ||
                     !now.mapped()->times.sharesDataWith(then->second->times))
                entry["sampler"].set(addSampler(*now.mapped()));
        }
        for (const auto& [target, channel] : after) {
            const int sampler = addSampler(*channel);
            animation()["channels"].append(channelJson(*channel, sampler, int(target.first)));
        }
    }

    const Scene& m_scene;
    const Source& m_source;
    const Scene& m_original;
    Document& m_document;
    JsonEdit& m_root;
    std::vector<int> m_fileIndices; ///< Of each node of the scene.
    std::vector<int> m_survivors;   ///< What each original node is now, or -1.
};

} // namespace

void patchScene(const Scene& scene, const Source& source, Document& document) {
    Patcher(scene, source, document).run();
    patchImages(scene, source, document);
}

} // namespace cgscene::gltf
