#include "importer.h"

#include "formats.h"
#include "images.h"
#include "loosemaps.h"
#include "readcontext.h"
#include "scene/capacity.h"

#include <numeric>

namespace cgscene {
namespace {

const Format& identify(const Path& path, const Bytes& bytes) {
    constexpr std::size_t enough = 4096;
    for (const Format& format : formats()) {
        if (format.recognises && format.recognises(viewOf(bytes).substr(0, enough)))
            return format;
    }
    if (const Format* format = formatOf(path))
        return *format;
    fail(Code::UnsupportedFormat, tr("{} is not in a format that can be read; `cgscene formats` lists them.",
                                     validUtf8(path.filename().string())));
}

void loadImages(Scene& scene, Resources& resources) {
    for (Image& image : scene.images.edit()) {
        if (image.missing() && !image.path.empty()) {
            const Image found = resources.loadImage(image.path);
            image.encoded = found.encoded;
            image.mimeType = found.mimeType;
        } else if (!image.missing()) {
            image.mimeType = imageType(image.encoded);
        }
    }
}

EvaluationPtr read(const Format& format, ReadContext& context) {
    Scene scene = format.read(context);
    context.progress.reach(1);
    if (scene.nodeCount() > capacity::nodes)
        fail(Code::TooLarge,
             tr("The scene has more than the limit of {}.", counted(capacity::nodes, tr("node"), tr("nodes"))));
    Buffer<int> origins(scene.nodeCount());
    std::iota(origins.begin(), origins.end(), 0);
    scene.origins = std::move(origins);
    loadImages(scene, context.resources);
    checkImages(scene, context.diagnostics);
    if (context.options.decodeImages && !hasErrors(context.diagnostics))
        decodeImages(scene, context.diagnostics);
    EvaluationPtr evaluation = evaluate(std::move(scene));
    if (evaluation->sceneBox().empty())
        context.note(Code::NoGeometry, tr("The scene has nothing to draw."));
    return evaluation;
}

} // namespace

Imported importScene(const Path& path, const ImportOptions& options, const Progress& progress) {
    Imported result;
    Resources resources(path, options.searchPaths, result.diagnostics);
    try {
        progress.reach(0);
        ReadContext context{path, readFile(path), options, resources, result.diagnostics, progress.part(0.1, 0.9)};
        result.format = &identify(path, context.bytes);
        context.progress.reach(0);
        result.evaluation = read(*result.format, context);
        progress.reach(1);
    } catch (...) {
        reportCurrentException(result.diagnostics, Code::Malformed);
    }
    if (hasErrors(result.diagnostics))
        result.evaluation = nullptr;
    result.files = resources.files();
    result.files.insert(result.files.begin(), path);
    result.unresolved = resources.unresolved();
    return result;
}

Scene relinkedTextures(Scene scene, const Path& folder, Diagnostics& diagnostics) {
    Resources resources(folder / "", {}, diagnostics);
    const std::set<int> loose = missingLooseMaps(scene);
    loadImages(scene, resources);
    for (const int index : loose)
        scene.images.edit()[index].encoded = {};
    decodeImages(scene, diagnostics);
    return scene;
}

} // namespace cgscene
