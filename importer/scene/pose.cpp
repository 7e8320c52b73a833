#include "pose.h"

#include <algorithm>

namespace cgscene {
namespace {

glm::dquat rotationOf(const auto* xyzw) {
    return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

} // namespace

std::vector<double> sample(const Channel& channel, double time) {
    const bool spline = channel.interpolation == Channel::Interpolation::CubicSpline;
    const std::size_t keys = channel.times.size(), stride = channel.values.size() / keys,
                      width = spline ? stride / 3 : stride;
    const auto valueAt = [&](std::size_t key) { return channel.values.data() + key * stride + (spline ? width : 0); };

    // In the keys' own precision, so that asking for a key's time gives that key.
    const std::size_t next = std::ranges::upper_bound(channel.times, float(time)) - channel.times.begin();
    const float* from = valueAt(next == 0 ? 0 : next - 1);
    std::vector<double> result(from, from + width);
    if (next == 0 || next == keys || channel.interpolation == Channel::Interpolation::Step)
        return result;

    const float* to = valueAt(next);
    const double span = double(channel.times[next]) - channel.times[next - 1];
    const double t = std::clamp((time - channel.times[next - 1]) / span, 0.0, 1.0), u = 1 - t;
    if (!spline && channel.property == Channel::Property::Rotation) {
        const glm::dquat q = glm::slerp(rotationOf(from), rotationOf(to), t);
        return {q.x, q.y, q.z, q.w};
    }
    for (std::size_t i = 0; i < width; ++i) {
        result[i] = spline ? u * u * ((1 + 2 * t) * from[i] + t * span * from[width + i]) +
                                 t * t * ((1 + 2 * u) * to[i] - u * span * (to - width)[i])
                           : u * from[i] + t * to[i];
    }
    return result;
}

void applySample(const Channel& channel, double time, Trs& parts) {
    const std::vector<double> value = sample(channel, time);
    if (channel.property == Channel::Property::Rotation)
        parts.rotation = rotationOf(value.data());
    else if (channel.property == Channel::Property::Scale)
        parts.scale = {value[0], value[1], value[2]};
    else
        parts.translation = {value[0], value[1], value[2]};
}

Scene posed(Scene scene, double time, std::span<const int> animations) {
    for (const int animation : animations) {
        for (const Channel& channel : scene.animations[animation].channels) {
            if (channel.property == Channel::Property::Weights) {
                const std::vector<double> weights = sample(channel, time);
                scene.attachments.edit()[channel.node].weights.assign(weights.begin(), weights.end());
                continue;
            }
            Trs parts = scene.locals[channel.node].parts();
            applySample(channel, time, parts);
            scene.locals.edit()[channel.node] = parts;
        }
    }
    return scene;
}

} // namespace cgscene
