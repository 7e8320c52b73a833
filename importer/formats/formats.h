#pragma once

#include "files.h"

#include <cstdint>

namespace cgscene {

class Evaluation;
struct ReadContext;
struct Scene;
struct WriteContext;

/// What a format's writer keeps. Whatever it lacks is baked into the geometry where that is possible, and reported.
enum Feature : std::uint32_t {
    Hierarchy = 1U << 0, ///< Parents, local transforms, groups and shared meshes.
    Names = 1U << 1,
    Shear = 1U << 2, ///< In a local transform.
    GpuInstances = 1U << 3,
    Materials = 1U << 4,
    Textures = 1U << 5, ///< Base colour, normal and emissive maps.
    PbrMaps = 1U << 6,  ///< Metallic-roughness and occlusion maps, and every texture setting.
    VertexColors = 1U << 7,
    Points = 1U << 8,
    Lines = 1U << 9,
    Lenses = 1U << 10,
    Lights = 1U << 11,
    Skins = 1U << 12,
    Morphs = 1U << 13,
    Animations = 1U << 14,
    Properties = 1U << 15,
    SourceData = 1U << 16, ///< Extensions, other scenes and unused nodes of a glTF source.
    Normals = 1U << 17,
    UvSets = 1U << 18,  ///< Texture coordinates beyond the first set.
    Tints = 1U << 19,   ///< A colour that multiplies a texture.
    Culling = 1U << 20, ///< That a material is single-sided.
    VertexAlpha = 1U << 21,
    Finishes = 1U << 22,     ///< That a material is glass, a cut-out or unlit.
    MixedCulling = 1U << 23, ///< Single- and double-sided materials in one mesh.
    Uvs = 1U << 24,          ///< The first set of texture coordinates.
    Tangents = 1U << 25,
    LooseAttributes = 1U << 26, ///< Normals of points and lines, and texture coordinates of points.
    MorphNormals = 1U << 27,    ///< A morph target's own normals on each side of a hard edge.
    LightFalloff = 1U << 28,    ///< A light's range and inner cone.
    OpenLenses = 1U << 29,      ///< That a camera has no far plane, or no aspect.
    MeshNames = 1U << 30,
    SceneProperties = 1U << 31, ///< Custom properties of the scene itself.
};

/// A fixed word for each of the features, such as "vertex-colors".
std::vector<std::string> featureNames(std::uint32_t features);

struct Format {
    std::string name;
    std::vector<std::string> extensions; ///< Lower case, without the dot; the usual one first.
    Scene (*read)(ReadContext&) = nullptr;
    void (*write)(const WriteContext&) = nullptr; ///< Null if it is only read.
    std::uint32_t keeps = 0;                      ///< Features.
    /// Whether a file that starts with these bytes is certainly of this format, whatever its name. May be null.
    bool (*recognises)(std::string_view start) = nullptr;
    /// For a format with rules beyond its features: returns a scene that obeys them, or throws `not-representable`.
    Scene (*fit)(const Evaluation&, bool bake) = nullptr;
};

/// The one table of formats, behind the dialogs, `cgscene formats`, the loss report and the docs.
const std::vector<Format>& formats();

/// By extension; null if there is none.
const Format* formatOf(const Path& path);

} // namespace cgscene
