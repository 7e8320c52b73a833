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
        gltf::writeScene(scene, false, context.progress, document);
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

void encodeGlb(const Scene& scene, const Sink& write) {
    gltf::Document document(nullptr);
    gltf::writeScene(scene, true, {}, document);
    document.write(write);
}

} // namespace cgscene
