#pragma once

#include "document.h"

namespace cgscene::collada {

Lens lensOf(const Document& document, Element camera);

/// Nothing for ambient light.
std::optional<Light> lightOf(const Document& document, Element light);

/// What the exporters of 3ds Max and Maya keep in a node's <extra>, as JSON text.
std::string userProperties(Element node);

} // namespace cgscene::collada
