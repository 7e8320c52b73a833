// A whole aiScene as a Scene.

#include "attachments.h"
#include "conventions.h"
#include "import.h"
#include "materials.h"
#include "primitives.h"
#include "scene/edits.h"
#include "worker/common/geometry.h"
#include "worker/common/placement.h"
#include "worker/readers.h"

#include <assimp/scene.h>

#include <algorithm>
#include <unordered_map>

namespace cgscene::worker {
namespace {

/// A root's transform as a unit and an exchange of axes, if it is no more than that.
std::optional<std::pair<double, glm::dmat3>> spaceOf(const aiNode& root) {
    const Affine m(matrixOf(root.mTransformation));
    const double unit = glm::length(m[0]);
    if (!(unit > 0) || m[3] != glm::dvec3(0))
        return std::nullopt;
    glm::dmat3 axes;
    for (int column = 0; column < 3; ++column) {
        axes[column] = glm::round(m[column] / unit) + 0.0;
        if (glm::length(axes[column]) != 1 || glm::length(axes[column] - m[column] / unit) > 1e-5)
            return std::nullopt;
    }
    // The shortest decimal that the float stands for: 0.001, not 0.0010000000475.
    const double exact = std::atof(fmt::format("{:.6g}", unit).c_str());
    return isSingular(Affine(axes)) ? std::nullopt : std::optional(std::pair(exact, axes));
}

class Converter {
public:
    Converter(const aiScene& source, const Conventions& conventions, Job& job)
        : m_source(source), m_conventions(conventions), m_job(job),
          m_materials(source, conventions.habits, m_scene, job) {}

    Scene convert() {
        const aiNode& root = *m_source.mRootNode;
        const auto space = isInvented(root.mName) ? spaceOf(root) : std::nullopt;
        readNodes(space && root.mNumMeshes == 0 && !isReferredTo(root.mName));
        if (space && !m_nodes.empty() && m_nodes.front() == &root)
            m_scene.locals.edit()[0] = Transform();
        if (m_conventions.isBlend)
            mendBlendHierarchy(m_scene);
        for (int node = 0; node < std::ssize(m_nodes); ++node)
            readMeshes(node);
        const NodeNamed finder = [&](const aiString& name) { return nodeNamed(name); };
        for (const aiAnimation* animation : std::span(m_source.mAnimations, m_source.mNumAnimations))
            append(m_scene.animations, animationOf(*animation, finder));
        addLensesAndLights(m_scene, m_source, finder);

        const auto [unit, axes] = space.value_or(std::pair(1.0, glm::dmat3(1)));
        convertSpace(m_scene, m_job, unit * m_conventions.metresPerUnit, m_conventions.zUp ? zUpToYUp() * axes : axes);
        return std::move(m_scene);
    }

private:
    /// Assimp needs one root, and names the ones that it makes up in these ways.
    bool isInvented(const aiString& name) const {
        const std::string text = lowerCase(name.C_Str());
        return text.empty() || text[0] == '<' || text[0] == '$' || text == "root" || text == "rootnode" ||
               text == lowerCase(m_job.fileName);
    }

    bool isReferredTo(const aiString& name) const {
        if (name.length == 0)
            return false;
        const auto anyOf = [](auto* const* items, unsigned count, auto test) {
            return std::any_of(items, items + (items ? count : 0), test);
        };
        const auto isNamed = [&](const auto* item) { return item->mName == name; };
        const auto drives = [&](const aiAnimation* clip) {
            return anyOf(clip->mChannels, clip->mNumChannels,
                         [&](auto* channel) { return channel->mNodeName == name; });
        };
        const auto binds = [&](const aiMesh* mesh) { return anyOf(mesh->mBones, mesh->mNumBones, isNamed); };
        return anyOf(m_source.mAnimations, m_source.mNumAnimations, drives) ||
               anyOf(m_source.mMeshes, m_source.mNumMeshes, binds) ||
               anyOf(m_source.mCameras, m_source.mNumCameras, isNamed) ||
               anyOf(m_source.mLights, m_source.mNumLights, isNamed);
    }

    std::string shownName(const aiNode& node) const {
        if (&node == m_source.mRootNode && isInvented(node.mName) && !isReferredTo(node.mName))
            return validUtf8(Path(m_job.fileName).stem().string());
        return validUtf8(node.mName.C_Str());
    }

    void readNodes(bool withoutRoot) {
        std::unordered_map<const aiNode*, int> indices;
        std::vector<Link> links;
        std::vector<std::pair<int, const aiNode*>> pending{{-1, m_source.mRootNode}};
        while (!pending.empty()) {
            const auto [parent, node] = pending.back();
            pending.pop_back();
            int index = -1;
            if (node != m_source.mRootNode || !withoutRoot) {
                const auto [entry, isNew] = indices.try_emplace(node, m_nodes.size());
                links.push_back({parent, index = entry->second});
                if (!isNew)
                    continue;
                addNode(*node);
            }
            for (unsigned child = node->mNumChildren; child-- > 0;) {
                if (node->mChildren[child])
                    pending.emplace_back(index, node->mChildren[child]);
            }
        }
        const auto labels = [&](int node) { return m_scene.nodeLabel(node); };
        std::ranges::copy(parentsFromLinks(m_nodes.size(), links, labels), m_scene.parents.edit().begin());
    }

    void addNode(const aiNode& node) {
        // The bottom row is not the file's: Assimp leaves rounding in it when it inverts a matrix.
        const int index = m_scene.addNode(shownName(node), -1, -1, Affine(matrixOf(node.mTransformation)));
        m_nodes.push_back(&node);
        m_byName.emplace(node.mName.C_Str(), index);
        if (std::string properties = propertiesOf(node.mMetaData); !properties.empty())
            m_scene.attachments.edit()[index].properties = std::move(properties);
    }

    int nodeNamed(const aiString& name) const {
        const auto found = m_byName.find(name.C_Str());
        return found == m_byName.end() || name.length == 0 ? -1 : found->second;
    }

    std::vector<int> bind(const aiMesh& mesh, Skin& skin, std::map<int, int>& jointsOfNodes) {
        std::vector<int> joints;
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const int node = nodeNamed(bone->mName);
            if (node < 0)
                m_job.warn(Code::DanglingReference, tr("The joint \"{}\" is not in the file.", bone->mName.C_Str()));
            else if (jointsOfNodes.try_emplace(node, skin.joints.size()).second) {
                skin.joints.push_back(node);
                skin.inverseBinds.emplace_back(matrixOf(bone->mOffsetMatrix));
            }
            joints.push_back(node < 0 ? -1 : jointsOfNodes[node]);
        }
        return joints;
    }

    /// Assimp has a mesh for each material, where we have a primitive. Returns the mesh and its skin.
    std::pair<int, int> combine(const std::vector<unsigned>& parts) {
        Skin skin;
        std::map<int, int> jointsOfNodes;
        std::vector<Binding> bindings;
        for (const unsigned part : parts) {
            if (part >= m_source.mNumMeshes || !m_source.mMeshes[part])
                fail(Code::MissingMesh, tr("A node of {} has a mesh that is not in the file.", m_job.fileName));
            bindings.push_back({bind(*m_source.mMeshes[part], skin, jointsOfNodes)});
        }
        MeshData data{.name = validUtf8(m_source.mMeshes[parts.front()]->mName.C_Str())};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const aiMesh& mesh = *m_source.mMeshes[parts[i]];
            bindings[i].jointCount = skin.joints.size();
            for (const Primitive& primitive :
                 primitivesOf(mesh, m_materials.materialFor(mesh.mMaterialIndex), bindings[i]))
                data.primitives.push_back(m_conventions.isBlend ? mendedBlendPrimitive(primitive) : primitive);
            for (std::size_t target = data.targetNames.size(); target < mesh.mNumAnimMeshes; ++target)
                data.targetNames.push_back(validUtf8(mesh.mAnimMeshes[target]->mName.C_Str()));
        }
        const int mesh = addMesh(m_scene, std::move(data));
        return {mesh, mesh < 0 || skin.joints.empty() ? -1 : append(m_scene.skins, std::move(skin))};
    }

    void readMeshes(int node) {
        if (m_nodes[node]->mNumMeshes == 0)
            return;
        const std::vector parts(m_nodes[node]->mMeshes, m_nodes[node]->mMeshes + m_nodes[node]->mNumMeshes);
        if (!m_meshes.contains(parts))
            m_meshes[parts] = combine(parts);
        const auto [mesh, skin] = m_meshes[parts];
        m_scene.meshIndices.edit()[node] = mesh;
        if (skin >= 0)
            m_scene.attachments.edit()[node].skin = skin;
    }

    const aiScene& m_source;
    const Conventions& m_conventions;
    Job& m_job;
    Scene m_scene;
    AiMaterials m_materials;
    std::vector<const aiNode*> m_nodes;
    std::unordered_map<std::string_view, int> m_byName;
    std::map<std::vector<unsigned>, std::pair<int, int>> m_meshes;
};

} // namespace

Scene readOther(Job& job) {
    const Conventions conventions = conventionsOf(job);
    const AiScenePtr source = importWithAssimp(job, conventions.content, conventions.steps);
    Scene scene = Converter(*source, conventions, job).convert();
    // Assimp's reader for Irrlicht scenes, for one, succeeds without reading anything.
    if (scene.nodeCount() == 0)
        fail(Code::UnsupportedFormat, tr("Nothing could be read from {}. Export it in another format.", job.fileName));
    if (conventions.isBlend)
        job.warn(Code::IgnoredData, tr("Objects and modifiers of a .blend file may be missing or misplaced. For a "
                                       "faithful scene, export it from Blender as glTF or FBX."));
    return scene;
}

} // namespace cgscene::worker
