#pragma once

#include "layout.h"

namespace cgscene::fbxwriter {

/// Keys with straight lines between them, in FBX's values: degrees about three axes, and weights in percent.
struct Lines {
    std::size_t width = 0; ///< Values in each key.
    std::vector<double> times;
    std::vector<double> values;
};

/// Straight lines are all that most programs read, so keys are added until those follow arcs, splines and steps.
Lines linesOf(const Layout& layout, const Channel& channel);

} // namespace cgscene::fbxwriter
