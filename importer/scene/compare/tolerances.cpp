#include "tolerances.h"

#include <algorithm>

namespace cgscene::comparison {

Tolerances::Tolerances(const Evaluation& before, const Evaluation& after, std::optional<double> given)
    : m_after(after), m_given(given), m_rounding(after.nodeCount()) {
    // Every level of the hierarchy adds the rounding of the largest coordinate that it went through.
    std::vector<std::pair<float, int>> reachAndDepth(after.nodeCount());
    Box origins;
    for (const int node : after.order()) {
        const int parent = after.scene().parents[node];
        auto [reach, depth] = parent < 0 ? std::pair(0.0F, -1) : reachAndDepth[parent];
        reach = std::max(reach, float(largest(after.world(node)[3])));
        reachAndDepth[node] = {reach, ++depth};
        if (const Box& box = after.instanceBox(node); !box.empty())
            reach = std::max({reach, float(largest(box.min)), float(largest(box.max))});
        m_rounding[node] = reach * (2e-6F + 2e-7F * float(depth));
        m_mostRounding = std::max<double>(m_mostRounding, m_rounding[node]);
        origins.add(after.world(node)[3]);
    }
    m_sceneSize = std::max(sizeOf(before.sceneBox()), sizeOf(after.sceneBox()));
    if (m_sceneSize == 0)
        m_sceneSize = std::max(sizeOf(origins), 1.0);
}

Tolerance Tolerances::of(double size, double rounding) const {
    // Being far from the origin is no licence to drift visibly: map coordinates need more than single precision.
    constexpr double mapRounding = 0.6, sixDecimals = 2e-6, negligible = 1e-15;
    const double most =
        std::min(1e-3 * m_sceneSize, rounding > mapRounding ? 0.02 + 1e-3 * size : rounding + sixDecimals);
    const double noise = 1e-5 * size + std::max({most, 1e-8 * rounding, negligible});
    if (!m_given)
        return {noise, noise};
    const double distance = std::max(*m_given, 1e-7 * noise);
    return {distance, std::min(distance, noise)};
}

Tolerance Tolerances::at(int node) const {
    return of(sizeOf(m_after.instanceBox(node)), m_rounding[node]);
}

Tolerance Tolerances::overall() const {
    return of(0.1 * m_sceneSize, m_mostRounding);
}

double sizeOf(const Box& box) {
    return box.empty() ? 0 : glm::length(box.size());
}

double largest(const glm::dvec3& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

double longestAxis(const glm::dmat3& axes) {
    return std::sqrt(std::max({glm::dot(axes[0], axes[0]), glm::dot(axes[1], axes[1]), glm::dot(axes[2], axes[2])}));
}

double displacement(const Affine& a, const Affine& b, const Box& box) {
    if (a == b || box.empty())
        return 0;
    const Affine apart = a - b;
    double squared = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 offset = transformPoint(apart, box.corner(corner));
        squared = std::max(squared, glm::dot(offset, offset));
    }
    return std::sqrt(squared);
}

} // namespace cgscene::comparison
