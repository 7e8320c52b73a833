#pragma once

#include "diagnostic.h"
#include "scene.h"

namespace cgscene {

class Evaluation;
using EvaluationPtr = std::shared_ptr<const Evaluation>;

/// The one evaluator. Validates the scene and returns its world matrices and boxes, or null, with every fault added
/// to `diagnostics`. For a pose other than the rest pose, evaluate `posed(scene, ...)`.
EvaluationPtr evaluate(Scene scene, Diagnostics& diagnostics);

/// The same, but throws the faults as a Failure.
EvaluationPtr evaluate(Scene scene);

/// What a node draws: one mesh, with skin and morph weights applied, at one or more places in the world.
struct Drawing {
    const MeshPtr& mesh; ///< Null for a group.
    std::span<const Affine> placements;
};

/// A valid scene with its place in the world. Immutable, so any thread may read it.
class Evaluation {
public:
    const Scene& scene() const { return m_scene; }
    int nodeCount() const { return m_scene.nodeCount(); }
    /// Every node, parents before children.
    std::span<const int> order() const { return m_order; }

    bool hasChildren(int node) const { return m_subtreeSlots[node] >= 0; }

    const Affine& world(int node) const { return m_worlds[node]; }
    Drawing drawing(int node) const;
    /// Around the transformed corners of the local box of what the node draws.
    const Box& instanceBox(int node) const { return m_instanceBoxes[node]; }
    /// The instance boxes of the node and of all below it.
    const Box& subtreeBox(int node) const {
        return hasChildren(node) ? m_subtreeBoxes[m_subtreeSlots[node]] : m_instanceBoxes[node];
    }
    /// All instance boxes.
    const Box& sceneBox() const { return m_sceneBox; }
    /// Around the vertices that the node itself draws. Costs a pass over them.
    Box tightBox(int node) const;
    /// `tightBox` of every node, on all cores.
    std::vector<Box> tightBoxes() const;
    /// Around every drawn vertex. Visits only the nodes that can widen it.
    Box tightSceneBox() const;
    /// Drawn by the node itself, over all its instances.
    std::int64_t triangleCount(int node) const;
    std::int64_t triangleCount() const;

private:
    friend class Evaluator;

    /// For a node that is skinned, morphed or instanced.
    struct Deformed {
        MeshPtr mesh;
        std::vector<Affine> placements;
    };

    Scene m_scene;
    std::vector<int> m_order;
    Buffer<Affine> m_worlds;
    Buffer<Box> m_instanceBoxes;
    Buffer<int> m_subtreeSlots; ///< Into m_subtreeBoxes; negative for a leaf, whose subtree box is its instance box.
    Buffer<Box> m_subtreeBoxes;
    Box m_sceneBox;
    std::map<int, Deformed> m_deformed;
};

} // namespace cgscene
