#pragma once

#include "formats/readcontext.h"

#include <unordered_map>

namespace cgscene::obj {

/// A texture statement.
struct Map {
    std::string path; ///< Empty if the material has no such map.
    Texture options;  ///< All but the image.
    char channel = 0; ///< From `-imfchan`.

    explicit operator bool() const { return !path.empty(); }
};

/// What a material library says of one material.
struct Description {
    enum MapKind { Diffuse, Opacity, Emission, Normal, Bump, Roughness, Metalness, MapCount };

    std::optional<glm::vec3> diffuse;
    std::optional<glm::vec3> emission;
    std::optional<float> opacity;
    std::optional<float> transparency;
    std::optional<float> exponent;
    std::optional<float> roughness;
    std::optional<float> metalness;
    std::array<Map, MapCount> maps;
};

using Descriptions = std::unordered_map<std::string, Description>;

/// Adds the materials of one MTL file. The first of a name holds.
void parseLibrary(const ReadContext& context, const Path& path, Descriptions& descriptions);

} // namespace cgscene::obj
