#pragma once

#include "drawings.h"
#include "scene/hierarchy.h"

namespace cgscene::comparison {

/// Finds, from the roots down, the motion in the world that takes each node's partner to it. A node has moved only if
/// neither its parent's motion nor standing still accounts for what it and the nodes below it show. Nodes are those of
/// the second scene.
class Motions {
public:
    Motions(const Evaluation& before, const Evaluation& after, const Matching& matching, Drawings& drawings,
            const Tolerances& tolerances);

    const Affine& of(int node) const { return m_motions[node < 0 ? 0 : m_indices[node]]; }
    /// Whether the motion is the node's own.
    bool moved(int node) const { return m_moved[node]; }
    /// Whether it certainly draws the same as its partner does after that motion.
    bool unchanged(int node) const { return m_unchanged[node]; }

private:
    void resolve(int node);
    /// Nothing if the node goes with its parent, and the identity if it stands still.
    std::optional<Affine> ownMotion(int node, const Affine& inherited);
    std::vector<Affine> candidates(int node) const;
    std::optional<Affine> shiftedVertices(int node);

    bool hasContent(int node) const;
    /// By its content if it has any, else by its frame.
    bool explains(const Affine& motion, int node);
    bool sameFrame(const Affine& motion, int node, double angle, std::span<const Convention> conventions) const;
    bool sameAim(const Affine& motion, int node) const;
    /// A few nodes below this one that show whether what it holds has moved.
    std::vector<int> witnesses(int node);

    const Evaluation& m_before;
    const Evaluation& m_after;
    const Matching& m_matching;
    Drawings& m_drawings;
    const Tolerances& m_tolerances;
    std::vector<Convention> m_conventions;
    std::vector<bool> m_joints;
    std::vector<Affine> m_motions{Affine(1)};
    std::vector<int> m_indices;
    std::vector<bool> m_moved;
    std::vector<bool> m_unchanged;
    ChildLists m_children;
    std::vector<int> m_witnessOf;
};

} // namespace cgscene::comparison
