// Geometry and its look, as plain data. A red triangle:
//
//     scene.materials = {{.name = "Canvas", .baseColor = {1, 0, 0, 1}}};
//     scene.meshes = {{"Sail", {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .material = 0}}}};
#pragma once

#include <QImage>
#include <QStringList>
#include <QVector2D>
#include <QVector3D>
#include <QVector4D>

#include <array>

namespace cgscene::sdk {

/// For each vertex, four places in the joints of the node's skin, and their weights.
struct Influences {
    QList<std::array<quint16, 4>> joints;
    QList<QVector4D> weights;
};

/// Offsets from the base shape.
struct MorphTarget {
    QList<QVector3D> positions;
    QList<QVector3D> normals;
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
    QList<Influences> influences;
    QList<MorphTarget> targets;
};

struct Mesh {
    QString name;
    QList<Primitive> primitives;
    QList<float> weights; ///< Of the morph targets.
    QStringList targetNames;
    QByteArray properties; ///< Custom properties as JSON text, or empty.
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
    QByteArray properties;
};

/// To hand one in, give `encoded` or `pixels`. A missing texture has neither.
struct Image {
    QString name;
    QByteArray encoded; ///< The image file, such as a PNG.
    QImage pixels;
    QString path; ///< As the model spells it; empty for an embedded image.
};

} // namespace cgscene::sdk
