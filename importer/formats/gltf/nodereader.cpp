#include "readers.h"
#include "scene/hierarchy.h"
#include "scene/parallel.h"
#include "schema.h"

#include <algorithm>

namespace cgscene::gltf {
namespace {

Transform readTransform(const Json& numbers, const Json& translation, const Json& rotation, const Json& scale) {
    if (numbers) {
        glm::dmat4 matrix;
        numbers.read({&matrix[0][0], 16});
        // A bottom row that went through a single-precision inverse is off in its last digits.
        for (int column = 0; column < 4; ++column) {
            if (const double exact = column == 3; std::abs(matrix[column].w - exact) < 1e-6)
                matrix[column].w = exact;
        }
        return matrix;
    }
    const glm::dvec4 q = rotation.vector(glm::dvec4(0, 0, 0, 1));
    return Trs{translation.vector(glm::dvec3(0)), glm::dquat(q.w, q.x, q.y, q.z), scale.vector(glm::dvec3(1))};
}

Array<Affine> readInstances(const Json& attributes, const Accessors& accessors) {
    if (!attributes)
        return {};
    const auto translations = readVectors<glm::vec3>(accessors, attributes["TRANSLATION"]);
    const auto rotations = readVectors<glm::vec4>(accessors, attributes["ROTATION"]);
    const auto scales = readVectors<glm::vec3>(accessors, attributes["SCALE"]);
    const std::size_t count = std::max({translations.size(), rotations.size(), scales.size()});
    for (const std::size_t size : {translations.size(), rotations.size(), scales.size()}) {
        if (size != 0 && size != count)
            fail(Code::Malformed, tr("Its instances have translations, rotations and scales of different counts."));
    }
    accessors.buffers().spend(std::int64_t(count * sizeof(Affine)));
    Buffer<Affine> instances(count);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::vec4 q = rotations.empty() ? glm::vec4(0, 0, 0, 1) : rotations[i];
        instances[i] = Trs{translations.empty() ? glm::vec3(0) : translations[i], glm::dquat(q.w, q.x, q.y, q.z),
                           scales.empty() ? glm::vec3(1) : scales[i]}
                           .affine();
    }
    return instances;
}

Attachments readAttachments(const Json& node, const Accessors& accessors) {
    return {node["camera"].index(),
            node.extension(lightsExtension)["light"].index(),
            node["skin"].index(),
            node["weights"].floats(),
            readInstances(node.extension(instancingExtension)["attributes"], accessors),
            node["extras"].serialized()};
}

/// Reads every node of the file, and returns the entries of their children arrays.
std::vector<Link> readAllNodes(const std::vector<Json>& nodes, const Accessors& accessors, const Progress& progress,
                               Scene& scene) {
    Buffer<std::string> names(nodes.size());
    Buffer<int> meshes(nodes.size());
    Buffer<Transform> locals(nodes.size());
    std::map<int, std::vector<Link>> linksByPiece;
    std::mutex mutex;
    parallelFor(nodes.size(), 4096, [&](int begin, int end) {
        progress.throwIfCancelled();
        std::vector<Link> links;
        std::map<int, Attachments> attachments;
        for (int i = begin; i < end; ++i) {
            within("node", i, nodes[i], [&] {
                const auto [name, mesh, translation, rotation, scale, children, matrix, camera, skin, weights,
                            extensions, extras] =
                    nodes[i].pick("name", "mesh", "translation", "rotation", "scale", "children", "matrix", "camera",
                                  "skin", "weights", "extensions", "extras");
                names[i] = name.text();
                meshes[i] = mesh.index();
                locals[i] = readTransform(matrix, translation, rotation, scale);
                for (const Json& child : children.items())
                    links.push_back({i, child.index()});
                if (camera || skin || weights || extensions || extras)
                    attachments.emplace_hint(attachments.end(), i, readAttachments(nodes[i], accessors));
            });
        }
        const std::lock_guard lock(mutex);
        linksByPiece[begin] = std::move(links);
        scene.attachments.edit().merge(attachments);
    });
    scene.names = std::move(names);
    scene.meshIndices = std::move(meshes);
    scene.locals = std::move(locals);
    std::vector<Link> links;
    for (const auto& [begin, piece] : linksByPiece)
        links.insert(links.end(), piece.begin(), piece.end());
    return links;
}

enum class Role : char { Unused, JointOnly, Shown };

/// What each node is to the scene with these roots. Joints count even if the scene leaves them out, as some files do.
std::vector<Role> rolesOf(const Scene& all, const Json& roots, const std::vector<Json>& skins) {
    std::vector<Role> roles(all.nodeCount(), Role::Unused);
    for (const Json& root : roots.items())
        roles[root.index()] = Role::Shown;
    Diagnostics none;
    for (const int node : topDownOrder(*all.parents, {}, none)) {
        if (all.parents[node] >= 0)
            roles[node] = roles[all.parents[node]];
    }
    std::vector<bool> skinUsed(skins.size());
    for (const auto& [node, attached] : all.attachments) {
        if (roles[node] != Role::Shown || attached.skin < 0 || attached.skin >= std::ssize(skins) ||
            skinUsed[attached.skin])
            continue;
        skinUsed[attached.skin] = true;
        for (const Json& joint : skins[attached.skin]["joints"].items()) {
            for (int up = joint.index(); up >= 0 && up < all.nodeCount() && roles[up] == Role::Unused;
                 up = all.parents[up])
                roles[up] = Role::JointOnly;
        }
    }
    return roles;
}

Scene withUsedNodes(const Scene& all, const std::vector<Role>& roles, const std::vector<int>& sceneNodes) {
    Scene used = all;
    used.names = {};
    used.parents = used.meshIndices = {};
    used.locals = {};
    used.attachments = {};
    for (int node = 0; node < all.nodeCount(); ++node) {
        if (roles[node] == Role::Unused)
            continue;
        const bool shown = roles[node] == Role::Shown;
        used.addNode(all.names[node], all.parents[node] < 0 ? -1 : sceneNodes[all.parents[node]],
                     shown ? all.meshIndices[node] : -1, all.locals[node]);
        if (shown && all.attachments->contains(node))
            used.attachments.edit()[sceneNodes[node]] = all.attachmentsOf(node);
    }
    return used;
}

int chooseScene(const Json& root, int sceneCount, const ImportOptions& options) {
    const int index = options.scene.value_or(root["scene"] ? root["scene"].index() : std::min(sceneCount - 1, 0));
    if (index >= sceneCount || (options.scene && index < 0))
        fail(options.scene ? Code::UnknownName : Code::Malformed,
             tr("There is no scene {}: the file has {}, numbered from 0.", index, sceneCount));
    return index;
}

} // namespace

std::vector<int> readNodes(const Json& root, const Accessors& accessors, ReadContext& context, Source& source) {
    Scene& scene = source.original;
    const std::vector<Json> nodes = root["nodes"].items(), scenes = root["scenes"].items();
    const int count = source.fileNodeCount = int(nodes.size());
    std::vector<Link> links = readAllNodes(nodes, accessors, context.progress, scene);
    for (const Json& each : scenes) {
        for (const Json& node : each["nodes"].items())
            links.push_back({-1, node.index()});
    }
    const std::vector<int> parents = parentsFromLinks(count, links, [&](int node) { return scene.nodeLabel(node); });
    scene.parents = Buffer<int>(parents.begin(), parents.end());

    // A file without scenes is a library of nodes, and all of them are shown.
    std::vector<Role> roles(count, Role::Shown);
    source.shownScene = chooseScene(root, int(scenes.size()), context.options);
    if (source.shownScene >= 0) {
        const Json& shown = scenes[source.shownScene];
        scene.name = shown["name"].text();
        scene.properties = shown["extras"].serialized();
        roles = rolesOf(scene, shown["nodes"], root["skins"].items());
        source.otherScenes = int(scenes.size()) - 1;
    }
    std::vector<int> sceneNodes(count, -1);
    for (int node = 0; node < count; ++node) {
        if (roles[node] != Role::Unused) {
            sceneNodes[node] = int(source.fileNodes.size());
            source.fileNodes.push_back(node);
        } else if (scene.meshIndices[node] >= scene.meshes.size()) {
            fail(Code::MissingMesh,
                 tr("The mesh of {} is number {}, which does not exist.", scene.nodeLabel(node),
                    scene.meshIndices[node]),
                 {node});
        } else if (!nodes[node].members().empty()) {
            ++source.unusedNodes;
        }
    }
    if (std::ranges::count(roles, Role::Shown) < count)
        scene = withUsedNodes(scene, roles, sceneNodes);
    if (source.otherScenes > 0)
        context.note(Code::IgnoredData,
                     tr("This is scene {} of the file's {}, numbered from 0. --scene chooses another.",
                        source.shownScene, scenes.size()));
    else if (source.unusedNodes > 0)
        context.note(Code::IgnoredData,
                     tr("The file holds {} outside its scene.", counted(source.unusedNodes, tr("node"), tr("nodes"))));
    return sceneNodes;
}

} // namespace cgscene::gltf
