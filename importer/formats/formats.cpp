#include "formats.h"

#include "assimp/assimp.h"
#include "cgscene/cgscene.h"
#include "collada/collada.h"
#include "fbxwriter/fbxwriter.h"
#include "flat/portable.h"
#include "gltf/gltf.h"
#include "obj/obj.h"
#include "ply/ply.h"
#include "stl/stl.h"

#include <algorithm>

namespace cgscene {

const std::vector<Format>& formats() {
    constexpr std::uint32_t look = Materials | Textures | PbrMaps | VertexColors | Points | Lines;
    constexpr std::uint32_t gltf = Hierarchy | Names | GpuInstances | look | Lenses | Lights | Skins | Morphs |
                                   Animations | Properties | SourceData;
    constexpr std::uint32_t rich = Hierarchy | Names | Materials | Textures | VertexColors | Lenses | Lights;
    static const std::vector<Format> table = {
        {"glTF binary", {"glb", "vrm"}, readGltf, writeGlb, gltf, isGlb},
        {"glTF", {"gltf"}, readGltf, writeGltf, gltf},
        {"CGSCENE1",
         {"cgscene", "txt"},
         readCgscene,
         writeCgscene,
         Hierarchy | Names | Shear | look,
         isCgscene,
         fitCgscene},
        {"FBX", {"fbx"}, readWithAssimp, writeFbx, rich | Skins | Morphs | Animations | Properties, nullptr, fitFbx},
        {"COLLADA", {"dae"}, readWithAssimp, writeCollada, rich | Shear | Lines, nullptr, withPortableTextures},
        {"Wavefront OBJ",
         {"obj"},
         readObj,
         writeObj,
         Names | Materials | Textures | VertexColors | Points | Lines,
         nullptr,
         withPortableTextures},
        {"STL", {"stl"}, readStl, writeStl},
        {"PLY", {"ply"}, readPly, writePly, VertexColors | Points | Lines},
        {"3MF", {"3mf"}, readWithAssimp},
        {"3D Studio", {"3ds", "prj"}, readWithAssimp},
        {"X3D", {"x3d", "x3db"}, readWithAssimp},
        {"Other Assimp formats",
         {"3d",   "ac",  "ac3d", "acc",  "amf",     "ase",       "ask",     "assbin", "b3d", "blend",   "bsp", "bvh",
          "cob",  "csm", "dxf",  "enff", "hmp",     "ifc",       "ifczip",  "iqm",    "irr", "irrmesh", "lwo", "lws",
          "lxo",  "m3d", "md2",  "md3",  "md5anim", "md5camera", "md5mesh", "mdc",    "mdl", "mesh",    "mot", "ms3d",
          "ndo",  "nff", "off",  "ogex", "pk3",     "pmx",       "q3o",     "q3s",    "raw", "scn",     "sib", "smd",
          "step", "stp", "ter",  "uc",   "vta",     "x",         "xgl",     "xml",    "zae", "zgl"},
         readWithAssimp},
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
