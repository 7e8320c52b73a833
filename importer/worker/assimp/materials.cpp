#include "materials.h"

#include <assimp/scene.h>

#include <algorithm>

namespace cgscene::worker {
namespace {

/// Raw texels as a TGA file, which is their own layout behind a header.
Bytes targaOf(const aiTexture& texture) {
    constexpr std::uint16_t trueColor = 2, bits32WithAlphaFromTheTop = 0x2820;
    const std::array<std::uint16_t, 9> header{0,
                                              trueColor,
                                              0,
                                              0,
                                              0,
                                              0,
                                              std::uint16_t(texture.mWidth),
                                              std::uint16_t(texture.mHeight),
                                              bits32WithAlphaFromTheTop};
    std::string file(reinterpret_cast<const char*>(header.data()), sizeof header);
    file.append(reinterpret_cast<const char*>(texture.pcData), sizeof(aiTexel) * texture.mWidth * texture.mHeight);
    return toBytes(std::move(file));
}

Image embeddedImage(const aiTexture& texture) {
    return {.name = validUtf8(Path(texture.mFilename.C_Str()).stem().string()),
            .encoded = texture.mHeight > 0 ? targaOf(texture)
                                           : toBytes({reinterpret_cast<const char*>(texture.pcData), texture.mWidth})};
}

Wrap wrapOf(int mode) {
    if (mode == aiTextureMapMode_Mirror)
        return Wrap::Mirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::Clamp : Wrap::Repeat;
}

bool isStandIn(const aiMaterial& material) {
    aiString name;
    material.Get(AI_MATKEY_NAME, name);
    const std::string_view text = name.C_Str();
    return (text == AI_DEFAULT_MATERIAL_NAME || text == "%%%DEFAULT") &&
           material.GetTextureCount(aiTextureType_DIFFUSE) == 0;
}

} // namespace

class AiMaterials::Converter {
public:
    Converter(AiMaterials& owner, const aiMaterial& source) : m_owner(owner), m_source(source) {}

    Material convert() {
        Material material;
        material.name = validUtf8(get(AI_MATKEY_NAME, aiString()).C_Str());
        material.textures[Material::BaseColor] = texture({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
        material.textures[Material::Normal] = texture({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA});
        material.textures[Material::Emissive] = texture({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
        material.textures[Material::Occlusion] = texture({aiTextureType_AMBIENT_OCCLUSION});
        addLooseMap(aiTextureType_OPACITY, LooseMap::Kind::Opacity);
        addLooseMap(aiTextureType_DIFFUSE_ROUGHNESS, LooseMap::Kind::Roughness);
        addLooseMap(aiTextureType_METALNESS, LooseMap::Kind::Metallic);

        // In these formats a colour map takes the colour's place.
        if (!material.textures[Material::BaseColor])
            material.baseColor = color(AI_MATKEY_COLOR_DIFFUSE, 0.8F);
        material.emissive = material.textures[Material::Emissive] ? glm::vec4(1) : color(AI_MATKEY_COLOR_EMISSIVE, 0);
        // And it tints the glow, as in fixed-function OpenGL.
        if (!material.textures[Material::Emissive] && material.emissive != glm::vec3(0))
            material.textures[Material::Emissive] = material.textures[Material::BaseColor];
        // Nobody models what cannot be seen: an opacity of 0 is a field that was not filled in.
        const float opacity = get(AI_MATKEY_OPACITY, 1.F);
        material.baseColor.a = opacity > 0 ? opacity : 1;
        // Highlights are given on many scales, so none is taken for a perfect mirror.
        const float shininess = get(AI_MATKEY_SHININESS, 0.F);
        const float roughness = shininess > 0 ? std::max(roughnessFromShininess(shininess), 0.2F) : material.roughness;
        material.roughness = get(AI_MATKEY_ROUGHNESS_FACTOR, roughness);
        material.metallic = get(AI_MATKEY_METALLIC_FACTOR, 0.F);
        material.doubleSided = m_owner.m_habits.doubleSided || get(AI_MATKEY_TWOSIDED, 0) != 0;
        return material;
    }

private:
    template <class T>
    T get(const char* key, unsigned type, unsigned index, T otherwise) const {
        T value = otherwise;
        return m_source.Get(key, type, index, value) == aiReturn_SUCCESS ? value : otherwise;
    }

    glm::vec4 color(const char* key, unsigned type, unsigned index, float grey) const {
        const aiColor3D rgb = get(key, type, index, aiColor3D(grey));
        const glm::vec4 given(rgb.r, rgb.g, rgb.b, 1);
        return m_owner.m_habits.linearColors ? given : linearFromSrgb(given);
    }

    std::optional<Image> image(aiTextureType type) {
        const aiString path = get(AI_MATKEY_TEXTURE(type, 0), aiString());
        // "$texture_dummy" is Assimp's own, for a model that names none.
        if (path.length == 0 || path.data[0] == '$')
            return std::nullopt;
        const auto [texture, index] = m_owner.m_source.GetEmbeddedTextureAndIndex(path.C_Str());
        if (!texture)
            return imageAt(path.C_Str());
        if (!m_owner.m_embedded.contains(index))
            m_owner.m_embedded[index] = embeddedImage(*texture);
        return m_owner.m_embedded[index];
    }

    Texture placement(aiTextureType type) const {
        Texture texture;
        texture.uvSet = std::clamp(get(AI_MATKEY_UVWSRC(type, 0), 0), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
        texture.wrapU = wrapOf(get(AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
        texture.wrapV = wrapOf(get(AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
        const aiUVTransform uv = get(AI_MATKEY_UVTRANSFORM(type, 0), aiUVTransform());
        // Assimp turns about the middle of the image.
        const double sine = std::sin(uv.mRotation), cosine = std::cos(uv.mRotation);
        const glm::dvec2 turned = glm::dvec2(1 - cosine + sine, 1 - cosine - sine) / 2.0;
        placeFromBottomLeft(texture, glm::dvec2(uv.mTranslation.x, uv.mTranslation.y) + turned,
                            {uv.mScaling.x, uv.mScaling.y}, uv.mRotation);
        return texture;
    }

    Texture texture(std::initializer_list<aiTextureType> types) {
        for (const aiTextureType type : types) {
            if (const std::optional<Image> found = image(type)) {
                Texture texture = placement(type);
                texture.image = m_owner.m_looks.addImage(*found);
                return texture;
            }
        }
        return {};
    }

    void addLooseMap(aiTextureType type, LooseMap::Kind kind) {
        if (const std::optional<Image> found = image(type))
            m_owner.m_looks.addLooseMap(kind, *found, placement(type));
    }

    AiMaterials& m_owner;
    const aiMaterial& m_source;
};

int AiMaterials::materialFor(unsigned index) {
    const auto [entry, isNew] = m_known.try_emplace(index, -1);
    if (isNew && index < m_source.mNumMaterials && (m_habits.doubleSided || !isStandIn(*m_source.mMaterials[index])))
        entry->second = m_looks.addMaterial(Converter(*this, *m_source.mMaterials[index]).convert());
    return entry->second;
}

} // namespace cgscene::worker
