#pragma once

#include "geometry.h"

#include <cstdint>

// Compiles a function, with all that it calls, for AVX2 as well, and picks at run time. Without FMA, so that every
// processor gives the same digits.
#if defined(__x86_64__) && !defined(__clang__)
#define CGSCENE_WIDE [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define CGSCENE_WIDE [[gnu::flatten]]
#endif

// Vectors are only passed between functions that are inlined.
#pragma GCC diagnostic ignored "-Wpsabi"

/// `compose` and `transformBox` with x, y and z side by side in one register, for the evaluator's loop over all nodes.
namespace cgscene::lanes {

using Vector = double __attribute__((vector_size(32)));
using Mask = std::int64_t __attribute__((vector_size(32)));

inline Vector load(const glm::dvec3& v) {
    return Vector{v.x, v.y, v.z, 0};
}

inline void store(const Vector& v, glm::dvec3& to) {
    to = {v[0], v[1], v[2]};
}

/// Set in the lanes that are beyond the limit, or NaN.
inline Mask beyond(const Vector& v, double limit) {
    return ~((v <= limit) & (v >= -limit));
}

inline bool any(const Mask& mask) {
    return (mask[0] | mask[1] | mask[2]) != 0;
}

struct Bounds {
    Vector min, max;
};

struct Matrix {
    Vector x, y, z, origin;

    static Matrix of(const Affine& m) { return {load(m[0]), load(m[1]), load(m[2]), load(m[3])}; }

    Vector turned(const glm::dvec3& v) const { return x * v.x + y * v.y + z * v.z; }
    Matrix operator*(const Affine& m) const {
        return {turned(m[0]), turned(m[1]), turned(m[2]), turned(m[3]) + origin};
    }

    /// The box must not be empty.
    Bounds around(const Box& box) const {
        const auto along = [](const Vector& a, const Vector& b) { return Bounds{a < b ? a : b, a > b ? a : b}; };
        const Bounds u = along(x * box.min.x, x * box.max.x), v = along(y * box.min.y, y * box.max.y),
                     w = along(z * box.min.z, z * box.max.z);
        return {u.min + v.min + w.min + origin, u.max + v.max + w.max + origin};
    }

    void storeTo(Affine& m) const {
        store(x, m[0]);
        store(y, m[1]);
        store(z, m[2]);
        store(origin, m[3]);
    }
};

} // namespace cgscene::lanes
