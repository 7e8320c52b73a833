#include "deformers.h"

#include "leftovers.h"
#include "scene/deform.h"

#include <algorithm>
#include <numeric>

namespace cgscene::comparison {
namespace {

const Mesh& meshOf(const Scene& scene, int node) {
    return *scene.meshes[scene.meshIndices[node]];
}

/// Null unless it moves the node's mesh.
const Skin* skinOf(const Scene& scene, int node) {
    const int skin = scene.attachmentsOf(node).skin;
    return skin >= 0 && meshOf(scene, node).jointCount() > 0 ? &scene.skins[skin] : nullptr;
}

/// Three numbers from -1 to 1 that depend on the seed alone.
glm::dvec3 arbitrary(int seed) {
    const std::uint64_t bits = mix(std::uint64_t(seed) + 2);
    return glm::dvec3(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff) / 32768.0 - 1.0;
}

/// Without what only costs time to deform.
Mesh bare(const Mesh& mesh) {
    MeshData data;
    for (const Primitive& primitive : mesh.primitives())
        data.primitives.push_back({.topology = primitive.topology,
                                   .indices = primitive.indices,
                                   .positions = primitive.positions,
                                   .influences = primitive.influences,
                                   .targets = primitive.targets});
    return Mesh(std::move(data));
}

/// What the node draws with these morph weights and each joint shifted in the world, for the same placement as at rest.
MeshPtr probed(const Evaluation& evaluation, int node, std::span<const float> weights,
               const std::function<glm::dvec3(int)>& shiftOf) {
    std::vector<Affine> joints;
    if (const Skin* skin = skinOf(evaluation.scene(), node)) {
        const Affine fromWorld = inverse(evaluation.drawing(node).placements.front());
        for (std::size_t i = 0; i < skin->joints.size(); ++i) {
            Affine world = evaluation.world(skin->joints[i]);
            world[3] += shiftOf(skin->joints[i]);
            joints.push_back(compose(fromWorld, compose(world, skin->inverseBinds[i])));
        }
    }
    return deformed(bare(meshOf(evaluation.scene(), node)), weights, joints);
}

/// Whether the meshes have the same vertices, and `same` holds for each pair of entries in one of their lists.
template <class Entry, class Same>
bool sameLists(const Mesh& a, const Mesh& b, std::vector<Entry> Primitive::*list, const Same& same) {
    return sameArrays(a, b) &&
           std::ranges::equal(a.primitives(), b.primitives(), [&](const Primitive& x, const Primitive& y) {
               return std::ranges::equal(x.*list, y.*list, same);
           });
}

} // namespace

std::vector<int> matchTargets(const Mesh& before, const Mesh& after) {
    std::vector<int> byPlace(after.targetCount()), byName;
    std::iota(byPlace.begin(), byPlace.end(), 0);
    std::map<std::string_view, int> places;
    for (int target = 0; target < std::min<int>(before.targetCount(), before.data().targetNames.size()); ++target)
        places.emplace(before.data().targetNames[target], target);
    for (const std::string& name : after.data().targetNames) {
        if (const auto entry = places.extract(name))
            byName.push_back(entry.mapped());
    }
    return byName.size() == byPlace.size() ? byName : byPlace;
}

std::vector<float> restWeights(const Scene& scene, int node) {
    const std::vector<float>& own = scene.attachmentsOf(node).weights;
    std::vector<float> weights = own.empty() ? meshOf(scene, node).data().weights : own;
    weights.resize(meshOf(scene, node).targetCount());
    return weights;
}

Deformers::Deformers(const Evaluation& before, const Evaluation& after, const Matching& matching,
                     const Tolerances& tolerances)
    : m_before(before), m_after(after), m_matching(matching), m_tolerances(tolerances),
      m_looks(before.scene(), after.scene(), m_shapeOnly) {}

std::string Deformers::skinChange(int node, const Affine& motion) const {
    const bool had = skinOf(m_before.scene(), m_matching.beforeOf[node]), has = skinOf(m_after.scene(), node);
    if (had != has)
        return has ? tr("has a skin, and had none") : tr("has lost its skin");
    // So far that a weight which is off by a hundredth shows, and one that was rounded to 8 bits does not.
    const Probe probe{.jointShift = 100 * m_tolerances.at(node).distance};
    return !has || sameWeightArrays(node) || agreeIn(probe, node, motion) ? "" : tr("has other skin weights");
}

std::string Deformers::morphChange(int node, const Affine& motion) const {
    const Mesh &a = meshOf(m_before.scene(), m_matching.beforeOf[node]), &b = meshOf(m_after.scene(), node);
    const int count = b.targetCount();
    if (a.targetCount() != count)
        return tr("has {} instead of {}", counted(count, tr("morph target"), tr("morph targets")), a.targetCount());
    const auto sameOffsets = [](const MorphTarget& x, const MorphTarget& y) {
        return sameBytes(viewOf(x.positions), viewOf(y.positions));
    };
    if (count == 0 || (std::ranges::is_sorted(matchTargets(a, b)) && sameLists(a, b, &Primitive::targets, sameOffsets)))
        return {};
    const auto agreeUpTo = [&](int end) {
        Probe probe;
        for (int target = 0; target < end; ++target)
            probe.weights.push_back(0.75F + 0.25F * float(arbitrary(target).x));
        return agreeIn(probe, node, motion);
    };
    if (agreeUpTo(count))
        return {};
    int first = 0;
    for (int end = count; end - first > 1;) {
        const int middle = (first + end) / 2;
        (agreeUpTo(middle) ? first : end) = middle;
    }
    const std::vector<std::string>& names = b.data().targetNames;
    return tr("has another shape in {}",
              label(tr("morph target"), first, first < std::ssize(names) ? names[first] : ""));
}

bool Deformers::sameWeightArrays(int node) const {
    const int partner = m_matching.beforeOf[node];
    const auto arePartners = [&](int a, int b) { return m_matching.afterOf[a] == b; };
    const auto sameSet = [](const Influences& a, const Influences& b) {
        return sameBytes(viewOf(a.joints), viewOf(b.joints)) && sameBytes(viewOf(a.weights), viewOf(b.weights));
    };
    return std::ranges::equal(skinOf(m_before.scene(), partner)->joints, skinOf(m_after.scene(), node)->joints,
                              arePartners) &&
           sameLists(meshOf(m_before.scene(), partner), meshOf(m_after.scene(), node), &Primitive::influences, sameSet);
}

bool Deformers::agreeIn(const Probe& probe, int node, const Affine& motion) const {
    const int partner = m_matching.beforeOf[node];
    std::vector<float> weightsA = restWeights(m_before.scene(), partner), weightsB = restWeights(m_after.scene(), node);
    const std::vector<int> targets = matchTargets(meshOf(m_before.scene(), partner), meshOf(m_after.scene(), node));
    for (std::size_t target = 0; target < probe.weights.size(); ++target) {
        weightsA[targets[target]] += probe.weights[target];
        weightsB[target] += probe.weights[target];
    }
    const auto shiftB = [&](int joint) { return probe.jointShift * arbitrary(joint); };
    const Affine back = isSingular(motion) ? Affine(1) : inverse(motion);
    const auto shiftA = [&](int joint) { return transformVector(back, shiftB(m_matching.afterOf[joint])); };
    MeshPtr a, b;
    try {
        a = probed(m_before, partner, weightsA, shiftA);
        b = probed(m_after, node, weightsB, shiftB);
    } catch (const Failure&) {
        return true; // Offsets that are not numbers have no shape to compare, and writers must replace them.
    }
    const Affine placementA = compose(motion, m_before.drawing(partner).placements.front());
    const Affine& placementB = m_after.drawing(node).placements.front();
    const Tolerance atRest = m_tolerances.at(node);
    const double rounding = atRest.noise + 1e-6 * sizeOf(transformBox(placementB, b->localBox()));
    return !compareSurfaces({*a, placementA}, {*b, placementB}, m_looks, {atRest.distance + rounding, rounding})
                .reshaped;
}

} // namespace cgscene::comparison
