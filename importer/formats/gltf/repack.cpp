#include "schema.h"
#include "writers.h"

#include <algorithm>
#include <set>

namespace cgscene::gltf {
namespace {

struct Uses {
    std::set<std::int64_t> accessors;
    std::set<std::int64_t> wholeViews; ///< Views that are referred to other than by a plain accessor.

    void addAccessorsIn(std::span<JsonEdit> references) {
        for (const JsonEdit& reference : references)
            accessors.insert(reference.integer());
    }

    /// Takes a copy, so that looking into it does not disturb its spelling.
    void addMesh(JsonEdit mesh) {
        for (JsonEdit& primitive : mesh.childrenOf("primitives")) {
            accessors.insert(primitive.integerAt("indices"));
            addAccessorsIn(primitive.childrenOf("attributes"));
            for (JsonEdit& target : primitive.childrenOf("targets"))
                addAccessorsIn(target.children());
            for (JsonEdit& extension : primitive.childrenOf("extensions"))
                wholeViews.insert(extension.integerAt("bufferView"));
        }
    }

    void addSparseViews(JsonEdit accessor) {
        for (JsonEdit& part : accessor.childrenOf("sparse"))
            wholeViews.insert(part.integerAt("bufferView"));
    }
};

class Repacker {
public:
    Repacker(const Source& source, Document& document)
        : m_source(source), m_document(document), m_root(document.root()) {}

    void run(std::span<const int> deletedMeshes) {
        if (!deletedMeshes.empty())
            removeMeshes(deletedMeshes);
        m_document.dropBuffers();
        for (int index = 0; JsonEdit & view : m_root.childrenOf("bufferViews")) {
            if (m_thinned.contains(index) && !m_live.wholeViews.contains(index))
                storeLiveParts(index, view);
            else
                storeWhole(index, view);
            ++index;
        }
    }

private:
    void findLiveUses() {
        for (const JsonEdit& mesh : m_root.childrenOf("meshes"))
            m_live.addMesh(mesh);
        for (JsonEdit& image : m_root.childrenOf("images"))
            m_live.wholeViews.insert(image.integerAt("bufferView"));
        for (JsonEdit& skin : m_root.childrenOf("skins"))
            m_live.accessors.insert(skin.integerAt("inverseBindMatrices"));
        for (JsonEdit& animation : m_root.childrenOf("animations")) {
            for (JsonEdit& sampler : animation.childrenOf("samplers"))
                m_live.addAccessorsIn(sampler.children());
        }
        for (JsonEdit node : m_root.childrenOf("nodes")) {
            for (JsonEdit& extension : node.childrenOf("extensions"))
                m_live.addAccessorsIn(extension.childrenOf("attributes"));
        }
    }

    void removeMeshes(std::span<const int> meshes) {
        Uses gone;
        // A mesh cannot be empty, so it becomes one point that takes no data.
        const std::string point =
            fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}}},"mode":0}}]}})", m_document.addZeros(1, 3));
        for (const int index : meshes) {
            JsonEdit& mesh = m_root["meshes"].children()[index];
            gone.addMesh(mesh);
            mesh.setRaw(point);
        }
        findLiveUses();
        for (int index = 0; index < std::ssize(m_source.accessors); ++index) {
            JsonEdit& accessor = m_root["accessors"].children()[index];
            const bool dead = gone.accessors.contains(index) && !m_live.accessors.contains(index);
            (dead ? gone : m_live).addSparseViews(accessor);
            if (dead) {
                m_thinned.insert(m_source.accessors[index].view);
                accessor.setRaw(R"({"componentType":5126,"count":1,"type":"SCALAR"})");
            } else {
                m_liveAccessors[m_source.accessors[index].view].push_back(index);
            }
        }
        m_thinned.merge(gone.wholeViews);
    }

    void storeWhole(int index, JsonEdit& view) {
        JsonEdit* compression = view.find("extensions") ? view["extensions"].find(meshoptExtension) : nullptr;
        if (compression) {
            const Bytes& buffer = m_source.buffers[compression->integerAt("buffer")].content;
            m_document.store(
                buffer.slice(compression->integerAt("byteOffset", 0), compression->integerAt("byteLength", 0)),
                *compression);
        }
        const std::size_t buffer = view.integerAt("buffer");
        if (!compression || (buffer < m_source.buffers.size() && !m_source.buffers[buffer].content.empty()))
            m_document.store(m_source.views[index], view);
    }

    /// Keeps only the bytes that the remaining accessors cover, uncompressed.
    void storeLiveParts(int index, JsonEdit& view) {
        std::vector<int>& accessors = m_liveAccessors[index];
        std::ranges::sort(accessors, {}, [&](int accessor) { return m_source.accessors[accessor].begin; });
        std::string content;
        std::int64_t copiedTo = 0;
        for (const int accessor : accessors) {
            const Extent& extent = m_source.accessors[accessor];
            if (extent.begin > copiedTo) {
                content.append(std::size_t(extent.begin - std::ssize(content)) % 4, '\0');
                copiedTo = extent.begin;
            }
            m_root["accessors"].children()[accessor]["byteOffset"].set(std::ssize(content) - (copiedTo - extent.begin));
            if (extent.end > copiedTo)
                content += viewOf(m_source.views[index]).substr(copiedTo, extent.end - copiedTo);
            copiedTo = std::max(copiedTo, extent.end);
        }
        content.resize(std::max<std::size_t>(content.size(), view.integerAt("byteStride", 4)));
        if (view.find("extensions"))
            view["extensions"].remove(meshoptExtension);
        m_document.store(toBytes(std::move(content)), view);
    }

    const Source& m_source;
    Document& m_document;
    JsonEdit& m_root;
    Uses m_live;
    std::set<std::int64_t> m_thinned;                ///< Views that held deleted geometry.
    std::map<int, std::vector<int>> m_liveAccessors; ///< By view.
};

} // namespace

void repack(const Source& source, std::span<const int> deletedMeshes, Document& document) {
    Repacker(source, document).run(deletedMeshes);
}

} // namespace cgscene::gltf
