#include "container.h"
#include "formats/remote/remote.h"
#include "gltf.h"
#include "readers.h"
#include "schema.h"

#include <algorithm>

namespace cgscene {
namespace gltf {
namespace {

/// Whether all that the extension says is in the Scene, so that other formats lose nothing by its absence.
bool isModelled(std::string_view extension) {
    constexpr std::string_view modelled[] = {
        dracoExtension, meshoptExtension,          instancingExtension,    lightsExtension, textureTransformExtension,
        unlitExtension, emissiveStrengthExtension, "KHR_mesh_quantization"};
    return std::ranges::count(modelled, extension) +
               std::ranges::count(imageExtensions, extension, &ImageExtension::name) >
           0;
}

/// Whether the preview is still right in its essentials, though the extension refines a surface beyond it.
bool isApproximated(std::string_view extension) {
    constexpr std::string_view approximated[] = {transmissionExtension,
                                                 specularGlossinessExtension,
                                                 "KHR_materials_anisotropy",
                                                 "KHR_materials_clearcoat",
                                                 "KHR_materials_diffuse_transmission",
                                                 "KHR_materials_dispersion",
                                                 "KHR_materials_ior",
                                                 "KHR_materials_iridescence",
                                                 "KHR_materials_sheen",
                                                 "KHR_materials_specular",
                                                 "KHR_materials_variants",
                                                 "KHR_materials_volume",
                                                 "KHR_xmp_json_ld"};
    return std::ranges::count(approximated, extension) > 0;
}

void checkHeader(const Json& root) {
    const std::string_view version = root["asset"]["version"].text();
    if (version.empty())
        fail(Code::Malformed, tr("This is not a glTF file: it has no asset version."));
    if (!version.starts_with('2') || root["asset"]["minVersion"].text("2.0") != "2.0")
        fail(Code::UnsupportedFormat, tr("glTF {} cannot be read.", root["asset"]["minVersion"].text(version)));
    std::vector<std::string> unknown;
    for (const Json& extension : root["extensionsRequired"].items()) {
        if (!isModelled(extension.text()) && !isApproximated(extension.text()))
            unknown.emplace_back(extension.text());
    }
    if (!unknown.empty())
        fail(Code::UnsupportedExtension,
             tr("The file cannot be shown without {}, which is not supported. Export it again without.",
                listed(unknown)));
}

bool isVersionOne(const Json& root) {
    const Json version = root["asset"]["version"];
    if (version.isText())
        return version.text().starts_with('1');
    return root["nodes"].isObject() || root["meshes"].isObject() || root["scenes"].isObject();
}

std::shared_ptr<Source> readDocument(const Json& root, const Container& container, ReadContext& context) {
    checkHeader(root);
    context.progress.reach(0.3);
    const Buffers buffers(root, container.binary, context);
    const Accessors accessors(root, buffers);
    auto source = std::make_shared<Source>();
    Scene& scene = source->original;
    readMaterials(root, buffers, scene);
    readMeshes(root, accessors, context, scene);
    context.progress.reach(0.7);
    readLensesAndLights(root, scene);
    const std::vector<int> sceneNodes = readNodes(root, accessors, context, *source);
    readSkins(root, accessors, sceneNodes, scene);
    readAnimations(root, accessors, sceneNodes, scene);

    source->json = container.json;
    source->buffers = buffers.buffers();
    source->views = buffers.views();
    source->accessors = accessors.extents();
    for (const Json& extension : root["extensionsUsed"].items()) {
        if (!isModelled(extension.text()))
            source->extensions.emplace_back(extension.text());
    }
    return source;
}

} // namespace
} // namespace gltf

Scene readGltf(ReadContext& context) {
    const std::string_view start = viewOf(context.bytes);
    if (start.empty())
        fail(Code::Truncated, tr("The file is empty."));
    if (start.starts_with("glTF\x01"))
        return readInWorker(context);
    const gltf::Container container =
        isGlb(start) ? gltf::splitGlb(context.bytes) : gltf::Container{decodeText(context.bytes), true};
    const gltf::JsonDocument document = gltf::parseJson(viewOf(container.json), container.jsonIsPadded);
    if (gltf::isVersionOne(document.root))
        return readInWorker(context);
    const std::shared_ptr<gltf::Source> source = gltf::readDocument(document.root, container, context);
    Scene scene = source->original;
    scene.source = source;
    return scene;
}

Scene decodeGlb(const Bytes& glb, ReadContext& context) {
    // The reply, not the file that it was made from, is what the unpacked data must be in proportion to.
    ReadContext reply = context;
    reply.bytes = glb;
    const gltf::Container container = gltf::splitGlb(glb);
    return gltf::readDocument(gltf::parseJson(viewOf(container.json), container.jsonIsPadded).root, container, reply)
        ->original;
}

} // namespace cgscene
