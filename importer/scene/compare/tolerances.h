#pragma once

#include "scene/evaluation.h"

#include <optional>

namespace cgscene::comparison {

struct Tolerance {
    double distance; ///< What counts as the same place.
    double noise;    ///< What rounding alone can cause; at most `distance`.
};

/// How near two things must be at each node of the second scene to count as the same.
class Tolerances {
public:
    Tolerances(const Evaluation& before, const Evaluation& after, std::optional<double> given);

    Tolerance at(int node) const;
    Tolerance overall() const;
    double sceneSize() const { return m_sceneSize; }

private:
    Tolerance of(double size, double rounding) const;

    const Evaluation& m_after;
    std::optional<double> m_given;
    double m_sceneSize = 0;
    double m_mostRounding = 0;
    std::vector<float> m_rounding;
};

/// The length of the diagonal; 0 for an empty box.
double sizeOf(const Box& box);

/// The largest magnitude of a component.
double largest(const glm::dvec3& v);

/// The length of the longest axis.
double longestAxis(const glm::dmat3& axes);

/// The furthest that a point of the box ends up from itself under the two maps.
double displacement(const Affine& a, const Affine& b, const Box& box);

} // namespace cgscene::comparison
