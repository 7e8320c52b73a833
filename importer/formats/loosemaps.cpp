#include "loosemaps.h"

#include "images.h"
#include "scene/parallel.h"

#include <algorithm>

namespace cgscene {
namespace {

using Kind = LooseMap::Kind;
using PixelsPtr = std::shared_ptr<const Pixels>;

glm::u8vec4 texelAt(const Pixels& source, int x, int y, const Pixels& grid) {
    const std::size_t row = std::int64_t(y) * source.height / grid.height;
    return source.rgba[row * source.width + std::int64_t(x) * source.width / grid.width];
}

/// An image as large as the larger of two, either of which may be null and then counts as white.
template <class Mix>
Image mixed(std::string name, const PixelsPtr& first, const PixelsPtr& second, Mix mix) {
    Pixels result;
    for (const PixelsPtr& source : {first, second}) {
        result.width = std::max(result.width, source ? source->width : 0);
        result.height = std::max(result.height, source ? source->height : 0);
    }
    Buffer<glm::u8vec4> rgba(std::size_t(result.width) * result.height);
    parallelFor(result.height, 256, [&](std::size_t begin, std::size_t end) {
        const glm::u8vec4 white(255);
        for (std::size_t y = begin; y < end; ++y) {
            for (int x = 0; x < result.width; ++x)
                rgba[y * result.width + x] =
                    mix(first ? texelAt(*first, x, y, result) : white, second ? texelAt(*second, x, y, result) : white);
        }
    });
    result.rgba = std::move(rgba);
    return {.name = std::move(name), .encoded = encodePng(result)};
}

bool isSameImage(const Image& a, const Image& b) {
    return a.missing() && b.missing() ? a.path == b.path : viewOf(a.encoded) == viewOf(b.encoded);
}

std::string identityOf(const Image& image) {
    return image.missing() ? image.path : fmt::format("|{}", static_cast<const void*>(image.encoded.data()));
}

class Packer {
public:
    Packer(Scene& scene, ReadContext& context) : m_scene(scene), m_context(context) {}

    void packSurface(Material& material, const LooseMap* roughness, const LooseMap* metallic) {
        const LooseMap& placed = roughness ? *roughness : *metallic;
        const bool glossy = roughness && roughness->kind == Kind::Glossiness;
        const std::string key = fmt::format("surface {} {} {}", glossy, roughness ? identityOf(roughness->image) : "",
                                            metallic ? identityOf(metallic->image) : "");
        if (!m_packed.contains(key)) {
            const PixelsPtr first = roughness ? pixelsOf(roughness->image) : nullptr;
            const PixelsPtr second = metallic ? pixelsOf(metallic->image) : nullptr;
            Packed& packed = m_packed[key] = {-1, bool(first), bool(second)};
            const auto mix = [flip = glossy && first](glm::u8vec4 rough, glm::u8vec4 metal) {
                return glm::u8vec4(255, flip ? 255 - rough.g : rough.g, metal.b, 255);
            };
            if (first || second)
                packed.image = append(m_scene.images, mixed(material.name + " metal-roughness", first, second, mix));
        }
        const Packed& packed = m_packed[key];
        material.textures[Material::MetallicRoughness] = textureOf(placed, packed.image);
        material.roughness = packed.hasFirst ? 1 : material.roughness;
        material.metallic = packed.hasSecond ? 1 : material.metallic;
    }

    void packOpacity(Material& material, const LooseMap& opacity) {
        Texture& base = material.textures[Material::BaseColor];
        const Image color = base ? m_scene.images[base.image] : Image();
        if (base && isSameImage(color, opacity.image)) {
            material.alphaMode = AlphaMode::Blend;
            return;
        }
        const auto [entry, isNew] = m_packed.try_emplace("opacity " + identityOf(color) + identityOf(opacity.image));
        if (isNew)
            entry->second.image = withAlpha(material.name, base ? &color : nullptr, opacity.image);
        if (entry->second.image < 0)
            return;
        base = base ? base : textureOf(opacity, -1);
        base.image = entry->second.image;
        material.alphaMode = AlphaMode::Blend;
    }

private:
    struct Packed {
        int image = -1;
        bool hasFirst = false;
        bool hasSecond = false;
    };

    static Texture textureOf(const LooseMap& map, int image) {
        return image < 0 ? Texture()
                         : Texture{.image = image, .uvSet = map.uvSet, .offset = map.offset, .scale = map.scale};
    }

    PixelsPtr pixelsOf(const Image& wanted) {
        m_context.progress.throwIfCancelled();
        Image image = wanted.missing() ? m_context.resources.loadImage(wanted.path) : wanted;
        if (image.missing())
            return nullptr;
        image.mimeType = imageType(image.encoded);
        PixelsPtr pixels = decodeImage(image);
        if (!pixels)
            m_context.warn(Code::UndecodableTexture, tr("The map \"{}\" cannot be decoded and is left out.",
                                                        wanted.path.empty() ? wanted.name : wanted.path));
        return pixels;
    }

    int withAlpha(const std::string& materialName, const Image* color, const Image& opacity) {
        const PixelsPtr mask = pixelsOf(opacity);
        const PixelsPtr colors = color && mask ? pixelsOf(*color) : nullptr;
        if (!mask || (color && !colors))
            return -1;
        // A mask is its alpha channel if it has one, else its brightness.
        const bool hasAlpha = std::ranges::any_of(mask->rgba, [](glm::u8vec4 texel) { return texel.a < 255; });
        const auto mix = [&](glm::u8vec4 rgb, glm::u8vec4 grey) {
            return glm::u8vec4(rgb.r, rgb.g, rgb.b, hasAlpha ? grey.a : grey.g);
        };
        return append(m_scene.images, mixed(materialName + " colour", colors, mask, mix));
    }

    Scene& m_scene;
    ReadContext& m_context;
    std::map<std::string, Packed> m_packed;
};

/// A colour image that was given an alpha channel is no longer used as it was.
void dropUnusedImages(Scene& scene) {
    std::vector<Image> kept;
    std::vector<int> renumbered(scene.images.size(), -1);
    for (Material& material : scene.materials.edit()) {
        for (Texture& texture : material.textures) {
            if (texture && renumbered[texture.image] < 0) {
                renumbered[texture.image] = kept.size();
                kept.push_back(scene.images[texture.image]);
            }
            texture.image = texture ? renumbered[texture.image] : -1;
        }
    }
    scene.images = std::move(kept);
}

} // namespace

void packLooseMaps(Scene& scene, const std::vector<LooseMap>& maps, ReadContext& context) {
    if (maps.empty())
        return;
    std::map<int, std::map<Kind, const LooseMap*>> byMaterial;
    for (const LooseMap& map : maps) {
        if (map.material >= 0 && map.material < scene.materials.size())
            byMaterial[map.material][map.kind] = &map;
    }
    Packer packer(scene, context);
    for (auto& [index, byKind] : byMaterial) {
        Material& material = scene.materials.edit()[index];
        const LooseMap* roughness = byKind[Kind::Roughness] ? byKind[Kind::Roughness] : byKind[Kind::Glossiness];
        if (roughness || byKind[Kind::Metallic])
            packer.packSurface(material, roughness, byKind[Kind::Metallic]);
        if (byKind[Kind::Opacity])
            packer.packOpacity(material, *byKind[Kind::Opacity]);
    }
    dropUnusedImages(scene);
    std::set<std::string> missing;
    for (const LooseMap& map : maps) {
        if (map.image.missing() && context.resources.loadImage(map.image.path).missing() &&
            missing.insert(map.image.path).second)
            append(scene.images, map.image);
    }
}

std::set<int> missingLooseMaps(const Scene& scene) {
    std::set<int> images;
    for (int index = 0; !scene.source && index < scene.images.size(); ++index) {
        if (scene.images[index].missing())
            images.insert(index);
    }
    for (const Material& material : scene.materials) {
        for (const Texture& texture : material.textures)
            images.erase(texture.image);
    }
    return images;
}

} // namespace cgscene
