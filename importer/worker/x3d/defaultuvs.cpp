#include "defaultuvs.h"

#include "formats/flat/weld.h"

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <array>

namespace cgscene::x3d {
namespace {

glm::vec2 defaultUv(std::string_view kind, const Box& box, const glm::dvec3& point, const glm::dvec3& faceNormal,
                    const glm::dvec3& faceMiddle) {
    const glm::dvec3 size = glm::max(box.size(), 1e-30), share = (point - box.min) / size;
    const int facing = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(faceNormal[axis]); });
    const auto along = [&](int axis, bool forward) { return forward ? share[axis] : 1 - share[axis]; };
    const bool isRound = kind == "Sphere" || kind == "Cone" || kind == "Cylinder";
    const bool isCap = kind != "Sphere" && std::abs(faceNormal.y) > 0.9999 * glm::length(faceNormal);
    if ((kind == "Box" && facing == 1) || (isRound && isCap))
        return {share.x, along(2, faceMiddle.y > 0)};
    if (kind == "Box")
        return {along(2 - facing, (faceMiddle[facing] > 0) == (facing == 2)), 1 - share.y};
    if (isRound) {
        // From the back, counter-clockwise. Measured from the face's middle, so that no face spans the seam.
        const double middle = std::atan2(faceMiddle.x, faceMiddle.z), tau = 2 * glm::pi<double>();
        const double turn =
            point.x == 0 && point.z == 0 ? 0 : std::remainder(std::atan2(point.x, point.z) - middle, tau);
        return {0.5 + (middle + turn) / tau,
                kind == "Sphere" ? std::acos(std::clamp(2 * share.y - 1, -1.0, 1.0)) / glm::pi<double>() : 1 - share.y};
    }
    if (kind == "ElevationGrid")
        return {share.x, 1 - share.z};
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, std::greater(), [&](int axis) { return size[axis]; });
    return {share[axes[0]], 1 - share[axes[1]] * size[axes[1]] / size[axes[0]]};
}

} // namespace

Primitive withDefaultUvs(const Primitive& source, std::string_view kind) {
    Primitive primitive = withVertices(source, source.indices);
    primitive.indices = sequentialIndices(source.indices.size());
    const Array<glm::vec3>& corners = primitive.positions;
    const Box box = boxAround(Affine(1), corners);
    Buffer<glm::vec2> uvs(corners.size());
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const glm::vec3* face = &corners[corner - corner % 3];
        uvs[corner] = defaultUv(kind, box, corners[corner], glm::cross(face[1] - face[0], face[2] - face[0]),
                                (face[0] + face[1] + face[2]) / 3.F);
    }
    primitive.uvs = {std::move(uvs)};
    return welded(std::move(primitive));
}

} // namespace cgscene::x3d
