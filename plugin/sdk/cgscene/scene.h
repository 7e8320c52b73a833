// A scene as plain data, in metres, +Y up, right-handed. To hand in a triangle two metres above the ground:
//
//     cgscene::sdk::Scene scene;
//     scene.meshes = {{"Sail", {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}}}};
//     scene.nodes = {{.name = "Sail", .mesh = 0}};
//     scene.nodes[0].local(1, 3) = 2;
//     const cgscene::sdk::Report report = document->setScene(scene);
#pragma once

#include <QGenericMatrix>
#include <QImage>
#include <QList>
#include <QString>
#include <QVector2D>
#include <QVector3D>
#include <QVector4D>

namespace cgscene::sdk {

/// `matrix(row, column)`, acting on column vectors; the identity by default. In doubles, so that a scene in map
/// coordinates keeps its millimetres.
using Matrix = QGenericMatrix<4, 4, double>;

struct Node {
    QString name;
    int parent = -1; ///< -1 for a root. A parent may come after its children.
    int mesh = -1;   ///< -1 for a group.
    Matrix local;
    QByteArray properties; ///< Custom properties as a JSON object, or empty.
};

/// A part of a mesh with one material. Every attribute is empty or as long as `positions`.
struct Primitive {
    enum class Topology { Points = 1, Lines = 2, Triangles = 3 };

    QList<QVector3D> positions;
    QList<quint32> indices; ///< Without them, the positions are taken in order. Front faces run counter-clockwise.
    QList<QVector3D> normals;
    QList<QVector4D> tangents;   ///< w is the handedness.
    QList<QVector4D> colors;     ///< Linear RGBA.
    QList<QList<QVector2D>> uvs; ///< By set. (0, 0) is the top left of an image.
    Topology topology = Topology::Triangles;
    int material = -1;
};

struct Mesh {
    QString name;
    QList<Primitive> primitives;
};

/// A material's use of an image. Coordinates are scaled, rotated, then offset.
struct Texture {
    enum class Wrap { Repeat, Clamp, Mirror };

    int image = -1; ///< -1 for none.
    int uvSet = 0;
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    bool nearest = false;
    QVector2D offset{0, 0};
    QVector2D scale{1, 1};
    float rotation = 0; ///< Radians.
    float strength = 1; ///< Of a normal or occlusion map.
};

/// glTF's metallic-roughness model. Colours are linear.
struct Material {
    enum class AlphaMode { Opaque, Mask, Blend };

    QString name;
    QVector4D baseColor{1, 1, 1, 1};
    float metallic = 0;
    float roughness = 0.6F;
    QVector3D emissive;
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5F;
    float transmission = 0;
    bool doubleSided = false;
    bool unlit = false;
    Texture baseColorMap, metallicRoughnessMap, normalMap, occlusionMap, emissiveMap;
};

/// To hand one in, give `encoded` or `pixels`. A missing texture has neither.
struct Image {
    QString name;
    QByteArray encoded; ///< The image file, such as a PNG.
    QImage pixels;
};

struct Scene {
    QList<Node> nodes;
    QList<Mesh> meshes;
    QList<Material> materials;
    QList<Image> images;
};

} // namespace cgscene::sdk
