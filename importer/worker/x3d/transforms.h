#pragma once

#include "document.h"

namespace cgscene::x3d {

/// The local transform of a Transform, a Viewpoint or a light; the identity for anything else.
Transform localOf(const Document& document, Element element);

/// Adds a clip for each TimeSensor that ROUTEs lead from, through interpolators, to Transforms.
void readRoutes(Scene& scene, const Document& document, const std::map<Element, int>& nodes, worker::Job& job);

} // namespace cgscene::x3d
