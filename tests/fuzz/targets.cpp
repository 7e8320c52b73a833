#include "targets.h"

#include "formats/codecs/codecs.h"
#include "formats/exporter.h"
#include "formats/fbx/document.h"
#include "formats/gltf/gltf.h"
#include "formats/images.h"
#include "formats/remote/connection.h"
#include "formats/remote/payloads.h"
#include "raster/renderer.h"
#include "scene/edits.h"
#include "scene/pose.h"
#include "worker/readers.h"

#include <numeric>

namespace cgscene::test {
namespace {

void draw(const EvaluationPtr& evaluation, std::size_t choice) {
    Renderer renderer;
    renderer.setScene(evaluation);
    Frame frame;
    const auto& attachments = evaluation->scene().attachments;
    const bool ownCamera = !attachments.empty() && attachments.begin()->second.lens >= 0;
    renderer.render(ownCamera ? Camera::ofNode(*evaluation, attachments.begin()->first)
                              : Camera::overview(evaluation->sceneBox(), 1),
                    {.size = {24, 20},
                     .shading = choice % 2 ? Shading::Lit : Shading(choice % 7),
                     .overlays = {true, true, false, choice % 3 == 0}},
                    frame);
}

std::string useScene(const EvaluationPtr& evaluation, std::size_t choice, const Path& folder) {
    // Larger scenes find nothing more, and slow the search.
    if (!evaluation || evaluation->triangleCount() > 20'000)
        return {};
    std::vector<int> clips(evaluation->scene().animations.size());
    std::iota(clips.begin(), clips.end(), 0);
    Diagnostics ignored;
    if (const EvaluationPtr pose = evaluate(posed(evaluation->scene(), 0.3, clips), ignored))
        draw(pose, choice);

    const int last = evaluation->nodeCount() - 1;
    const bool edit = choice % 5 == 0 && last >= 0;
    const char* names[] = {"out.glb", "out.gltf", "out.obj", "out.cgscene"};
    const Path target = folder / names[choice % 4];
    std::filesystem::remove(target);
    const Exported exported = exportScene(edit ? evaluate(withoutNodes(*evaluation, {&last, 1})) : evaluation, target,
                                          {.dropMissingTextures = true, .bake = true});
    for (const Path& file : exported.files)
        std::filesystem::remove(file);
    // Thousands of kilometres out, single precision may well move a skin, and refusing the file is then right.
    const Box& box = evaluation->sceneBox();
    const bool isNear = box.empty() || std::max(glm::length(box.min), glm::length(box.max)) < 1e6;
    for (const Diagnostic& diagnostic : exported.diagnostics) {
        if (diagnostic.code == Code::VerifyFailed && target.extension() == ".glb" && !edit && isNear)
            return diagnostic.message;
    }
    return {};
}

std::string importFile(std::string_view name, std::string_view input, const Path& folder) {
    replaceFile(folder / name, input);
    return useScene(importScene(folder / name, {.decodeImages = true}).evaluation, input.size(), folder);
}

void readFbxRecords(std::string_view input) {
    Diagnostics diagnostics;
    const fbx::Document document(toBytes(std::string(input)), diagnostics);
    for (const fbx::Object& object : document.objects()) {
        for (const fbx::Record& record : object.record->children) {
            if (record.value().kind == fbx::Value::Kind::Array)
                record.value().elements<double>();
        }
    }
}

/// The worker's own readers, here in this process.
std::string readGraph(std::string_view input, const Path& folder) {
    worker::Job job;
    job.fileName = input.starts_with("PK")                          ? "in.3mf"
                   : input.starts_with("MM")                        ? "in.3ds"
                   : input.starts_with("{")                         ? "in.gltf"
                   : input.starts_with(";") || fbx::isBinary(input) ? "in.fbx"
                   : input.find("<X3D") != input.npos               ? "in.x3d"
                                                                    : "in.dae";
    job.bytes = toBytes(std::string(input) + std::string(readPadding, '\0')).slice(0, input.size());
    job.readReferenced = [](std::string_view reference) -> Bytes { fail(Code::MissingFile, std::string(reference)); };
    return useScene(evaluate(worker::readScene(job)), input.size(), folder);
}

std::string readReply(std::string_view input, const Path& folder) {
    if (input.starts_with("glTF")) {
        Diagnostics diagnostics;
        Resources resources(folder / "in", {}, diagnostics);
        const ImportOptions options;
        ReadContext context{folder / "in", {}, options, resources, diagnostics};
        return useScene(evaluate(decodeGlb(toBytes(std::string(input)), context)), input.size(), folder);
    }
    if (input.size() % 2 == 0)
        decodeDiagnostics(input);
    else
        decodeLooseMaps(input);
    return {};
}

std::string readPng(std::string_view input) {
    const Bytes encoded = toBytes(std::string(input));
    const glm::ivec2 size = codecs::pngSize(encoded);
    if (std::max(size.x, size.y) > 1024)
        return {};
    const Pixels pixels = codecs::decodePlainPng(encoded, 1 + int(input.size() % 8));
    if (pixels.rgba.empty())
        return {};
    const Pixels again = codecs::decodePlainPng(encodePng(pixels), capacity::imageSide);
    return viewOf(again.rgba) == viewOf(pixels.rgba) ? "" : "The pixels did not come back.";
}

} // namespace

std::string exercise(std::string_view target, std::string_view input, const Path& folder) {
    try {
        if (target == "cgscene" || target == "gltf")
            return importFile("in." + std::string(target), input, folder);
        if (target == "flat")
            return importFile(input.starts_with("ply")                                       ? "in.ply"
                              : input.starts_with("solid") || input.find('\0') != input.npos ? "in.stl"
                                                                                             : "in.obj",
                              input, folder);
        if (target == "graphs")
            return readGraph(input, folder);
        if (target == "replies")
            return readReply(input, folder);
        if (target == "png")
            return readPng(input);
        if (target != "fbx")
            return "There is no such target.";
        readFbxRecords(input);
    } catch (const Failure&) {
        return {};
    } catch (const ConnectionLost&) {
        return {};
    }
    return {};
}

} // namespace cgscene::test
