#include "comparable.h"

#include "formats.h"
#include "images.h"

#include <algorithm>

namespace cgscene {
namespace {

/// A format's row says what is written. Other programs may put more in it, which then shows in the scene.
std::uint32_t featuresOf(const Imported& imported) {
    const Scene& scene = imported.evaluation->scene();
    std::uint32_t features = imported.format->write ? imported.format->keeps : Materials;
    const auto note = [&](Feature feature, bool present) { features |= present ? feature : 0U; };
    note(Lenses, !scene.lenses.empty());
    note(Lights, !scene.lights.empty());
    note(Skins, !scene.skins.empty());
    note(Morphs, std::ranges::any_of(scene.meshes, [](const MeshPtr& mesh) { return mesh->targetCount() > 0; }));
    note(Animations, !scene.animations.empty());
    return features;
}

} // namespace

CompareOptions comparing(std::uint32_t features) {
    const auto has = [&](Feature feature) { return (features & feature) != 0; };
    return {.materials = has(Materials),
            .finish = has(PbrMaps),
            .normals = has(Normals),
            .lenses = has(Lenses),
            .lights = has(Lights),
            .lightFalloff = has(LightFalloff),
            .skins = has(Skins),
            .morphs = has(Morphs),
            .animation = has(Animations),
            .foreignExports = false,
            .decode = decodeImage};
}

CompareOptions comparing(const Imported& before, const Imported& after) {
    const bool bothGltf = before.format->keeps & after.format->keeps & SourceData;
    if (before.format == after.format || bothGltf)
        return comparing(~0U);
    CompareOptions options = comparing(featuresOf(before) & featuresOf(after));
    options.foreignExports = true;
    return options;
}

} // namespace cgscene
