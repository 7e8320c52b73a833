#pragma once

#include "evaluation.h"

#include <functional>
#include <optional>

namespace cgscene {

struct Difference {
    enum class Kind {
        Added,
        Removed,
        Renamed,
        Reparented,
        Moved,
        Geometry,
        Material,
        Normals,
        Camera,
        Light,
        Skin,
        Morph,
        Animation
    };

    Kind kind;
    int before = -1; ///< The node in the first scene; -1 for an added one, and for a whole clip.
    int after = -1;  ///< The node in the second scene; -1 for a removed one, and for a whole clip.
    std::string node;
    std::string message;
    double distance = 0; ///< Metres, where something moved.
};

std::string_view kindName(Difference::Kind kind);

struct CompareOptions {
    /// In metres. By default, what single precision costs at each node's size and distance from the origin.
    std::optional<double> tolerance;
    /// Colours, textures, texture coordinates and vertex colours.
    bool materials = true;
    /// What only some formats hold: metalness, roughness, sidedness, their maps and texture settings. By default,
    /// compared if both scenes were read from glTF.
    std::optional<bool> finish;
    bool normals = true;
    bool lenses = true;       ///< That a node has a camera, and its settings.
    bool lights = true;       ///< That a node has a light, and its settings.
    bool lightFalloff = true; ///< A light's range and inner cone.
    bool skins = true;
    bool morphs = true;
    bool animation = true;
    /// Looks past what programs change from one format to another: the unit of a light, and the name, start and
    /// grouping of clips.
    bool foreignExports = true;
    /// If false, each scene is one surface in the world, and a difference has no node.
    bool nodes = true;
    /// Lets the same picture in two encodings count as the same.
    std::function<std::shared_ptr<const Pixels>(const Image&)> decode;
};

/// What differs in the world between two scenes, however their formats bake axes and units or split vertices.
/// A subtree that was added, removed or moved is one difference, and a pivot that changed alone is none.
/// It serves both `diff` and the verification of exports.
std::vector<Difference> compare(const Evaluation& before, const Evaluation& after, const CompareOptions& options = {});

} // namespace cgscene
