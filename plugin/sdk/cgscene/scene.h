// A scene as plain data, in metres, +Y up, right-handed. To hand in a triangle two metres above the ground:
//
//     cgscene::sdk::Scene scene;
//     scene.meshes = {{"Sail", {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}}}};
//     scene.nodes = {{.name = "Sail", .mesh = 0}};
//     scene.nodes[0].local(1, 3) = 2;
//     const cgscene::sdk::Report report = document->setScene(scene);
#pragma once

#include "mesh.h"

#include <QGenericMatrix>

namespace cgscene::sdk {

/// `matrix(row, column)`, acting on column vectors; the identity by default. In doubles, so that a scene in map
/// coordinates keeps its millimetres.
using Matrix = QGenericMatrix<4, 4, double>;

struct Node {
    QString name;
    int parent = -1; ///< -1 for a root. A parent may come after its children.
    int mesh = -1;   ///< -1 for a group.
    Matrix local;
    QByteArray properties; ///< Custom properties as JSON text, usually an object; or empty.
    int camera = -1;
    int light = -1;
    int skin = -1;
    QList<float> weights;    ///< Morph weights, in place of the mesh's.
    QList<Matrix> instances; ///< If any, the mesh is drawn at world · each of these instead of at world.
};

/// Looks down its node's -Z, with +Y up. Lengths are in metres, whatever the node's scale.
struct Camera {
    QString name;
    bool orthographic = false;
    double fovY = 0.8;     ///< Radians.
    double halfHeight = 1; ///< Of an orthographic view.
    double aspect = 0;     ///< 0 if none is given.
    double nearDistance = 0.1;
    double farDistance = 0; ///< 0 is infinite.
};

/// Shines down its node's -Z.
struct Light {
    enum class Kind { Directional, Point, Spot };

    QString name;
    Kind kind = Kind::Point;
    QVector3D color{1, 1, 1}; ///< Linear.
    double intensity = 1;     ///< Candela; lux for a directional light.
    double range = 0;         ///< 0 is infinite.
    double innerAngle = 0;    ///< Radians from the axis of a spot.
    double outerAngle = 0.7853981633974483;
};

/// A skinned vertex is placed by joint world · inverse bind alone; the transform of the mesh's own node is ignored.
struct Skin {
    QString name;
    QList<int> joints;          ///< Nodes.
    QList<Matrix> inverseBinds; ///< One for each joint.
};

/// The keys of one property of one node, as in glTF.
struct Channel {
    enum class Property { Translation, Rotation, Scale, Weights };
    enum class Interpolation { Step, Linear, CubicSpline };

    int node = -1;
    Property property = Property::Translation;
    QList<float> times;  ///< Seconds, ascending.
    QList<float> values; ///< Rotations are x y z w. A spline has in-tangent, value and out-tangent for each key.
    Interpolation interpolation = Interpolation::Linear;
};

struct Clip {
    QString name;
    QList<Channel> channels;
};

struct Scene {
    QList<Node> nodes;
    QList<Mesh> meshes;
    QList<Material> materials;
    QList<Image> images;
    QList<Camera> cameras;
    QList<Light> lights;
    QList<Skin> skins;
    QList<Clip> clips;
    QString name;
    QByteArray properties;
};

} // namespace cgscene::sdk
