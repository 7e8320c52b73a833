#include "surface.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace cgscene::raster {

namespace {

/// Within 0 to 1 and not NaN, whatever a file says.
float share(float value) {
    return std::min(1.0F, std::max(0.0F, value));
}

glm::mat3x2 uvTransform(const Texture& texture) {
    const float sine = std::sin(texture.rotation), cosine = std::cos(texture.rotation);
    return {glm::vec2(cosine, -sine) * texture.scale.x, glm::vec2(sine, cosine) * texture.scale.y, texture.offset};
}

RecordLayout layoutOf(const Shader& shader, bool vertexColors, bool wireframe) {
    RecordLayout layout;
    const auto place = [&](int planes) {
        return planes ? std::exchange(layout.size, layout.size + planes * RecordLayout::planeSize) : 0;
    };
    layout.weight = place(vertexColors || !shader.channels.empty() ? 1 : 0);
    layout.uvs = place(2 * int(shader.channels.size()));
    layout.color = place(vertexColors ? 4 : 0);
    layout.tangent = place(shader.maps[Material::Normal] ? 3 : 0);
    layout.edges = place(wireframe ? 3 : 0);
    return layout;
}

class SurfaceBuilder {
public:
    SurfaceBuilder(const Scene& scene, std::optional<Shading> shading, TextureSet& textures, const TextureSet& earlier)
        : m_scene(scene), m_shading(shading), m_textures(textures), m_earlier(earlier) {}

    Surface surfaceOf(const Look& look) {
        const Material* material = look.material >= 0 ? &m_scene.materials[look.material] : nullptr;
        const bool asInFile = m_shading && showsMaterials(*m_shading);
        Surface surface{.doubleSided = !material || material->doubleSided};
        Shader shader;
        if (!look.hasFaces && !look.hasNormals)
            shader.lighting = Shader::Lighting::None;
        if (!asInFile)
            applyMode(look, surface, shader);
        else if (material)
            applyMaterial(*material, look, surface, shader);
        else if (!look.hasColors)
            surface.tint = Surface::Tint::Palette;
        shader.layout = layoutOf(shader, asInFile && look.hasColors, m_shading == Shading::Wireframe && look.hasFaces);
        surface.shader = shared(std::move(shader));
        return surface;
    }

private:
    void applyMode(const Look& look, Surface& surface, Shader& shader) {
        surface.color = {0.62F, 0.6F, 0.57F};
        if (!m_shading) {
            surface.color = {0.15F, 0.7F, 1};
            shader.coverage = Shader::Coverage::Blended;
            shader.usesAlpha = true;
            shader.alpha = 0.35F;
        } else if (m_shading == Shading::Normals) {
            shader.lighting = Shader::Lighting::Normals;
        } else if (m_shading == Shading::NodeColors) {
            surface.tint = Surface::Tint::Palette;
        } else if (m_shading == Shading::BackFaces && look.hasFaces) {
            surface.tint = Surface::Tint::Facing;
            surface.doubleSided = true;
        } else if (m_shading == Shading::UvChecker && look.uvSets > 0) {
            surface.color = glm::vec3(1);
            addMap(shader, Material::BaseColor, {}, checkerPixels());
        }
    }

    void applyMaterial(const Material& material, const Look& look, Surface& surface, Shader& shader) {
        surface.color = {share(material.baseColor.r), share(material.baseColor.g), share(material.baseColor.b)};
        if (material.unlit)
            shader.lighting = Shader::Lighting::None;
        shader.metallic = share(material.metallic);
        shader.roughness = share(material.roughness);
        shader.emissive = material.unlit ? glm::vec3(0) : material.emissive;
        shader.transmission = shader.lighting == Shader::Lighting::Studio ? share(material.transmission) : 0;
        std::array<std::shared_ptr<const Pixels>, Material::SlotCount> images;
        for (int slot = 0; slot < Material::SlotCount; ++slot) {
            const Texture& texture = material.textures[slot];
            if (texture && texture.uvSet >= 0 && texture.uvSet < look.uvSets && matters(slot, shader, look))
                images[slot] = pixelsOf(m_scene.images[texture.image], slot);
            if (images[slot])
                addMap(shader, slot, texture, images[slot]);
        }
        // Without its map, the factor would make the whole surface glow.
        if (material.textures[Material::Emissive] && !shader.maps[Material::Emissive])
            shader.emissive = glm::vec3(0);
        if (material.alphaMode != AlphaMode::Opaque)
            applyAlpha(material, opacityOf(look, images[Material::BaseColor]), shader);
        if (shader.transmission > 0)
            shader.coverage = Shader::Coverage::Blended;
    }

    static std::shared_ptr<const Pixels> pixelsOf(const Image& image, int slot) {
        if (image.pixels && !image.pixels->rgba.empty())
            return image.pixels;
        return !image.missing() && slot == Material::BaseColor ? placeholderPixels() : nullptr;
    }

    static bool matters(int slot, const Shader& shader, const Look& look) {
        if (slot == Material::Emissive)
            return shader.emissive != glm::vec3(0);
        return slot == Material::BaseColor ||
               (shader.lighting == Shader::Lighting::Studio && (look.hasFaces || slot != Material::Normal));
    }

    /// Vertex colours are not looked at, since every pose would have to do so again. Most are solid.
    Opacity opacityOf(const Look& look, const std::shared_ptr<const Pixels>& colorMap) {
        const Opacity ofMap = colorMap ? m_textures.opacityOf(colorMap, m_earlier) : Opacity::Solid;
        return std::max(ofMap, look.hasColors ? Opacity::Crisp : Opacity::Solid);
    }

    /// Many a material is marked as blended or masked and is solid all over. That one stays opaque.
    static void applyAlpha(const Material& material, Opacity opacity, Shader& shader) {
        const bool masked = material.alphaMode == AlphaMode::Mask;
        const float alpha = share(material.baseColor.a);
        if (opacity == Opacity::Solid && alpha >= (masked ? material.alphaCutoff : 1))
            return;
        shader.usesAlpha = true;
        shader.alpha = alpha;
        shader.alphaCutoff = masked ? std::max(material.alphaCutoff, 1e-30F) : 0;
        shader.alphaFirst = alpha == 1 && opacity == Opacity::Crisp && shader.transmission == 0;
        shader.coverage = masked ? Shader::Coverage::Cutout : Shader::Coverage::Blended;
    }

    void addMap(Shader& shader, int slot, const Texture& texture, const std::shared_ptr<const Pixels>& pixels) {
        const UvChannel channel{texture.uvSet, uvTransform(texture), float(pixels->height) / float(pixels->width)};
        const int index = int(std::ranges::find(shader.channels, channel) - shader.channels.begin());
        if (index == shader.channels.size())
            shader.channels.push_back(channel);
        const bool isColor = slot == Material::BaseColor || slot == Material::Emissive;
        shader.maps[slot] = {m_textures.request(pixels, isColor), index, texture};
    }

    std::shared_ptr<const Shader> shared(Shader shader) {
        if (!shader.channels.empty() || shader.coverage != Shader::Coverage::Opaque || shader.emissive != glm::vec3(0))
            return std::make_shared<const Shader>(std::move(shader));
        auto& known = m_plain[{shader.lighting, shader.metallic, shader.roughness, shader.layout.size}];
        if (!known)
            known = std::make_shared<const Shader>(std::move(shader));
        return known;
    }

    const Scene& m_scene;
    std::optional<Shading> m_shading;
    TextureSet& m_textures;
    const TextureSet& m_earlier;
    std::map<std::tuple<Shader::Lighting, float, float, int>, std::shared_ptr<const Shader>> m_plain;
};

} // namespace

Look Look::of(const Primitive& primitive) {
    return {primitive.material, int(primitive.uvs.size()), !primitive.colors.empty(),
            primitive.topology == Topology::Triangles, !primitive.normals.empty()};
}

std::shared_ptr<const SurfaceSet> buildSurfaces(const Scene& scene, std::span<const Look> looks,
                                                std::optional<Shading> shading, const SurfaceSet* earlier) {
    auto set = std::make_shared<SurfaceSet>();
    const TextureSet none;
    const TextureSet& known = earlier ? earlier->textures : none;
    SurfaceBuilder builder(scene, shading, set->textures, known);
    for (const Look& look : looks)
        set->surfaces.push_back(builder.surfaceOf(look));
    set->textures.build(known);
    return set;
}

glm::vec3 paletteColor(int index) {
    static constexpr std::array<glm::vec3, 12> colors{{{1.0F, 0.3F, 0.04F},
                                                       {0.06F, 0.3F, 0.95F},
                                                       {0.14F, 0.52F, 0.16F},
                                                       {0.8F, 0.1F, 0.12F},
                                                       {0.42F, 0.2F, 0.75F},
                                                       {0.9F, 0.66F, 0.08F},
                                                       {0.05F, 0.55F, 0.55F},
                                                       {0.9F, 0.3F, 0.52F},
                                                       {0.38F, 0.2F, 0.1F},
                                                       {0.45F, 0.62F, 0.9F},
                                                       {0.5F, 0.66F, 0.14F},
                                                       {0.85F, 0.62F, 0.45F}}};
    // Later rounds are darker by turns, so that neighbours a round apart still differ.
    return colors[index % colors.size()] * (1 - 0.22F * float(index / int(colors.size()) % 3));
}

} // namespace cgscene::raster
