#pragma once

#include "document.h"

#include <array>

namespace cgscene::collada {

/// One <matrix>, <translate>, <rotate>, <scale>, <lookat> or <skew> of a node, with its numbers as the file has them.
struct Step {
    Element element;
    std::array<double, 16> numbers{};
    std::size_t count = 0;
};

std::vector<Step> stepsOf(const Document& document, Element node);

/// Their product, in doubles.
glm::dmat4 matrixOf(std::span<const Step> steps);

} // namespace cgscene::collada
