#include "shear.h"

namespace cgscene {

// One-sided Jacobi (Hestenes, 1958): turn pairs of columns until all are at right angles.
ShearSplit splitShear(const Affine& m) {
    Affine outer = m;
    glm::dmat3 turns(1);
    for (int step = 0; step < 30; ++step) {
        const int a = step % 3, b = (a + 1) % 3;
        const double slant = 2 * glm::dot(outer[a], outer[b]);
        if (slant == 0)
            continue;
        const double angle = std::atan(slant / (glm::dot(outer[a], outer[a]) - glm::dot(outer[b], outer[b]))) / 2;
        const auto turn = [c = std::cos(angle), s = std::sin(angle)](glm::dvec3& u, glm::dvec3& v) {
            const glm::dvec3 first = c * u + s * v;
            v = c * v - s * u;
            u = first;
        };
        turn(outer[a], outer[b]);
        turn(turns[a], turns[b]);
    }
    return {decompose(outer), {.rotation = glm::conjugate(glm::normalize(glm::quat_cast(turns)))}};
}

} // namespace cgscene
