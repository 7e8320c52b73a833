#include "formats.h"

#include "cgscene/cgscene.h"
#include "collada/collada.h"
#include "fbxwriter/fbxwriter.h"
#include "flat/portable.h"
#include "gltf/gltf.h"
#include "obj/obj.h"
#include "ply/ply.h"
#include "remote/remote.h"
#include "stl/stl.h"

#include <algorithm>

namespace cgscene {
namespace {

template <std::uint32_t Keeps>
Scene fitLooks(const Evaluation& evaluation, bool /*bake*/) {
    return withPortableLooks(evaluation.scene(), Keeps);
}

} // namespace

std::vector<std::string> featureNames(std::uint32_t features) {
    constexpr std::pair<Feature, std::string_view> names[] = {{Hierarchy, "hierarchy"},
                                                              {Names, "names"},
                                                              {MeshNames, "mesh-names"},
                                                              {Shear, "shear"},
                                                              {GpuInstances, "gpu-instances"},
                                                              {Normals, "normals"},
                                                              {Tangents, "tangents"},
                                                              {Uvs, "uvs"},
                                                              {UvSets, "uv-sets"},
                                                              {Materials, "materials"},
                                                              {Textures, "textures"},
                                                              {Tints, "tints"},
                                                              {PbrMaps, "maps"},
                                                              {Culling, "culling"},
                                                              {MixedCulling, "mixed-culling"},
                                                              {Finishes, "finishes"},
                                                              {VertexColors, "vertex-colors"},
                                                              {VertexAlpha, "vertex-alpha"},
                                                              {Points, "points"},
                                                              {Lines, "lines"},
                                                              {LooseAttributes, "point-attributes"},
                                                              {Lenses, "cameras"},
                                                              {OpenLenses, "open-cameras"},
                                                              {Lights, "lights"},
                                                              {LightFalloff, "light-falloff"},
                                                              {Skins, "skins"},
                                                              {Morphs, "morphs"},
                                                              {MorphNormals, "morph-normals"},
                                                              {Animations, "animation"},
                                                              {Properties, "properties"},
                                                              {SceneProperties, "scene-properties"},
                                                              {SourceData, "extensions"}};
    std::vector<std::string> result;
    for (const auto& [feature, name] : names) {
        if (features & feature)
            result.emplace_back(name);
    }
    return result;
}

const std::vector<Format>& formats() {
    constexpr std::uint32_t painted = Names | Normals | Uvs | Materials | Textures | VertexColors;
    constexpr std::uint32_t tree = painted | Hierarchy | MeshNames | UvSets | Culling | VertexAlpha;
    constexpr std::uint32_t loose = Points | Lines | LooseAttributes;
    constexpr std::uint32_t everyLook = tree | loose | Tangents | MixedCulling | Tints | PbrMaps | Finishes;
    constexpr std::uint32_t staged = Lenses | Lights | LightFalloff | Skins | Morphs | Animations | Properties;
    constexpr std::uint32_t gltf =
        everyLook | staged | GpuInstances | OpenLenses | MorphNormals | SceneProperties | SourceData;
    constexpr std::uint32_t collada = tree | MixedCulling | Shear | Lines | Lenses | Lights;
    constexpr std::uint32_t obj = painted | Tints | Points | Lines;
    static const std::vector<Format> table = {
        {"glTF binary", {"glb", "vrm"}, readGltf, writeGlb, gltf, isGlb},
        {"glTF", {"gltf"}, readGltf, writeGltf, gltf},
        {"CGSCENE1", {"cgscene", "txt"}, readCgscene, writeCgscene, everyLook | Shear, isCgscene, fitCgscene},
        {"FBX", {"fbx"}, readInWorker, writeFbx, tree | Tints | staged, nullptr, fitFbx},
        {"COLLADA", {"dae"}, readInWorker, writeCollada, collada, nullptr, fitLooks<collada>},
        {"Wavefront OBJ", {"obj"}, readObj, writeObj, obj, nullptr, fitLooks<obj>},
        {"STL", {"stl"}, readStl, writeStl, 0, isTextStl},
        {"PLY", {"ply"}, readPly, writePly, loose | Normals | Uvs | VertexColors | VertexAlpha, isPly},
        {"3MF", {"3mf"}, readInWorker},
        {"3D Studio", {"3ds", "prj"}, readInWorker},
        {"X3D", {"x3d", "x3db"}, readInWorker},
        {"Other Assimp formats",
         {"3d",   "ac",  "ac3d", "acc",  "amf",     "ase",       "ask",     "assbin", "b3d", "blend",   "bsp", "bvh",
          "cob",  "csm", "dxf",  "enff", "hmp",     "ifc",       "ifczip",  "iqm",    "irr", "irrmesh", "lwo", "lws",
          "lxo",  "m3d", "md2",  "md3",  "md5anim", "md5camera", "md5mesh", "mdc",    "mdl", "mesh",    "mot", "ms3d",
          "ndo",  "nff", "off",  "ogex", "pk3",     "pmx",       "q3o",     "q3s",    "raw", "scn",     "sib", "smd",
          "step", "stp", "ter",  "uc",   "vta",     "x",         "xgl",     "xml",    "zae", "zgl"},
         readInWorker},
    };
    return table;
}

const Format* formatOf(const Path& path) {
    const std::string extension = extensionOf(path);
    for (const Format& format : formats()) {
        if (std::ranges::count(format.extensions, extension) > 0)
            return &format;
    }
    return nullptr;
}

} // namespace cgscene
