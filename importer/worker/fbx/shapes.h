#pragma once

#include "formats/fbx/document.h"
#include "worker/job.h"

namespace cgscene::fbx {

/// A Geometry object with what deforms it.
struct Shape {
    const Object* geometry = nullptr;
    Skin skin;
    std::vector<const Object*> morphChannels; ///< Those that have a shape.
    std::vector<Primitive> primitives;        ///< Their material is a slot; see `readPolygons`.
};

/// Of a mesh or a line. Throws `bad-mesh`.
Shape readShape(const Object& geometry, worker::Job& job);

} // namespace cgscene::fbx
