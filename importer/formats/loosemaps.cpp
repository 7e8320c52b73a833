#include "loosemaps.h"

#include "images.h"
#include "scene/parallel.h"

#include <algorithm>
#include <optional>

namespace cgscene {
namespace {

using Kind = LooseMap::Kind;
using PixelsPtr = std::shared_ptr<const Pixels>;

/// One image that is made of two. Either may be absent, or turn out to be unusable, and then counts as white.
struct Mixture {
    Kind kind; ///< Opacity mixes a colour and a mask; the others a roughness or glossiness and a metalness.
    std::string name;
    std::array<std::optional<Image>, 2> sources;
    std::array<bool, 2> decoded{};
    Image result; ///< Missing if there is nothing to mix.
    int index = -1;
};

/// A row of an image, stretched to a larger size.
void readRow(const PixelsPtr& source, int y, const Pixels& grid, std::vector<glm::u8vec4>& row) {
    if (!source)
        return;
    const glm::u8vec4* texels =
        &source->rgba[std::size_t(std::int64_t(y) * source->height / grid.height) * source->width];
    if (source->width == grid.width) {
        std::copy_n(texels, grid.width, row.begin());
        return;
    }
    for (int x = 0; x < grid.width; ++x)
        row[x] = texels[x * source->width / grid.width];
}

/// As large as the larger of the two.
template <class Mix>
Pixels mixed(const PixelsPtr& first, const PixelsPtr& second, Mix mix) {
    Pixels result;
    for (const PixelsPtr& source : {first, second}) {
        result.width = std::max(result.width, source ? source->width : 0);
        result.height = std::max(result.height, source ? source->height : 0);
    }
    Buffer<glm::u8vec4> rgba(std::size_t(result.width) * result.height);
    parallelFor(result.height, 256, [&](int begin, int end) {
        std::vector<glm::u8vec4> firstRow(result.width, glm::u8vec4(255)), secondRow = firstRow;
        for (int y = begin; y < end; ++y) {
            readRow(first, y, result, firstRow);
            readRow(second, y, result, secondRow);
            std::ranges::transform(firstRow, secondRow, &rgba[std::size_t(y) * result.width], mix);
        }
    });
    result.rgba = std::move(rgba);
    return result;
}

Pixels withAlpha(const PixelsPtr& colors, const PixelsPtr& mask) {
    // A mask is its alpha channel if it has one, else its brightness.
    const bool hasAlpha = std::ranges::any_of(mask->rgba, [](glm::u8vec4 texel) { return texel.a < 255; });
    return mixed(colors, mask, [hasAlpha](glm::u8vec4 rgb, glm::u8vec4 grey) {
        return glm::u8vec4(rgb.r, rgb.g, rgb.b, hasAlpha ? grey.a : grey.g);
    });
}

Pixels metalRoughness(const PixelsPtr& roughness, bool glossy, const PixelsPtr& metalness) {
    return mixed(roughness, metalness, [flip = glossy && roughness](glm::u8vec4 rough, glm::u8vec4 metal) {
        return glm::u8vec4(255, flip ? 255 - rough.g : rough.g, metal.b, 255);
    });
}

void make(Mixture& mixture, bool keepPixels) {
    std::array<PixelsPtr, 2> pixels;
    parallelFor(2, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            pixels[i] = mixture.sources[i] ? decodeImage(*mixture.sources[i]) : nullptr;
    });
    const auto& [first, second] = pixels;
    mixture.decoded = {first != nullptr, second != nullptr};
    const bool isOpacity = mixture.kind == Kind::Opacity;
    if (isOpacity ? !second || (mixture.sources[0] && !first) : !first && !second)
        return;
    const auto result = std::make_shared<const Pixels>(
        isOpacity ? withAlpha(first, second) : metalRoughness(first, mixture.kind == Kind::Glossiness, second));
    mixture.result = {.name = mixture.name, .encoded = encodePng(*result), .pixels = keepPixels ? result : nullptr};
}

bool isSameImage(const Image& a, const Image& b) {
    return a.missing() && b.missing() ? a.path == b.path : viewOf(a.encoded) == viewOf(b.encoded);
}

std::string identityOf(const Image* image) {
    if (!image)
        return {};
    return image->missing() ? image->path : fmt::format("|{}", static_cast<const void*>(image->encoded.data()));
}

Texture textureOf(const LooseMap& map, int image) {
    return image < 0 ? Texture()
                     : Texture{.image = image, .uvSet = map.uvSet, .offset = map.offset, .scale = map.scale};
}

/// Gathers what the materials need, so that each image is made once, and all of them side by side.
class Packer {
public:
    Packer(Scene& scene, ReadContext& context) : m_scene(scene), m_context(context) {}

    void planSurface(const LooseMap* roughness, const LooseMap* metallic) {
        const LooseMap& placed = roughness ? *roughness : *metallic;
        plan(placed, " metal-roughness", roughness ? &roughness->image : nullptr,
             metallic ? &metallic->image : nullptr);
    }

    void planOpacity(const LooseMap& opacity) {
        Material& material = m_scene.materials.edit()[opacity.material];
        const Texture& base = material.textures[Material::BaseColor];
        const Image* color = base ? &m_scene.images[base.image] : nullptr;
        if (color && isSameImage(*color, opacity.image))
            material.alphaMode = AlphaMode::Blend;
        else
            plan(opacity, " colour", color, &opacity.image);
    }

    void pack() {
        parallelFor(m_mixtures.size(), 1, [this](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                m_context.progress.throwIfCancelled();
                make(m_mixtures[i], m_context.options.decodeImages);
            }
        });
        for (Mixture& mixture : m_mixtures) {
            warnOfUndecoded(mixture);
            mixture.index = mixture.result.missing() ? -1 : append(m_scene.images, mixture.result);
        }
        for (const auto& [map, mixture] : m_uses)
            apply(*map, m_mixtures[mixture]);
    }

private:
    void plan(const LooseMap& map, const char* suffix, const Image* first, const Image* second) {
        const auto [entry, isNew] =
            m_planned.try_emplace({map.kind, identityOf(first), identityOf(second)}, m_mixtures.size());
        if (isNew)
            m_mixtures.push_back(
                {map.kind, m_scene.materials[map.material].name + suffix, {load(first), load(second)}});
        m_uses.emplace_back(&map, entry->second);
    }

    std::optional<Image> load(const Image* image) {
        if (!image)
            return std::nullopt;
        return image->missing() ? m_context.resources.loadImage(image->path) : *image;
    }

    void warnOfUndecoded(const Mixture& mixture) {
        for (int i = 0; i < 2; ++i) {
            const std::optional<Image>& source = mixture.sources[i];
            if (source && !source->missing() && !mixture.decoded[i])
                m_context.warn(Code::UndecodableTexture, tr("The map \"{}\" cannot be decoded and is left out.",
                                                            source->path.empty() ? source->name : source->path));
        }
    }

    void apply(const LooseMap& map, const Mixture& mixture) {
        Material& material = m_scene.materials.edit()[map.material];
        if (map.kind != Kind::Opacity) {
            material.textures[Material::MetallicRoughness] = textureOf(map, mixture.index);
            material.roughness = mixture.decoded[0] ? 1 : material.roughness;
            material.metallic = mixture.decoded[1] ? 1 : material.metallic;
        } else if (mixture.index >= 0) {
            Texture& base = material.textures[Material::BaseColor];
            base = base ? base : textureOf(map, mixture.index);
            base.image = mixture.index;
            material.alphaMode = AlphaMode::Blend;
        }
    }

    Scene& m_scene;
    ReadContext& m_context;
    std::vector<Mixture> m_mixtures;
    std::map<std::tuple<Kind, std::string, std::string>, std::size_t> m_planned;
    std::vector<std::pair<const LooseMap*, std::size_t>> m_uses;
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
        const LooseMap* roughness = byKind[Kind::Roughness] ? byKind[Kind::Roughness] : byKind[Kind::Glossiness];
        if (roughness || byKind[Kind::Metallic])
            packer.planSurface(roughness, byKind[Kind::Metallic]);
        if (byKind[Kind::Opacity])
            packer.planOpacity(*byKind[Kind::Opacity]);
    }
    packer.pack();
    dropUnusedImages(scene);
    std::set<std::string> missing;
    for (const Image& image : scene.images)
        missing.insert(image.path);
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
