#pragma once

#include "formats/fbx/document.h"
#include "worker/job.h"

/// The faces of a Geometry object and their layers. These throw `bad-mesh`.
namespace cgscene::fbx {

/// Adds what belongs to each point, such as weights, to a primitive that has the positions.
using Deform = std::function<void(Primitive& points)>;

/// A primitive's material is a slot: its place among the Materials that are connected to a Model.
std::vector<Primitive> readPolygons(const Object& mesh, const Deform& deform, worker::Job& job);

std::vector<Primitive> readLines(const Object& line);

/// The sets of texture coordinates, in the order in which the primitives have them.
std::vector<const Record*> uvLayersOf(const Object& geometry);

} // namespace cgscene::fbx
