#include "tosdk.h"

#include "scene/hugepages.h"
#include "scene/parallel.h"
#include "widgets/display.h"

#include <bit>

namespace cgscene {
namespace {

/// Qt's vectors are plain floats, as glm's are.
template <class To, class Values>
QList<To> copied(const Values& values) {
    static_assert(sizeof(To) == sizeof(typename Values::value_type));
    const auto* first = reinterpret_cast<const To*>(values.data());
    return QList<To>(first, first + values.size());
}

QByteArray jsonText(const std::string& properties) {
    return properties.empty() ? QByteArray() : QByteArray::fromStdString(properties);
}

/// On all cores.
template <class To, class Make>
QList<To> listOf(int count, int grain, const Make& make) {
    QList<To> list;
    list.reserve(count);
    adviseHugePages(list.data(), count * sizeof(To));
    list.resize(count);
    parallelFor(count, grain, [&, items = list.data()](int begin, int end) {
        for (int index = begin; index < end; ++index)
            items[index] = make(index);
    });
    return list;
}

template <class To, class From>
QList<To> tableToSdk(const Table<From>& table) {
    return listOf<To>(table.size(), 1 + table.size() / 64, [&](int index) { return toSdk(table[index]); });
}

} // namespace

sdk::Matrix toSdk(const Affine& affine) {
    sdk::Matrix matrix;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row)
            matrix(row, column) = affine[column][row];
    }
    return matrix;
}

QString toSdk(const std::string& text) {
    return toQt(text);
}

std::optional<sdk::Box> toSdk(const Box& box) {
    if (box.empty())
        return std::nullopt;
    return sdk::Box{{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

QList<QVector2D> toSdk(const Array<glm::vec2>& uvs) {
    return copied<QVector2D>(uvs);
}

sdk::Influences toSdk(const Influences& set) {
    return {copied<std::array<quint16, 4>>(set.joints), copied<QVector4D>(set.weights)};
}

sdk::MorphTarget toSdk(const MorphTarget& target) {
    return {copied<QVector3D>(target.positions), copied<QVector3D>(target.normals)};
}

sdk::Primitive toSdk(const Primitive& primitive) {
    return {.positions = copied<QVector3D>(primitive.positions),
            .indices = copied<quint32>(primitive.indices),
            .normals = copied<QVector3D>(primitive.normals),
            .tangents = copied<QVector4D>(primitive.tangents),
            .colors = copied<QVector4D>(primitive.colors),
            .uvs = listToSdk<QList<QVector2D>>(primitive.uvs),
            .topology = sdk::Primitive::Topology(primitive.topology),
            .material = primitive.material,
            .influences = listToSdk<sdk::Influences>(primitive.influences),
            .targets = listToSdk<sdk::MorphTarget>(primitive.targets)};
}

sdk::Mesh toSdk(const MeshPtr& mesh) {
    const MeshData& data = mesh->data();
    return {toQt(data.name), listToSdk<sdk::Primitive>(data.primitives), copied<float>(data.weights),
            listToSdk<QString>(data.targetNames), jsonText(data.properties)};
}

sdk::Material toSdk(const Material& material) {
    sdk::Material result{.name = toQt(material.name),
                         .baseColor = std::bit_cast<QVector4D>(material.baseColor),
                         .metallic = material.metallic,
                         .roughness = material.roughness,
                         .emissive = std::bit_cast<QVector3D>(material.emissive),
                         .alphaMode = sdk::Material::AlphaMode(material.alphaMode),
                         .alphaCutoff = material.alphaCutoff,
                         .transmission = material.transmission,
                         .doubleSided = material.doubleSided,
                         .unlit = material.unlit,
                         .properties = jsonText(material.properties)};
    for (int slot = 0; slot < Material::SlotCount; ++slot) {
        const Texture& texture = material.textures[slot];
        result.*sdkTextures[slot] = {.image = texture.image,
                                     .uvSet = texture.uvSet,
                                     .wrapU = sdk::Texture::Wrap(texture.wrapU),
                                     .wrapV = sdk::Texture::Wrap(texture.wrapV),
                                     .nearest = texture.nearest,
                                     .offset = {texture.offset.x, texture.offset.y},
                                     .scale = {texture.scale.x, texture.scale.y},
                                     .rotation = texture.rotation,
                                     .strength = texture.strength};
    }
    return result;
}

sdk::Image toSdk(const Image& image) {
    return {toQt(image.name.empty() ? image.path : image.name),
            QByteArray(image.encoded.data(), qsizetype(image.encoded.size())), toQImage(image.pixels),
            toQt(image.path)};
}

sdk::Camera toSdk(const Lens& lens) {
    return {toQt(lens.name), lens.orthographic, lens.fovY,       lens.halfHeight,
            lens.aspect,     lens.nearDistance, lens.farDistance};
}

sdk::Light toSdk(const Light& light) {
    return {toQt(light.name),
            sdk::Light::Kind(light.kind),
            std::bit_cast<QVector3D>(light.color),
            light.intensity,
            light.range,
            light.innerAngle,
            light.outerAngle};
}

sdk::Skin toSdk(const Skin& skin) {
    return {toQt(skin.name), copied<int>(skin.joints), listToSdk<sdk::Matrix>(skin.inverseBinds)};
}

sdk::Channel toSdk(const Channel& channel) {
    return {channel.node, sdk::Channel::Property(channel.property), copied<float>(channel.times),
            copied<float>(channel.values), sdk::Channel::Interpolation(channel.interpolation)};
}

sdk::Clip toSdk(const Animation& animation) {
    return {toQt(animation.name), listToSdk<sdk::Channel>(animation.channels)};
}

sdk::Node toSdk(const Scene& scene, int node) {
    const Attachments& attached = scene.attachmentsOf(node);
    return {.name = toQt(scene.names[node]),
            .parent = scene.parents[node],
            .mesh = scene.meshIndices[node],
            .local = toSdk(scene.locals[node].affine()),
            .properties = jsonText(attached.properties),
            .camera = attached.lens,
            .light = attached.light,
            .skin = attached.skin,
            .weights = copied<float>(attached.weights),
            .instances = listToSdk<sdk::Matrix>(attached.instances)};
}

sdk::Scene toSdk(const Scene& scene) {
    return {.nodes = listOf<sdk::Node>(scene.nodeCount(), 8192, [&](int node) { return toSdk(scene, node); }),
            .meshes = tableToSdk<sdk::Mesh>(scene.meshes),
            .materials = tableToSdk<sdk::Material>(scene.materials),
            .images = tableToSdk<sdk::Image>(scene.images),
            .cameras = tableToSdk<sdk::Camera>(scene.lenses),
            .lights = tableToSdk<sdk::Light>(scene.lights),
            .skins = tableToSdk<sdk::Skin>(scene.skins),
            .clips = tableToSdk<sdk::Clip>(scene.animations),
            .name = toQt(scene.name),
            .properties = jsonText(scene.properties)};
}

sdk::Report toReport(const Diagnostics& diagnostics) {
    sdk::Report report{.ok = !hasErrors(diagnostics)};
    for (const Diagnostic& diagnostic : diagnostics) {
        report.diagnostics.append({sdk::Diagnostic::Severity(diagnostic.severity), toQt(codeName(diagnostic.code)),
                                   toQt(diagnostic.message), QList(diagnostic.nodes.begin(), diagnostic.nodes.end()),
                                   diagnostic.line});
    }
    return report;
}

sdk::Report toReport(const Exported& exported) {
    sdk::Report report = toReport(exported.diagnostics);
    report.verified = exported.verified;
    for (const Loss& loss : exported.losses)
        report.losses.append({toQt(loss.what), loss.count, toQt(loss.message)});
    return report;
}

} // namespace cgscene
