#include "materials.h"

#include <QByteArray>

#include <algorithm>

namespace cgscene::collada {

using worker::firstDescendant;

class Materials::Converter {
public:
    Converter(Materials& owner, Element material, const UvSets& uvSets)
        : m_owner(owner), m_document(owner.m_document), m_uvSets(uvSets),
          m_effect(m_document.find("effect", attributeOf(material.child("instance_effect"), "url"))) {
        const Element technique = m_effect.child("profile_COMMON").child("technique");
        for (const char* kind : {"phong", "blinn", "lambert", "constant"})
            m_shading = m_shading ? m_shading : technique.child(kind);
    }

    Material convert() {
        const std::string_view tool = m_document.authoringTool();
        Material material{.unlit = nameOf(m_shading) == "constant"};
        const Element base = m_shading.child(material.unlit ? "emission" : "diffuse");
        material.textures[Material::BaseColor] = textureOf(base);
        material.textures[Material::Normal] = textureOf(normalMap());
        material.baseColor = base.child("texture") ? glm::vec4(1) : colorOf(base, glm::dvec4(0.6, 0.6, 0.6, 1));
        // Blender has opacity in the alpha of the diffuse colour too; others leave anything there.
        material.baseColor.a = 1;
        if (const Element emission = m_shading.child("emission"); !material.unlit) {
            material.textures[Material::Emissive] = textureOf(emission);
            material.emissive = material.textures[Material::Emissive] ? glm::vec4(1) : colorOf(emission, glm::dvec4(0));
        }
        if (m_shading.child("shininess"))
            material.roughness = worker::roughnessFromShininess(numberOf(m_shading.child("shininess"), 20));
        else
            material.roughness = worker::followsBlender(tool) ? 0.5F : 1;
        if (worker::followsBlender(tool))
            material.metallic = numberOf(m_shading.child("reflectivity"), 0);
        const Element sides = firstDescendant(m_effect, "double_sided");
        material.doubleSided = sides ? sides.text().as_bool() : worker::followsBlender(tool);
        readTransparency(material);
        return material;
    }

private:
    Element parameter(std::string_view sid) const {
        return m_effect.find_node([&](Element e) { return nameOf(e) == "newparam" && attributeOf(e, "sid") == sid; });
    }

    double numberOf(Element holder, double otherwise) const {
        const Element owner = holder.child("param") ? parameter(attributeOf(holder.child("param"), "ref")) : holder;
        return textOr(owner.child("float"), otherwise);
    }

    glm::vec4 colorOf(Element holder, glm::dvec4 otherwise) const {
        const Element color = holder.child("param")
                                  ? parameter(attributeOf(holder.child("param"), "ref")).child("float4")
                                  : holder.child("color");
        const Buffer<double> numbers = worker::numbersIn(color.child_value(), color);
        if (numbers.size() < 3)
            return otherwise;
        const glm::vec4 given(numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : 1);
        // SketchUp has no linear workflow, and writes colours as they look on the screen.
        const bool isEncoded = m_document.authoringTool().find("SketchUp") != std::string_view::npos;
        return isEncoded ? worker::linearFromSrgb(given) : given;
    }

    Element normalMap() const {
        const Element bump = firstDescendant(m_effect, "bump");
        return attributeOf(bump, "bumptype") == "HEIGHTFIELD" ? Element() : bump;
    }

    void readTransparency(Material& material) {
        const Element transparent = m_shading.child("transparent");
        const std::string_view mode = attributeOf(transparent, "opaque");
        const glm::vec4 filter = colorOf(transparent, glm::dvec4(1));
        const double share =
            (mode.starts_with("RGB") ? glm::dot(glm::vec3(filter), {0.212671F, 0.71516F, 0.072169F}) : filter.a) *
            numberOf(m_shading.child("transparency"), 1);
        const std::optional<Image> mask = imageOf(transparent);
        const double opacity = mode.ends_with("ZERO") && !mask ? 1 - share : share;
        // Several exporters have it backwards, and so make every solid material invisible.
        material.baseColor.a = opacity > 0 || worker::isOurs(m_document.authoringTool()) ? opacity : 1;
        if (mask)
            m_owner.m_looks.addLooseMap(LooseMap::Kind::Opacity, *mask, placementOf(transparent));
    }

    Element samplerOf(Element holder) const {
        return parameter(attributeOf(holder.child("texture"), "texture")).child("sampler2D");
    }

    std::optional<Image> imageOf(Element holder) {
        if (!holder.child("texture"))
            return std::nullopt;
        // COLLADA 1.4 goes through a sampler and a surface, 1.5 through a sampler, and some programs go straight there.
        const Element sampler = samplerOf(holder);
        std::string_view id = attributeOf(holder.child("texture"), "texture");
        if (sampler.child("instance_image"))
            id = attributeOf(sampler.child("instance_image"), "url");
        else if (sampler)
            id = parameter(sampler.child_value("source")).child("surface").child_value("init_from");
        const Element image = m_document.find("image", id);
        if (!image) {
            m_owner.m_job.warn(Code::DanglingReference, tr("The image \"{}\" of the effect \"{}\" is not in the file.",
                                                           id, m_document.shownName(m_effect)));
            return std::nullopt;
        }
        if (!m_owner.m_images.contains(image))
            m_owner.m_images[image] = read(image);
        return m_owner.m_images[image];
    }

    Image read(Element image) const {
        const Element source = image.child("init_from");
        const std::string_view path = source.child("ref") ? source.child_value("ref") : source.child_value();
        const char* hex = source.child("hex") ? source.child_value("hex") : image.child_value("data");
        Bytes content = *hex ? toBytes(QByteArray::fromHex(hex).toStdString()) : m_document.packedFile(path);
        if (content.empty())
            return worker::imageAt(path.empty() ? m_document.shownName(image) : path);
        return {.name = m_document.shownName(image), .encoded = std::move(content)};
    }

    Texture placementOf(Element holder) const {
        const Element source = holder.child("texture"), sampler = samplerOf(holder);
        const auto wrapOf = [](std::string_view mode) {
            return mode == "MIRROR" ? Wrap::Mirror : mode == "CLAMP" || mode == "BORDER" ? Wrap::Clamp : Wrap::Repeat;
        };
        Texture texture{.wrapU = wrapOf(sampler.child_value("wrap_s")), .wrapV = wrapOf(sampler.child_value("wrap_t"))};
        const auto set = m_uvSets.find(attributeOf(source, "texcoord"));
        texture.uvSet = set == m_uvSets.end() ? 0 : set->second;
        // Maya's extension, which other exporters write too.
        const auto number = [&](const char* name, double otherwise) {
            return textOr(firstDescendant(source, name), otherwise);
        };
        worker::placeFromBottomLeft(texture, {number("offsetU", 0), number("offsetV", 0)},
                                    {number("repeatU", 1), number("repeatV", 1)}, glm::radians(number("rotateUV", 0)));
        return texture;
    }

    Texture textureOf(Element holder) {
        const std::optional<Image> image = imageOf(holder);
        if (!image)
            return {};
        Texture texture = placementOf(holder);
        texture.image = m_owner.m_looks.addImage(*image);
        return texture;
    }

    Materials& m_owner;
    const Document& m_document;
    const UvSets& m_uvSets;
    Element m_effect;
    Element m_shading;
};

Materials::Bindings Materials::bindingsOf(Element instance) {
    Bindings bindings;
    for (const Element binding :
         instance.child("bind_material").child("technique_common").children("instance_material"))
        bindings.emplace(attributeOf(binding, "symbol"), binding);
    return bindings;
}

int Materials::materialFor(const Bindings& bindings, std::string_view symbol, std::span<const int> uvSets) {
    const Element binding = bindings.contains(symbol) ? bindings.at(symbol) : Element();
    // Some programs bind nothing, and use the material's id as its symbol.
    const Element source = m_document.find("material", binding ? attributeOf(binding, "target") : symbol);
    if (!source || (symbol.empty() && !binding)) {
        if (binding)
            m_job.warn(Code::DanglingReference,
                       tr("The material \"{}\" is not in the file.", attributeOf(binding, "target")));
        return -1;
    }
    UvSets sets;
    for (const Element input : binding.children("bind_vertex_input")) {
        const auto set = std::ranges::find(uvSets, input.attribute("input_set").as_int(-1));
        if (set != uvSets.end() && set != uvSets.begin())
            sets.emplace(attributeOf(input, "semantic"), set - uvSets.begin());
    }
    const auto [entry, isNew] = m_known.try_emplace({source, sets});
    if (isNew) {
        Material material = Converter(*this, source, sets).convert();
        material.name = m_document.shownName(source);
        entry->second = m_looks.addMaterial(std::move(material));
    }
    return entry->second;
}

} // namespace cgscene::collada
