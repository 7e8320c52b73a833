#include "evaluation.h"

#include "parallel.h"

namespace cgscene {

Drawing Evaluation::drawing(int node) const {
    static const MeshPtr none;
    const int mesh = m_scene.meshIndices[node];
    if (mesh < 0)
        return {none, {}};
    if (const auto found = m_deformed.find(node); found != m_deformed.end())
        return {found->second.mesh, found->second.placements};
    return {m_scene.meshes[mesh], {&m_worlds[node], 1}};
}

Box Evaluation::tightBox(int node) const {
    Box box;
    const Drawing drawn = drawing(node);
    for (const Affine& placement : drawn.placements)
        box.add(drawn.mesh->tightBox(placement));
    return box;
}

std::vector<Box> Evaluation::tightBoxes() const {
    std::vector<Box> boxes(nodeCount());
    parallelFor(boxes.size(), 64, [&](int begin, int end) {
        for (int node = begin; node < end; ++node)
            boxes[node] = tightBox(node);
    });
    return boxes;
}

Box Evaluation::tightSceneBox() const {
    Box tight;
    // The nodes that touch the outside go first: after them, few others still stick out.
    for (const bool outermostOnly : {true, false}) {
        for (int node = 0; node < nodeCount(); ++node) {
            const Box& box = instanceBox(node);
            const bool outermost = glm::any(glm::equal(box.min, m_sceneBox.min) || glm::equal(box.max, m_sceneBox.max));
            const bool sticksOut = glm::any(glm::lessThan(box.min, tight.min) || glm::greaterThan(box.max, tight.max));
            if (sticksOut && outermost == outermostOnly)
                tight.add(tightBox(node));
        }
    }
    return tight;
}

std::int64_t Evaluation::triangleCount(int node) const {
    const Drawing drawn = drawing(node);
    return drawn.mesh ? drawn.mesh->triangleCount() * std::int64_t(drawn.placements.size()) : 0;
}

std::int64_t Evaluation::triangleCount() const {
    std::int64_t count = 0;
    for (int node = 0; node < nodeCount(); ++node)
        count += triangleCount(node);
    return count;
}

} // namespace cgscene
