#include "mtl.h"

#include "formats/flat/phong.h"
#include "formats/flat/textfile.h"
#include "formats/images.h"
#include "formats/loosemaps.h"
#include "mtlparser.h"

#include <set>

namespace cgscene::obj {
namespace {

/// One statement may list several files, and a name may hold spaces: so a name ends at a quote or after ".mtl".
std::vector<std::string> libraryNames(std::string_view list) {
    std::vector<std::string> names;
    for (std::size_t at = 0; (at = list.find_first_not_of(" \t", at)) < list.size();) {
        std::size_t end = list[at] == '"' ? list.find('"', at + 1) : std::string_view::npos;
        if (end == std::string_view::npos) {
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
    void add(std::string name, const Description& from) {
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
        material.roughness = share(from.roughness.value_or(material.roughness));
        material.metallic = share(from.metalness.value_or(0));
        material.textures[Material::BaseColor] = texture(maps[Diffuse]);
        material.textures[Material::Emissive] = texture(maps[Emission]);
        material.textures[Material::Normal] = maps[Normal] ? texture(maps[Normal]) : normalTexture(maps[Bump]);
        addSurfaceMaps(material, maps[Roughness], maps[Metalness]);
        addLooseMap(LooseMap::Kind::Opacity, maps[Opacity]);
        append(m_scene.materials, std::move(material));
    }

    std::vector<LooseMap> looseMaps;

private:
    Image imageOf(const Map& map) const { return m_context.resources.loadImage(map.path); }

    Texture texture(const Map& map) {
        if (!map)
            return {};
        const auto [entry, isNew] = m_images.try_emplace(map.path);
        if (isNew)
            entry->second = append(m_scene.images, imageOf(map));
        Texture result = map.options;
        result.image = entry->second;
        return result;
    }

    /// The statement is meant for height maps, but Blender and others use it for normal maps.
    Texture normalTexture(const Map& bump) {
        if (!bump)
            return {};
        const auto [isHeight, isNew] = m_isHeightMap.try_emplace(bump.path);
        if (isNew) {
            m_context.progress.throwIfCancelled();
            isHeight->second = isGrey(imageOf(bump));
            if (isHeight->second)
                m_context.note(Code::IgnoredData,
                               tr("The height map \"{}\" was left out; only normal maps are read.", bump.path));
        }
        return isHeight->second ? Texture() : texture(bump);
    }

    void addLooseMap(LooseMap::Kind kind, const Map& map) {
        if (map)
            looseMaps.push_back(
                {m_scene.materials.size(), kind, imageOf(map), 0, map.options.offset, map.options.scale});
    }

    void addSurfaceMaps(Material& material, const Map& roughness, const Map& metalness) {
        if (roughness.path == metalness.path && roughness.channel == 'g' && metalness.channel == 'b') {
            material.textures[Material::MetallicRoughness] = texture(roughness);
            material.roughness = material.metallic = 1;
        } else {
            addLooseMap(LooseMap::Kind::Roughness, roughness);
            addLooseMap(LooseMap::Kind::Metallic, metalness);
        }
    }

    const ReadContext& m_context;
    Scene& m_scene;
    std::map<std::string, int> m_images;
    std::map<std::string, bool> m_isHeightMap;
};

} // namespace

void readMaterials(ReadContext& context, std::span<const std::string_view> libraries,
                   std::span<const std::string_view> names, Scene& scene) {
    Descriptions descriptions;
    const bool complete = loadLibraries(context, libraries, descriptions);
    MaterialConverter converter(context, scene);
    std::vector<std::string> undefined;
    for (const std::string_view name : names) {
        const auto [entry, isNew] = descriptions.try_emplace(std::string(name));
        if (isNew)
            undefined.push_back(quotedWord(name));
        converter.add(validUtf8(name), entry->second);
    }
    packLooseMaps(scene, converter.looseMaps, context);
    if (complete && !undefined.empty())
        context.warn(Code::DanglingReference,
                     tr("No material library defines {}; plain grey is used.", listed(undefined)));
}

} // namespace cgscene::obj
