#include "details.h"

#include "display.h"

#include <QColor>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>

#include <set>

namespace cgscene {
namespace {

/// A generated file can have more materials or properties than anyone would scroll through.
constexpr int mostRows = 100;
constexpr int pictureSide = 64;

QString countText(std::int64_t count) {
    return QLocale().toString(qlonglong(count));
}

QString vectorText(const glm::dvec3& v, double step = 1e-4) {
    // Small parts keep their digits.
    step = std::min(step, std::pow(10.0, std::floor(std::log10(std::max(glm::length(v), 1e-12))) - 3));
    const auto part = [step](double value) { return numberText(std::round(value / step) * step); };
    const QString separator = QLocale().decimalPoint() == u',' ? QStringLiteral(";  ") : QStringLiteral(",  ");
    return QStringList{part(v.x), part(v.y), part(v.z)}.join(separator);
}

QString angleText(double radians) {
    return QLocale().toString(glm::degrees(radians), 'f', 1) + u'°';
}

QString reachText(double metres) {
    return metres > 0 ? toQt(lengthText(metres)) : QObject::tr("Unlimited");
}

void addColor(Details& details, glm::vec3 linear) {
    linear = glm::clamp(linear, 0.0F, 1.0F);
    const QColor color = QColor::fromRgbF(linearToSrgb(linear.r), linearToSrgb(linear.g), linearToSrgb(linear.b));
    QImage swatch(16, 16, QImage::Format_RGB32);
    swatch.fill(color);
    details.push_back({1, QObject::tr("Colour"), color.name(), swatch});
}

void addRest(Details& details, int level, std::size_t count) {
    if (count > mostRows)
        details.push_back({level, QObject::tr("%1 more").arg(countText(std::int64_t(count) - mostRows))});
}

void addBox(Details& details, const QString& name, const Box& box) {
    details.push_back({1, name, sizeText(box)});
    if (box.empty())
        return;
    details.push_back({2, QObject::tr("Min"), vectorText(box.min)});
    details.push_back({2, QObject::tr("Max"), vectorText(box.max)});
}

void addSize(Details& details, const Box& box, std::int64_t triangles) {
    details.push_back({0, QObject::tr("Size")});
    if (!box.empty()) {
        const std::array names{QObject::tr("Width (X)"), QObject::tr("Height (Y)"), QObject::tr("Depth (Z)")};
        for (int axis = 0; axis < 3; ++axis)
            details.push_back({1, names[axis], toQt(lengthText(box.size()[axis]))});
    }
    details.push_back({1, QObject::tr("Triangles"), countText(triangles)});
}

/// From the vertices of the nodes that can widen it.
void addSize(Details& details, const Evaluation& evaluation, std::span<const int> nodes) {
    Box box;
    std::int64_t triangles = 0;
    for (const int node : nodes) {
        triangles += evaluation.triangleCount(node);
        Box widened = box;
        widened.add(evaluation.instanceBox(node));
        if (widened != box)
            box.add(evaluation.tightBox(node));
    }
    addSize(details, box, triangles);
}

QImage thumbnail(const Image& image) {
    QImage whole = toQImage(image.pixels);
    if (whole.isNull())
        return whole;
    // Sampled first, so that a huge texture costs no more than a small one.
    return whole.scaled(4 * pictureSide, 4 * pictureSide)
        .scaled(pictureSide, pictureSide, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

QString imageText(const Image& image) {
    const QString name = toQt(image.path.empty() ? image.name : image.path).replace(u'\\', u'/').section(u'/', -1);
    QString state = image.missing() ? QObject::tr("Missing") : QObject::tr("Cannot be shown");
    if (image.pixels)
        state = QStringLiteral("%1 × %2").arg(image.pixels->width).arg(image.pixels->height);
    return (name.isEmpty() ? QObject::tr("Embedded") : name) + u'\n' + state;
}

void addMaterial(Details& details, const Scene& scene, int index) {
    const Material& material = scene.materials[index];
    details.push_back({0, material.name.empty() ? QObject::tr("Material %1").arg(index)
                                                : QObject::tr("Material: %1").arg(toQt(material.name))});
    addColor(details, material.baseColor);
    details.push_back({1, QObject::tr("Metallic"), QLocale().toString(material.metallic, 'g', 2)});
    details.push_back({1, QObject::tr("Roughness"), QLocale().toString(material.roughness, 'g', 2)});
    QStringList traits;
    for (const auto& [has, trait] : {std::pair{material.alphaMode == AlphaMode::Mask, QObject::tr("cut out")},
                                     {material.alphaMode == AlphaMode::Blend, QObject::tr("blended")},
                                     {material.transmission > 0, QObject::tr("transmissive")},
                                     {material.emissive != glm::vec3(0), QObject::tr("emissive")},
                                     {material.doubleSided, QObject::tr("double-sided")},
                                     {material.unlit, QObject::tr("unlit")}}) {
        if (has)
            traits.append(trait);
    }
    if (!traits.isEmpty())
        details.push_back({1, QObject::tr("Surface"), traits.join(QObject::tr(", "))});
    const std::array slotNames{QObject::tr("Colour map"), QObject::tr("Metal/rough"), QObject::tr("Normal map"),
                               QObject::tr("Occlusion"), QObject::tr("Emission")};
    for (int slot = 0; slot < Material::SlotCount; ++slot) {
        if (const Texture& texture = material.textures[slot])
            details.push_back(
                {1, slotNames[slot], imageText(scene.images[texture.image]), thumbnail(scene.images[texture.image])});
    }
}

void addProperties(Details& details, const QString& heading, const std::string& json) {
    if (json.empty())
        return;
    details.push_back({0, heading});
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(json));
    if (!document.isObject()) {
        details.push_back({1, QObject::tr("Value"), toQt(json)});
        return;
    }
    const QJsonObject object = document.object();
    for (const QString& key : object.keys().mid(0, mostRows)) {
        // Only a whole document can be written as text, so the value goes in brackets that are then cut off.
        const QByteArray text = QJsonDocument(QJsonArray{object[key]}).toJson(QJsonDocument::Compact);
        details.push_back({1, key, object[key].toString(QString::fromUtf8(text.sliced(1).chopped(1)))});
    }
    addRest(details, 1, object.size());
}

void addMesh(Details& details, const Scene& scene, const Mesh& mesh, int uses) {
    std::int64_t vertices = 0;
    std::set<int> materials;
    for (const Primitive& primitive : mesh.primitives()) {
        vertices += std::ssize(primitive.positions);
        if (primitive.material >= 0)
            materials.insert(primitive.material);
    }
    details.push_back({0, mesh.name().empty() ? QObject::tr("Mesh") : QObject::tr("Mesh: %1").arg(toQt(mesh.name()))});
    details.push_back({1, QObject::tr("Triangles"), countText(mesh.triangleCount())});
    details.push_back({1, QObject::tr("Vertices"), countText(vertices)});
    details.push_back({1, QObject::tr("Used by"), toQt(counted(uses, "node", "nodes"))});
    if (mesh.jointCount() > 0)
        details.push_back({1, QObject::tr("Joints"), countText(mesh.jointCount())});
    if (mesh.targetCount() > 0)
        details.push_back({1, QObject::tr("Morphs"), countText(mesh.targetCount())});
    std::for_each_n(materials.begin(), std::min<std::size_t>(materials.size(), mostRows),
                    [&](int material) { addMaterial(details, scene, material); });
    addRest(details, 0, materials.size());
    addProperties(details, QObject::tr("Mesh properties"), mesh.data().properties);
}

void addAttachments(Details& details, const Scene& scene, const Attachments& attachments) {
    if (attachments.lens >= 0) {
        const Lens& lens = scene.lenses[attachments.lens];
        details.push_back({0, QObject::tr("Camera")});
        details.push_back({1, QObject::tr("View height"),
                           lens.orthographic ? toQt(lengthText(2 * lens.halfHeight)) : angleText(lens.fovY)});
        details.push_back({1, QObject::tr("Near"), toQt(lengthText(lens.nearDistance))});
        details.push_back({1, QObject::tr("Far"), reachText(lens.farDistance)});
    }
    if (attachments.light >= 0) {
        const Light& light = scene.lights[attachments.light];
        const std::array kinds{QObject::tr("Directional light"), QObject::tr("Point light"), QObject::tr("Spot light")};
        details.push_back({0, kinds[int(light.kind)]});
        details.push_back({1, QObject::tr("Intensity"), numberText(light.intensity)});
        addColor(details, light.color);
        if (light.kind != Light::Kind::Directional)
            details.push_back({1, QObject::tr("Range"), reachText(light.range)});
        if (light.kind == Light::Kind::Spot)
            details.push_back({1, QObject::tr("Cone"), angleText(2 * light.outerAngle)});
    }
    addProperties(details, QObject::tr("Custom properties"), attachments.properties);
}

} // namespace

Details sceneDetails(const Evaluation& evaluation) {
    const Scene& scene = evaluation.scene();
    Details details;
    addSize(details, evaluation.tightSceneBox(), evaluation.triangleCount());
    details.push_back({0, QObject::tr("Content")});
    for (const auto& [label, count] : {std::pair{QObject::tr("Nodes"), scene.nodeCount()},
                                       {QObject::tr("Meshes"), scene.meshes.size()},
                                       {QObject::tr("Materials"), scene.materials.size()},
                                       {QObject::tr("Textures"), scene.images.size()},
                                       {QObject::tr("Cameras"), scene.lenses.size()},
                                       {QObject::tr("Lights"), scene.lights.size()},
                                       {QObject::tr("Skins"), scene.skins.size()},
                                       {QObject::tr("Clips"), scene.animations.size()}}) {
        if (count > 0)
            details.push_back({1, label, countText(count)});
    }
    if (!scene.images.empty())
        details.push_back({0, QObject::tr("Textures")});
    for (int image = 0; image < std::min(scene.images.size(), mostRows); ++image)
        details.push_back(
            {1, QObject::tr("Image %1").arg(image), imageText(scene.images[image]), thumbnail(scene.images[image])});
    addRest(details, 1, scene.images.size());
    addProperties(details, QObject::tr("Custom properties"), scene.properties);
    return details;
}

Details nodeDetails(const Evaluation& evaluation, int node, std::span<const int> subtree, int meshUses) {
    const Scene& scene = evaluation.scene();
    const Affine& world = evaluation.world(node);
    const Trs parts = decompose(world);
    Details details{{0, QObject::tr("World transform")},
                    {1, QObject::tr("Position"), vectorText(parts.translation)},
                    {1, QObject::tr("Rotation"), vectorText(degreesFromRotation(parts.rotation), 0.01)},
                    {1, QObject::tr("Scale"), vectorText(parts.scale)}};
    if (isMirrored(world))
        details.push_back({1, QObject::tr("Mirrored"), QObject::tr("Yes")});
    if (isSheared(world))
        details.push_back({1, QObject::tr("Sheared"), QObject::tr("Yes, which the numbers leave out")});
    addSize(details, evaluation, subtree);
    details.push_back({0, QObject::tr("Boxes")});
    addBox(details, QObject::tr("Instance"), evaluation.instanceBox(node));
    addBox(details, QObject::tr("Subtree"), evaluation.subtreeBox(node));
    addBox(details, QObject::tr("Tight"), evaluation.tightBox(node));
    if (scene.meshIndices[node] >= 0)
        addMesh(details, scene, *scene.meshes[scene.meshIndices[node]], meshUses);
    addAttachments(details, scene, scene.attachmentsOf(node));
    return details;
}

Details selectionDetails(const Evaluation& evaluation, std::span<const int> nodes) {
    Details details;
    addSize(details, evaluation, nodes);
    return details;
}

} // namespace cgscene
