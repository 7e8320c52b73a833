#pragma once

#include "matching.h"
#include "surfaces.h"

namespace cgscene::comparison {

/// For each morph target of `after`, the one of `before`: by name if both have the same names, else by place.
std::vector<int> matchTargets(const Mesh& before, const Mesh& after);

/// The morph weights of a node at rest, one for each target of its mesh.
std::vector<float> restWeights(const Scene& scene, int node);

/// Compares the skins and morph targets of partners that draw the same at rest, by what they do: both meshes are put
/// in one arbitrary pose, and must still be the same surface. That holds however a format orders joints and vertices.
/// Nodes are those of the second scene, and any thread may ask.
class Deformers {
public:
    Deformers(const Evaluation& before, const Evaluation& after, const Matching& matching,
              const Tolerances& tolerances);

    /// Each is a sentence without its subject, or empty if there is no difference. `motion` takes the partner to the
    /// node.
    std::string skinChange(int node, const Affine& motion) const;
    std::string morphChange(int node, const Affine& motion) const;

private:
    /// What to add to the rest pose.
    struct Probe {
        std::vector<float> weights; ///< By target of the second mesh.
        double jointShift = 0;
    };

    bool agreeIn(const Probe& probe, int node, const Affine& motion) const;
    bool sameWeightArrays(int node) const;

    const Evaluation& m_before;
    const Evaluation& m_after;
    const Matching& m_matching;
    const Tolerances& m_tolerances;
    CompareOptions m_shapeOnly{.materials = false, .normals = false};
    Looks m_looks;
};

} // namespace cgscene::comparison
