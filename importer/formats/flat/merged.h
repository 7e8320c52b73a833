#pragma once

#include "scene/material.h"
#include "weld.h"

namespace cgscene {

/// A mesh as FBX and COLLADA hold it: one list of points, and faces that refer to those and to their other attributes.
struct MergedMesh {
    explicit MergedMesh(std::span<const Primitive> primitives);

    /// What was one primitive.
    struct Range {
        Topology topology;
        int material;
        std::size_t firstIndex;
        std::size_t indexCount;
    };

    /// The vertices and indices of all primitives. One that lacked an attribute has values that change nothing.
    Primitive vertices;
    std::vector<Range> ranges;
    /// Vertices that lie and move together are one point, so that a surface stays connected across seams.
    Welding points;
};

/// For the parts without a material, in a mesh or file whose other parts have one.
Material plainMaterial();

} // namespace cgscene
