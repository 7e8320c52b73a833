#include "layout.h"

#include <algorithm>

namespace cgscene::fbxwriter {
namespace {

void addMatrix(Section& out, std::string_view name, const Affine& affine) {
    const glm::dmat4 matrix(affine);
    out.leaf(name, {std::span<const double>(&matrix[0][0], 16)});
}

Affine inverseOrIdentity(const Affine& m) {
    return isSingular(m) ? Affine(1) : inverse(m);
}

/// The points that one joint moves.
struct Cluster {
    std::vector<std::int32_t> points;
    std::vector<double> weights;

    void add(std::int32_t point, double weight) {
        if (points.empty() || points.back() != point) {
            points.push_back(point);
            weights.push_back(0);
        }
        weights.back() += weight;
    }
};

/// By the evaluator's rules: weights count in proportion, and a vertex without any follows the first joint.
std::vector<Cluster> clustersOf(const MergedMesh& mesh, std::size_t jointCount) {
    std::vector<Cluster> clusters(jointCount);
    for (std::int32_t point = 0; point < std::ssize(mesh.points.firsts); ++point) {
        const auto forEachInfluence = [&, vertex = mesh.points.firsts[point]](const auto& visit) {
            for (const Influences& set : mesh.vertices.influences) {
                for (int i = 0; i < 4; ++i) {
                    if (set.weights[vertex][i] > 0)
                        visit(set.joints[vertex][i], set.weights[vertex][i]);
                }
            }
        };
        double total = 0;
        forEachInfluence([&](int, double weight) { total += weight; });
        forEachInfluence([&](int joint, double weight) { clusters[joint].add(point, weight / total); });
        if (total == 0)
            clusters[0].add(point, 1);
    }
    return clusters;
}

/// Finds the node that a joint's skeleton hangs from, walking each bone once.
class Armatures {
public:
    explicit Armatures(const Layout& layout) : m_layout(layout) {}

    int of(int joint) {
        std::vector<int> way;
        for (; joint >= 0 && m_layout.isJoint(joint) && !m_known.contains(joint); joint = m_layout.scene.parents[joint])
            way.push_back(joint);
        const int armature = m_known.contains(joint) ? m_known[joint] : joint;
        for (const int passed : way)
            m_known[passed] = armature;
        return armature;
    }

private:
    const Layout& m_layout;
    std::map<int, int> m_known;
};

void addBindPose(Section& out, int geometry, const std::map<Id, Affine>& worlds) {
    out.object("Pose", idOf(Kind::Pose, geometry), "Bind", "Pose", "BindPose", [&] {
        out.leaf("Type", {"BindPose"});
        out.leaf("Version", {100});
        out.leaf("NbPoseNodes", {int(worlds.size())});
        for (const auto& entry : worlds) {
            out.nest("PoseNode", {}, [&] {
                out.leaf("Node", {entry.first});
                addMatrix(out, "Matrix", entry.second);
            });
        }
    });
}

void addShape(Section& out, Id id, std::string_view name, const MergedMesh& mesh, const MorphTarget& target) {
    std::vector<std::int32_t> points;
    std::vector<double> offsets, normals;
    for (std::int32_t point = 0; point < std::ssize(mesh.points.firsts); ++point) {
        const std::uint32_t vertex = mesh.points.firsts[point];
        const glm::vec3 offset = target.positions.empty() ? glm::vec3(0) : target.positions[vertex];
        const glm::vec3 normal = target.normals.empty() ? glm::vec3(0) : target.normals[vertex];
        // Readers refuse a shape without any point.
        if (point > 0 && offset == glm::vec3(0) && normal == glm::vec3(0))
            continue;
        points.push_back(point);
        offsets.insert(offsets.end(), {offset.x, offset.y, offset.z});
        normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    }
    out.object("Geometry", id, name, "Geometry", "Shape", [&] {
        out.leaf("Version", {100});
        out.leaf("Indexes", {points});
        out.leaf("Vertices", {offsets});
        out.leaf("Normals", {normals});
    });
}

} // namespace

/// Inverse binds fix the bind pose only up to one transform. This takes the one that leaves a top joint where it is,
/// or where an earlier skin bound it: Blender has a single rest pose for each bone.
std::vector<Affine> bindSpaces(const Layout& layout) {
    std::vector<Affine> spaces(layout.geometries.size(), Affine(1));
    std::vector<int> depths(layout.scene.skins.empty() ? 0 : layout.scene.nodeCount());
    for (std::size_t i = 0; i < depths.size(); ++i) {
        const int node = layout.evaluation.order()[i], parent = layout.scene.parents[node];
        depths[node] = parent < 0 ? 0 : depths[parent] + 1;
    }
    std::map<int, Affine> binds;
    for (std::size_t geometry = 0; geometry < spaces.size(); ++geometry) {
        const Skin* skin = layout.skinOf(layout.geometries[geometry].node);
        if (!skin)
            continue;
        const auto anchor = std::ranges::min_element(
            skin->joints, {}, [&](int joint) { return std::pair(!binds.contains(joint), depths[joint]); });
        const Affine& bind = binds.contains(*anchor) ? binds[*anchor] : layout.evaluation.world(*anchor);
        if (const Affine space = compose(bind, skin->inverseBinds[anchor - skin->joints.begin()]); !isSingular(space))
            spaces[geometry] = space;
        for (std::size_t i = 0; i < skin->joints.size(); ++i)
            binds.try_emplace(skin->joints[i], compose(spaces[geometry], inverseOrIdentity(skin->inverseBinds[i])));
    }
    return spaces;
}

/// Programs disagree on whether a skinned mesh's own transform counts. If it is that of the bind pose, both are right.
Affine bindShape(const Layout& layout, int node, const Affine& bindSpace) {
    const Affine& world = layout.evaluation.world(node);
    return isSingular(world) ? Affine(1) : compose(inverse(world), bindSpace);
}

void addSkin(Section& out, const Layout& layout, int geometry, const MergedMesh& mesh, const Affine& bindSpace) {
    const int node = layout.geometries[geometry].node;
    const Skin& skin = *layout.skinOf(node);
    const Id skinId = idOf(Kind::Skin, geometry);
    out.object("Deformer", skinId, skin.name, "Deformer", "Skin", [&] {
        out.leaf("Version", {101});
        out.leaf("Link_DeformAcuracy", {50.0});
    });
    out.connect(skinId, idOf(Kind::Geometry, geometry));

    const Affine unshape = inverseOrIdentity(bindShape(layout, node, bindSpace));
    std::map<Id, Affine> bindWorlds{{idOf(Kind::Model, node), compose(bindSpace, unshape)}};
    const std::vector<Cluster> clusters = clustersOf(mesh, skin.joints.size());
    Armatures armatures(layout);
    for (std::size_t i = 0; i < clusters.size(); ++i) {
        const int joint = skin.joints[i], armature = armatures.of(joint);
        const Id id = idOf(Kind::Cluster, geometry, i);
        const Affine bind = compose(bindSpace, inverseOrIdentity(skin.inverseBinds[i]));
        out.object("Deformer", id, layout.scene.names[joint], "SubDeformer", "Cluster", [&] {
            out.leaf("Version", {100});
            out.leaf("UserData", {"", ""});
            if (!clusters[i].points.empty()) {
                out.leaf("Indexes", {clusters[i].points});
                out.leaf("Weights", {clusters[i].weights});
            }
            addMatrix(out, "Transform", compose(skin.inverseBinds[i], unshape));
            addMatrix(out, "TransformLink", bind);
            addMatrix(out, "TransformAssociateModel", layout.worldInFile(armature));
        });
        out.connect(id, skinId);
        out.connect(idOf(Kind::Model, joint), id);
        bindWorlds.emplace(idOf(Kind::Model, joint), bind);
        if (armature >= 0)
            bindWorlds.emplace(idOf(Kind::Model, armature), layout.worldInFile(armature));
    }
    addBindPose(out, geometry, bindWorlds);
}

void addMorphs(Section& out, const Layout& layout, int geometry, const MergedMesh& mesh) {
    const MeshData& data = layout.scene.meshes[layout.geometries[geometry].mesh]->data();
    const std::vector<float>& own = layout.scene.attachmentsOf(layout.geometries[geometry].node).weights;
    const std::vector<float>& weights = own.empty() ? data.weights : own;
    const Id blendShape = idOf(Kind::BlendShape, geometry);
    out.object("Deformer", blendShape, data.name, "Deformer", "BlendShape", [&] { out.leaf("Version", {100}); });
    out.connect(blendShape, idOf(Kind::Geometry, geometry));

    UniqueNames names;
    for (std::size_t target = 0; target < mesh.vertices.targets.size(); ++target) {
        const bool isNamed = target < data.targetNames.size() && !data.targetNames[target].empty();
        const std::string name = names.claim(isNamed ? data.targetNames[target] : fmt::format("Target {}", target + 1));
        const double percent = target < weights.size() ? 100.0 * weights[target] : 0;
        const Id channel = idOf(Kind::ShapeChannel, geometry, target), shape = idOf(Kind::Shape, geometry, target);
        out.object("Deformer", channel, name, "SubDeformer", "BlendShapeChannel", [&] {
            out.leaf("Version", {100});
            out.properties([&] { out.property("DeformPercent", "Number", "A", {percent}); });
            out.leaf("DeformPercent", {percent});
            out.leaf("FullWeights", {std::array{100.0}});
        });
        addShape(out, shape, name, mesh, mesh.vertices.targets[target]);
        out.connect(channel, blendShape);
        out.connect(shape, channel);
    }
}

} // namespace cgscene::fbxwriter
