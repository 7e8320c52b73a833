#pragma once

#include "scene/compare.h"

namespace cgscene::comparison {

/// Each is a list of phrases such as "a field of view of 40° instead of 35°"; empty if the two are the same.
std::vector<std::string> changesOf(const Lens& before, const Lens& after);
std::vector<std::string> changesOf(const Light& before, const Light& after, const CompareOptions& options);

} // namespace cgscene::comparison
