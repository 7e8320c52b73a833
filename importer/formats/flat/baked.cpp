#include "baked.h"

#include "scene/capacity.h"
#include "scene/parallel.h"

namespace cgscene {

Baked::Baked(const Evaluation& evaluation, std::string_view format)
    : needsDoubles(localOrigin(evaluation.sceneBox()) != glm::dvec3(0)) {
    std::unordered_map<const Mesh*, std::size_t> firstShapes;
    bool anyMoved = false;
    for (int node = 0; node < evaluation.nodeCount(); ++node) {
        const auto& [mesh, placements] = evaluation.drawing(node);
        if (!mesh)
            continue;
        const auto [first, isNew] = firstShapes.try_emplace(mesh.get(), shapes.size());
        if (isNew)
            shapes.insert(shapes.end(), mesh->primitives().begin(), mesh->primitives().end());
        const double steps = 1e6 * stepsPerMetre(evaluation.instanceBox(node));
        for (const Affine& placement : placements) {
            anyMoved = anyMoved || placement != Affine(1);
            for (std::size_t primitive = 0; primitive < mesh->primitives().size(); ++primitive)
                parts.push_back({node, first->second + primitive, &placement, steps});
        }
    }
    if (parts.empty())
        fail(Code::NotRepresentable, tr("The scene has no geometry that {} can hold.", format));
    needsDoubles = needsDoubles && anyMoved;
    parallelFor(shapes.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            shapes[i] = withoutUnusedVertices(shapes[i]);
    });
}

void Baked::requireRoom(std::size_t bytesPerVertex, std::size_t bytesPerIndex) const {
    double bytes = 0;
    for (const Part& part : parts)
        bytes += double(shapes[part.shape].positions.size() * bytesPerVertex +
                        shapes[part.shape].indices.size() * bytesPerIndex);
    if (bytes > double(capacity::fileBytes)) {
        fail(Code::TooLarge, tr("With every instance written out, the file would take about {:.0f} GiB; the limit is "
                                "{}. GLB and FBX keep instances.",
                                std::ceil(bytes / (1 << 30)), capacity::fileBytes >> 30));
    }
}

Placed::Placed(const Baked& baked, std::size_t part)
    : shape(baked.shapeOf(part)), m_placement(*baked.parts[part].placement), m_normalMatrix(normalMatrix(m_placement)),
      m_isTurned(glm::dmat3(m_placement) != glm::dmat3(1)),
      m_turnsOver(shape.topology == Topology::Triangles && isMirrored(m_placement)),
      m_stepsPerMetre(baked.parts[part].stepsPerMetre) {}

void Placed::printPosition(Output& out, std::uint32_t vertex) const {
    // A part that was moved this many steps out has more digits than a float.
    constexpr double floatSteps = 1 << 26;
    if (glm::length(m_placement[3]) * m_stepsPerMetre < floatSteps)
        out << glm::vec3(position(vertex));
    else
        out << roundedTo(m_stepsPerMetre, position(vertex));
}

glm::vec4 displayColor(const Primitive& primitive, std::uint32_t vertex) {
    if (primitive.colors.empty() || !isFinite(primitive.colors[vertex]))
        return glm::vec4(1);
    const glm::vec4 color = glm::clamp(primitive.colors[vertex], 0.0F, 1.0F);
    return {linearToSrgb(color.r), linearToSrgb(color.g), linearToSrgb(color.b), color.a};
}

} // namespace cgscene
