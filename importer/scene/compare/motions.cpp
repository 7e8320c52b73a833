#include "motions.h"

#include <algorithm>
#include <ranges>

namespace cgscene::comparison {
namespace {

/// In radians: what Euler angles in single precision lose near a right angle.
constexpr double eulerNoise = 1e-3;
constexpr double matrixNoise = 1e-5;

glm::dvec3 unit(const glm::dvec3& v) {
    return v == glm::dvec3(0) ? v : glm::normalize(v);
}

} // namespace

Motions::Motions(const Evaluation& before, const Evaluation& after, const Matching& matching, Drawings& drawings,
                 const Tolerances& tolerances)
    : m_before(before), m_after(after), m_matching(matching), m_drawings(drawings), m_tolerances(tolerances),
      m_conventions(conventionsOf(before, after, matching)), m_joints(after.nodeCount()), m_indices(after.nodeCount()),
      m_moved(after.nodeCount()), m_unchanged(after.nodeCount()) {
    for (const Skin& skin : after.scene().skins) {
        for (const int joint : skin.joints)
            m_joints[joint] = true;
    }
    for (const int node : after.order())
        resolve(node);
}

void Motions::resolve(int node) {
    const int parent = m_after.scene().parents[node], partner = m_matching.beforeOf[node];
    m_indices[node] = parent < 0 ? 0 : m_indices[parent];
    if (partner < 0)
        return;
    const Affine inherited = of(node);
    const bool follows = (m_indices[node] == 0 && m_before.world(partner) == m_after.world(node)) ||
                         sameFrame(inherited, node, matrixNoise, {m_conventions.data(), 1});
    if (follows && m_drawings.bothDraw(node)) {
        const SurfaceVerdict verdict = m_drawings.compare(node, inherited, false);
        m_unchanged[node] = verdict.sameShape() && verdict.samePaint();
        if (verdict.sameShape())
            return;
    } else if (follows && (!hasContent(node) || sameAim(inherited, node))) {
        return;
    }
    const std::optional<Affine> own = ownMotion(node, inherited);
    if (!own)
        return;
    // A node that was flat before has no motion to speak of, yet it has changed.
    m_moved[node] = *own != Affine(1) || (isSingular(m_before.world(partner)) && !explains(*own, node));
    m_indices[node] = *own == Affine(1) ? 0 : int(m_motions.size());
    if (*own != Affine(1))
        m_motions.push_back(*own);
}

std::optional<Affine> Motions::ownMotion(int node, const Affine& inherited) {
    const std::vector<int> below = witnesses(node);
    const bool selfEvident = hasContent(node) || below.empty();
    // The node's own shape outweighs all witnesses. Its texture coordinates tell whether a symmetric one was turned.
    const bool draws = m_drawings.bothDraw(node);
    const int ownWeight = 100, full = (selfEvident ? ownWeight : 0) + int(below.size()) + draws;
    const auto score = [&](const Affine& motion) {
        const bool fits = selfEvident && explains(motion, node);
        return (fits ? ownWeight : 0) + (fits && draws && !m_drawings.compare(node, motion, false).otherUvs) +
               int(std::ranges::count_if(below, [&](int witness) { return explains(motion, witness); }));
    };
    const int inheritedScore = score(inherited);
    if (inheritedScore == full)
        return std::nullopt;
    const int stillScore = inherited == Affine(1) ? inheritedScore : score(Affine(1));
    if (stillScore == full)
        return Affine(1);

    const std::vector<Affine> frames = candidates(node);
    std::vector<int> scores;
    std::ranges::transform(frames, std::back_inserter(scores), score);
    const auto best = std::ranges::max_element(scores);
    const int top = std::max({*best, inheritedScore, stillScore});
    const bool reshaped = draws && !m_drawings.sameMesh(node) && top < ownWeight;
    if (const auto shift = reshaped ? shiftedVertices(node) : std::nullopt)
        return shift;
    if (inheritedScore == top && (*best < top || sameFrame(inherited, node, matrixNoise, m_conventions)))
        return std::nullopt;
    if (stillScore == top && (*best < top || sameFrame(Affine(1), node, matrixNoise, m_conventions)))
        return Affine(1);
    const Affine& own = frames[best - scores.begin()];
    // A mesh that was edited and also had its transform applied is nearer to where it was than its frame says.
    if (reshaped && inheritedScore == top &&
        m_drawings.compare(node, inherited, false).distance < m_drawings.compare(node, own, false).distance)
        return std::nullopt;
    return own;
}

std::vector<Affine> Motions::candidates(int node) const {
    const Affine &from = m_before.world(m_matching.beforeOf[node]), &to = m_after.world(node);
    if (m_drawings.bothDraw(node) && m_drawings.sameMesh(node))
        return {motionBetween(from, to, Affine(1))};
    std::vector<Affine> result;
    for (const Convention& convention : m_conventions) {
        result.push_back(motionBetween(from, to, convention));
        // Cameras and lights look down -Z in every scene, whatever is baked into its meshes.
        if (hasContent(node) && !m_drawings.bothDraw(node))
            result.back() = motionBetween(from, to, Affine(glm::dmat3(glm::length(convention[0]))));
    }
    return result;
}

/// In a format without transforms, a part that was moved has other vertices.
std::optional<Affine> Motions::shiftedVertices(int node) {
    const Drawing from = m_before.drawing(m_matching.beforeOf[node]), to = m_after.drawing(node);
    for (Convention convention : m_conventions) {
        convention[3] = to.mesh->localBox().center() - transformVector(convention, from.mesh->localBox().center());
        const Affine motion = motionBetween(from.placements.front(), to.placements.front(), convention);
        if (explains(motion, node))
            return motion;
    }
    return std::nullopt;
}

bool Motions::hasContent(int node) const {
    if (m_drawings.bothDraw(node))
        return true;
    const Attachments &a = m_before.scene().attachmentsOf(m_matching.beforeOf[node]),
                      &b = m_after.scene().attachmentsOf(node);
    return a.lens >= 0 || a.light >= 0 || b.lens >= 0 || b.light >= 0;
}

bool Motions::explains(const Affine& motion, int node) {
    if (m_drawings.bothDraw(node))
        return !m_drawings.compare(node, motion, false).reshaped;
    if (hasContent(node))
        return sameAim(motion, node);
    // Every program lays out the axes of bones in its own way, and the skin shows a bone that really turned.
    return sameFrame(motion, node, m_joints[node] ? std::numeric_limits<double>::max() : eulerNoise, m_conventions);
}

bool Motions::sameFrame(const Affine& motion, int node, double angle, std::span<const Convention> conventions) const {
    const Affine from = compose(motion, m_before.world(m_matching.beforeOf[node]));
    const Affine& to = m_after.world(node);
    const Tolerance tolerance = m_tolerances.at(node);
    if (glm::distance(from[3], to[3]) > tolerance.distance)
        return false;
    if (tolerance.distance > tolerance.noise) {
        const Box& box = m_after.subtreeBox(node);
        angle = std::max(angle, tolerance.distance / (box.empty() ? 1 : glm::length(box.size()) + tolerance.noise));
    }
    const double longest = longestAxis(glm::dmat3(from));
    const auto fits = [&](const glm::dmat3& convention) {
        return longestAxis(glm::dmat3(to) * convention - glm::dmat3(from)) <= angle * longest;
    };
    return std::ranges::any_of(conventions, [&](const Convention& convention) {
        return fits(glm::dmat3(convention)) || fits(glm::dmat3(glm::length(convention[0])));
    });
}

bool Motions::sameAim(const Affine& motion, int node) const {
    const int partner = m_matching.beforeOf[node];
    const Affine from = compose(motion, m_before.world(partner));
    const Affine& to = m_after.world(node);
    const Attachments &a = m_before.scene().attachmentsOf(partner), &b = m_after.scene().attachmentsOf(node);
    const bool lens = a.lens >= 0 && b.lens >= 0;
    const bool beam = a.light >= 0 && b.light >= 0 && m_after.scene().lights[b.light].kind != Light::Kind::Point;
    const double distance = m_tolerances.at(node).distance;
    const auto agrees = [&](int axis) {
        return glm::distance(unit(from[axis]), unit(to[axis])) <= std::max(eulerNoise, distance);
    };
    return glm::distance(from[3], to[3]) <= distance && (!(lens || beam) || agrees(2)) && (!lens || agrees(1));
}

std::vector<int> Motions::witnesses(int node) {
    const Scene& scene = m_after.scene();
    const auto stayedWithParent = [&](int child) {
        const int partner = m_matching.beforeOf[child];
        return partner >= 0 && m_before.scene().parents[partner] == m_matching.beforeOf[scene.parents[child]];
    };
    if (m_witnessOf.empty()) {
        m_children = ChildLists(*scene.parents);
        m_witnessOf.assign(scene.nodeCount(), -1);
        for (const int at : m_after.order() | std::views::reverse) {
            if (m_matching.beforeOf[at] >= 0 && (m_drawings.bothDraw(at) || m_witnessOf[at] < 0))
                m_witnessOf[at] = at;
            if (scene.parents[at] < 0 || !stayedWithParent(at))
                continue;
            int& above = m_witnessOf[scene.parents[at]];
            if (above < 0 || m_drawings.bothDraw(m_witnessOf[at]))
                above = m_witnessOf[at];
        }
    }
    const std::span<const int> children = m_children.of(node);
    std::vector<int> result;
    for (std::size_t i = 0; i < children.size(); i += children.size() / 8 + 1) {
        if (stayedWithParent(children[i]))
            result.push_back(m_witnessOf[children[i]]);
    }
    return result;
}

} // namespace cgscene::comparison
