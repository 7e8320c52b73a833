#include "gltf.h"
#include "scene/hierarchy.h"
#include "schema.h"
#include "writers.h"

namespace cgscene::gltf {
namespace {

/// Writes a whole scene, with only the resources that its nodes use, in the scene's order.
class SceneWriter {
public:
    SceneWriter(const Scene& scene, ImageFilter filter, const Progress& progress, Document& document)
        : m_scene(scene), m_progress(progress), m_document(document), m_materials(scene, filter, document),
          m_children(*scene.parents) {}

    void write() {
        writeMeshes();
        writeNodes();
        for (const Animation& animation : m_scene.animations)
            writeAnimation(animation);
        JsonWriter json;
        writeNameAndExtras(json.beginObject(), m_scene.name, m_scene.properties);
        if (m_scene.nodeCount() > 0)
            json.field("nodes", m_children.of(-1));
        const int index = m_document.add("scenes", json.endObject().take());
        m_document.root()["scene"].set(index);
    }

private:
    /// Null unless the node has something to draw.
    const Mesh* meshOf(int node) const {
        const int mesh = m_scene.meshIndices[node];
        return mesh < 0 || m_scene.meshes[mesh]->primitives().empty() ? nullptr : m_scene.meshes[mesh].get();
    }

    bool isSkinned(int node) const {
        return meshOf(node) && meshOf(node)->jointCount() > 0 && m_scene.attachmentsOf(node).skin >= 0;
    }

    void writeMeshes() {
        enum Use : char { Unused, Rigid, Skinned };
        std::vector<Use> uses(m_scene.meshes.size(), Unused);
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            if (meshOf(node))
                uses[m_scene.meshIndices[node]] =
                    std::max(uses[m_scene.meshIndices[node]], isSkinned(node) ? Skinned : Rigid);
        }
        m_meshIndices.resize(uses.size());
        for (int mesh = 0; mesh < std::ssize(uses); ++mesh) {
            m_progress.throwIfCancelled();
            if (uses[mesh] != Unused)
                m_meshIndices[mesh] = m_document.add(
                    "meshes", meshJson(*m_scene.meshes[mesh], uses[mesh] == Skinned, m_scene, m_materials, m_document));
        }
    }

    void writeNodes() {
        JsonWriter json;
        json.beginArray();
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            const Attachments& attached = m_scene.attachmentsOf(node);
            writeNameAndExtras(json.beginObject(), m_scene.names[node], attached.properties);
            writeTransform(json, m_scene.locals[node]);
            if (meshOf(node))
                json.field("mesh", m_meshIndices[m_scene.meshIndices[node]]);
            if (!m_children.of(node).empty())
                json.field("children", m_children.of(node));
            if (m_scene.attachments->contains(node))
                writeAttachments(json, node, attached);
            json.endObject();
        }
        if (m_scene.nodeCount() > 0)
            m_document.root()["nodes"].setRaw(json.endArray().take());
    }

    static int once(std::map<int, int>& written, int index, const std::function<int()>& write) {
        const auto found = written.find(index);
        return found != written.end() ? found->second : written[index] = write();
    }

    void writeAttachments(JsonWriter& json, int node, const Attachments& attached) {
        if (attached.lens >= 0)
            json.field("camera", once(m_lenses, attached.lens, [&] {
                           return m_document.add("cameras", lensJson(m_scene.lenses[attached.lens]));
                       }));
        if (isSkinned(node))
            json.field("skin", once(m_skins, attached.skin,
                                    [&] { return m_document.add("skins", skinJson(m_scene.skins[attached.skin])); }));
        std::vector<float> weights = attached.weights;
        weights.resize(meshOf(node) && !weights.empty() ? meshOf(node)->targetCount() : 0);
        json.field("weights", weights, {});

        JsonEdit extensions;
        if (attached.light >= 0) {
            extensions[lightsExtension]["light"].set(once(m_lights, attached.light, [&] {
                m_document.useExtension(lightsExtension);
                return m_document.root()["extensions"][lightsExtension]["lights"].append(
                    lightJson(m_scene.lights[attached.light]));
            }));
        }
        if (meshOf(node) && !attached.instances.empty())
            extensions[instancingExtension]["attributes"].setRaw(instancesJson(attached.instances));
        if (extensions.isSplit())
            json.key("extensions").raw(extensions.text());
    }

    template <class T>
    int addFloats(std::vector<T> values) {
        return m_document.addAccessor(Array<T>(std::move(values)).template as<char>(),
                                      {Float, sizeof(T) / sizeof(float)});
    }

    std::string instancesJson(const Array<Affine>& instances) {
        std::vector<glm::vec3> translations, scales;
        std::vector<glm::vec4> rotations;
        for (const Affine& instance : instances) {
            const Trs parts = decompose(instance);
            translations.emplace_back(parts.translation);
            rotations.emplace_back(parts.rotation.x, parts.rotation.y, parts.rotation.z, parts.rotation.w);
            scales.emplace_back(parts.scale);
        }
        m_document.useExtension(instancingExtension, true);
        JsonWriter json;
        json.beginObject().field("TRANSLATION", addFloats(std::move(translations)));
        json.field("ROTATION", addFloats(std::move(rotations)));
        return json.field("SCALE", addFloats(std::move(scales))).endObject().take();
    }

    std::string skinJson(const Skin& skin) {
        JsonWriter json;
        writeNameAndExtras(json.beginObject(), skin.name);
        json.field("joints", skin.joints);
        return json
            .field("inverseBindMatrices",
                   addFloats(std::vector<glm::mat4>(skin.inverseBinds.begin(), skin.inverseBinds.end())))
            .endObject()
            .take();
    }

    void writeAnimation(const Animation& animation) {
        // Of two channels for one property the last one counts, and glTF allows only one.
        std::map<std::pair<int, Channel::Property>, const Channel*> last;
        for (const Channel& channel : animation.channels)
            last[{channel.node, channel.property}] = &channel;
        JsonEdit json;
        if (!animation.name.empty())
            json["name"].set(animation.name);
        for (const Channel& channel : animation.channels) {
            const int targetCount = meshOf(channel.node) ? meshOf(channel.node)->targetCount() : 0;
            if (last[{channel.node, channel.property}] != &channel ||
                (channel.property == Channel::Property::Weights && targetCount == 0))
                continue;
            const int sampler = json["samplers"].append(samplerJson(channel, targetCount, m_document));
            json["channels"].append(channelJson(channel, sampler, channel.node));
        }
        if (json.find("channels"))
            m_document.add("animations", json.text());
    }

    const Scene& m_scene;
    const Progress& m_progress;
    Document& m_document;
    MaterialWriter m_materials;
    ChildLists m_children;
    std::vector<int> m_meshIndices;
    std::map<int, int> m_lenses, m_lights, m_skins;
};

} // namespace

void writeScene(const Scene& scene, ImageFilter filter, const Progress& progress, Document& document) {
    SceneWriter(scene, filter, progress, document).write();
}

} // namespace cgscene::gltf

void cgscene::encodeGlb(const Scene& scene, const Sink& write) {
    gltf::Document document(nullptr);
    gltf::writeScene(scene, nullptr, {}, document);
    document.write(write);
}
