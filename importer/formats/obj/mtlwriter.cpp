#include "mtl.h"

#include "formats/flat/merged.h"
#include "formats/flat/output.h"
#include "formats/flat/phong.h"
#include "formats/flat/vertices.h"

namespace cgscene::obj {
namespace {

class LibraryWriter {
public:
    explicit LibraryWriter(const WriteContext& context) : m_context(context) { out << "# Written by cgscene\n"; }

    void write(std::string_view name, const Material& material) {
        const auto& textures = material.textures;
        const bool isOpaque = material.alphaMode == AlphaMode::Opaque;
        // Beside a texture, pure black is taken to mean no colour at all.
        const bool blacksOut = textures[Material::BaseColor] && glm::vec3(material.baseColor) == glm::vec3(0);
        out << "\nnewmtl " << name << "\nKd " << (blacksOut ? glm::vec3(1e-4F) : glm::vec3(material.baseColor))
            << "\nKs 0.5 0.5 0.5";
        out << "\nKe " << material.emissive << "\nNs "
            << float(exponentFromRoughness(material.roughness, glossiestExponent));
        out << "\nd " << (isOpaque ? 1 : material.baseColor.a) << "\nillum 2";
        out << "\nPr " << material.roughness << "\nPm " << material.metallic << '\n';
        writeMap("map_Kd", textures[Material::BaseColor]);
        if (!isOpaque)
            writeMap("map_d", textures[Material::BaseColor]);
        writeMap("map_Ke", textures[Material::Emissive]);
        // Programs disagree on which of the two names a normal map.
        writeMap("norm", textures[Material::Normal]);
        writeMap("map_Bump", textures[Material::Normal]);
    }

    Output out;

private:
    void writeMap(std::string_view keyword, const Texture& texture) {
        if (!texture)
            return;
        out << keyword;
        if (texture.scale != glm::vec2(1) || texture.offset != glm::vec2(0))
            out << " -s " << texture.scale << " 1 -o " << flippedOffset(texture) << " 0";
        if (texture.wrapU == Wrap::Clamp && texture.wrapV == Wrap::Clamp)
            out << " -clamp on";
        if (texture.strength != 1)
            out << " -bm " << texture.strength;
        const auto [file, isNew] = m_files.try_emplace(texture.image);
        if (isNew)
            file->second = m_context.addImage(texture.image);
        // Else the start of the name could be taken for an option.
        const bool isPlain = file->second.find_first_of("-+.0123456789") != 0;
        out << (isPlain ? " " : " ./") << file->second << '\n';
    }

    const WriteContext& m_context;
    std::map<int, std::string> m_files;
};

} // namespace

Bytes encodeMaterials(const WriteContext& context, std::span<const std::string> names) {
    const Table<Material>& materials = context.evaluation.scene().materials;
    const Material plain = plainMaterial();
    LibraryWriter writer(context);
    for (int i = 0; i < std::ssize(names); ++i) {
        if (!names[i].empty())
            writer.write(names[i], i < materials.size() ? materials[i] : plain);
    }
    return toBytes(std::string(writer.out.view()));
}

} // namespace cgscene::obj
