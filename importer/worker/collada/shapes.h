#pragma once

#include "document.h"

namespace cgscene::collada {

/// A <geometry> with the controllers that deform it.
struct Shape {
    Element geometry;
    Element skin; ///< May be null, as may the morph.
    Element morph;

    // Once it is decoded.
    std::vector<Primitive> primitives; ///< Their material is an index of `symbols`.
    std::vector<std::string> symbols;
    std::vector<int> uvSets; ///< The `set` numbers of the primitives' texture coordinates.
    std::vector<std::string> jointNames;
    std::vector<Affine> inverseBinds;
    std::vector<float> weights;
    std::vector<std::string> targetNames;
};

/// What an <instance_geometry> or <instance_controller> refers to; its geometry is null if that is not in the file.
Shape shapeOf(const Document& document, Element instance);

/// Throws `bad-mesh`.
void decodeShapes(std::vector<Shape>& shapes, const Document& document, worker::Job& job);

} // namespace cgscene::collada
