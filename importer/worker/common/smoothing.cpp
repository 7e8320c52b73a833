#include "smoothing.h"

#include "assembler.h"
#include "formats/flat/weld.h"
#include "scene/hierarchy.h"
#include "scene/parallel.h"

#include <glm/gtc/constants.hpp>

namespace cgscene::worker {
namespace {

constexpr std::size_t grain = 1 << 13;

struct Facet {
    glm::vec3 normal; ///< Zero without area.
    glm::vec3 angles;
};

Buffer<Facet> facetsOf(const Primitive& triangles) {
    Buffer<Facet> facets(triangles.elementCount());
    parallelFor(facets.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t face = begin; face < end; ++face) {
            const auto at = [&](int corner) {
                return glm::dvec3(triangles.positions[triangles.indices[3 * face + corner]]);
            };
            const glm::dvec3 ab = at(1) - at(0), ac = at(2) - at(0), across = glm::cross(ab, ac);
            const double area = glm::length(across);
            if (!(area > 0)) {
                facets[face] = {glm::vec3(0), glm::vec3(0)};
                continue;
            }
            const auto angle = [&](double dot) { return glm::half_pi<float>() - std::atan(float(dot / area)); };
            const float a = angle(glm::dot(ab, ac)), b = angle(glm::dot(ab, ab - ac));
            facets[face] = {across / area, {a, b, glm::pi<float>() - a - b}};
        }
    });
    return facets;
}

} // namespace

Array<glm::vec3> cornerNormals(const Primitive& triangles, double creaseAngle, std::span<const std::uint32_t> groups) {
    const Buffer<Facet> facets = facetsOf(triangles);
    const Welding points = findDuplicates({.positions = triangles.positions});
    Buffer<Link> owners(triangles.indices.size());
    for (int corner = 0; corner < std::ssize(owners); ++corner)
        owners[corner] = {int(points.numbers[triangles.indices[corner]]), corner};
    const ChildLists cornersOfPoints(points.firsts.size(), owners);

    const auto leastCosine = float(std::cos(std::min(creaseAngle, glm::pi<double>())) - 1e-6);
    const auto joins = [&](int face, int other) {
        return (groups.empty() || (groups[face] & groups[other]) != 0) &&
               glm::dot(facets[face].normal, facets[other].normal) >= leastCosine;
    };
    // The cost is quadratic in the faces at a point, so the hub of a large fan stays flat.
    constexpr std::size_t mostFaces = 512;
    Buffer<glm::vec3> normals(triangles.indices.size());
    parallelFor(points.firsts.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t point = begin; point < end; ++point) {
            const std::span<const int> around = cornersOfPoints.of(point);
            for (const int corner : around) {
                glm::vec3 sum(0);
                for (const int other : around.first(around.size() <= mostFaces ? around.size() : 0)) {
                    if (joins(corner / 3, other / 3))
                        sum += facets[other / 3].normal * facets[other / 3].angles[other % 3];
                }
                normals[corner] = glm::dot(sum, sum) > 1e-12F ? glm::normalize(sum) : facets[corner / 3].normal;
            }
        }
    });
    return normals;
}

Primitive smoothed(const Primitive& primitive, double creaseAngle) {
    if (primitive.topology != Topology::Triangles || primitive.indices.empty())
        return primitive;
    Assembler assembler({}, primitive);
    assembler.setCorners({{primitive.indices.as<std::int32_t>()}, {cornerNormals(primitive, creaseAngle)}});
    assembler.addFaces(primitive.elementCount(), 3);
    std::vector<Primitive> result;
    assembler.finish(primitive.material, result);
    return result.front();
}

} // namespace cgscene::worker
