#pragma once

#include <algorithm>
#include <cmath>

/// Formats from before physically based shading describe a highlight by an exponent. These map it to roughness as
/// Blender does, so that a material survives a trip through it. `glossiest` is the exponent of a mirror.
namespace cgscene {

inline double exponentFromRoughness(double roughness, double glossiest) {
    return glossiest * (1 - roughness) * (1 - roughness);
}

inline float roughnessFromExponent(double exponent, double glossiest) {
    return float(1 - std::sqrt(std::clamp(exponent / glossiest, 0.0, 1.0)));
}

} // namespace cgscene
