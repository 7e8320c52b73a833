#pragma once

#include "material.h"
#include "mesh.h"
#include "shared.h"
#include "transform.h"

#include <map>

namespace cgscene {

/// Looks down its node's -Z, with +Y up. Lengths are in metres, whatever the node's scale.
struct Lens {
    std::string name;
    bool orthographic = false;
    double fovY = 0.8;     ///< Radians.
    double halfHeight = 1; ///< Of an orthographic view.
    double aspect = 0;     ///< 0 if the file gives none.
    double nearDistance = 0.1;
    double farDistance = 0; ///< 0 is infinite.

    bool operator==(const Lens&) const = default;
};

/// As in KHR_lights_punctual: it shines down its node's -Z.
struct Light {
    enum class Kind { Directional, Point, Spot };

    std::string name;
    Kind kind = Kind::Point;
    glm::vec3 color{1};
    double intensity = 1;
    double range = 0; ///< 0 is infinite.
    double innerAngle = 0;
    double outerAngle = 0.7853981633974483;

    bool operator==(const Light&) const = default;
};

/// A skinned vertex is placed by joint world · inverse bind alone; the transform of the mesh's own node is ignored.
struct Skin {
    std::string name;
    std::vector<int> joints;
    std::vector<Affine> inverseBinds; ///< One for each joint.
};

struct Channel {
    enum class Property { Translation, Rotation, Scale, Weights };
    enum class Interpolation { Step, Linear, CubicSpline };

    int node = -1;
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    Array<float> times;  ///< Seconds, ascending, at least one.
    Array<float> values; ///< As in glTF: rotations are x y z w, and a spline has in-tangent, value, out-tangent.
};

struct Animation {
    std::string name;
    std::vector<Channel> channels;

    /// The time of its last key.
    double duration() const;
};

/// What few nodes have.
struct Attachments {
    int lens = -1;
    int light = -1;
    int skin = -1;
    std::vector<float> weights; ///< Morph weights, in place of the mesh's defaults.
    Array<Affine> instances;    ///< If any, the mesh is drawn at world · each of these instead of at world.
    std::string properties;     ///< Custom properties as JSON text, or empty.
};

/// What a reader keeps of its file so that the same format can be written without loss.
struct SourceDocument {
    virtual ~SourceDocument() = default;

    std::vector<std::string> extensions; ///< The ones whose data is only in the document.
    int otherScenes = 0;
    int unusedNodes = 0; ///< Nodes outside the scene that was read.
};

/// A forest of nodes and their resources, in metres, +Y up, right-handed. It is plain data and may be invalid:
/// `evaluate` is what accepts or rejects it. Copies are cheap and independent.
struct Scene {
    // One entry for each node, in the file's order. A parent may come after its children.
    Column<std::string> names;
    Column<int> parents;     ///< -1 for a root.
    Column<int> meshIndices; ///< -1 for a group.
    Column<Transform> locals;
    /// Which node each one was when the file was read, or -1 for a new one. Edits keep it, so it identifies a node.
    Column<int> origins;
    Shared<std::map<int, Attachments>> attachments; ///< By node.

    Table<MeshPtr> meshes;
    Table<Material> materials;
    Table<Image> images;
    Table<Lens> lenses;
    Table<Light> lights;
    Table<Skin> skins;
    Table<Animation> animations;

    std::string name;
    std::string properties; ///< Custom properties as JSON text, or empty.
    /// While it is set, the tables keep the file's order and length, unused entries included.
    std::shared_ptr<const SourceDocument> source;

    int nodeCount() const { return parents.size(); }
    /// Returns the new node's index.
    int addNode(std::string nodeName, int parent = -1, int mesh = -1, const Transform& local = {});
    /// Empty attachments if the node has none.
    const Attachments& attachmentsOf(int node) const;
    /// How a message names the node.
    std::string nodeLabel(int node) const;
};

/// Appends to one of a scene's tables and returns the index.
template <class T>
int append(Table<T>& table, std::type_identity_t<T> item) {
    table.edit().push_back(std::move(item));
    return table.size() - 1;
}

} // namespace cgscene
