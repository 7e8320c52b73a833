#include "pose.h"

#include <algorithm>

namespace cgscene {
namespace {

glm::dquat rotationOf(const auto* xyzw) {
    return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

} // namespace

Sampler::Sampler(const Channel& channel)
    : m_channel(channel), m_stride(channel.values.size() / channel.times.size()),
      m_value(channel.interpolation == Channel::Interpolation::CubicSpline ? m_stride / 3 : m_stride) {}

void Sampler::seek(float time) {
    const Array<float>& times = m_channel.times;
    const auto hasPassed = [&](std::size_t key) { return key < times.size() && times[key] <= time; };
    m_next += hasPassed(m_next);
    if (hasPassed(m_next) || (m_next > 0 && !hasPassed(m_next - 1)))
        m_next = std::ranges::upper_bound(times, time) - times.begin();
}

std::span<const double> Sampler::at(double time) {
    const bool spline = m_channel.interpolation == Channel::Interpolation::CubicSpline;
    const Array<float>& times = m_channel.times;
    const std::size_t width = m_value.size();
    const auto valueAt = [&](std::size_t key) {
        return m_channel.values.data() + key * m_stride + (spline ? width : 0);
    };

    // In the keys' own precision, so that asking for a key's time gives that key.
    seek(float(time));
    const float* from = valueAt(m_next == 0 ? 0 : m_next - 1);
    if (m_next == 0 || m_next == times.size() || m_channel.interpolation == Channel::Interpolation::Step ||
        time == times[m_next - 1]) {
        std::copy_n(from, width, m_value.begin());
        return m_value;
    }

    const float* to = valueAt(m_next);
    const double span = double(times[m_next]) - times[m_next - 1];
    const double t = std::clamp((time - times[m_next - 1]) / span, 0.0, 1.0), u = 1 - t;
    if (!spline && m_channel.property == Channel::Property::Rotation) {
        const glm::dquat q = glm::slerp(rotationOf(from), rotationOf(to), t);
        return m_value = {q.x, q.y, q.z, q.w};
    }
    for (std::size_t i = 0; i < width; ++i) {
        m_value[i] = spline ? u * u * ((1 + 2 * t) * from[i] + t * span * from[width + i]) +
                                  t * t * ((1 + 2 * u) * to[i] - u * span * (to - width)[i])
                            : u * from[i] + t * to[i];
    }
    return m_value;
}

void Sampler::apply(double time, Trs& parts) {
    const std::span<const double> value = at(time);
    if (m_channel.property == Channel::Property::Rotation)
        parts.rotation = rotationOf(value.data());
    else if (m_channel.property == Channel::Property::Scale)
        parts.scale = {value[0], value[1], value[2]};
    else
        parts.translation = {value[0], value[1], value[2]};
}

std::vector<double> sample(const Channel& channel, double time) {
    Sampler sampler(channel);
    const std::span<const double> value = sampler.at(time);
    return {value.begin(), value.end()};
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
            Sampler(channel).apply(time, parts);
            scene.locals.edit()[channel.node] = parts;
        }
    }
    return scene;
}

} // namespace cgscene
