#include "conventions.h"

#include "formats/gltf/json.h"
#include "scene/capacity.h"
#include "scene/hierarchy.h"
#include "worker/common/archive.h"
#include "worker/common/smoothing.h"
#include "worker/common/xml.h"

#include <assimp/postprocess.h>

#include <cstring>
#include <set>

namespace cgscene::worker {
namespace {

bool isOneOf(std::string_view extension, std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, extension) != extensions.end();
}

/// The JSON of a glTF 1 file, binary or not.
std::string_view gltfText(std::string_view file) {
    constexpr std::size_t headerSize = 20, lengthOffset = 12;
    if (!file.starts_with("glTF") || file.size() < headerSize)
        return file;
    std::uint32_t length = 0;
    std::memcpy(&length, file.data() + lengthOffset, sizeof length);
    return file.substr(headerSize, length);
}

/// Assimp clones a node with two parents, and crashes on a cycle.
void checkGltf1Graph(std::string_view file) {
    const gltf::JsonDocument document = gltf::parseJson(gltfText(file), false);
    const std::vector<gltf::Json> nodes = document.root["nodes"].members();
    std::map<std::string_view, int> byId;
    for (const gltf::Json& node : nodes)
        byId.emplace(node.key(), int(&node - nodes.data()));
    std::set<std::string_view> meshes;
    for (const gltf::Json& mesh : document.root["meshes"].members())
        meshes.insert(mesh.key());
    const auto labels = [&](int node) { return label("node", node, nodes[node]["name"].text(nodes[node].key())); };

    std::vector<Link> links;
    const auto link = [&](int parent, const gltf::Json& children) {
        for (const gltf::Json& child : children.items()) {
            if (!byId.contains(child.text()))
                fail(Code::MissingNode, tr("The children of {} include \"{}\", which is not in the file.",
                                           parent < 0 ? tr("the scene") : labels(parent), child.text()));
            links.push_back({parent, byId[child.text()]});
        }
    };
    for (const gltf::Json& scene : document.root["scenes"].members())
        link(-1, scene["nodes"]);
    for (int node = 0; node < std::ssize(nodes); ++node) {
        link(node, nodes[node]["children"]);
        for (const gltf::Json& mesh : nodes[node]["meshes"].items()) {
            if (!meshes.contains(mesh.text()))
                fail(Code::MissingMesh,
                     tr("The mesh of {} is \"{}\", which is not in the file.", labels(node), mesh.text()));
        }
    }
    parentsFromLinks(nodes.size(), links, labels);
    if (const int depth = measureExpansion(nodes.size(), links, labels).depth; depth > capacity::foreignDepth)
        fail(Code::TooLarge, tr("The hierarchy is {} deep, and the limit for glTF 1 is {}.",
                                counted(depth, "level", "levels"), counted(capacity::foreignDepth, "level", "levels")));
}

/// AMF may be zipped, and declares its unit.
void readAmfHeader(Conventions& conventions, const std::string& fileName) {
    if (viewOf(conventions.content).starts_with("PK")) {
        const Archive archive(conventions.content, fileName);
        if (!archive.entries().empty())
            conventions.content = archive.read(archive.entries().begin()->first);
    }
    const auto document = parseXml(toBytes(std::string(viewOf(conventions.content))), fileName);
    static const std::map<std::string, double> units = {
        {"inch", 0.0254}, {"feet", 0.3048}, {"meter", 1}, {"meters", 1}, {"micron", 1e-6}};
    const auto unit = units.find(lowerCase(attributeOf(document->document_element(), "unit")));
    conventions.metresPerUnit = unit == units.end() ? 0.001 : unit->second;
}

/// Assimp reads the meshes of Blender up to 3.0, and makes an obscure error or an empty scene of later ones.
void checkBlendVersion(std::string_view file, const std::string& fileName) {
    const bool isZstd = file.starts_with("\x28\xB5\x2F\xFD");
    // "BLENDER-v304", and from 5.0 "BLENDER17-01v0500".
    const bool isNew = file.size() > 12 && file.starts_with("BLENDER") && (file[7] == '1' || file.substr(9, 3) > "300");
    if (isZstd || isNew)
        fail(Code::UnsupportedFormat,
             tr("{} is from a Blender that is too new to be read. Export it as glTF or FBX.", fileName));
}

/// The value of an OpenGEX `Metric (key = "...") {type {value}}`.
std::string_view metricOf(std::string_view text, std::string_view key) {
    const std::size_t start = text.find(fmt::format("\"{}\"", key), text.find("Metric"));
    if (start == std::string_view::npos)
        return {};
    const std::string_view metric = text.substr(start, text.find('}', start) - start);
    return metric.substr(metric.rfind('{') + 1);
}

} // namespace

Conventions conventionsOf(const Job& job) {
    const std::string extension = extensionOf(job.fileName);
    Conventions conventions{.content = job.bytes};
    const bool isGlb = viewOf(job.bytes).starts_with("glTF");
    // Most of Assimp's text readers take a byte order mark for part of the first word.
    if (!isGlb && isOneOf(extension, {"ac",      "ac3d", "acc", "ase",  "ask",     "bvh", "csm",     "dxf",
                                      "enff",    "gltf", "ifc", "irr",  "irrmesh", "lws", "md5anim", "md5camera",
                                      "md5mesh", "nff",  "off", "ogex", "raw",     "smd", "vta",     "x"}))
        conventions.content = decodeText(job.bytes);
    const std::string_view text = viewOf(conventions.content);

    conventions.zUp = isOneOf(
        extension, {"amf", "blend", "bsp", "cob", "csm", "pk3", "q3o", "q3s", "scn", "smd", "ter", "vta", "hmp"});
    conventions.isBlend = extension == "blend";
    conventions.habits.linearColors = isGlb || isOneOf(extension, {"blend", "gltf", "ogex"});
    conventions.habits.doubleSided = isOneOf(extension, {"blend", "cob", "dxf", "enff", "nff", "off", "raw", "scn"});
    if (isGlb || extension == "gltf")
        checkGltf1Graph(text);
    if (conventions.isBlend)
        checkBlendVersion(text, job.fileName);
    if (extension == "amf")
        readAmfHeader(conventions, job.fileName);
    if (extension == "csm")
        conventions.metresPerUnit = 0.001;
    if (extension == "ogex") {
        conventions.zUp = metricOf(text, "up").find('y') == std::string_view::npos;
        if (const double distance = std::atof(std::string(metricOf(text, "distance")).c_str()); distance > 0)
            conventions.metresPerUnit = distance;
    }
    // Assimp gives every user of a Blender mesh a copy of it.
    if (conventions.isBlend)
        conventions.steps = aiProcess_FindInstances;
    // LightWave projects textures on planes, spheres and cylinders in place of coordinates.
    if (isOneOf(extension, {"lwo", "lws", "lxo"}))
        conventions.steps = aiProcess_GenUVCoords;
    return conventions;
}

void mendBlendHierarchy(Scene& scene) {
    // What Assimp took for each node's world matrix, and what that really is.
    std::vector<Affine> assumed(scene.nodeCount()), worlds(scene.nodeCount());
    for (int node = 0; node < scene.nodeCount(); ++node) {
        const int parent = scene.parents[node];
        const Affine local = scene.locals[node].affine(), above = parent < 0 ? Affine(1) : assumed[parent];
        assumed[node] = compose(local, above);
        worlds[node] = compose(above, local);
        if (parent >= 0 && !isSingular(worlds[parent]))
            scene.locals.edit()[node] = compose(inverse(worlds[parent]), worlds[node]);
    }
}

Primitive mendedBlendPrimitive(Primitive primitive) {
    if (std::ranges::all_of(primitive.colors,
                            [](const glm::vec4& color) { return glm::length(glm::vec3(color)) < 0.01F; }))
        primitive.colors = {};
    return smoothed(primitive, glm::radians(50.0));
}

} // namespace cgscene::worker
