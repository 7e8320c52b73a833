#include "libraries.h"

#include "formats/flat/phong.h"

#include <QUrl>

#include <set>

namespace cgscene::collada {
namespace {

constexpr std::array keptSlots{Material::BaseColor, Material::Emissive, Material::Normal};

class EffectWriter {
public:
    EffectWriter(Output& out, int index, const Material& material) : m_out(out), m_index(index), m_material(material) {}

    /// Roughness and metalness go where Blender puts them.
    void write() {

        m_out << "<effect" << Identity{"effect", m_index} << "><profile_COMMON>\n";
        for (const Material::Slot slot : keptSlots)
            sampler(slot);
        m_out << R"(<technique sid="common"><phong>)";
        colorOrTexture("emission", m_material.emissive, Material::Emissive);
        colorOrTexture("diffuse", m_material.baseColor, Material::BaseColor);
        m_out << "<specular><color>0.25 0.25 0.25 1</color></specular>";
        number("shininess", float(exponentFromRoughness(m_material.roughness, 100)));
        number("reflectivity", m_material.metallic);
        transparency();
        m_out << "</phong>";
        if (m_material.textures[Material::Normal]) {
            m_out << R"(<extra><technique profile="FCOLLADA"><bump bumptype="NORMALMAP">)";
            texture(Material::Normal);
            m_out << "</bump></technique></extra>";
        }
        m_out << "</technique>\n"
              << R"(<extra><technique profile="GOOGLEEARTH">)";
        element(m_out, "double_sided", int(m_material.doubleSided));
        m_out << "</technique></extra></profile_COMMON></effect>\n";
    }

private:
    std::string parameter(std::string_view kind, Material::Slot slot) const {
        return fmt::format("effect{}-{}{}", m_index, kind, int(slot));
    }

    void sampler(Material::Slot slot) {
        const Texture& map = m_material.textures[slot];
        if (!map)
            return;
        constexpr std::array<std::string_view, 3> wraps{"WRAP", "CLAMP", "MIRROR"};
        m_out << "<newparam sid=\"" << parameter("surface", slot) << R"("><surface type="2D"><init_from>image)"
              << map.image << "</init_from></surface></newparam>\n";
        m_out << "<newparam sid=\"" << parameter("sampler", slot) << "\"><sampler2D>";
        element(m_out, "source", parameter("surface", slot));
        element(m_out, "wrap_s", wraps[std::size_t(map.wrapU)]);
        element(m_out, "wrap_t", wraps[std::size_t(map.wrapV)]);
        m_out << "</sampler2D></newparam>\n";
    }

    void texture(Material::Slot slot) {
        m_out << "<texture texture=\"" << parameter("sampler", slot) << "\" texcoord=\"UV"
              << m_material.textures[slot].uvSet << "\"/>";
    }

    void colorOrTexture(std::string_view tag, const glm::vec3& color, Material::Slot slot) {
        m_out << '<' << tag << '>';
        if (m_material.textures[slot])
            texture(slot);
        else
            element(m_out, "color", glm::vec4(color, 1));
        m_out << "</" << tag << '>';
    }

    void number(std::string_view tag, float value) {
        m_out << '<' << tag << "><float>" << value << "</float></" << tag << '>';
    }

    void transparency() {
        if (m_material.alphaMode == AlphaMode::Opaque)
            return;
        m_out << R"(<transparent opaque="A_ONE">)";
        if (m_material.textures[Material::BaseColor])
            texture(Material::BaseColor);
        else
            m_out << "<color>1 1 1 1</color>";
        m_out << "</transparent>";
        number("transparency", m_material.baseColor.a);
    }

    Output& m_out;
    int m_index;
    const Material& m_material;
};

void addImages(Output& out, const WriteContext& context, std::span<const int> materials) {
    const Scene& scene = context.evaluation.scene();
    std::set<int> images;
    for (const int material : materials) {
        for (const Material::Slot slot : keptSlots)
            images.insert(scene.materials[material].textures[slot].image);
    }
    images.erase(-1);
    if (images.empty())
        return;
    out << "<library_images>\n";
    for (const int image : images) {
        out << "<image" << Identity{"image", image, scene.images[image].name} << '>';
        element(out, "init_from",
                QUrl::toPercentEncoding(QString::fromStdString(context.addImage(image))).toStdString());
        out << "</image>\n";
    }
    out << "</library_images>\n";
}

} // namespace

void addMaterials(Output& out, const WriteContext& context, std::span<const int> materials) {
    if (materials.empty())
        return;
    const Scene& scene = context.evaluation.scene();
    addImages(out, context, materials);
    out << "<library_effects>\n";
    for (const int material : materials)
        EffectWriter(out, material, scene.materials[material]).write();
    out << "</library_effects>\n<library_materials>\n";
    for (const int material : materials) {
        out << "<material" << Identity{"material", material, scene.materials[material].name};
        out << "><instance_effect url=\"#effect" << material << "\"/></material>\n";
    }
    out << "</library_materials>\n";
}

void addMaterialBinding(Output& out, const Scene& scene, int material) {
    std::set<int> sets;
    for (const Material::Slot slot : keptSlots) {
        if (const Texture& texture = scene.materials[material].textures[slot])
            sets.insert(texture.uvSet);
    }
    out << "<instance_material symbol=\"material" << material << "\" target=\"#material" << material << "\">";
    for (const int set : sets)
        out << "<bind_vertex_input semantic=\"UV" << set << R"(" input_semantic="TEXCOORD" input_set=")" << set
            << "\"/>";
    out << "</instance_material>";
}

} // namespace cgscene::collada
