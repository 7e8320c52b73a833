#pragma once

#include "geometry.h"

#include <array>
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

/// A matrix for the functions of geometry.h with x, y and z side by side in one register, for the evaluator's loop over
/// all nodes.
namespace cgscene::lanes {

using Mask = std::int64_t __attribute__((vector_size(32)));

inline bool any(const Mask& mask) {
    return (mask[0] | mask[1] | mask[2]) != 0;
}

struct Column {
    using Values = double __attribute__((vector_size(32)));
    Values xyz;

    static Column of(const glm::dvec3& v) { return {Values{v.x, v.y, v.z, 0}}; }
    glm::dvec3 plain() const { return {xyz[0], xyz[1], xyz[2]}; }
    /// Set in the lanes that are beyond the limit, or NaN.
    Mask beyond(double limit) const { return ~((xyz <= limit) & (xyz >= -limit)); }

    Column operator*(double factor) const { return {xyz * factor}; }
    Column operator+(const Column& other) const { return {xyz + other.xyz}; }
    friend Column min(const Column& a, const Column& b) { return {a.xyz < b.xyz ? a.xyz : b.xyz}; }
    friend Column max(const Column& a, const Column& b) { return {a.xyz > b.xyz ? a.xyz : b.xyz}; }
};

using Matrix = std::array<Column, 4>;

inline Matrix load(const Affine& m) {
    return {Column::of(m[0]), Column::of(m[1]), Column::of(m[2]), Column::of(m[3])};
}

inline void store(const Matrix& m, Affine& to) {
    to[0] = m[0].plain();
    to[1] = m[1].plain();
    to[2] = m[2].plain();
    to[3] = m[3].plain();
}

} // namespace cgscene::lanes
