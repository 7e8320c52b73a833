#include "meshes.h"
#include "scene/edits.h"
#include "worker/common/curves.h"
#include "worker/common/geometry.h"
#include "worker/common/placement.h"
#include "worker/readers.h"

#include <algorithm>
#include <set>

namespace cgscene::threeds {
namespace {

/// The last key at or before a time, and how far the time is on the way to the next.
std::pair<std::size_t, double> placeIn(const Track& track, double time) {
    const std::size_t after = std::ranges::upper_bound(track.times, time) - track.times.begin();
    if (after == 0 || after == track.times.size())
        return {after - (after > 0), 0};
    return {after - 1, (time - track.times[after - 1]) / (track.times[after] - track.times[after - 1])};
}

glm::dvec3 valueAt(const Track& track, double time, const glm::dvec3& otherwise) {
    if (track.times.empty())
        return otherwise;
    const auto [key, share] = placeIn(track, time);
    return share > 0 ? glm::mix(track.values[key], track.values[key + 1], share) : track.values[key];
}

glm::dquat turnOf(const glm::dvec4& key, double share = 1) {
    return worker::rotationAbout({key[1], key[2], key[3]}, -key[0] * share).rotation;
}

/// Programs that know no units write 1, so only a value that stands for a usual unit other than inches is believed.
double metresPerUnit(const Outline& outline) {
    for (const double metres : {0.001, 0.01, 0.3048, 1.0, 1000.0}) {
        if (std::abs(outline.inchesPerUnit * 0.0254 / metres - 1) < 1e-3)
            return metres;
    }
    return 1;
}

class Reader {
public:
    explicit Reader(worker::Job& job) : m_job(job), m_outline(readOutline(viewOf(job.bytes))) {}

    Scene read() {
        m_primitives = readMeshes(m_outline, m_scene, m_job);
        addNodes();
        std::vector<Channel> channels;
        // Targets come second, since they may be children of what does not look at them.
        for (const bool aimed : {false, true}) {
            const std::vector<Affine> worlds = worker::worldMatrices(m_scene);
            for (int node = 0; node < m_scene.nodeCount(); ++node) {
                if (aimed == (m_objects[node] && m_objects[node]->target))
                    place(node, worlds, channels);
            }
        }
        worker::addClip(m_scene, "Animation", std::move(channels));
        worker::convertSpace(m_scene, m_job, metresPerUnit(m_outline), zUpToYUp());
        return std::move(m_scene);
    }

private:
    using ObjectKey = std::pair<Object::Kind, std::string>;

    void addNodes() {
        std::map<ObjectKey, const Object*> byName;
        for (const Object& object : m_outline.objects)
            byName.emplace(ObjectKey(object.kind, object.name), &object);
        std::map<int, int> byId;
        for (const Node& node : m_outline.nodes) {
            const ObjectKey key(node.kind, node.objectName);
            if (node.isTarget) {
                m_targets[key] = &node;
                continue;
            }
            byId.emplace(node.id, m_scene.nodeCount());
            addNode(node.ownName.empty() ? node.objectName : node.ownName, byName.contains(key) ? byName[key] : nullptr,
                    &node);
        }
        const std::set<const Object*> placed(m_objects.begin(), m_objects.end());
        for (const Object& object : m_outline.objects) {
            if (!placed.contains(&object))
                addNode(object.name, &object, nullptr);
        }

        std::vector<Link> links;
        for (int node = 0; node < m_scene.nodeCount(); ++node) {
            const int parentId = m_nodes[node] ? m_nodes[node]->parentId : -1;
            if (byId.contains(parentId))
                links.push_back({byId[parentId], node});
            else if (parentId >= 0)
                fail(Code::MissingNode,
                     tr("The parent of {} is node {}, which is not in the file.", m_scene.nodeLabel(node), parentId),
                     {node});
        }
        const auto labels = [&](int node) { return m_scene.nodeLabel(node); };
        std::ranges::copy(parentsFromLinks(m_scene.nodeCount(), links, labels), m_scene.parents.edit().begin());
        m_nodesOfIds = std::move(byId);
    }

    void addNode(const std::string& name, const Object* object, const Node* source) {
        const int node = m_scene.addNode(name);
        m_objects.push_back(object);
        m_nodes.push_back(source);
        if (!object)
            return;
        if (object->kind == Object::Kind::Camera)
            m_scene.attachments.edit()[node].lens = append(m_scene.lenses, object->lens);
        else if (object->kind == Object::Kind::Light)
            m_scene.attachments.edit()[node].light = append(m_scene.lights, object->light);
        else
            m_scene.meshIndices.edit()[node] = meshFor(*object, source);
    }

    static bool isKeyed(const Node* node) { return node && !node->position.times.empty(); }

    static Affine frameOf(const Object& object) {
        return isSingular(object.frame) || !std::isfinite(determinant(object.frame)) ? Affine(1) : object.frame;
    }

    /// The file has vertices in the world. Those of a mirrored object are mirrored once more along its x.
    int meshFor(const Object& object, const Node* node) {
        const glm::dvec3 pivot = isKeyed(node) ? node->pivot : glm::dvec3(0);
        const int number = &object - m_outline.objects.data();
        const auto [entry, isNew] = m_meshes.try_emplace({number, isKeyed(node), pivot.x, pivot.y, pivot.z});
        if (!isNew)
            return entry->second;
        const double flip = isKeyed(node) && isMirrored(frameOf(object)) ? -1 : 1;
        const Affine toLocal =
            compose(Trs{.translation = -pivot, .scale = {flip, 1, 1}}.affine(), inverse(frameOf(object)));
        MeshData data{.name = object.name};
        for (const Primitive& primitive : m_primitives[number])
            data.primitives.push_back(toLocal == Affine(1) ? primitive : transformed(primitive, toLocal));
        return entry->second = worker::addMesh(m_scene, std::move(data));
    }

    void place(int node, const std::vector<Affine>& worlds, std::vector<Channel>& channels) {
        static const Node unkeyed;
        const Object* object = m_objects[node];
        const Node& keys = m_nodes[node] ? *m_nodes[node] : unkeyed;
        if (object && !object->target && !isKeyed(&keys)) {
            m_scene.locals.edit()[node] = object->kind == Object::Kind::Mesh ? frameOf(*object) : object->frame;
            m_scene.parents.edit()[node] = -1;
            return;
        }
        const auto found = object ? m_targets.find({object->kind, object->name}) : m_targets.end();
        const Node& target = found == m_targets.end() ? unkeyed : *found->second;
        const auto worldOf = [&](int id) { return m_nodesOfIds.contains(id) ? worlds[m_nodesOfIds[id]] : Affine(1); };
        const Affine parentWorld = worldOf(keys.parentId);
        const Affine toParent =
            compose(isSingular(parentWorld) ? Affine(1) : inverse(parentWorld), worldOf(target.parentId));

        std::vector<glm::dquat> turned;
        turned.reserve(keys.rotation.values.size());
        for (const glm::dvec4& key : keys.rotation.values)
            turned.push_back(turned.empty() ? turnOf(key) : turnOf(key) * turned.back());
        const auto localAt = [&](double time) {
            Trs parts{.translation = valueAt(keys.position, time, object ? object->frame[3] : glm::dvec3(0)),
                      .scale = valueAt(keys.scale, time, glm::dvec3(1))};
            if (object && object->target) {
                const glm::dvec3 aim = transformPoint(toParent, valueAt(target.position, time, *object->target));
                const double roll = glm::radians(valueAt(keys.roll, time, glm::dvec3(object->roll)).x);
                parts.rotation = decompose(worker::lookingAlong({}, aim - parts.translation, {0, 0, 1})).rotation *
                                 worker::rotationAbout({0, 0, 1}, roll).rotation;
            } else if (!turned.empty()) {
                const auto [key, share] = placeIn(keys.rotation, time);
                parts.rotation = share > 0 ? turnOf(keys.rotation.values[key + 1], share) * turned[key] : turned[key];
            }
            return parts;
        };
        m_scene.locals.edit()[node] = localAt(0);
        std::ranges::move(worker::sampleTransform(node, timesOf(keys, target), localAt), std::back_inserter(channels));
    }

    /// Aims and long turns do not run straight between keys, so these get several samples.
    static std::vector<float> timesOf(const Node& keys, const Node& target) {
        std::vector<float> times;
        for (const Track* track : {&keys.position, &keys.rotation, &keys.scale, &keys.roll, &target.position}) {
            const bool curves = track == &keys.rotation || keys.kind != Object::Kind::Mesh;
            for (std::size_t key = 1; key < track->times.size(); ++key) {
                const float from = track->times[key - 1], to = track->times[key];
                const int pieces = curves ? std::clamp(std::round((to - from) * 30), 1.F, 32.F) : 1;
                for (int piece = 0; piece <= pieces; ++piece)
                    times.push_back(std::lerp(from, to, float(piece) / pieces));
            }
        }
        return times;
    }

    worker::Job& m_job;
    const Outline m_outline;
    Scene m_scene;
    // For each node of the scene; either may be null.
    std::vector<const Object*> m_objects;
    std::vector<const Node*> m_nodes;
    std::map<int, int> m_nodesOfIds;
    std::map<ObjectKey, const Node*> m_targets;
    std::vector<std::vector<Primitive>> m_primitives; ///< For each object.
    std::map<std::tuple<int, bool, double, double, double>, int> m_meshes;
};

} // namespace
} // namespace cgscene::threeds

cgscene::Scene cgscene::worker::read3ds(Job& job) {
    return threeds::Reader(job).read();
}
