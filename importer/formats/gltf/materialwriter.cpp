#include "container.h"
#include "scene/usable.h"
#include "schema.h"
#include "writers.h"

#include <algorithm>

namespace cgscene::gltf {

MaterialWriter::MaterialWriter(const Scene& scene, ImageFilter filter, Document& document)
    : m_scene(scene), m_filter(filter), m_document(document) {}

int MaterialWriter::textureIndex(const Texture& texture) {
    const auto [known, isNew] = m_textures.try_emplace({texture.image, texture.wrapU, texture.wrapV, texture.nearest});
    if (!isNew)
        return known->second;
    if (!m_images.contains(texture.image)) {
        const Image image = m_filter ? m_filter(m_scene.images[texture.image]) : m_scene.images[texture.image];
        JsonEdit element;
        if (!image.name.empty())
            element["name"].set(image.name);
        if (image.missing())
            element["uri"].set(uriFromPath(image.path));
        else
            m_document.placeImage(image, element);
        m_images[texture.image] = {m_document.add("images", element.text()), image.mimeType};
    }
    const auto& [image, mimeType] = m_images[texture.image];
    JsonEdit element;
    if (const ImageExtension* extension = extensionFor(mimeType)) {
        m_document.useExtension(extension->name, true);
        element["extensions"][extension->name]["source"].set(image);
    } else {
        element["source"].set(image);
    }
    if (texture.wrapU != Wrap::Repeat || texture.wrapV != Wrap::Repeat || texture.nearest) {
        JsonWriter sampler;
        sampler.beginObject()
            .field("wrapS", wrapCodes[int(texture.wrapU)])
            .field("wrapT", wrapCodes[int(texture.wrapV)]);
        sampler.field("magFilter", texture.nearest ? nearestFilter : 0, 0).endObject();
        element["sampler"].set(m_document.add("samplers", sampler.take()));
    }
    return known->second = m_document.add("textures", element.text());
}

void MaterialWriter::writeTexture(JsonWriter& json, std::string_view key, const Texture& texture,
                                  std::string_view strengthKey) {
    if (!texture || (m_scene.images[texture.image].missing() && m_filter))
        return;
    json.key(key).beginObject().field("index", textureIndex(texture)).field("texCoord", texture.uvSet, 0);
    if (!strengthKey.empty())
        json.field(strengthKey, texture.strength, 1);
    if (texture.offset != glm::vec2(0) || texture.scale != glm::vec2(1) || texture.rotation != 0) {
        m_document.useExtension(textureTransformExtension);
        json.key("extensions").beginObject().key(textureTransformExtension).beginObject();
        json.field("offset", texture.offset).field("rotation", texture.rotation).field("scale", texture.scale);
        json.endObject().endObject();
    }
    json.endObject();
}

int MaterialWriter::indexOf(int index) {
    if (m_materials.contains(index))
        return m_materials[index];
    const Material material = usable(m_scene.materials[index]);
    JsonWriter json;
    writeNameAndExtras(json.beginObject(), material.name, material.properties);
    json.key("pbrMetallicRoughness").beginObject().field("baseColorFactor", material.baseColor, glm::vec4(1));
    json.field("metallicFactor", material.metallic, 1).field("roughnessFactor", material.roughness, 1);
    writeTexture(json, "baseColorTexture", material.textures[Material::BaseColor]);
    writeTexture(json, "metallicRoughnessTexture", material.textures[Material::MetallicRoughness]);
    json.endObject();
    writeTexture(json, "normalTexture", material.textures[Material::Normal], "scale");
    writeTexture(json, "occlusionTexture", material.textures[Material::Occlusion], "strength");
    writeTexture(json, "emissiveTexture", material.textures[Material::Emissive]);
    const float glow = std::max({material.emissive.r, material.emissive.g, material.emissive.b, 1.0F});
    json.field("emissiveFactor", material.emissive / glow, glm::vec3(0));
    json.field("alphaMode", alphaModeNames[int(material.alphaMode)], "OPAQUE")
        .field("doubleSided", material.doubleSided, false);
    if (material.alphaMode == AlphaMode::Mask)
        json.field("alphaCutoff", material.alphaCutoff);

    JsonEdit extensions;
    if (glow > 1)
        extensions[emissiveStrengthExtension]["emissiveStrength"].set(glow);
    if (material.transmission > 0)
        extensions[transmissionExtension]["transmissionFactor"].set(material.transmission);
    if (material.unlit)
        extensions[unlitExtension].setRaw("{}");
    for (const JsonEdit& extension : extensions.children())
        m_document.useExtension(extension.key());
    if (extensions.isSplit())
        json.key("extensions").raw(extensions.text());
    return m_materials[index] = m_document.add("materials", json.endObject().take());
}

} // namespace cgscene::gltf
