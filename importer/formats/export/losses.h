#pragma once

#include "formats/exporter.h"

namespace cgscene {

/// Which of a scene's resources its nodes use, by index.
struct Usage {
    explicit Usage(const Scene& scene);

    std::vector<int> meshes; ///< How many nodes use each.
    std::vector<bool> materials;
    std::vector<bool> images;
};

/// What of the scene lies outside the features that a format keeps.
std::vector<Loss> lossesOf(const Evaluation& evaluation, std::uint32_t keeps);

} // namespace cgscene
