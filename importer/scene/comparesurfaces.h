#pragma once

#include "comparelooks.h"

#include <glm/mat3x2.hpp>

/// Compares what two nodes draw. Elements that have a twin cancel, by ever dearer means: in the order of the files,
/// then in any order, then as polygons that were triangulated differently. What is left is measured.
namespace cgscene::comparison {

/// A triangle, line or point in the world. A line or point repeats its last corner. Front faces run counter-clockwise.
struct Element {
    std::array<glm::dvec3, 3> corners;
    std::array<std::uint32_t, 3> vertices;
    int part;

    /// As long as twice the area. Zero for a triangle so thin that rounding by `noise` could turn it over.
    glm::dvec3 normal(double noise) const;
    double perimeter() const;
};

/// Primitives, each at a place in the world.
class Surface {
public:
    struct Part {
        const Primitive* primitive;
        Affine placement;
        bool flipped;
    };

    void add(const Mesh& mesh, const Affine& placement);
    Element element(int part, std::size_t index) const;
    const Primitive& primitiveOf(const Element& element) const { return *parts[element.part].primitive; }

    std::vector<Part> parts;
};

struct Tolerance {
    double distance; ///< What counts as the same place.
    double noise;    ///< What rounding alone can cause; at most `distance`.
};

struct SurfaceVerdict {
    double distance = 0;  ///< The furthest that one strays from the other, as far as it was measured.
    bool atLeast = false; ///< Only boxes or samples were measured.
    bool reshaped = false;
    bool flipped = false;
    bool otherUvs = false;
    bool otherColors = false;
    std::optional<std::pair<int, int>> materials; ///< The first pair that look different.

    bool sameShape() const { return !reshaped && !flipped; }
    bool samePaint() const { return !otherUvs && !otherColors && !materials; }
    void merge(const SurfaceVerdict& other);
};

/// Compares the material, texture coordinates and colours on two surfaces. For one thread.
class Paints {
public:
    Paints(const Surface& before, const Surface& after, const Looks& looks)
        : m_before(before), m_after(after), m_looks(looks) {}

    /// Each of these adds what it finds to the verdict.
    void compareMaterials(int partBefore, int partAfter, SurfaceVerdict& verdict);
    void compareVertices(int partBefore, std::uint32_t vertexBefore, int partAfter, std::uint32_t vertexAfter,
                         SurfaceVerdict& verdict);
    /// Whether the two parts' vertices are certainly painted alike, index by index.
    bool sameArrays(int partBefore, int partAfter);

private:
    struct Side {
        const Primitive* primitive = nullptr;
        const glm::vec2* uvs = nullptr;
        glm::mat3x2 mapping{1};
        bool textured = false;
    };
    void select(int partBefore, int partAfter);

    const Surface& m_before;
    const Surface& m_after;
    const Looks& m_looks;
    std::pair<int, int> m_parts{-1, -1};
    std::array<Side, 2> m_sides;
    bool m_sameMaterial = true;
};

/// Two surfaces, and their elements that have no twin yet.
struct Leftovers {
    const Surface& before;
    const Surface& after;
    const Looks& looks;
    Tolerance tolerance;
    std::array<Buffer<Element>, 2> elements; ///< In the order of their parts.
    SurfaceVerdict verdict;
};

/// Cancels elements in any order, and polygons in any triangulation.
void cancelPatches(Leftovers& leftovers);

/// Measures how far each side's leftovers are from the other surface.
void measureLeftovers(Leftovers& leftovers);

SurfaceVerdict compareSurfaces(Surface before, Surface after, const Looks& looks, const Tolerance& tolerance);

/// Tight boxes can show that two surfaces differ, and by how much at least.
SurfaceVerdict compareBoxes(const Box& before, const Box& after, const Tolerance& tolerance);

/// Whether the positions and indices are the same, bit for bit.
bool sameArrays(const Mesh& a, const Mesh& b);

/// For meshes with `sameArrays`.
SurfaceVerdict comparePaint(const Mesh& before, const Mesh& after, const Looks& looks);

/// The furthest that a point of the box ends up from itself under the two maps.
double displacement(const Affine& a, const Affine& b, const Box& box);

} // namespace cgscene::comparison
