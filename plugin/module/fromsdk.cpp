#include "fromsdk.h"

#include "formats/images.h"
#include "scene/parallel.h"
#include "tosdk.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <numeric>

namespace cgscene {
namespace {

/// No copy is made: a list is shared until its owner writes to it, and Qt's vectors are plain floats, as glm's are.
template <class To, class List>
Array<To> shared(const List& values) {
    static_assert(sizeof(To) == sizeof(typename List::value_type));
    if (values.isEmpty())
        return {};
    const auto owner = std::make_shared<const List>(values);
    return {{reinterpret_cast<const To*>(owner->constData()), std::size_t(owner->size())}, owner};
}

std::string checkedProperties(const QByteArray& json, const QString& owner, std::vector<int> nodes = {}) {
    // In brackets, since Qt reads no plain value by itself.
    if (!json.isEmpty() && QJsonDocument::fromJson('[' + json + ']').array().size() != 1)
        fail(Code::Malformed, tr("The properties of \"{}\" are not JSON.", owner.toStdString()), std::move(nodes));
    return json.toStdString();
}

void requireFinite(std::initializer_list<double> numbers, std::string_view kind, const QString& name) {
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
        fail(Code::Malformed, tr("The {} \"{}\" holds NaN or infinity.", kind, name.toStdString()));
}

std::vector<Affine> affines(const QList<sdk::Matrix>& matrices, const QString& owner) {
    std::vector<Affine> result;
    for (const sdk::Matrix& matrix : matrices) {
        const Transform given = cgscene::fromSdk(matrix);
        if (Transform(given.affine()) != given)
            fail(Code::NonAffineMatrix,
                 tr("A matrix of \"{}\" holds NaN, or its bottom row is not 0 0 0 1.", owner.toStdString()));
        result.push_back(given.affine());
    }
    return result;
}

MeshPtr fromSdk(const sdk::Mesh& mesh) {
    MeshData data{.name = mesh.name.toStdString(),
                  .weights = {mesh.weights.begin(), mesh.weights.end()},
                  .properties = checkedProperties(mesh.properties, mesh.name)};
    for (const QString& name : mesh.targetNames)
        data.targetNames.push_back(name.toStdString());
    for (const sdk::Primitive& part : mesh.primitives) {
        Primitive& primitive = data.primitives.emplace_back();
        primitive.topology = Topology(part.topology);
        primitive.material = part.material;
        primitive.indices =
            part.indices.isEmpty() ? sequentialIndices(part.positions.size()) : shared<std::uint32_t>(part.indices);
        primitive.positions = shared<glm::vec3>(part.positions);
        primitive.normals = shared<glm::vec3>(part.normals);
        primitive.tangents = shared<glm::vec4>(part.tangents);
        primitive.colors = shared<glm::vec4>(part.colors);
        for (const QList<QVector2D>& set : part.uvs)
            primitive.uvs.push_back(shared<glm::vec2>(set));
        for (const sdk::Influences& set : part.influences)
            primitive.influences.push_back({shared<glm::u16vec4>(set.joints), shared<glm::vec4>(set.weights)});
        for (const sdk::MorphTarget& target : part.targets)
            primitive.targets.push_back({shared<glm::vec3>(target.positions), shared<glm::vec3>(target.normals)});
    }
    return makeMesh(std::move(data));
}

Material fromSdk(const sdk::Material& material) {
    const QVector4D& color = material.baseColor;
    Material result{.name = material.name.toStdString(),
                    .baseColor = {color.x(), color.y(), color.z(), color.w()},
                    .metallic = material.metallic,
                    .roughness = material.roughness,
                    .emissive = {material.emissive.x(), material.emissive.y(), material.emissive.z()},
                    .alphaMode = AlphaMode(material.alphaMode),
                    .alphaCutoff = material.alphaCutoff,
                    .transmission = material.transmission,
                    .doubleSided = material.doubleSided,
                    .unlit = material.unlit,
                    .properties = checkedProperties(material.properties, material.name)};
    for (int slot = 0; slot < Material::SlotCount; ++slot) {
        const sdk::Texture& texture = material.*sdkTextures[slot];
        result.textures[slot] = {.image = texture.image,
                                 .uvSet = texture.uvSet,
                                 .wrapU = Wrap(texture.wrapU),
                                 .wrapV = Wrap(texture.wrapV),
                                 .nearest = texture.nearest,
                                 .offset = {texture.offset.x(), texture.offset.y()},
                                 .scale = {texture.scale.x(), texture.scale.y()},
                                 .rotation = texture.rotation,
                                 .strength = texture.strength};
    }
    return result;
}

Image fromSdk(const sdk::Image& image) {
    Image result{.name = image.name.toStdString(), .path = image.path.toStdString()};
    // Copied, since the host's bytes may be raw data that it goes on to free.
    if (!image.encoded.isEmpty()) {
        result.encoded = toBytes(image.encoded.toStdString());
        result.mimeType = imageType(result.encoded);
        if (result.mimeType.empty())
            fail(Code::Malformed, tr("The bytes of the image \"{}\" are not an image file.", result.name));
    } else if (!image.pixels.isNull()) {
        const auto rgba = std::make_shared<const QImage>(image.pixels.copy().convertToFormat(QImage::Format_RGBA8888));
        const auto* first = reinterpret_cast<const glm::u8vec4*>(rgba->constBits());
        result.pixels = std::make_shared<const Pixels>(
            Pixels{rgba->width(), rgba->height(), {{first, std::size_t(rgba->sizeInBytes()) / 4}, rgba}});
    }
    return result;
}

Lens fromSdk(const sdk::Camera& camera) {
    requireFinite({camera.fovY, camera.halfHeight, camera.aspect, camera.nearDistance, camera.farDistance},
                  tr("camera"), camera.name);
    return {camera.name.toStdString(), camera.orthographic, camera.fovY, camera.halfHeight, camera.aspect,
            camera.nearDistance,       camera.farDistance};
}

Light fromSdk(const sdk::Light& light) {
    const glm::vec3 color(light.color.x(), light.color.y(), light.color.z());
    requireFinite({color.r, color.g, color.b, light.intensity, light.range, light.innerAngle, light.outerAngle},
                  tr("light"), light.name);
    return {light.name.toStdString(), Light::Kind(light.kind), color, light.intensity, light.range,
            light.innerAngle,         light.outerAngle};
}

Skin fromSdk(const sdk::Skin& skin) {
    return {skin.name.toStdString(), {skin.joints.begin(), skin.joints.end()}, affines(skin.inverseBinds, skin.name)};
}

Animation fromSdk(const sdk::Clip& clip) {
    Animation result{clip.name.toStdString()};
    for (const sdk::Channel& channel : clip.channels) {
        if (!std::ranges::is_sorted(channel.times) ||
            !std::ranges::all_of(channel.times, [](float time) { return std::isfinite(time); }))
            fail(Code::Malformed, tr("The times of the keys of \"{}\" are not in order.", result.name));
        result.channels.push_back({channel.node, Channel::Property(channel.property),
                                   Channel::Interpolation(channel.interpolation), shared<float>(channel.times),
                                   shared<float>(channel.values)});
    }
    return result;
}

/// What `convert` gives for each item, on all cores.
template <class Result, class Item, class Convert>
Result converted(const QList<Item>& items, std::size_t grain, const Convert& convert) {
    Result result(items.size());
    parallelFor(result.size(), grain, [&](qsizetype begin, qsizetype end) {
        for (qsizetype index = begin; index < end; ++index)
            result[index] = std::invoke(convert, items[index]);
    });
    return result;
}

template <class To, class Item>
Table<To> tableOf(const QList<Item>& items) {
    return converted<std::vector<To>>(items, 1 + items.size() / 64, [](const Item& item) { return fromSdk(item); });
}

template <class To, class Convert>
Column<To> columnOf(const QList<sdk::Node>& nodes, const Convert& convert) {
    return converted<Buffer<To>>(nodes, 8192, convert);
}

std::map<int, Attachments> attachmentsOf(const QList<sdk::Node>& nodes) {
    const Column<std::string> properties = columnOf<std::string>(nodes, [&](const sdk::Node& node) {
        return node.properties.isEmpty() ? std::string()
                                         : checkedProperties(node.properties, node.name, {int(&node - nodes.data())});
    });
    std::map<int, Attachments> attachments;
    for (int index = 0; index < nodes.size(); ++index) {
        const sdk::Node& node = nodes[index];
        if (node.camera == -1 && node.light == -1 && node.skin == -1 && node.weights.isEmpty() &&
            node.instances.isEmpty() && node.properties.isEmpty())
            continue;
        Attachments& attached = attachments.try_emplace(attachments.end(), index)->second;
        attached = {node.camera, node.light,       node.skin, {node.weights.begin(), node.weights.end()},
                    {},          properties[index]};
        if (!node.instances.isEmpty())
            attached.instances = affines(node.instances, node.name);
    }
    return attachments;
}

} // namespace

Transform fromSdk(const sdk::Matrix& matrix) {
    return glm::make_mat4(matrix.constData());
}

Scene fromSdk(const sdk::Scene& scene) {
    Buffer<int> origins(scene.nodes.size());
    std::iota(origins.begin(), origins.end(), 0);
    return {.names = columnOf<std::string>(scene.nodes, [](const sdk::Node& node) { return node.name.toStdString(); }),
            .parents = columnOf<int>(scene.nodes, &sdk::Node::parent),
            .meshIndices = columnOf<int>(scene.nodes, &sdk::Node::mesh),
            .locals = columnOf<Transform>(scene.nodes, [](const sdk::Node& node) { return fromSdk(node.local); }),
            .origins = std::move(origins),
            .attachments = attachmentsOf(scene.nodes),
            .meshes = tableOf<MeshPtr>(scene.meshes),
            .materials = tableOf<Material>(scene.materials),
            .images = tableOf<Image>(scene.images),
            .lenses = tableOf<Lens>(scene.cameras),
            .lights = tableOf<Light>(scene.lights),
            .skins = tableOf<Skin>(scene.skins),
            .animations = tableOf<Animation>(scene.clips),
            .name = scene.name.toStdString(),
            .properties = checkedProperties(scene.properties, scene.name)};
}

} // namespace cgscene
