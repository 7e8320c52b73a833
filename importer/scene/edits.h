#pragma once

#include "evaluation.h"

#include <optional>

/// The edits that the window and the command line share. Each returns a new scene and leaves its input alone, so undo
/// is keeping the old one. One that cannot give a right result throws a Failure that says why.
namespace cgscene {

/// The node of that name, else of that index. Throws `ambiguous-name` or `missing-node`.
int findNode(const Scene& scene, std::string_view nameOrIndex);

/// A flag for every node: whether it is one of `nodes` or below one. Throws `missing-node`.
std::vector<std::uint8_t> subtreeFlags(const Evaluation& evaluation, std::span<const int> nodes);

/// The parts of a local transform to set; the others stay, and so does shear. The node's keys change with it.
struct TransformChange {
    std::optional<glm::dvec3> translation;
    std::optional<glm::dquat> rotation;
    std::optional<glm::dvec3> scale;
};
Scene withTransform(Scene scene, int node, const TransformChange& change);

/// Sets the whole local transform. The node's keys change with it, so an animated node cannot be given shear.
Scene withLocal(Scene scene, int node, const Transform& local);

/// Applies `change` in world space to the nodes, as a gizmo does. A node below another of them moves only once.
Scene movedInWorld(const Evaluation& evaluation, std::span<const int> nodes, const Affine& change);

Scene renamed(Scene scene, int node, std::string name);

/// Keeps the world placement, and the motion of the nodes' own keys. A parent of -1 makes them roots. A node below
/// another of them stays there. A parent among or below them is a `cycle`.
Scene reparented(const Evaluation& evaluation, std::span<const int> nodes, int parent);

/// Puts the nodes, where they are, under a new group, which is the scene's last node.
Scene grouped(const Evaluation& evaluation, std::span<const int> nodes, std::string name);

/// Removes the nodes and all below them. The others keep their order, and the resource tables their order and length.
Scene withoutNodes(const Evaluation& evaluation, std::span<const int> nodes);

/// A scene of just these subtrees, where they are, and only the resources that they use. A skeleton or an ancestor
/// that they cannot be placed without comes along, bare.
Scene extracted(const Evaluation& evaluation, std::span<const int> nodes);

/// Turns +Z up into +Y up: (x, y, z) becomes (x, z, -y).
glm::dmat3 zUpToYUp();

/// The whole scene scaled about the origin and its axes exchanged, animation, lenses and lights included. Adds no
/// node. `axes` is a signed permutation, and may be a mirror.
Scene inOtherSpace(Scene scene, double unitScale, const glm::dmat3& axes = glm::dmat3(1));

/// A scale that would bring a scene of unlikely size to a likely one, with the question to ask.
struct SizeHint {
    double unitScale;
    std::string message; ///< "This scene is 600 m wide: centimetres?"
};
std::optional<SizeHint> suggestUnitScale(const Box& worldBox);

} // namespace cgscene
