#include "cgscene.h"
#include "formats/gltf/gltf.h"
#include "records.h"

#include <algorithm>
#include <charconv>
#include <numbers>

namespace cgscene {
namespace records {
namespace {

/// An angle that gives this very rotation: the typed one, else whole degrees, else the one with the fewest digits.
double angleOf(const glm::dquat& rotation, double typed) {
    const double angle = 2 * std::atan2(rotation.z, rotation.w);
    std::vector candidates{typed, std::round(glm::degrees(angle)) / 180 * std::numbers::pi};
    for (int digits = 1; digits <= 15; ++digits) {
        const std::string text = fmt::format("{:.{}g}", angle, digits);
        std::from_chars(text.data(), text.data() + text.size(), candidates.emplace_back());
    }
    const auto exact =
        std::ranges::find(candidates, rotation, [](double a) { return Record{.angle = a}.transform().rotation; });
    return exact == candidates.end() ? angle : *exact;
}

/// The rule of the format that a transform breaks; empty if there is none.
std::string brokenRule(const Affine& m) {
    const glm::dvec3 scale(glm::length(m[0]), glm::length(m[1]), glm::length(m[2]));
    constexpr double slack = 1 + 1e-12, slant = 1e-6;
    if (std::min({scale.x, scale.y, scale.z}) * slack < smallestScale ||
        std::max({scale.x, scale.y, scale.z}) > largestValue * slack)
        return tr("a scale outside {} to {}", smallestScale, largestValue);
    if (isMirrored(m))
        return tr("a mirror");
    if (isSheared(m))
        return tr("shear");
    if (m[2].z < 0 || std::hypot(m[2].x, m[2].y) > slant * scale.z)
        return tr("a rotation about another axis than Z");
    if (glm::clamp(m[3], -largestValue, largestValue) != m[3])
        return tr("a translation beyond {}", largestValue);
    return {};
}

/// The transform must break no rule.
Record recordOf(const Scene& scene, int node) {
    const auto* source = dynamic_cast<const Source*>(scene.source.get());
    const double typed = source && scene.origins[node] >= 0 ? source->records[scene.origins[node]].angle : 0;
    const Transform& local = scene.locals[node];
    const Trs parts = local.parts();
    const Affine m = local.affine();
    const bool plain = parts.rotation.x == 0 && parts.rotation.y == 0 && parts.scale == glm::abs(parts.scale);
    return {.translation = parts.translation,
            .angle = plain ? angleOf(parts.rotation, typed) : std::atan2(m[0].y, m[0].x),
            .scale = glm::clamp(glm::abs(parts.scale), smallestScale, largestValue)};
}

void refuseBrokenRules(const Scene& scene) {
    std::map<std::string, std::vector<int>> offenders;
    for (int node = 0; node < scene.nodeCount(); ++node)
        offenders[brokenRule(scene.locals[node].affine())].push_back(node);
    offenders.erase("");
    Diagnostics faults;
    for (const auto& [rule, nodes] : offenders) {
        std::vector<std::string> names;
        for (const int node : nodes)
            names.push_back(scene.nodeLabel(node));
        faults.push_back(
            {Code::NotRepresentable,
             tr("CGSCENE1 cannot hold {}, as in {}. Baking (--bake) folds it into the meshes.", rule, listed(names)),
             nodes});
    }
    failOnErrors(std::move(faults));
}

/// Where a transform breaks a rule, the node keeps only its position, and its mesh and children take up the rest.
Scene baked(const Evaluation& evaluation) {
    Scene scene = evaluation.scene();
    std::vector<Affine> worlds(scene.nodeCount());
    for (const int node : evaluation.order()) {
        const int parent = scene.parents[node];
        const Affine above = parent < 0 ? Affine(1) : worlds[parent];
        const bool parentKept = parent < 0 || above == evaluation.world(parent);
        const Transform wanted = parentKept ? scene.locals[node] : compose(inverse(above), evaluation.world(node));
        const bool fits = brokenRule(wanted.affine()).empty();
        scene.locals.edit()[node] = fits ? wanted : Trs{glm::clamp(wanted.affine()[3], -largestValue, largestValue)};
        worlds[node] = fits ? evaluation.world(node) : compose(above, scene.locals[node].affine());
        if (fits || scene.meshIndices[node] < 0)
            continue;
        MeshData copy = scene.meshes[scene.meshIndices[node]]->data();
        for (Primitive& primitive : copy.primitives)
            primitive = transformed(primitive, compose(inverse(worlds[node]), evaluation.world(node)));
        scene.meshIndices.edit()[node] = append(scene.meshes, makeMesh(std::move(copy)));
    }
    return scene;
}

/// The meshes that something is drawn with, in their order: a GLB keeps no others, so its numbering is then the same.
Scene withDrawnMeshes(Scene scene) {
    std::vector<MeshPtr> meshes;
    std::map<int, int> numbers;
    for (const int mesh : scene.meshIndices)
        numbers[mesh] = -1;
    for (auto& [mesh, number] : numbers) {
        if (mesh >= 0 && !scene.meshes[mesh]->primitives().empty()) {
            number = int(meshes.size());
            meshes.push_back(scene.meshes[mesh]);
        }
    }
    for (int& mesh : scene.meshIndices.edit())
        mesh = numbers[mesh];
    scene.meshes = std::move(meshes);
    return scene;
}

bool isSquare(const Mesh& mesh) {
    const MeshPtr reference = square();
    const Primitive &a = mesh.primitives().front(), &b = reference->primitives().front();
    return mesh.primitives().size() == 1 && a.material < 0 && a.topology == b.topology && a.uvs.empty() &&
           a.colors.empty() && viewOf(a.indices) == viewOf(b.indices) && viewOf(a.positions) == viewOf(b.positions) &&
           viewOf(a.normals) == viewOf(b.normals);
}

/// Empty if the built-in table serves.
Bytes tableOf(const WriteContext& context) {
    Scene table = context.evaluation.scene();
    const bool builtIn = table.meshes.empty() || (table.meshes.size() == 1 && isSquare(*table.meshes[0]));
    if (builtIn && std::ranges::all_of(table.names, &std::string::empty))
        return {};
    table.name = tableMark;
    std::string glb;
    writeGlb({*evaluate(std::move(table)), {}, [&](std::string_view piece) { glb += piece; }, {}, context.progress});
    return toBytes(std::move(glb));
}

/// The table's name is fixed, so another file of that name can only be replaced if it is this file's own table.
void checkTableIsOurs(const Path& target, const Bytes& table) {
    const Path file = target.parent_path() / tableName(target);
    const Bytes present = exists(file) ? readFile(file) : Bytes();
    if (present.empty() || viewOf(present) == viewOf(table))
        return;
    const Path sibling = Path(target).replace_extension(extensionOf(target) == "txt" ? "cgscene" : "txt");
    if (viewOf(present).find(tableMark) == std::string_view::npos ||
        (exists(sibling) && isCgscene(viewOf(readFile(sibling)).substr(0, 256))))
        fail(Code::WriteFailed, tr("{} would be taken for this scene's meshes, but belongs to something else. Move it, "
                                   "or choose another name.",
                                   file.string()));
}

} // namespace
} // namespace records

Scene fitCgscene(const Evaluation& evaluation, bool bake) {
    if (evaluation.nodeCount() < 1 || evaluation.nodeCount() > records::mostNodes)
        fail(Code::NotRepresentable,
             tr("CGSCENE1 holds 1 to {} nodes, but the scene has {}.", records::mostNodes, evaluation.nodeCount()));
    if (!bake)
        records::refuseBrokenRules(evaluation.scene());
    return records::withDrawnMeshes(bake ? records::baked(evaluation) : evaluation.scene());
}

void writeCgscene(const WriteContext& context) {
    const Scene& scene = context.evaluation.scene();
    context.write(fmt::format("CGSCENE1 {}\n", scene.nodeCount()));
    for (int node = 0; node < scene.nodeCount(); ++node) {
        const records::Record record = records::recordOf(scene, node);
        const glm::dvec3 t = record.translation + 0.0, s = record.scale;
        context.write(fmt::format("{} {} {} {} {} {} {} {} {}\n", scene.parents[node], scene.meshIndices[node], t.x,
                                  t.y, t.z, record.angle + 0.0, s.x, s.y, s.z));
    }
    const Bytes table = records::tableOf(context);
    records::checkTableIsOurs(context.target, table);
    context.replaceSideFile(records::tableName(context.target), table);
}

} // namespace cgscene
