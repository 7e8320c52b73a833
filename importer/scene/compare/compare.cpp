#include "scene/compare.h"

#include "clips.h"
#include "deformers.h"
#include "scene/parallel.h"
#include "settings.h"
#include "wording.h"

#include <algorithm>
#include <ranges>

namespace cgscene {

using namespace comparison;
using Kind = Difference::Kind;

namespace {

/// Formats that need a name give an unnamed node one such as "node_12", or that of its mesh.
bool isStandInName(const Scene& scene, int node) {
    const std::string name = lowerCase(scene.names[node]);
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789_-.[] ") + 1);
    const int mesh = scene.meshIndices[node];
    return (stem.size() < name.size() && (stem == "node" || stem == "nodes" || stem == "mesh" || stem == "id")) ||
           (mesh >= 0 && scene.meshes[mesh]->name() == scene.names[node]);
}

/// The node must draw something.
bool deforms(const Evaluation& evaluation, int node) {
    const Mesh& mesh = *evaluation.scene().meshes[evaluation.scene().meshIndices[node]];
    return mesh.jointCount() > 0 || mesh.targetCount() > 0;
}

/// Lists the differences that one matching of the nodes leaves.
class Lister {
public:
    Lister(const Evaluation& before, const Evaluation& after, const Matching& matching, const Looks& looks,
           const Tolerances& tolerances, const CompareOptions& options)
        : m_before(before), m_after(after), m_matching(matching), m_options(options), m_looks(looks),
          m_tolerances(tolerances), m_drawings(before, after, matching, looks, tolerances),
          m_motions(before, after, matching, m_drawings, tolerances) {}

    std::vector<Difference> run(bool sameHierarchy) {
        if (!sameHierarchy) {
            listUnmatched(Kind::Removed, m_before, m_matching.afterOf);
            listUnmatched(Kind::Added, m_after, m_matching.beforeOf);
        }
        std::vector<int> deforming;
        for (int node = 0; node < m_after.nodeCount(); ++node) {
            const int partner = m_matching.beforeOf[node];
            if (partner < 0)
                continue;
            if (!sameHierarchy)
                listHierarchy(partner, node);
            if (m_motions.moved(node))
                listMotion(partner, node);
            if ((m_motions.unchanged(node) || listDrawing(partner, node)) &&
                (deforms(m_before, partner) || deforms(m_after, node)))
                deforming.push_back(node);
            listAttachments(partner, node);
        }
        listDeformers(deforming);
        if (m_options.animation)
            std::ranges::move(compareClips({m_before, m_after, m_matching, m_motions, m_tolerances}, m_options),
                              std::back_inserter(m_differences));
        std::ranges::stable_sort(m_differences, {}, &Difference::kind);
        return std::move(m_differences);
    }

private:
    std::string subject(int node) const { return m_after.scene().nodeLabel(node); }

    void add(Kind kind, int before, int after, std::string message, double distance = 0) {
        const std::string& name = after >= 0 ? m_after.scene().names[after] : m_before.scene().names[before];
        m_differences.push_back({kind, before, after, name, std::move(message), distance});
    }

    void listUnmatched(Kind kind, const Evaluation& side, const std::vector<int>& partners) {
        const Scene& scene = side.scene();
        std::vector<int> below(scene.nodeCount());
        const auto withParent = [&](int node) { return scene.parents[node] >= 0 && partners[scene.parents[node]] < 0; };
        for (const int node : side.order() | std::views::reverse) {
            if (partners[node] < 0 && withParent(node))
                below[scene.parents[node]] += below[node] + 1;
        }
        for (int node = 0; node < scene.nodeCount(); ++node) {
            if (partners[node] >= 0 || withParent(node))
                continue;
            const std::string what = below[node] == 0 ? scene.nodeLabel(node)
                                                      : tr("{}, with {} below it,", scene.nodeLabel(node),
                                                           counted(below[node], tr("node"), tr("nodes")));
            if (kind == Kind::Added)
                add(kind, -1, node, tr("{} was added.", what));
            else
                add(kind, node, -1, tr("{} was removed.", what));
        }
    }

    void listHierarchy(int partner, int node) {
        const Scene &a = m_before.scene(), &b = m_after.scene();
        if (plainName(a.names[partner]) != plainName(b.names[node]) &&
            !(a.names[partner].empty() && isStandInName(b, node)) &&
            !(b.names[node].empty() && isStandInName(a, partner)))
            add(Kind::Renamed, partner, node, tr("{} was renamed to \"{}\".", a.nodeLabel(partner), b.names[node]));
        const int was = a.parents[partner], now = b.parents[node];
        if (was < 0 ? now < 0 : now >= 0 && m_matching.afterOf[was] == now)
            return;
        // Its parent does not place a skinned mesh, and some exporters leave it out.
        if ((was < 0 || now < 0) && a.attachmentsOf(partner).skin >= 0 && b.attachmentsOf(node).skin >= 0)
            return;
        const auto place = [](const Scene& scene, int parent) {
            return parent < 0 ? tr("at the top") : tr("under {}", scene.nodeLabel(parent));
        };
        add(Kind::Reparented, partner, node,
            tr("{} is now {} and was {}.", subject(node), place(b, now), place(a, was)));
    }

    void listMotion(int partner, int node) {
        const Affine &inherited = m_motions.of(m_after.scene().parents[node]), &own = m_motions.of(node);
        const Affine& world = m_before.world(partner);
        const Affine from = compose(inherited, world),
                     to = isSingular(world) ? m_after.world(node) : compose(own, world);
        const double distance =
            std::max(glm::distance(from[3], to[3]), displacement(inherited, own, m_before.subtreeBox(partner)));
        add(Kind::Moved, partner, node,
            tr("{} was {}.", subject(node), describeMotion(from, to, m_tolerances.at(node).noise)), distance);
    }

    /// Returns whether both draw the same shape.
    bool listDrawing(int partner, int node) {
        const bool drew = !m_before.instanceBox(partner).empty(), draws = !m_after.instanceBox(node).empty();
        if (drew != draws)
            add(Kind::Geometry, partner, node,
                draws ? tr("{} has a mesh, and had none.", subject(node)) : tr("{} has lost its mesh.", subject(node)));
        if (!drew || !draws)
            return false;
        SurfaceVerdict verdict = m_drawings.compare(node, m_motions.of(node), true);
        // Scaling up from flat is no motion that could be applied, and was listed as a move.
        if (m_drawings.sameMesh(node) && m_motions.moved(node) && isSingular(m_before.world(partner)))
            verdict.reshaped = false;
        // Formats keep the normals of morph targets in their own ways, or not at all.
        if (verdict.otherNormals && !m_looks.comparesFinish() &&
            std::ranges::any_of(restWeights(m_after.scene(), node), std::identity()))
            verdict.otherNormals = false;
        if (!verdict.sameShape() || !verdict.samePaint())
            addSurfaceDifferences(m_differences, {Kind::Geometry, partner, node, m_after.scene().names[node]},
                                  subject(node), verdict,
                                  describeShape(verdict, m_tolerances.at(node), m_before.triangleCount(partner),
                                                m_after.triangleCount(node)),
                                  m_looks);
        return verdict.sameShape();
    }

    void listAttachments(int partner, int node) {
        const Scene &a = m_before.scene(), &b = m_after.scene();
        const Attachments &was = a.attachmentsOf(partner), &now = b.attachmentsOf(node);
        const auto list = [&](Kind kind, const std::string& what, bool had, bool has, const auto& changes) {
            if (had != has)
                add(kind, partner, node,
                    has ? tr("{} has a {}, and had none.", subject(node), what)
                        : tr("{} has lost its {}.", subject(node), what));
            else if (const std::vector<std::string> phrases = changes(); !phrases.empty())
                add(kind, partner, node, tr("The {} of {} has {}.", what, subject(node), listed(phrases)));
        };
        if (m_options.lenses && (was.lens >= 0 || now.lens >= 0))
            list(Kind::Camera, tr("camera"), was.lens >= 0, now.lens >= 0,
                 [&] { return changesOf(a.lenses[was.lens], b.lenses[now.lens]); });
        if (m_options.lights && (was.light >= 0 || now.light >= 0))
            list(Kind::Light, tr("light"), was.light >= 0, now.light >= 0,
                 [&] { return changesOf(a.lights[was.light], b.lights[now.light], m_options); });
    }

    void listDeformers(std::span<const int> nodes) {
        const Deformers deformers(m_before, m_after, m_matching, m_tolerances);
        std::vector<std::pair<Kind, std::string>> changes(nodes.size());
        parallelFor(nodes.size(), 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const Affine& motion = m_motions.of(nodes[i]);
                if (m_options.morphs)
                    changes[i] = {Kind::Morph, deformers.morphChange(nodes[i], motion)};
                if (m_options.skins && changes[i].second.empty())
                    changes[i] = {Kind::Skin, deformers.skinChange(nodes[i], motion)};
            }
        });
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (const auto& [kind, change] = changes[i]; !change.empty())
                add(kind, m_matching.beforeOf[nodes[i]], nodes[i], tr("{} {}.", subject(nodes[i]), change));
        }
    }

    const Evaluation& m_before;
    const Evaluation& m_after;
    const Matching& m_matching;
    const CompareOptions& m_options;
    const Looks& m_looks;
    const Tolerances& m_tolerances;
    Drawings m_drawings;
    Motions m_motions;
    std::vector<Difference> m_differences;
};

Surface wholeSurface(const Evaluation& evaluation) {
    Surface surface;
    for (int node = 0; node < evaluation.nodeCount(); ++node) {
        const Drawing drawing = evaluation.drawing(node);
        for (const Affine& placement : drawing.placements)
            surface.add(*drawing.mesh, placement);
    }
    return surface;
}

std::vector<Difference> compareWholes(const Evaluation& before, const Evaluation& after, const Looks& looks,
                                      const Tolerance& tolerance) {
    const SurfaceVerdict verdict = compareSurfaces(wholeSurface(before), wholeSurface(after), looks, tolerance);
    std::vector<Difference> differences;
    addSurfaceDifferences(differences, {}, tr("The scene"), verdict,
                          describeShape(verdict, tolerance, before.triangleCount(), after.triangleCount()), looks);
    return differences;
}

} // namespace

std::string_view kindName(Kind kind) {
    constexpr std::array names{"added",   "removed", "renamed", "reparented", "moved", "geometry", "material",
                               "normals", "camera",  "light",   "skin",       "morph", "animation"};
    return names[int(kind)];
}

std::vector<Difference> compare(const Evaluation& before, const Evaluation& after, const CompareOptions& options) {
    const Looks looks(before.scene(), after.scene(), options);
    const Tolerances tolerances(before, after, options.tolerance);
    if (!options.nodes)
        return compareWholes(before, after, looks, tolerances.overall());

    const std::optional<Matching> byIndex = matchByIndex(before.scene(), after.scene());
    if (!byIndex)
        return Lister(before, after, matchNodes(before, after), looks, tolerances, options).run(false);
    std::vector<Difference> differences = Lister(before, after, *byIndex, looks, tolerances, options).run(true);
    // It takes two differences for nodes of one name to have merely changed places in the file.
    if (differences.size() < 2)
        return differences;
    const Matching matching = matchNodes(before, after);
    if (matching == *byIndex)
        return differences;
    std::vector<Difference> others = Lister(before, after, matching, looks, tolerances, options).run(false);
    return others.size() < differences.size() ? others : differences;
}

} // namespace cgscene
