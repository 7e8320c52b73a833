#include "drawings.h"

#include "paints.h"
#include "scene/parallel.h"

#include <algorithm>

namespace cgscene::comparison {
namespace {

/// At least the most that the map stretches any length, and exactly that for a rotation with a uniform scale.
double stretch(const Affine& map) {
    const glm::dmat3 gram = glm::transpose(glm::dmat3(map)) * glm::dmat3(map);
    return std::sqrt(largest(glm::abs(gram[0]) + glm::abs(gram[1]) + glm::abs(gram[2])));
}

std::int64_t elementCount(const Drawing& drawing) {
    std::int64_t count = 0;
    for (const Primitive& primitive : drawing.mesh->primitives())
        count += std::int64_t(primitive.elementCount() * drawing.placements.size());
    return count;
}

} // namespace

Drawings::Drawings(const Evaluation& before, const Evaluation& after, const Matching& matching, const Looks& looks,
                   const Tolerances& tolerances)
    : m_before(before), m_after(after), m_matching(matching), m_looks(looks), m_tolerances(tolerances),
      m_pairOf(after.nodeCount(), -1) {
    findPairs();
    parallelFor(m_pairs.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (MeshPair& pair : std::span(m_pairs).subspan(begin, end - begin)) {
            pair.identical = sameArrays(*pair.before, *pair.after);
            if (pair.identical)
                pair.paint = comparePaint(*pair.before, *pair.after, looks);
            else if (after.drawing(pair.firstNode).placements.size() == 1)
                compare(pair.firstNode, Affine(1), false);
        }
    });
}

void Drawings::findPairs() {
    std::map<std::pair<const Mesh*, const Mesh*>, int> others;
    std::vector<int> usual(m_after.scene().meshes.size(), -1);
    for (int node = 0; node < m_after.nodeCount(); ++node) {
        const int partner = m_matching.beforeOf[node];
        if (partner < 0 || m_before.instanceBox(partner).empty() || m_after.instanceBox(node).empty())
            continue;
        const Mesh *before = m_before.drawing(partner).mesh.get(), *after = m_after.drawing(node).mesh.get();
        int* pair = &usual[m_after.scene().meshIndices[node]];
        if (*pair >= 0 && (m_pairs[*pair].before != before || m_pairs[*pair].after != after))
            pair = &others.try_emplace({before, after}, -1).first->second;
        if (*pair < 0) {
            *pair = int(m_pairs.size());
            m_pairs.push_back({before, after, node});
        }
        m_pairOf[node] = *pair;
    }
}

SurfaceVerdict Drawings::compare(int node, const Affine& motion, bool thorough) {
    MeshPair& pair = m_pairs[m_pairOf[node]];
    const Drawing before = m_before.drawing(m_matching.beforeOf[node]), after = m_after.drawing(node);
    const Tolerance tolerance = m_tolerances.at(node);
    SurfaceVerdict verdict{.reshaped = before.placements.size() != after.placements.size()};
    for (std::size_t i = 0; i < after.placements.size() && verdict.sameShape(); ++i)
        verdict.merge(
            comparePlaced(pair, compose(motion, before.placements[i]), after.placements[i], tolerance, thorough));
    if (verdict.sameShape() || (before.placements.size() == 1 && after.placements.size() == 1))
        return verdict;

    // GPU instances may have been reordered or baked into one mesh.
    constexpr std::int64_t mostUnfolded = 4'000'000;
    if (std::max(elementCount(before), elementCount(after)) > mostUnfolded &&
        std::min(before.placements.size(), after.placements.size()) > 1)
        return verdict;
    Surface a, b;
    for (const Affine& placement : before.placements)
        a.add(*before.mesh, compose(motion, placement));
    for (const Affine& placement : after.placements)
        b.add(*after.mesh, placement);
    return compareSurfaces(std::move(a), std::move(b), m_looks, tolerance);
}

SurfaceVerdict Drawings::comparePlaced(MeshPair& pair, const Affine& before, const Affine& after,
                                       const Tolerance& tolerance, bool thorough) const {
    const Box& localBox = pair.before->localBox();
    if (pair.identical) {
        SurfaceVerdict verdict = pair.paint;
        verdict.distance = displacement(before, after, localBox);
        verdict.reshaped = verdict.distance > tolerance.distance;
        return verdict;
    }
    // Another instance whose two placements relate in the same way has the same verdict, up to its scale.
    for (const Measurement& known : pair.recent) {
        const Affine transfer = compose(after, known.fromAfter);
        const double slip = displacement(compose(transfer, known.before), before, localBox);
        SurfaceVerdict verdict = known.verdict;
        verdict.distance *= stretch(transfer);
        if (verdict.sameShape()
                ? verdict.distance + slip <= tolerance.distance
                : slip <= tolerance.noise && (known.thorough || !thorough) && !isSingular(transfer) &&
                      (!known.byDistance || known.verdict.distance > tolerance.distance * stretch(inverse(transfer))))
            return verdict;
    }

    SurfaceVerdict verdict;
    if (!thorough)
        verdict = compareBoxes(pair.before->tightBox(before), pair.after->tightBox(after), tolerance);
    const bool measured = !verdict.reshaped;
    if (measured)
        verdict = compareSurfaces({*pair.before, before}, {*pair.after, after}, m_looks, tolerance);
    if (!isSingular(after)) {
        constexpr std::size_t mostKept = 16;
        pair.recent.insert(pair.recent.begin(),
                           {before, inverse(after), verdict, verdict.distance > tolerance.distance, measured});
        pair.recent.resize(std::min(pair.recent.size(), mostKept));
    }
    return verdict;
}

} // namespace cgscene::comparison
