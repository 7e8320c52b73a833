#include "mtl.h"

#include "formats/flat/channels.h"
#include "formats/flat/phong.h"
#include "formats/flat/textfile.h"
#include "formats/images.h"
#include "mtlparser.h"

#include <set>

namespace cgscene::obj {
namespace {

/// One statement may list several files, and a name may hold spaces: so a name ends at a quote or after ".mtl".
std::vector<std::string> libraryNames(std::string_view list) {
    std::vector<std::string> names;
    for (std::size_t at = 0; (at = list.find_first_not_of(" \t", at)) < list.size();) {
        std::size_t end = list.find('"', at + 1);
        if (list[at] != '"' || end == std::string_view::npos) {
            for (end = at; end + 1 < list.size(); ++end) {
                if (end >= at + 4 && static_cast<unsigned char>(list[end + 1]) <= ' ' &&
                    isKeyword(list.substr(end - 3, 4), ".mtl"))
                    break;
            }
        }
        names.push_back(validUtf8(unquoted(list.substr(at, end + 1 - at))));
        at = end + 1;
    }
    return names;
}

/// Returns whether all were found.
bool loadLibraries(const ReadContext& context, std::span<const std::string_view> statements,
                   Descriptions& descriptions) {
    std::set<std::string> seen;
    std::set<Path> parsed;
    const auto load = [&](const std::string& name) {
        if (const Path path = context.resources.locate(name); parsed.insert(path).second)
            parseLibrary(context, path, descriptions);
    };
    // Renaming a model and its library leaves the old name in the model.
    const Path namesake = Path(context.path).replace_extension("mtl");
    bool complete = true;
    for (const std::string_view statement : statements) {
        for (const std::string& name : libraryNames(statement)) {
            try {
                if (seen.insert(name).second)
                    load(name);
            } catch (const Failure& failure) {
                const Diagnostic& cause = failure.diagnostics.front();
                std::error_code ignored;
                if (cause.code == Code::MissingFile && !std::filesystem::is_symlink(namesake, ignored) &&
                    std::filesystem::is_regular_file(namesake, ignored)) {
                    context.warn(Code::RelocatedFile,
                                 tr("The material library \"{}\" was not found; \"{}\" was read in its place.", name,
                                    validUtf8(namesake.filename().string())));
                    load(namesake.filename().string());
                } else {
                    context.warn(cause.code, tr("{} The materials from it are plain grey.", cause.message));
                    complete = false;
                }
            }
        }
    }
    return complete;
}

class MaterialConverter {
public:
    MaterialConverter(const ReadContext& context, Scene& scene) : m_context(context), m_scene(scene) {}

    /// The format does not say which side of a face shows, and the programs that write it show both.
    Material convert(std::string name, const Description& from) {
        using enum Description::MapKind;
        const auto& maps = from.maps;
        const auto share = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
        // Maya writes black where a texture gives the colour.
        const auto tint = [](const std::optional<glm::vec3>& color, const Map& map, float plain) {
            return map && color.value_or(glm::vec3(0)) == glm::vec3(0) ? glm::vec3(1)
                                                                       : color.value_or(glm::vec3(plain));
        };
        // `Tr` is 1 - `d`, but some programs write it as `d`; either way, nobody means a material to be invisible.
        const float opacity = from.opacity.value_or(from.transparency.value_or(1) < 1 ? 1 - *from.transparency : 1);

        Material material{.name = std::move(name), .doubleSided = true};
        material.baseColor = {glm::min(tint(from.diffuse, maps[Diffuse], 0.8F), 1.0F), share(opacity)};
        material.emissive = tint(from.emission, maps[Emission], 0);
        material.alphaMode = opacity < 1 || maps[Opacity] ? AlphaMode::Blend : AlphaMode::Opaque;
        if (from.exponent)
            material.roughness = roughnessFromExponent(*from.exponent, glossiestExponent);
        material.roughness = maps[Roughness] ? 1 : share(from.roughness.value_or(material.roughness));
        material.metallic = maps[Metalness] ? 1 : share(from.metalness.value_or(0));
        material.textures[Material::BaseColor] = colorTexture(maps[Diffuse], maps[Opacity]);
        material.textures[Material::Emissive] = texture(maps[Emission]);
        material.textures[Material::Normal] = maps[Normal] ? texture(maps[Normal]) : normalTexture(maps[Bump]);
        material.textures[Material::MetallicRoughness] = surfaceTexture(maps[Roughness], maps[Metalness]);
        return material;
    }

private:
    struct Source {
        Image image;
        std::optional<std::shared_ptr<const Pixels>> pixels;
        int number = -1; ///< In the scene.
    };

    Source& source(const Map& map) {
        const auto [entry, isNew] = m_sources.try_emplace(map.path);
        if (isNew)
            entry->second.image = m_context.resources.loadImage(map.path);
        return entry->second;
    }

    /// Null without a map, or if it cannot be decoded.
    const Pixels* pixels(const Map& map) {
        if (!map)
            return nullptr;
        Source& found = source(map);
        if (!found.pixels) {
            m_context.progress.throwIfCancelled();
            found.pixels = decodeImage(found.image);
        }
        return found.pixels->get();
    }

    Texture texture(const Map& map) {
        if (!map)
            return {};
        Source& found = source(map);
        if (found.number < 0)
            found.number = append(m_scene.images, found.image);
        return withImage(map, found.number);
    }

    static Texture withImage(const Map& map, int image) {
        Texture result = map.options;
        result.image = image;
        return result;
    }

    Texture packed(const Map& map, std::string_view suffix, const std::array<ChannelSource, 4>& channels) {
        PackingKey key;
        std::ranges::transform(channels, key.begin(),
                               [](const ChannelSource& c) { return std::pair(c.pixels, c.channel); });
        const auto [entry, isNew] = m_packed.try_emplace(key);
        if (isNew)
            entry->second =
                append(m_scene.images,
                       packChannels(Path(source(map).image.name).stem().string() + std::string(suffix), channels));
        return withImage(map, entry->second);
    }

    Texture colorTexture(const Map& color, const Map& opacity) {
        if (!opacity || opacity.path == color.path || !pixels(opacity) || (color && !pixels(color)))
            return texture(color);
        const Pixels *rgb = pixels(color), *alpha = pixels(opacity);
        return packed(
            color ? color : opacity, "-rgba",
            {{{rgb, 0}, {rgb, 1}, {rgb, 2}, {alpha, opacity.channel < 0 ? opacityChannel(*alpha) : opacity.channel}}});
    }

    /// The statement is meant for height maps, but Blender and others use it for normal maps.
    Texture normalTexture(const Map& bump) {
        if (!pixels(bump) || !isGrey(*pixels(bump)))
            return texture(bump);
        m_context.note(Code::IgnoredData,
                       tr("The height map \"{}\" was left out; only normal maps are read.", bump.path));
        return {};
    }

    Texture surfaceTexture(const Map& roughness, const Map& metalness) {
        const Map& either = roughness ? roughness : metalness;
        const bool isPacked = roughness.path == metalness.path && roughness.channel == 1 && metalness.channel == 2;
        if (isPacked || (!pixels(roughness) && !pixels(metalness)))
            return texture(either);
        return packed(either, "-surface",
                      {{{},
                        {pixels(roughness), std::max(roughness.channel, 0)},
                        {pixels(metalness), std::max(metalness.channel, 0)},
                        {}}});
    }

    using PackingKey = std::array<std::pair<const Pixels*, int>, 4>;

    const ReadContext& m_context;
    Scene& m_scene;
    std::map<std::string, Source> m_sources;
    std::map<PackingKey, int> m_packed;
};

} // namespace

void readMaterials(const ReadContext& context, std::span<const std::string_view> libraries,
                   std::span<const std::string_view> names, Scene& scene) {
    Descriptions descriptions;
    const bool complete = loadLibraries(context, libraries, descriptions);
    MaterialConverter converter(context, scene);
    std::vector<std::string> undefined;
    for (const std::string_view name : names) {
        const auto [entry, isNew] = descriptions.try_emplace(std::string(name));
        if (isNew)
            undefined.push_back(quotedWord(name));
        append(scene.materials, converter.convert(validUtf8(name), entry->second));
    }
    if (complete && !undefined.empty())
        context.warn(Code::DanglingReference,
                     tr("No material library defines {}; plain grey is used.", listed(undefined)));
}

} // namespace cgscene::obj
