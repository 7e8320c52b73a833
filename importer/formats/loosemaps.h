#pragma once

#include "readcontext.h"

#include <set>

namespace cgscene {

/// A grey image that a file keeps by itself, where our materials have it as one channel of another image.
struct LooseMap {
    enum class Kind { Roughness, Glossiness, Metallic, Opacity };

    int material = -1;
    Kind kind = Kind::Roughness;
    Image image;
    int uvSet = 0;
    glm::vec2 offset{0};
    glm::vec2 scale{1};
};

/// Packs roughness and metalness into each material's metallic-roughness image, and opacity into the alpha of its base
/// colour image. This is not the worker's job because it needs the image files, which only the importer looks up.
void packLooseMaps(Scene& scene, const std::vector<LooseMap>& maps, ReadContext& context);

/// The maps that were not found. They stay among the images, used by no material, so that they stop an export like any
/// missing texture. Only reading the file again can pack them.
std::set<int> missingLooseMaps(const Scene& scene);

} // namespace cgscene
