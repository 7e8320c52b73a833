#include "cgscene.h"
#include "formats/export/staging.h"
#include "records.h"

namespace cgscene {
namespace {

/// A scene whose meshes the file's mesh numbers refer to.
Scene loadTable(ReadContext& context) {
    Path file = context.options.meshTable;
    if (const Path beside = Staging::sideFileOf(context.path, records::tableName(context.path));
        file.empty() && !beside.empty())
        file = context.resources.locate(beside.string());
    if (file.empty())
        return {.meshes = std::vector{records::square()}};

    Imported table = importScene(file, {.searchPaths = context.options.searchPaths}, context.progress);
    context.resources.addFiles(table.files);
    for (Diagnostic& diagnostic : table.diagnostics) {
        diagnostic.message = tr("In the mesh table {}: {}", file.filename().string(), diagnostic.message);
        diagnostic.nodes.clear();
    }
    failOnErrors(table.diagnostics);
    // Textures that are still missing or damaged are reported with the scene.
    std::erase_if(table.diagnostics, [](const Diagnostic& d) { return d.code != Code::RelocatedFile; });
    context.diagnostics.insert(context.diagnostics.end(), table.diagnostics.begin(), table.diagnostics.end());
    return table.evaluation->scene();
}

} // namespace

Scene readCgscene(ReadContext& context) {
    const std::vector<records::Record> lines = records::parse(context);
    const Scene table = loadTable(context);
    Scene scene{.meshes = table.meshes, .materials = table.materials, .images = table.images};
    const bool named = table.name == records::tableMark && table.nodeCount() == std::ssize(lines);
    for (const records::Record& record : lines)
        scene.addNode(named ? table.names[scene.nodeCount()] : "", record.parent, record.mesh, record.transform());

    // Evaluated here as well, since only here can a fault be given its line.
    Diagnostics faults;
    evaluate(scene, faults);
    for (Diagnostic& fault : faults)
        fault.line = fault.nodes.empty() ? 0 : lines[fault.nodes.front()].line;
    failOnErrors(std::move(faults));
    const auto source = std::make_shared<records::Source>();
    source->records = lines;
    scene.source = source;
    return scene;
}

} // namespace cgscene
