#include "materials.h"

#include "formats/base64.h"
#include "polygons.h"
#include "worker/common/customproperties.h"

#include <algorithm>

namespace cgscene::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

std::string fileNameOf(const Object& object) {
    for (const char* field : {"RelativeFilename", "FileName", "Filename"}) {
        if (std::string name = textOf(object.record->child(field).value()); !name.empty())
            return name;
    }
    return {};
}

/// Raw in a binary file, and in pieces of Base64 in an ASCII one.
Bytes contentOf(const Object& video) {
    const Record& content = video.record->child("Content");
    if (content.value().kind == Value::Kind::Raw)
        return toBytes(std::string(content.value().bytes));
    std::string bytes;
    for (const Value& piece : content.values)
        bytes += viewOf(decodeBase64(piece.bytes));
    return toBytes(std::move(bytes));
}

/// The image behind a layered texture or a program's own wrapper, such as 3ds Max's Normal Bump.
const Object* innermostTexture(const Object* texture) {
    for (int depth = 0; depth < 8; ++depth) {
        if (texture->type == "Texture" && (!fileNameOf(*texture).empty() || texture->firstSource("Video")))
            return texture;
        const auto inner = std::ranges::find_if(texture->sources, [](const Connected& source) {
            return source.object->type == "Texture" || source.object->type == "LayeredTexture";
        });
        if (inner == texture->sources.end())
            break;
        texture = inner->object;
    }
    return nullptr;
}

int uvSetOf(const Object& texture, const Object& geometry) {
    const std::vector<const Record*> layers = uvLayersOf(geometry);
    const auto named = std::ranges::find(layers, texture.properties.text("UVSet"),
                                         [](const Record* layer) { return layer->child("Name").value().bytes; });
    return named == layers.end() ? 0 : named - layers.begin();
}

} // namespace

class Materials::Converter {
public:
    Converter(Materials& owner, const Object& source, const Object& geometry)
        : m_owner(owner), m_source(source), m_properties(source.properties), m_geometry(geometry) {}

    Material convert() {
        Material material{.name = m_source.name};
        readMaps(material);
        readPhong(material);
        readPbr(material);
        // Other programs let a map take the place of its colour, and leave any value there.
        if (material.textures[Material::BaseColor] && !m_owner.m_isOurs)
            material.baseColor = glm::vec4(1, 1, 1, material.baseColor.a);
        if (material.textures[Material::Emissive] && material.emissive == glm::vec3(0))
            material.emissive = glm::vec3(1);
        material.properties = userProperties(m_source);
        return material;
    }

private:
    double number(Names names, double otherwise) const {
        for (const std::string_view name : names) {
            if (m_properties.findOwn(name))
                return m_properties.number(name, otherwise);
        }
        return otherwise;
    }

    std::optional<glm::dvec3> color(Names names) const {
        for (const std::string_view name : names) {
            if (m_properties.findOwn(name))
                return m_properties.vector(name);
        }
        return std::nullopt;
    }

    bool isGlossy() const { return number({"3dsMax|main|useGlossiness", "3dsMax|Parameters|roughness_inv"}, 0) == 1; }

    void readPhong(Material& material) const {
        const glm::dvec3 diffuse = m_properties.vector("DiffuseColor", glm::dvec3(0.8));
        material.baseColor = glm::vec4(diffuse * m_properties.number("DiffuseFactor", 1), 1);
        material.emissive = m_properties.vector("EmissiveColor") * m_properties.number("EmissiveFactor", 1);

        // Programs disagree on the colour and the factor, but those that write Opacity mean it.
        const glm::dvec3 clear = m_properties.vector("TransparentColor") * m_properties.number("TransparencyFactor", 0);
        const bool multiplies = !m_owner.m_followsBlender;
        const double derived = 1 - (multiplies ? (clear.r + clear.g + clear.b) / 3 : number({"TransparencyFactor"}, 0));
        material.baseColor.a = number({"Opacity"}, derived > 0 ? derived : 1);

        const bool isMatte = lowerCase(m_source.record->child("ShadingModel").value().bytes) == "lambert";
        const double shininess = number({"ShininessExponent", "Shininess"}, m_properties.number("Shininess", 20));
        material.roughness = isMatte ? 1 : worker::roughnessFromShininess(shininess);
        if (m_owner.m_followsBlender && !isMatte)
            material.metallic = m_properties.number("ReflectionFactor", 0);
    }

    void readPbr(Material& material) const {
        const auto base =
            color({"Maya|base_color", "Maya|baseColor", "3dsMax|main|basecolor", "3dsMax|Parameters|base_color"});
        if (!base)
            return;
        const double weight = number({"Maya|base", "3dsMax|Parameters|base_weight"}, 1);
        material.baseColor = glm::vec4(*base * weight, number({"Maya|opacity_factor"}, 1));
        if (const Record* opacity = m_properties.findOwn("Maya|opacity"))
            material.baseColor.a = opacity->value(Properties::firstValue).real;
        material.metallic =
            number({"Maya|metallic", "Maya|metalness", "3dsMax|main|metalness", "3dsMax|Parameters|metalness"}, 0);
        const double roughness = number({"Maya|roughness", "Maya|specularRoughness", "3dsMax|main|roughness",
                                         "3dsMax|main|glossiness", "3dsMax|Parameters|roughness"},
                                        0.5);
        material.roughness = isGlossy() ? 1 - roughness : roughness;
        material.transmission = number({"Maya|transmission", "3dsMax|Parameters|transparency"}, 0);
        const auto glow =
            color({"Maya|emissive", "Maya|emissionColor", "3dsMax|main|emit_color", "3dsMax|Parameters|emit_color"});
        material.emissive = glow.value_or(glm::dvec3(0)) *
                            number({"Maya|emissive_intensity", "Maya|emission", "3dsMax|Parameters|emission"}, 1);
    }

    void readMaps(Material& material) {
        material.textures[Material::BaseColor] =
            texture({"Maya|TEX_color_map", "Maya|baseColor", "3dsMax|main|base_color_map",
                     "3dsMax|Parameters|base_color_map", "DiffuseColor", "Maya|DiffuseTexture"});
        material.textures[Material::Normal] = texture(
            {"Maya|TEX_normal_map", "Maya|normalCamera", "3dsMax|main|norm_map", "NormalMap", "Maya|NormalTexture"});
        material.textures[Material::Emissive] =
            texture({"Maya|TEX_emissive_map", "Maya|emissionColor", "3dsMax|main|emit_color_map",
                     "3dsMax|Parameters|emit_color_map", "EmissiveColor"});
        material.textures[Material::Occlusion] = texture({"Maya|TEX_ao_map", "3dsMax|main|ao_map"});

        using enum LooseMap::Kind;
        const bool likeBlender = m_owner.m_followsBlender;
        addLooseMap(Opacity, {"Maya|opacity", "3dsMax|main|opacity_map", "3dsMax|Parameters|cutout_map",
                              "TransparentColor", "TransparencyFactor"});
        addLooseMap(isGlossy() ? Glossiness : Roughness,
                    {"Maya|TEX_roughness_map", "Maya|specularRoughness", "3dsMax|main|roughness_map",
                     "3dsMax|main|glossiness_map", "3dsMax|Parameters|roughness_map"});
        addLooseMap(likeBlender ? Roughness : Glossiness, {"ShininessExponent", "Shininess"});
        addLooseMap(Metallic, {"Maya|TEX_metallic_map", "Maya|metalness", "3dsMax|main|metalness_map",
                               "3dsMax|Parameters|metalness_map", likeBlender ? "ReflectionFactor" : "Maya|metalness"});
    }

    const Object* textureOn(Names properties) const {
        for (const std::string_view name : properties) {
            for (const auto& [source, property] : m_source.sources) {
                if (const Object* texture = property == name ? innermostTexture(source) : nullptr)
                    return texture;
            }
        }
        return nullptr;
    }

    Image imageOf(const Object& texture) {
        const Object* video = texture.firstSource("Video");
        const std::string path = video && fileNameOf(texture).empty() ? fileNameOf(*video) : fileNameOf(texture);
        // Of several Videos of one file, only the first has the content.
        if (!video || video->record->child("Content").value().bytes.empty()) {
            const auto shared = m_owner.m_videosWithContent.find(video ? fileNameOf(*video) : path);
            if (shared == m_owner.m_videosWithContent.end())
                return worker::imageAt(path.empty() ? texture.name : path);
            video = shared->second;
        }
        if (!m_owner.m_contents.contains(video))
            m_owner.m_contents[video] = contentOf(*video);
        return {.name = Path(path.substr(path.find_last_of("/\\") + 1)).stem(), .encoded = m_owner.m_contents[video]};
    }

    Texture placementOf(const Object& source) const {
        const Properties& properties = source.properties;
        Texture texture;
        texture.uvSet = uvSetOf(source, m_geometry);
        texture.wrapU = properties.number("WrapModeU", 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
        texture.wrapV = properties.number("WrapModeV", 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
        worker::placeFromBottomLeft(texture, properties.vector("Translation"),
                                    properties.vector("Scaling", glm::dvec3(1)),
                                    glm::radians(properties.vector("Rotation").z));
        return texture;
    }

    Texture texture(Names properties) {
        const Object* source = textureOn(properties);
        if (!source)
            return {};
        Texture texture = placementOf(*source);
        texture.image = m_owner.m_looks.addImage(imageOf(*source));
        return texture;
    }

    void addLooseMap(LooseMap::Kind kind, Names properties) {
        if (const Object* source = textureOn(properties))
            m_owner.m_looks.addLooseMap(kind, imageOf(*source), placementOf(*source));
    }

    Materials& m_owner;
    const Object& m_source;
    const Properties& m_properties;
    const Object& m_geometry;
};

Materials::Materials(const Document& document, Scene& scene, worker::Job& job)
    : m_looks(scene, job), m_followsBlender(worker::followsBlender(document.creator())),
      m_isOurs(worker::isOurs(document.creator())) {
    for (const Object& object : document.objects()) {
        if (object.type == "Video" && !object.record->child("Content").value().bytes.empty())
            m_videosWithContent.emplace(fileNameOf(object), &object);
    }
}

int Materials::materialFor(const Object& material, const Object& geometry, bool doubleSided) {
    std::vector<int> uvSets;
    for (const Connected& source : material.sources) {
        if (const Object* texture = innermostTexture(source.object))
            uvSets.push_back(uvSetOf(*texture, geometry));
    }
    const auto [entry, isNew] = m_known.try_emplace({&material, doubleSided, std::move(uvSets)});
    if (isNew) {
        Material converted = Converter(*this, material, geometry).convert();
        converted.doubleSided = doubleSided;
        entry->second = m_looks.addMaterial(std::move(converted));
    }
    return entry->second;
}

std::string userProperties(const Object& object) {
    worker::CustomProperties properties;
    for (const Record& property : object.properties.own()) {
        if (property.value(3).bytes.find('U') == std::string_view::npos ||
            property.values.size() <= Properties::firstValue)
            continue;
        const std::string name = textOf(property.value(0)), type = lowerCase(property.value(1).bytes);
        const Value& first = property.value(Properties::firstValue);
        if (name == "UDP3DSMAX")
            worker::addPropertyLines(properties, textOf(first));
        else if (first.kind == Value::Kind::Text)
            properties[name] = textOf(first);
        else if (type.starts_with("vector") || type.starts_with("color"))
            properties[name] = std::vector{first.real, property.value(5).real, property.value(6).real};
        else if (type == "bool")
            properties[name] = first.integer != 0;
        else if (first.kind == Value::Kind::Integer)
            properties[name] = first.integer;
        else
            properties[name] = first.real;
    }
    return worker::toJson(properties);
}

} // namespace cgscene::fbx
