#include "sdktypes.h"

#include "formats/images.h"

#include <QJsonDocument>

#include <glm/gtc/type_ptr.hpp>

namespace cgscene {
namespace {

/// No copy is made: a list is shared until its owner writes to it, and Qt's vectors are plain floats, as glm's are.
template <class To, class List>
Array<To> shared(const List& values) {
    static_assert(sizeof(To) == sizeof(typename List::value_type));
    const auto owner = std::make_shared<const List>(values);
    return {{reinterpret_cast<const To*>(owner->constData()), std::size_t(owner->size())}, owner};
}

MeshPtr fromSdk(const sdk::Mesh& mesh) {
    MeshData data{.name = mesh.name.toStdString()};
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
                    .unlit = material.unlit};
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
    // Copied, since the host's bytes may be raw data that it goes on to free.
    Image result{.name = image.name.toStdString(), .encoded = toBytes(image.encoded.toStdString())};
    if (result.missing() && !image.pixels.isNull()) {
        const auto rgba = std::make_shared<const QImage>(image.pixels.convertToFormat(QImage::Format_RGBA8888).copy());
        const auto* first = reinterpret_cast<const glm::u8vec4*>(rgba->constBits());
        result.encoded =
            encodePng({rgba->width(), rgba->height(), {{first, std::size_t(rgba->sizeInBytes()) / 4}, rgba}});
    }
    if (result.missing())
        return result;
    result.mimeType = imageType(result.encoded);
    if (result.mimeType.empty())
        fail(Code::Malformed, tr("The bytes of the image \"{}\" are not an image file.", result.name));
    return result;
}

} // namespace

Transform fromSdk(const sdk::Matrix& matrix) {
    return glm::make_mat4(matrix.constData());
}

Scene fromSdk(const sdk::Scene& scene) {
    Scene result;
    for (const sdk::Node& node : scene.nodes) {
        const int index = result.addNode(node.name.toStdString(), node.parent, node.mesh, fromSdk(node.local));
        result.origins.edit()[index] = index;
        if (node.properties.isEmpty())
            continue;
        if (QJsonDocument::fromJson(node.properties).isNull())
            fail(Code::Malformed, tr("The properties of {} are not a JSON object.", result.nodeLabel(index)), {index});
        result.attachments.edit()[index].properties = node.properties.toStdString();
    }
    for (const sdk::Mesh& mesh : scene.meshes)
        append(result.meshes, fromSdk(mesh));
    for (const sdk::Material& material : scene.materials)
        append(result.materials, fromSdk(material));
    for (const sdk::Image& image : scene.images)
        append(result.images, fromSdk(image));
    return result;
}

} // namespace cgscene
