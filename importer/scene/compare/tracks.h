#pragma once

#include "motions.h"

namespace cgscene::comparison {

/// Two scenes at rest, and how they relate.
struct Pairing {
    const Evaluation& before;
    const Evaluation& after;
    const Matching& matching;
    const Motions& motions;
    const Tolerances& tolerances;
};

/// The channels of a clip for one node, by property. Null where the node stays at rest.
using Track = std::array<const Channel*, 4>;

/// How far apart a node and its partner get in a clip. Each is 0 if it is within the tolerance.
struct Drift {
    double distance = 0; ///< Of the pivots, in metres.
    double axes = 0;     ///< As a share of their length.
    double weight = 0;   ///< Of a morph target.
    double time = 0;     ///< When the first of these that is not 0 is greatest.

    bool any() const { return distance > 0 || axes > 0 || weight > 0; }
};

/// Samples both tracks between all their keys, so it does not matter how a format keys or interpolates. The parents
/// stay at rest: a node is not blamed for theirs. `before` is read `delay` seconds later than `after`.
Drift compareTracks(const Pairing& pairing, int node, const Track& before, const Track& after, double delay);

} // namespace cgscene::comparison
