#pragma once

#include "tracks.h"

namespace cgscene::comparison {

/// One difference for each clip that was added, removed or renamed, or that moves its nodes in another way.
std::vector<Difference> compareClips(const Pairing& pairing, const CompareOptions& options);

} // namespace cgscene::comparison
