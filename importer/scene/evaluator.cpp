#include "capacity.h"
#include "deform.h"
#include "evaluation.h"
#include "hierarchy.h"
#include "lanes.h"
#include "parallel.h"
#include "references.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <ranges>
#include <utility>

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

bool anyWeight(const std::vector<float>& weights) {
    return std::ranges::any_of(weights, [](float weight) { return weight != 0; });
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
        placeParents();
        if (!placeLeavesAndBoxes())
            explainBadPlaces();
        deform();
        mergeSubtreeBoxes();
    }

private:
    lanes::Matrix worldOf(int node) const {
        const int parent = m_scene.parents[node];
        const Affine local = m_scene.locals[node].affine();
        return parent < 0 ? lanes::Matrix::of(local) : lanes::Matrix::of(m_result.m_worlds[parent]) * local;
    }

    /// Only the nodes with children have to be placed in order.
    CGSCENE_WIDE void placeParents() {
        Buffer<int>& slots = m_result.m_subtreeSlots;
        slots.assign(m_scene.nodeCount(), -1);
        int count = 0;
        for (const int parent : m_scene.parents) {
            if (parent >= 0 && slots[parent] < 0)
                slots[parent] = count++;
        }
        m_result.m_subtreeBoxes.assign(count, Box());
        m_result.m_worlds.resize(m_scene.nodeCount());
        for (const int node : m_result.m_order) {
            if (slots[node] >= 0)
                worldOf(node).storeTo(m_result.m_worlds[node]);
        }
    }

    /// Returns whether all of them are affine and in range.
    CGSCENE_WIDE bool placeLeavesAndBoxes(int begin, int end) {
        bool affine = true;
        lanes::Mask tooFar{};
        for (int node = begin; node < end; ++node) {
            const lanes::Matrix world =
                m_result.hasChildren(node) ? lanes::Matrix::of(m_result.world(node)) : worldOf(node);
            if (!m_result.hasChildren(node))
                world.storeTo(m_result.m_worlds[node]);
            affine &= isAffine(m_scene.locals[node]);
            tooFar |= lanes::beyond(world.x, largestValue) | lanes::beyond(world.y, largestValue) |
                      lanes::beyond(world.z, largestValue) | lanes::beyond(world.origin, largestValue);

            Box& box = m_result.m_instanceBoxes[node];
            const int mesh = m_scene.meshIndices[node];
            if (mesh < 0 || m_scene.meshes[mesh]->localBox().empty()) {
                box = Box();
                continue;
            }
            const lanes::Bounds bounds = world.around(m_scene.meshes[mesh]->localBox());
            lanes::store(bounds.min, box.min);
            lanes::store(bounds.max, box.max);
            tooFar |= lanes::beyond(bounds.min, largestValue) | lanes::beyond(bounds.max, largestValue);
        }
        return affine && !lanes::any(tooFar);
    }

    bool placeLeavesAndBoxes() {
        m_result.m_instanceBoxes.resize(m_scene.nodeCount());
        std::atomic<bool> allWell = true;
        parallelFor(m_scene.nodeCount(), 20'000, [&](int begin, int end) {
            if (!placeLeavesAndBoxes(begin, end))
                allWell = false;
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

    /// What makes one deformed mesh. Nodes that agree in it share the result.
    struct Shape {
        int mesh;
        int skin;
        std::vector<float> weights; ///< Empty unless it morphs.

        auto operator<=>(const Shape&) const = default;
    };

    /// Nothing for a node that draws its mesh once and as it is.
    std::optional<Shape> shapeOf(int node) const {
        const int index = m_scene.meshIndices[node];
        if (index < 0)
            return std::nullopt;
        const Mesh& mesh = *m_scene.meshes[index];
        const Attachments& attached = m_scene.attachmentsOf(node);
        const std::vector<float>& weights = attached.weights.empty() ? mesh.data().weights : attached.weights;
        const int skin = mesh.jointCount() > 0 ? attached.skin : -1;
        const bool morphs = mesh.targetCount() > 0 && anyWeight(weights);
        if (skin < 0 && !morphs && attached.instances.empty())
            return std::nullopt;
        return Shape{index, skin, morphs ? weights : std::vector<float>()};
    }

    std::map<Shape, std::vector<int>> nodesByShape() const {
        std::map<Shape, std::vector<int>> nodes;
        const auto add = [&](int node) {
            if (const std::optional<Shape> shape = shapeOf(node))
                nodes[*shape].push_back(node);
        };
        if (std::ranges::any_of(m_scene.meshes, [](const MeshPtr& mesh) { return anyWeight(mesh->data().weights); })) {
            for (int node = 0; node < m_scene.nodeCount(); ++node)
                add(node);
        } else {
            for (const auto& [node, attached] : m_scene.attachments)
                add(node);
        }
        return nodes;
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
    }

    void deform() {
        const std::map<Shape, std::vector<int>> nodes = nodesByShape();
        std::vector<const Shape*> shapes;
        std::int64_t vertices = 0;
        for (const auto& [shape, users] : nodes) {
            shapes.push_back(&shape);
            if (shape.skin >= 0 || !shape.weights.empty())
                vertices += deformedVertexCount(*m_scene.meshes[shape.mesh]);
        }
        if (vertices > capacity::deformedVertices)
            fail(Code::TooLarge, tr("The scene has more than the limit of {} that are skinned or morphed.",
                                    counted(capacity::deformedVertices, tr("vertex"), tr("vertices"))));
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

    [[gnu::flatten]] void mergeSubtreeBoxes() {
        const auto sumOf = [&](int node) -> Box& {
            return node < 0 ? m_result.m_sceneBox : m_result.m_subtreeBoxes[m_result.m_subtreeSlots[node]];
        };
        // Siblings mostly follow each other, and are summed before their parent's box is touched.
        Box siblings;
        int parent = -1;
        for (const int node : std::views::reverse(m_result.m_order)) {
            if (m_scene.parents[node] != parent) {
                sumOf(parent).add(std::exchange(siblings, Box()));
                parent = m_scene.parents[node];
            }
            if (m_result.hasChildren(node))
                sumOf(node).add(m_result.instanceBox(node));
            siblings.add(m_result.subtreeBox(node));
        }
        sumOf(parent).add(siblings);
    }

    Evaluation& m_result;
    const Scene& m_scene;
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
