#include "stage.h"

#include "scene/parallel.h"

#include <algorithm>
#include <unordered_map>

namespace cgscene::raster {

namespace {

/// The part of an earlier model that has the same elements, as another pose of a mesh does; or null.
const Part* earlierPose(const Model* earlier, std::size_t index, const Primitive& primitive) {
    if (!earlier || index >= earlier->parts.size())
        return nullptr;
    const Part& part = earlier->parts[index];
    const bool same =
        part.primitive->indices.sharesDataWith(primitive.indices) && part.primitive->topology == primitive.topology;
    return same ? &part : nullptr;
}

std::shared_ptr<Model> prepare(const MeshPtr& mesh, const Model* earlier) {
    auto model = std::make_shared<Model>(Model{.mesh = mesh});
    const Box& box = mesh->localBox();
    if (box.empty())
        return model;
    // Meshes near their origin keep it, so that the ones which meet along an edge round its vertices alike.
    if (glm::length(box.center()) > 64 * glm::length(box.size()))
        model->pivot = box.center();
    model->bounds = Bounds::around(glm::vec3(box.min) - model->pivot, glm::vec3(box.max) - model->pivot);
    model->parts.resize(mesh->primitives().size());
    parallelFor(model->parts.size(), mesh->triangleCount() > 50'000 ? 1 : 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Primitive& primitive = mesh->primitives()[i];
            const Part* pose = earlierPose(earlier, i, primitive);
            model->parts[i] = {&primitive, Look::of(primitive),
                               pose ? refitClusters(primitive, pose->exact.clustering, {model->pivot})
                                    : buildClusters(primitive, primitive.indices, {model->pivot})};
        }
    });
    model->hasStrokes = std::ranges::any_of(model->parts, [](const Part& part) { return !part.look.hasFaces; });
    return model;
}

void numberForPalette(std::span<Instance> instances, std::span<const std::shared_ptr<Model>> models) {
    const auto lacksMaterial = [](const Part& part) { return part.look.material < 0; };
    std::vector<bool> usesPalette(models.size());
    for (std::size_t i = 0; i < models.size(); ++i)
        usesPalette[i] = models[i] && std::ranges::any_of(models[i]->parts, lacksMaterial);
    int ordinal = 0;
    for (Instance& instance : instances)
        instance.ordinal = usesPalette[instance.model] ? ordinal++ : 0;
}

bool haveSameMaterials(const Scene& a, const Scene& b) {
    return a.materials.sharesDataWith(b.materials) && a.images.sharesDataWith(b.images);
}

} // namespace

Stage::Stage(EvaluationPtr evaluation, const Stage* earlier) : m_evaluation(std::move(evaluation)) {
    prepareModels(findInstances(), earlier);
    numberForPalette(m_instances, m_models);
    if (earlier)
        m_litSurfaces = earlier->m_litSurfaces;
    if (!earlier || m_models != earlier->m_models) {
        findLooks();
        return;
    }
    m_looks = earlier->m_looks;
    m_firstPart = earlier->m_firstPart;
    m_lookOfPart = earlier->m_lookOfPart;
    if (haveSameMaterials(m_evaluation->scene(), earlier->evaluation().scene())) {
        m_surfaces = earlier->m_surfaces;
        m_shading = earlier->m_shading;
    }
}

/// Returns the mesh of each model.
std::vector<const MeshPtr*> Stage::findInstances() {
    const Scene& scene = m_evaluation->scene();
    std::vector<const MeshPtr*> meshes(scene.meshes.size());
    m_instances.reserve(scene.nodeCount());
    for (int node = 0; node < scene.nodeCount(); ++node) {
        int model = scene.meshIndices[node];
        if (model < 0)
            continue;
        const Drawing drawing = m_evaluation->drawing(node);
        if (drawing.mesh != scene.meshes[model]) {
            model = int(meshes.size());
            meshes.emplace_back();
        }
        meshes[model] = &drawing.mesh;
        for (const Affine& placement : drawing.placements)
            m_instances.push_back({&placement, node, model, 0});
    }
    return meshes;
}

void Stage::prepareModels(std::span<const MeshPtr* const> meshes, const Stage* earlier) {
    const auto known = earlier ? earlier->models() : std::span<const std::shared_ptr<Model>>();
    const auto knownAt = [&](std::size_t index) { return index < known.size() ? known[index].get() : nullptr; };
    m_models.resize(meshes.size());
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (meshes[i] && knownAt(i) && known[i]->mesh == *meshes[i])
            m_models[i] = known[i];
        else if (meshes[i])
            missing.push_back(i);
    }
    // An edit may have renumbered the meshes.
    std::unordered_map<const Mesh*, const std::shared_ptr<Model>*> moved;
    for (std::size_t i = 0; i < known.size() && !missing.empty(); ++i) {
        if (known[i] && (i >= m_models.size() || m_models[i] != known[i]))
            moved.emplace(known[i]->mesh.get(), &known[i]);
    }
    parallelFor(missing.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (const std::size_t i : std::span(missing).subspan(begin, end - begin)) {
            const auto found = moved.find(meshes[i]->get());
            m_models[i] = found != moved.end() ? *found->second : prepare(*meshes[i], knownAt(i));
        }
    });
}

void Stage::findLooks() {
    std::map<Look, int> numbers;
    for (const std::shared_ptr<Model>& model : m_models) {
        m_firstPart.push_back(m_lookOfPart.size());
        if (!model)
            continue;
        for (const Part& part : model->parts) {
            const auto [entry, added] = numbers.try_emplace(part.look, int(m_looks.size()));
            if (added)
                m_looks.push_back(part.look);
            m_lookOfPart.push_back(entry->second);
        }
    }
}

void Stage::setShading(std::optional<Shading> shading) {
    if (m_surfaces && shading == m_shading)
        return;
    m_surfaces = buildSurfaces(m_evaluation->scene(), m_looks, shading, m_litSurfaces.get());
    m_shading = shading;
    if (shading && showsMaterials(*shading))
        m_litSurfaces = m_surfaces;
}

const std::vector<Box>& Stage::tightBoxes() {
    if (m_tightBoxes.empty())
        m_tightBoxes = m_evaluation->tightBoxes();
    return m_tightBoxes;
}

} // namespace cgscene::raster
