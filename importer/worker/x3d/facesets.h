#pragma once

#include "document.h"

namespace cgscene::x3d {

/// An IndexedFaceSet or IndexedTriangleSet.
bool isFaceSet(Element geometry);

/// Its triangles, if it has any. Assimp is not used for it, because it keeps one normal, colour and texture coordinate
/// for each point where the file has one for each corner, and so smears every seam. Throws `bad-mesh`.
std::vector<Primitive> readFaceSet(const Document& document, Element faceSet);

} // namespace cgscene::x3d
