#include "geometry.h"

#include "parallel.h"

#include <glm/matrix.hpp>

#include <mutex>

namespace cgscene {

bool isSingular(const Affine& m) {
    return !(std::abs(determinant(m)) > 1e-12 * glm::length(m[0]) * glm::length(m[1]) * glm::length(m[2]));
}

bool isSheared(const Affine& m) {
    // Loose enough for a rotation that was stored in single precision.
    const auto slanted = [](const glm::dvec3& a, const glm::dvec3& b) {
        const double dot = glm::dot(a, b);
        return dot * dot > 1e-12 * glm::dot(a, a) * glm::dot(b, b);
    };
    return slanted(m[0], m[1]) || slanted(m[1], m[2]) || slanted(m[2], m[0]);
}

Affine inverse(const Affine& m) {
    const glm::dmat3 linear = glm::inverse(glm::dmat3(m));
    return {linear[0], linear[1], linear[2], -(linear * m[3])};
}

Box boxAround(const Affine& m, std::span<const glm::vec3> points) {
    const auto around = [&](std::size_t begin, std::size_t end) {
        Box box;
        for (std::size_t i = begin; i < end; ++i)
            box.add(transformPoint(m, points[i]));
        return box;
    };
    constexpr std::size_t grain = 100'000;
    if (points.size() <= grain)
        return around(0, points.size());
    Box all;
    std::mutex mutex;
    parallelFor(points.size(), grain, [&](std::size_t begin, std::size_t end) {
        const Box part = around(begin, end);
        const std::lock_guard lock(mutex);
        all.add(part);
    });
    return all;
}

} // namespace cgscene
