#pragma once

#include "matching.h"
#include "surfaces.h"

namespace cgscene::comparison {

/// Compares what partners draw, once for each pair of meshes rather than for each instance. Nodes are those of the
/// second scene.
class Drawings {
public:
    /// Does the work for all that has not moved, on all cores.
    Drawings(const Evaluation& before, const Evaluation& after, const Matching& matching, const Looks& looks,
             const Tolerances& tolerances);

    /// Whether it and its partner both draw something.
    bool bothDraw(int node) const { return m_pairOf[node] >= 0; }
    /// Whether their meshes are the same numbers, so that all that can differ is placement and paint.
    bool sameMesh(int node) const { return m_pairs[m_pairOf[node]].identical; }
    /// Against the partner after `motion`. Unless `thorough`, it stops at the first sign that the shapes differ.
    SurfaceVerdict compare(int node, const Affine& motion, bool thorough);

private:
    struct Measurement {
        Affine before;
        Affine fromAfter; ///< The inverse of the second placement.
        SurfaceVerdict verdict;
        bool byDistance;
        bool thorough;
    };
    struct MeshPair {
        const Mesh* before;
        const Mesh* after;
        int firstNode;
        bool identical = false;
        SurfaceVerdict paint; ///< Of identical meshes.
        std::vector<Measurement> recent;
    };

    void findPairs();
    SurfaceVerdict comparePlaced(MeshPair& pair, const Affine& before, const Affine& after, const Tolerance& tolerance,
                                 bool thorough) const;

    const Evaluation& m_before;
    const Evaluation& m_after;
    const Matching& m_matching;
    const Looks& m_looks;
    const Tolerances& m_tolerances;
    std::vector<int> m_pairOf;
    std::vector<MeshPair> m_pairs;
};

} // namespace cgscene::comparison
