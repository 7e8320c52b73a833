#pragma once

#include "document.h"

namespace cgscene::collada {

/// The lines or polygons of a <triangles>, <polylist> or the like, with strips, fans and holes resolved.
struct Faces {
    Buffer<std::int32_t> indices; ///< For each corner, one for each offset of the inputs.
    std::size_t stride = 1;
    std::size_t commonSize = 0; ///< How many corners each face has, or 0 if `sizes` says it.
    Buffer<std::int32_t> sizes;

    std::size_t cornerCount() const { return indices.size() / stride; }
};

bool holdsFaces(Element element);

/// `positions` are those that its VERTEX input refers to. Throws `bad-mesh`.
Faces facesOf(Element element, std::span<const glm::vec3> positions, const std::string& meshName);

} // namespace cgscene::collada
