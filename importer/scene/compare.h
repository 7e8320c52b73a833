#pragma once

#include "evaluation.h"

#include <optional>

namespace cgscene {

struct Difference {
    enum class Kind { Added, Removed, Renamed, Reparented, Moved, Geometry, Material };

    Kind kind;
    int before = -1; ///< The node in the first scene; -1 for an added one.
    int after = -1;  ///< The node in the second scene; -1 for a removed one.
    std::string node;
    std::string message;
    double distance = 0; ///< Metres, where something moved.
};

std::string_view kindName(Difference::Kind kind);

struct CompareOptions {
    /// In metres. By default, what single precision costs at the scenes' size.
    std::optional<double> tolerance;
    bool materials = true;
};

/// What differs in the world between two scenes, however their formats bake axes and units or split vertices.
/// It serves both `diff` and the verification of exports.
std::vector<Difference> compare(const Evaluation& before, const Evaluation& after, const CompareOptions& options = {});

} // namespace cgscene
