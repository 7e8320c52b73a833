
#include "deform.h"
#include "evaluation.h"
#include "hierarchy.h"
#include "lanes.h"
#include "parallel.h"
#include "references.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <ranges>

namespace cgscene {
namespace {

constexpr double largestValue = 1e15;

/// False for NaN too.
bool inRange(const glm::dvec3& v) {
    return std::abs(v.x) <= largestValue && std::abs(v.y) <= largestValue && std::abs(v.z) <= largestValue;
}

bool inRange(const Affine& m) {
    return inRange(m[0]) && inRange(m[1]) && inRange(m[2]) && inRange(m[3]);
}

bool inRange(const Box& box) {
    return box.empty() || (inRange(box.min) && inRange(box.max));
}

bool isAffine(const Transform& local) {
    const glm::dmat4* m = local.givenMatrix();
    return !m || glm::dvec4((*m)[0].w, (*m)[1].w, (*m)[2].w, (*m)[3].w) == glm::dvec4(0, 0, 0, 1);
}

bool isFinite(const Transform& local) {
    return (local.givenMatrix() ? *local.givenMatrix() : glm::dmat4(local.affine())) * 0.0 == glm::dmat4(0);
}

} // namespace

class Evaluator {
public:
    Evaluator(Scene scene, Evaluation& result) : m_result(result), m_scene(result.m_scene = std::move(scene)) {}

    void run() {
        Diagnostics faults;
        m_result.m_order = topDownOrder(
            *m_scene.parents, [&](int node) { return m_scene.nodeLabel(node); }, faults);
        checkReferences(m_scene, faults);
        failOnErrors(std::move(faults));
        const NodesByDeformation deforming = nodesByDeformation(m_scene);
        placeParents(deforming);
        if (!placeLeavesAndBoxes())
            explainBadPlaces();
        deform(deforming);
        mergeSubtreeBoxes();
    }

private:
    lanes::Matrix worldOf(int node) const {
        const int parent = m_scene.parents[node];
        const Affine local = m_scene.locals[node].affine();
        return parent < 0 ? lanes::load(local) : compose(lanes::load(m_result.m_worlds[parent]), local);
    }

    /// Where the boxes below a node, or in the whole scene, are summed.
    Box& sumOf(int node) {
        return node < 0 ? m_result.m_sceneBox : m_result.m_subtreeBoxes[m_result.m_subtreeSlots[node]];
    }

    /// Only the nodes with children have to be placed in order.
    CGSCENE_WIDE void placeParents(const NodesByDeformation& deforming) {
        Buffer<int>& slots = m_result.m_subtreeSlots;
        slots.assign(m_scene.nodeCount(), plainLeaf);
        for (const auto& [shape, nodes] : deforming) {
            for (const int node : nodes)
                slots[node] = deformedLeaf;
        }
        int count = 0;
        for (const int parent : m_scene.parents) {
            if (parent >= 0 && slots[parent] < 0)
                slots[parent] = count++;
        }
        m_result.m_subtreeBoxes.assign(count, Box());
        m_result.m_worlds.resize(m_scene.nodeCount());
        m_parents.reserve(count);
        for (const int node : m_result.m_order) {
            if (slots[node] >= 0) {
                lanes::store(worldOf(node), m_result.m_worlds[node]);
                m_parents.push_back(node);
            }
        }
    }

    /// Returns whether all these nodes are affine and in range.
    CGSCENE_WIDE bool placeLeaves(int begin, int end) {
        const std::span<const Transform> locals = *m_scene.locals;
        const std::span<const int> parents = *m_scene.parents, slots = m_result.m_subtreeSlots;
        const std::span<Affine> worlds = m_result.m_worlds;
        bool affine = true;
        for (int node = begin; node < end; ++node) {
            affine &= isAffine(locals[node]);
            if (slots[node] < 0)
                worlds[node] = locals[node].affine();
        }
        lanes::Mask tooFar{};
        for (int node = begin; node < end; ++node) {
            const bool placed = slots[node] >= 0 || parents[node] < 0;
            const lanes::Matrix world =
                placed ? lanes::load(worlds[node]) : compose(lanes::load(worlds[parents[node]]), worlds[node]);
            if (!placed)
                lanes::store(world, worlds[node]);
            tooFar |= world[0].beyond(largestValue) | world[1].beyond(largestValue) | world[2].beyond(largestValue) |
                      world[3].beyond(largestValue);
        }
        return affine && !lanes::any(tooFar);
    }

    /// Returns whether they are in range.
    CGSCENE_WIDE bool placeBoxes(int begin, int end) {
        const std::span<const int> meshIndices = *m_scene.meshIndices;
        const std::span<const MeshPtr> meshes = *m_scene.meshes;
        const std::span<const Affine> worlds = m_result.m_worlds;
        const std::span<Box> boxes = m_result.m_instanceBoxes;
        lanes::Mask tooFar{};
        for (int node = begin; node < end; ++node) {
            const int mesh = meshIndices[node];
            if (mesh < 0 || meshes[mesh]->localBox().empty()) {
                boxes[node] = Box();
                continue;
            }
            const auto [least, most] = cornerRange(lanes::load(worlds[node]), meshes[mesh]->localBox());
            boxes[node].min = least.plain();
            boxes[node].max = most.plain();
            tooFar |= least.beyond(largestValue) | most.beyond(largestValue);
        }
        return !lanes::any(tooFar);
    }

    /// Siblings mostly follow each other, and are summed before their parent's box is touched.
    [[gnu::flatten]] void sumLeaves(int begin, int end) {
        const std::span<const int> parents = *m_scene.parents, slots = m_result.m_subtreeSlots;
        const std::lock_guard lock(m_sumsMutex);
        for (int node = begin; node < end;) {
            const int parent = parents[node];
            Box siblings;
            for (; node < end && parents[node] == parent; ++node) {
                if (slots[node] == plainLeaf)
                    siblings.add(m_result.instanceBox(node));
            }
            sumOf(parent).add(siblings);
        }
    }

    /// Short loops over pieces that stay in the cache are faster than one long loop, whose steps wait for each other.
    bool placeLeavesAndBoxes() {
        m_result.m_instanceBoxes.resize(m_scene.nodeCount());
        std::atomic<bool> allWell = true;
        parallelFor(m_scene.nodeCount(), 20'000, [&](int first, int last) {
            constexpr int piece = 1024;
            for (int begin = first; begin < last; begin += piece) {
                const int end = std::min(begin + piece, last);
                const bool placed = placeLeaves(begin, end), boxed = placeBoxes(begin, end);
                if (!placed || !boxed)
                    allWell = false;
                sumLeaves(begin, end);
            }
        });
        return allWell;
    }

    Diagnostic outOfRange(int node) const {
        return {
            Code::OutOfRange, tr("In the world, {} is scaled or placed beyond 1e15.", m_scene.nodeLabel(node)), {node}};
    }

    /// Names the nodes that are at fault, and not the ones that only inherit a fault.
    [[noreturn]] void explainBadPlaces() const {
        Diagnostics faults;
        bool wanted = true;
        for (int node = 0; wanted && node < m_scene.nodeCount(); ++node) {
            const int parent = m_scene.parents[node];
            if (!isFinite(m_scene.locals[node]))
                wanted = report(faults, {Code::NonFiniteMatrix,
                                         tr("The transform of {} holds NaN, infinity or a rotation of zero length.",
                                            m_scene.nodeLabel(node)),
                                         {node}});
            else if (!isAffine(m_scene.locals[node]))
                wanted = report(faults, {Code::NonAffineMatrix,
                                         tr("The bottom row of the matrix of {} is not 0 0 0 1. Is it transposed?",
                                            m_scene.nodeLabel(node)),
                                         {node}});
            else if (!(inRange(m_result.world(node)) && inRange(m_result.instanceBox(node))) &&
                     (parent < 0 || inRange(m_result.world(parent))))
                wanted = report(faults, outOfRange(node));
        }
        throw Failure(std::move(faults));
    }

    /// Vertices stay in the first joint's space, where single precision is enough and a mirror shows in the placement.
    Evaluation::Deformed skinned(const Mesh& mesh, const std::vector<float>& weights, const Skin& skin) const {
        std::vector<Affine> joints;
        for (std::size_t i = 0; i < skin.joints.size(); ++i)
            joints.push_back(compose(m_result.world(skin.joints[i]), skin.inverseBinds[i]));
        const Affine space = isSingular(joints.front()) ? Affine(1) : joints.front();
        const Affine intoSpace = inverse(space);
        for (Affine& joint : joints)
            joint = compose(intoSpace, joint);
        return {deformed(mesh, weights, joints), {space}};
    }

    void place(int node, Evaluation::Deformed drawn) {
        if (drawn.placements.empty()) {
            const Array<Affine>& instances = m_scene.attachmentsOf(node).instances;
            for (const Affine& instance : instances.empty() ? Array{Affine(1)} : instances)
                drawn.placements.push_back(compose(m_result.world(node), instance));
        }
        Box& box = m_result.m_instanceBoxes[node] = Box();
        for (const Affine& placement : drawn.placements) {
            box.add(transformBox(placement, drawn.mesh->localBox()));
            if (!inRange(placement) || !inRange(box))
                throw Failure({outOfRange(node)});
        }
        m_result.m_deformed[node] = std::move(drawn);
        if (!m_result.hasChildren(node))
            sumOf(m_scene.parents[node]).add(box);
    }

    void deform(const NodesByDeformation& nodes) {
        std::vector<const Deformation*> shapes;
        for (const auto& [shape, users] : nodes)
            shapes.push_back(&shape);
        std::vector<Evaluation::Deformed> made(shapes.size());
        parallelFor(shapes.size(), 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const auto& [index, skin, weights] = *shapes[i];
                const MeshPtr& mesh = m_scene.meshes[index];
                made[i] = skin >= 0 ? skinned(*mesh, weights, m_scene.skins[skin])
                                    : Evaluation::Deformed{weights.empty() ? mesh : deformed(*mesh, weights, {})};
            }
        });
        for (auto drawn = made.begin(); const auto& [shape, users] : nodes) {
            for (const int node : users)
                place(node, *drawn);
            ++drawn;
        }
    }

    /// The leaves are in the sums already.
    void mergeSubtreeBoxes() {
        for (const int node : std::views::reverse(m_parents)) {
            sumOf(node).add(m_result.instanceBox(node));
            sumOf(m_scene.parents[node]).add(sumOf(node));
        }
    }

    // The subtree slots of nodes without children.
    static constexpr int plainLeaf = -1, deformedLeaf = -2;

    Evaluation& m_result;
    const Scene& m_scene;
    std::vector<int> m_parents; ///< The nodes with children, from the top.
    std::mutex m_sumsMutex;
};

EvaluationPtr evaluate(Scene scene) {
    auto result = std::make_shared<Evaluation>();
    Evaluator(std::move(scene), *result).run();
    return result;
}

EvaluationPtr evaluate(Scene scene, Diagnostics& diagnostics) {
    try {
        return evaluate(std::move(scene));
    } catch (...) {
        reportCurrentException(diagnostics, Code::Malformed);
        return nullptr;
    }
}

} // namespace cgscene
