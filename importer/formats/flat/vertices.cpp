#include "vertices.h"

#include "scene/parallel.h"
#include "weld.h"

#include <algorithm>

namespace cgscene {
namespace {

/// For vertices that no face with an area touches.
constexpr glm::vec3 anyNormal(0, 1, 0);

/// The sum of the normals of the triangles around each vertex.
Buffer<glm::vec3> summedNormals(const Primitive& primitive) {
    Buffer<glm::vec3> sums(primitive.positions.size(), glm::vec3(0));
    if (primitive.topology != Topology::Triangles)
        return sums;
    const auto& p = primitive.positions;
    for (const std::uint32_t* at = primitive.indices.begin(); at != primitive.indices.end(); at += 3) {
        const glm::vec3 normal = faceNormal(p[at[0]], p[at[1]], p[at[2]]);
        for (int corner = 0; corner < 3; ++corner)
            sums[at[corner]] += normal;
    }
    return sums;
}

void fillNormals(Primitive& primitive) {
    Buffer<glm::vec3> normals = summedNormals(primitive);
    for (std::size_t i = 0; i < normals.size(); ++i) {
        const bool given = !primitive.normals.empty() && primitive.normals[i] != glm::vec3(0);
        normals[i] = given ? primitive.normals[i] : unitOrZero(normals[i]);
        if (normals[i] == glm::vec3(0))
            normals[i] = anyNormal;
    }
    primitive.normals = std::move(normals);
}

} // namespace

double stepsPerMetre(const Box& box) {
    const double size = glm::length(box.size());
    return size > 0 && size < 1 ? std::pow(10, std::min(-std::floor(std::log10(size)), 15.0)) : 1;
}

glm::dvec3 localOrigin(const Box& box) {
    // From there on, neighbouring floats are a millimetre apart, or a ten-thousandth of the box.
    constexpr double farMetres = 8192, farSizes = 1024;
    if (box.empty())
        return glm::dvec3(0);
    const glm::dvec3 center = box.center(), half = box.size() / 2.0;
    const double far = half == glm::dvec3(0) ? farMetres : std::min(farMetres, farSizes * glm::length(box.size()));
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(center[axis]) + half[axis] > far && std::abs(center[axis]) >= half[axis])
            return roundedTo(stepsPerMetre(box), center);
    }
    return glm::dvec3(0);
}

Box boxOf(std::span<const glm::dvec3> positions) {
    Box box;
    for (const glm::dvec3& position : positions) {
        if (isFinite(position))
            box.add(position);
    }
    return box;
}

Array<glm::vec3> relativeTo(const glm::dvec3& origin, std::span<const glm::dvec3> positions) {
    Buffer<glm::vec3> result(positions.size());
    parallelFor(positions.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            result[i] = positions[i] - origin;
    });
    return result;
}

void mendNormals(Primitive& primitive) {
    const std::size_t zeros = std::ranges::count(primitive.normals, glm::vec3(0));
    if (zeros == primitive.normals.size())
        primitive.normals = {};
    else if (zeros > 0)
        fillNormals(primitive);
}

Primitive withNormals(const Primitive& primitive) {
    if (!primitive.normals.empty())
        return primitive;
    Primitive split = unwelded(primitive);
    fillNormals(split);
    return welded(std::move(split));
}

} // namespace cgscene
