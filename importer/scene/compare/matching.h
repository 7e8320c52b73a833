#pragma once

#include "scene/evaluation.h"

#include <optional>

namespace cgscene::comparison {

/// Which node of one scene is which of the other; -1 for a node that has no partner.
struct Matching {
    std::vector<int> afterOf;
    std::vector<int> beforeOf;

    bool operator==(const Matching&) const = default;
};

/// Without the "_L_library.blend" that Blender's FBX exporter adds to the name of a linked object.
std::string_view plainName(std::string_view name);

/// Each node with the one of its index, if all names and parents agree.
std::optional<Matching> matchByIndex(const Scene& before, const Scene& after);

/// By unique name, then by place in the hierarchy and in the world.
Matching matchNodes(const Evaluation& before, const Evaluation& after);

/// Maps a node's local coordinates in one scene to those in the other: a change of unit and an exchange of axes that
/// one format keeps in its nodes and the other has baked into its vertices.
using Convention = Affine;

/// The conventions that the partners show, the commonest first. Never empty.
std::vector<Convention> conventionsOf(const Evaluation& before, const Evaluation& after, const Matching& matching);

/// The motion in the world that takes a node from one placement to the other.
Affine motionBetween(const Affine& before, const Affine& after, const Convention& convention);

} // namespace cgscene::comparison
