#include "formats/formats.h"
#include "input.h"
#include "scene/edits.h"
#include "scene/hierarchy.h"
#include "scene/parallel.h"

#include <ranges>
#include <set>

namespace cgscene::cli {
namespace {

struct TextureCounts {
    std::size_t found;
    std::size_t missing;
};

TextureCounts countTextures(const Scene& scene) {
    std::set<const char*> found;
    std::set<std::string> missing;
    for (const Image& image : scene.images) {
        if (image.missing())
            missing.insert(image.path);
        else
            found.insert(image.encoded.data());
    }
    return {found.size(), missing.size()};
}

void writeNode(JsonWriter& json, const Evaluation& evaluation, int node) {
    const Scene& scene = evaluation.scene();
    json.beginObject()
        .field("name", scene.names[node])
        .field("parent", scene.parents[node])
        .field("mesh", scene.meshIndices[node]);
    const glm::dmat4 world(evaluation.world(node));
    json.key("world").beginArray();
    for (int i = 0; i < 16; ++i)
        json.value(world[i % 4][i / 4]);
    writeJson(json.endArray().key("box"), evaluation.instanceBox(node));
    writeJson(json.key("subtree_box"), evaluation.subtreeBox(node));
    writeJson(json.key("tight_box"), evaluation.tightBox(node));
    json.endObject();
}

void writeInfo(JsonWriter& json, const Imported& imported) {
    const Evaluation& evaluation = *imported.evaluation;
    json.field("format", imported.format->name).field("triangles", evaluation.triangleCount());
    writeJson(json.key("bounds"), evaluation.tightSceneBox());
    const TextureCounts textures = countTextures(evaluation.scene());
    json.key("textures").beginObject().field("found", textures.found).field("missing", textures.missing).endObject();
    json.key("animations").beginArray();
    for (const Animation& animation : evaluation.scene().animations)
        json.beginObject().field("name", animation.name).field("duration", animation.duration()).endObject();
    json.endArray();

    constexpr int nodesInPiece = 256;
    std::vector<JsonWriter> pieces((evaluation.nodeCount() + nodesInPiece - 1) / nodesInPiece);
    parallelFor(pieces.size(), 1, [&](int begin, int end) {
        for (int node = begin * nodesInPiece; node < std::min(end * nodesInPiece, evaluation.nodeCount()); ++node)
            writeNode(pieces[node / nodesInPiece], evaluation, node);
    });
    json.key("nodes").beginArray();
    for (JsonWriter& piece : pieces)
        json.raw(piece.take());
    json.endArray();
}

std::string sizeText(const Box& box) {
    // Rounding noise is not a thickness.
    const glm::dvec3 size =
        box.size() * glm::dvec3(glm::greaterThan(box.size(), glm::dvec3(1e-6 * glm::length(box.size()))));
    return fmt::format("{} × {} × {}", lengthText(size.x), lengthText(size.y), lengthText(size.z));
}

std::string nodeText(const Evaluation& evaluation, int node, std::int64_t triangles, const Box& tightSubtree) {
    const Scene& scene = evaluation.scene();
    const Attachments& attached = scene.attachmentsOf(node);
    std::string text =
        scene.names[node].empty() ? fmt::format("[{}]", node) : fmt::format("{} [{}]", scene.names[node], node);
    if (!tightSubtree.empty())
        text += fmt::format("  {}, {}", counted(triangles, tr("triangle"), tr("triangles")), sizeText(tightSubtree));
    const std::pair<bool, std::string> marks[] = {
        {attached.lens >= 0, tr("camera")},
        {attached.light >= 0, tr("light")},
        {attached.skin >= 0, tr("skinned")},
        {scene.meshIndices[node] >= 0 && isMirrored(evaluation.world(node)), tr("mirrored")}};
    for (const auto& [applies, mark] : marks)
        text += applies ? fmt::format("  ({})", mark) : "";
    return text;
}

void sayTree(Report& report, const Evaluation& evaluation) {
    const Scene& scene = evaluation.scene();
    const ChildLists children(*scene.parents);
    const std::vector<int> nodes = children.subtree(-1);
    std::vector<Box> boxes = evaluation.tightBoxes();
    std::vector<std::int64_t> triangles(nodes.size());
    for (const int node : std::views::reverse(nodes)) {
        triangles[node] += evaluation.triangleCount(node);
        if (const int parent = scene.parents[node]; parent >= 0) {
            triangles[parent] += triangles[node];
            boxes[parent].add(boxes[node]);
        }
    }
    // Indenting stops somewhere, or a long chain would take quadratic space.
    constexpr int deepest = 40;
    std::vector<int> depths(nodes.size());
    std::vector<std::string> indents(deepest + 1);
    for (const int node : nodes) {
        const int parent = scene.parents[node],
                  depth = depths[node] = parent < 0 ? 0 : std::min(depths[parent] + 1, deepest);
        const bool last = children.of(parent).back() == node;
        const std::string above = depth == 0 ? "" : indents[depth - 1];
        report.say(above +
                   (depth == 0 ? ""
                    : last     ? "└─ "
                               : "├─ ") +
                   nodeText(evaluation, node, triangles[node], boxes[node]));
        indents[depth] = above + (depth == 0 ? "" : last ? "   " : "│  ");
    }
}

void sayInfo(Report& report, const Imported& imported) {
    const Evaluation& evaluation = *imported.evaluation;
    const Scene& scene = evaluation.scene();
    const TextureCounts textures = countTextures(scene);
    report.say(fmt::format("{}: {}, {}, {}, {}, {}{}", imported.format->name,
                           counted(scene.nodeCount(), tr("node"), tr("nodes")),
                           counted(scene.meshes.size(), tr("mesh"), tr("meshes")),
                           counted(evaluation.triangleCount(), tr("triangle"), tr("triangles")),
                           counted(scene.materials.size(), tr("material"), tr("materials")),
                           counted(std::int64_t(textures.found), tr("texture"), tr("textures")),
                           textures.missing > 0 ? tr(" and {} missing", textures.missing) : ""));
    if (const Box box = evaluation.tightSceneBox(); !box.empty()) {
        const auto point = [](const glm::dvec3& p) {
            const glm::dvec3 rounded = glm::round(p * 1e6) / 1e6 + 0.0;
            return fmt::format("({}, {}, {})", rounded.x, rounded.y, rounded.z);
        };
        report.say(tr("Size {}, from {} to {}", sizeText(box), point(box.min), point(box.max)));
        if (const std::optional<SizeHint> hint = suggestUnitScale(box))
            report.say(tr("{} If so, use --unit-scale {}.", hint->message, hint->unitScale));
    }
    for (const Animation& animation : scene.animations)
        report.say(tr("Clip \"{}\", {:.3g} s", animation.name, animation.duration()));
    report.say("");
    sayTree(report, evaluation);
}

Status info(const Arguments& arguments) {
    Report report(arguments, arguments.files[0]);
    return report.run([&] {
        const Imported imported = open(arguments.files[0], arguments, report);
        if (report.wantsJson())
            writeInfo(report.json(), imported);
        else
            sayInfo(report, imported);
        return true;
    });
}

} // namespace

Command infoCommand() {
    return {"info", "FILE", tr("Print the tree, with sizes and bounds."),
            1,      1,      editOptions() + poseOptions() + importOptions() + jsonOption(),
            info};
}

} // namespace cgscene::cli
