#pragma once

#include <glm/vec3.hpp>

#include <vector>

namespace cgscene::collada {

struct RingCorner {
    glm::dvec3 position;
    std::size_t number;
};

using Ring = std::vector<RingCorner>;

/// One outline that is cut through to each of the holes, which may run either way round.
Ring bridged(Ring outline, std::vector<Ring> holes);

} // namespace cgscene::collada
