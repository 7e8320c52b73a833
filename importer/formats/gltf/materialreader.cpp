#include "container.h"
#include "readers.h"
#include "schema.h"

#include <algorithm>

namespace cgscene::gltf {
namespace {

Image readImage(const Json& json, const Buffers& buffers) {
    Image image{.name = std::string(json["name"].text())};
    const Json uri = json["uri"];
    if (const std::optional<Bytes> content = uri ? decodeDataUri(uri.text()) : buffers.view(json["bufferView"].index()))
        image.encoded = *content;
    else
        image.path = pathFromUri(uri.text());
    return image;
}

Wrap wrapOf(const Json& code) {
    const auto* found = std::ranges::find(wrapCodes, code.index());
    return found == wrapCodes.end() ? Wrap::Repeat : Wrap(found - wrapCodes.begin());
}

/// The image and the sampler; the rest comes with each use.
Texture readTexture(const Json& json, const std::vector<Json>& samplers) {
    Texture texture{.image = json["source"].index()};
    for (const ImageExtension& extension : imageExtensions) {
        if (!texture)
            texture.image = json.extension(extension.name)["source"].index();
    }
    if (json["sampler"]) {
        const Json& sampler = referenced(samplers, json["sampler"].index(), "sampler");
        texture.wrapU = wrapOf(sampler["wrapS"]);
        texture.wrapV = wrapOf(sampler["wrapT"]);
        texture.nearest = sampler["magFilter"].index() == nearestFilter;
    }
    return texture;
}

Texture readUse(const Json& json, const std::vector<Texture>& textures) {
    if (!json)
        return {};
    Texture texture = referenced(textures, json["index"].index(), "texture");
    const Json transform = json.extension(textureTransformExtension);
    texture.uvSet = std::max(0, (transform["texCoord"] ? transform : json)["texCoord"].index());
    texture.offset = transform["offset"].vector(texture.offset);
    texture.scale = transform["scale"].vector(texture.scale);
    texture.rotation = float(transform["rotation"].number(0));
    texture.strength = float(json["scale"].number(json["strength"].number(1)));
    return texture;
}

Material readMaterial(const Json& json, const std::vector<Texture>& textures) {
    Material material{.name = std::string(json["name"].text()), .properties = json["extras"].serialized()};
    if (const Json glossy = json.extension(specularGlossinessExtension)) {
        material.baseColor = glossy["diffuseFactor"].vector(glm::vec4(1));
        material.roughness =
            glossy["specularGlossinessTexture"] ? material.roughness : float(1 - glossy["glossinessFactor"].number(1));
        material.textures[Material::BaseColor] = readUse(glossy["diffuseTexture"], textures);
    } else {
        const Json pbr = json["pbrMetallicRoughness"];
        material.baseColor = pbr["baseColorFactor"].vector(glm::vec4(1));
        material.metallic = float(pbr["metallicFactor"].number(1));
        material.roughness = float(pbr["roughnessFactor"].number(1));
        material.textures[Material::BaseColor] = readUse(pbr["baseColorTexture"], textures);
        material.textures[Material::MetallicRoughness] = readUse(pbr["metallicRoughnessTexture"], textures);
    }
    material.textures[Material::Normal] = readUse(json["normalTexture"], textures);
    material.textures[Material::Occlusion] = readUse(json["occlusionTexture"], textures);
    material.textures[Material::Emissive] = readUse(json["emissiveTexture"], textures);
    material.emissive = json["emissiveFactor"].vector(glm::vec3(0)) *
                        float(json.extension(emissiveStrengthExtension)["emissiveStrength"].number(1));
    material.alphaMode = named<AlphaMode>(alphaModeNames, json["alphaMode"], "OPAQUE");
    material.alphaCutoff = float(json["alphaCutoff"].number(0.5));
    material.transmission = float(json.extension(transmissionExtension)["transmissionFactor"].number(0));
    material.doubleSided = json["doubleSided"].flag();
    material.unlit = bool(json.extension(unlitExtension));
    return material;
}

} // namespace

void readMaterials(const Json& root, const Buffers& buffers, Scene& scene) {
    const std::vector<Json> samplers = root["samplers"].items();
    const std::vector<Texture> textures =
        readEach(tr("texture"), root["textures"], [&](const Json& json) { return readTexture(json, samplers); });
    scene.images = readEach(tr("image"), root["images"], [&](const Json& json) { return readImage(json, buffers); });
    scene.materials =
        readEach(tr("material"), root["materials"], [&](const Json& json) { return readMaterial(json, textures); });
}

} // namespace cgscene::gltf
