#include "usable.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cgscene {
namespace {

/// Formats hold these numbers in single precision.
double positiveOr(double value, double otherwise) {
    return value > 1e-30 && value < 1e30 ? value : otherwise;
}

void keepWithin(float& value, float most, float otherwise) {
    value = std::isfinite(value) ? std::clamp(value, 0.0F, most) : otherwise;
}

} // namespace

Lens usable(Lens lens) {
    const Lens usual;
    lens.fovY = std::min(positiveOr(lens.fovY, usual.fovY), 3.14);
    lens.halfHeight = positiveOr(lens.halfHeight, usual.halfHeight);
    lens.aspect = positiveOr(lens.aspect, 0);
    lens.nearDistance = positiveOr(lens.nearDistance, lens.orthographic ? 0 : 0.001);
    if (positiveOr(lens.farDistance, 0) <= lens.nearDistance)
        lens.farDistance = lens.orthographic ? 2 * lens.nearDistance + 1e6 : 0;
    return lens;
}

Light usable(Light light) {
    for (int channel = 0; channel < 3; ++channel)
        light.color[channel] = float(positiveOr(light.color[channel], 0));
    const float excess = std::max({light.color.r, light.color.g, light.color.b, 1.0F});
    light.color /= excess;
    light.intensity = positiveOr(light.intensity * excess, 0);
    light.range = positiveOr(light.range, 0);
    light.outerAngle = std::min(positiveOr(light.outerAngle, Light().outerAngle), std::numbers::pi / 2);
    light.innerAngle = std::min(positiveOr(light.innerAngle, 0), 0.9999 * light.outerAngle);
    return light;
}

Material usable(Material material) {
    static const Material usual;
    for (int channel = 0; channel < 4; ++channel)
        keepWithin(material.baseColor[channel], 1, 1);
    for (int channel = 0; channel < 3; ++channel)
        keepWithin(material.emissive[channel], 1e6, 0);
    keepWithin(material.metallic, 1, usual.metallic);
    keepWithin(material.roughness, 1, usual.roughness);
    keepWithin(material.transmission, 1, usual.transmission);
    keepWithin(material.alphaCutoff, 2, usual.alphaCutoff);
    keepWithin(material.textures[Material::Occlusion].strength, 1, 1);
    return material;
}

} // namespace cgscene
