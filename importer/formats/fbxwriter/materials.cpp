#include "layout.h"

#include "formats/files.h"
#include "formats/flat/phong.h"
#include "formats/flat/vertices.h"
#include "formats/images.h"

#include <algorithm>
#include <set>

namespace cgscene::fbxwriter {
namespace {

constexpr std::string_view folder = "textures/";

class MaterialWriter {
public:
    MaterialWriter(Section& out, const Scene& scene) : m_out(out), m_scene(scene) {}

    /// As Blender reads and writes them; FBX itself has no roughness or metalness.
    void add(int index, const Material& material) {
        const double opacity = material.alphaMode == AlphaMode::Opaque ? 1 : material.baseColor.a;
        const double exponent = exponentFromRoughness(material.roughness, 100);
        const double glow = std::max({1.0F, material.emissive.r, material.emissive.g, material.emissive.b});
        m_out.object("Material", idOf(Kind::Material, index + 1), material.name, "Material", "", [&] {
            m_out.leaf("Version", {102});
            m_out.leaf("ShadingModel", {"phong"});
            m_out.leaf("MultiLayer", {0});
            m_out.properties([&] {
                colorAndFactor("DiffuseColor", material.baseColor, "DiffuseFactor", 1);
                colorAndFactor("AmbientColor", glm::dvec3(0), "AmbientFactor", 0);
                colorAndFactor("EmissiveColor", glm::dvec3(material.emissive) / glow, "EmissiveFactor", glow);
                colorAndFactor("SpecularColor", glm::dvec3(1), "SpecularFactor", 0.25);
                colorAndFactor("ReflectionColor", material.baseColor, "ReflectionFactor", material.metallic);
                colorAndFactor("TransparentColor", glm::dvec3(opacity < 1), "TransparencyFactor", 1 - opacity);
                m_out.property("Opacity", "double", "", {opacity});
                m_out.property("Shininess", "double", "", {exponent});
                m_out.property("ShininessExponent", "Number", "A", {exponent});
                m_out.property("BumpFactor", "double", "", {double(material.textures[Material::Normal].strength)});
                m_out.property("NormalMap", "Vector3D", "", glm::dvec3(0));
                m_out.userProperties(material.properties);
            });
        });
        addTexture(index, material, Material::BaseColor, "DiffuseColor");
        addTexture(index, material, Material::Normal, "NormalMap");
        addTexture(index, material, Material::Emissive, "EmissiveColor");
        if (material.alphaMode != AlphaMode::Opaque && material.textures[Material::BaseColor])
            m_out.connect(idOf(Kind::Texture, index + 1, Material::BaseColor), idOf(Kind::Material, index + 1),
                          "TransparencyFactor");
    }

private:
    void colorAndFactor(std::string_view colorName, const glm::dvec3& color, std::string_view factorName,
                        double factor) {
        m_out.property(colorName, "Color", "A", color);
        m_out.property(factorName, "Number", "A", {factor});
    }

    void addTexture(int index, const Material& material, Material::Slot slot, std::string_view propertyName) {
        const Texture& texture = material.textures[slot];
        if (!texture)
            return;
        const std::string& file = embed(texture.image);
        const std::string_view name = std::string_view(file).substr(folder.size());
        const Id id = idOf(Kind::Texture, index + 1, slot);
        m_out.object("Texture", id, name, "Texture", "", [&] {
            m_out.leaf("Type", {"TextureVideoClip"});
            m_out.leaf("Version", {202});
            m_out.leaf("TextureName", {Section::fullName(name, "Texture")});
            m_out.properties([&] {
                m_out.property("UVSet", "KString", "", {uvSetName(texture.uvSet)});
                m_out.property("WrapModeU", "enum", "", {int(texture.wrapU == Wrap::Clamp)});
                m_out.property("WrapModeV", "enum", "", {int(texture.wrapV == Wrap::Clamp)});
                m_out.property("Translation", "Vector", "A", glm::dvec3(flippedOffset(texture), 0));
                m_out.property("Scaling", "Vector", "A", glm::dvec3(texture.scale, 1));
                m_out.property("UseMaterial", "bool", "", {1});
            });
            m_out.leaf("Media", {Section::fullName(name, "Video")});
            m_out.leaf("FileName", {file});
            m_out.leaf("RelativeFilename", {file});
        });
        m_out.connect(id, idOf(Kind::Material, index + 1), propertyName);
        m_out.connect(idOf(Kind::Video, texture.image), id);
    }

    /// Returns the path that stands for the image.
    const std::string& embed(int index) {
        const auto [entry, isNew] = m_files.try_emplace(index);
        std::string& file = entry->second;
        if (!isNew)
            return file;
        const Image& image = m_scene.images[index];
        // Readers unpack it under this name, maybe where letter case does not tell files apart.
        const Path wished = imageFileName(image);
        const std::string stem = wished.stem().string();
        const std::string name =
            stem + m_names.claim(lowerCase(stem)).substr(stem.size()) + wished.extension().string();
        file = std::string(folder) + name;
        m_out.object("Video", idOf(Kind::Video, index), name, "Video", "Clip", [&] {
            m_out.leaf("Type", {"Clip"});
            m_out.properties([&] { m_out.property("Path", "KString", "", {file}); });
            m_out.leaf("UseMipMap", {0});
            m_out.leaf("Filename", {file});
            m_out.leaf("RelativeFilename", {file});
            m_out.leaf("Content", {Raw{viewOf(image.encoded)}});
        });
        return file;
    }

    Section& m_out;
    const Scene& m_scene;

    std::map<int, std::string> m_files;
    UniqueNames m_names;
};

} // namespace

void addMaterials(Section& out, const Layout& layout) {
    std::set<int> used;
    for (const Geometry& geometry : layout.geometries) {
        if (geometry.hasMaterials())
            used.insert(geometry.materials.begin(), geometry.materials.end());
    }
    MaterialWriter writer(out, layout.scene);
    for (const int material : used)
        writer.add(material, material < 0 ? plainMaterial() : layout.scene.materials[material]);
}

} // namespace cgscene::fbxwriter
