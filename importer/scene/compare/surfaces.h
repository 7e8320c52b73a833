#pragma once

#include "looks.h"
#include "tolerances.h"

/// Compares what two nodes draw. Elements that have a twin cancel, by ever dearer means: in the order of the files,
/// then in any order, then as polygons that were triangulated differently. What is left is measured.
namespace cgscene::comparison {

/// A triangle, line or point of a surface. A line or point repeats its last corner. Front faces run counter-clockwise.
struct Element {
    std::array<std::uint32_t, 3> vertices;
    int part;
};

/// An element in the world.
struct PlacedElement : Element {
    std::array<glm::dvec3, 3> corners;

    /// As long as twice the area. Zero for a triangle so thin that rounding by `noise` could turn it over.
    glm::dvec3 normal(double noise) const;
    double perimeter() const;
};

/// Primitives, each at a place in the world.
class Surface {
public:
    struct Part {
        const Primitive* primitive;
        const Array<glm::vec3>* drawnPositions;
        Affine placement;
        bool flipped;
    };

    Surface() = default;
    Surface(const Mesh& mesh, const Affine& placement) { add(mesh, placement); }

    void add(const Mesh& mesh, const Affine& placement);
    Element element(int part, std::size_t index) const;
    PlacedElement placed(const Element& element) const;
    Topology topologyOf(const Element& element) const { return parts[element.part].primitive->topology; }

    std::vector<Part> parts;
};

struct SurfaceVerdict {
    double distance = 0;  ///< The furthest that one strays from the other, as far as it was measured.
    bool atLeast = false; ///< Only boxes or samples were measured.
    bool reshaped = false;
    bool flipped = false;
    bool otherUvs = false;
    bool otherColors = false;
    bool otherNormals = false;
    std::optional<std::pair<int, int>> materials; ///< The first pair that look different.

    bool sameShape() const { return !reshaped && !flipped; }
    bool samePaint() const { return !otherUvs && !otherColors && !otherNormals && !materials; }
    void merge(const SurfaceVerdict& other);
};

SurfaceVerdict compareSurfaces(Surface before, Surface after, const Looks& looks, const Tolerance& tolerance);

/// Tight boxes can show that two surfaces differ, and by how much at least.
SurfaceVerdict compareBoxes(const Box& before, const Box& after, const Tolerance& tolerance);

/// Whether the positions and indices are the same, bit for bit.
bool sameArrays(const Mesh& a, const Mesh& b);

/// Whether two runs of memory are the same, found on all cores.
bool sameBytes(std::string_view a, std::string_view b);

} // namespace cgscene::comparison
