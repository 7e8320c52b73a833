#include "gltf.h"
#include "writers.h"

namespace cgscene {
namespace {

void writeDocument(const WriteContext& context, const WriteContext* sideFiles) {
    const Scene& scene = context.evaluation.scene();
    const auto* source = dynamic_cast<const gltf::Source*>(scene.source.get());
    gltf::Document document = source ? gltf::Document(sideFiles, *source) : gltf::Document(sideFiles);
    if (source)
        gltf::patchScene(scene, *source, document);
    else
        gltf::writeScene(scene, gltf::asGltfImage, context.progress, document);
    context.progress.reach(0.5);
    document.write(context.write);
}

} // namespace

void writeGlb(const WriteContext& context) {
    writeDocument(context, nullptr);
}

void writeGltf(const WriteContext& context) {
    writeDocument(context, &context);
}

} // namespace cgscene
