#pragma once

#include "formats/fbx/document.h"
#include "worker/job.h"

namespace cgscene::fbx {

/// A Geometry object with what deforms it.
struct Shape {
    const Object* geometry = nullptr;
    std::vector<const Object*> clusters; ///< Those that have a Model.
    std::vector<int> jointsOfClusters;
    Skin skin;
    std::vector<const Object*> morphChannels; ///< Those that have a shape.
    /// Once it is decoded. Their material is a slot: its place among the Materials connected to a Model.
    std::vector<Primitive> primitives;
};

Shape shapeOf(const Object& geometry, worker::Job& job);

/// Has Assimp decode the polygons, weights and morph targets of them all.
void decodeShapes(std::vector<Shape>& shapes, worker::Job& job);

/// The sets of texture coordinates, in the order in which the primitives have them.
std::vector<const Record*> uvLayersOf(const Object& geometry);

/// A binary FBX file with a root Model for each shape, named with its number counted from `firstNumber`.
std::string writeCatalogue(std::span<const Shape> shapes, int firstNumber, worker::Job& job);

} // namespace cgscene::fbx
