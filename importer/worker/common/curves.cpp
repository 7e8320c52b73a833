#include "curves.h"

#include "scene/parallel.h"

#include <algorithm>

namespace cgscene::worker {
namespace {

double bezier(double a, double b, double c, double d, double s) {
    const double r = 1 - s;
    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

double bezierAt(const Key& from, const Key& to, double share) {
    const double span = double(to.time) - from.time;
    const double first = std::clamp(from.leaving.x / span, 0.0, 1.0);
    const double second = std::clamp(1 + from.arriving.x / span, 0.0, 1.0);
    double parameter = share;
    // With handles at the thirds, time runs evenly along the curve. Otherwise it is found by halving.
    if (std::abs(first - 1.0 / 3) + std::abs(second - 2.0 / 3) > 1e-3) {
        parameter = 0.5;
        for (int step = 2; step < 24; ++step)
            parameter += std::ldexp(bezier(0, first, second, 1, parameter) < share ? 1 : -1, -step);
    }
    return bezier(from.value, from.value + from.leaving.y, to.value + from.arriving.y, to.value, parameter);
}

Array<float> ordered(std::vector<float> times) {
    if (!std::ranges::is_sorted(times))
        std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

template <class Vector>
bool isClose(const Vector& a, const Vector& b) {
    return glm::length(a - b) <= 1e-6F * std::max(glm::length(a), glm::length(b));
}

/// One that holds still keeps only its first and last key.
template <class Vector>
Channel channelOf(int node, Channel::Property property, Array<float> times, std::vector<Vector> values) {
    if (values.size() > 2 &&
        std::ranges::all_of(values, [&](const Vector& value) { return isClose(value, values.front()); })) {
        values = {values.front(), values.front()};
        times = {times[0], times[times.size() - 1]};
    }
    return {.node = node,
            .property = property,
            .times = std::move(times),
            .values = Array<Vector>(std::move(values)).template as<float>()};
}

glm::vec4 xyzw(const glm::dquat& q) {
    return {q.x, q.y, q.z, q.w};
}

bool staysAtRest(const Channel& channel, const Scene& scene) {
    if (channel.property == Channel::Property::Weights || channel.times.size() > 2)
        return false;
    const auto staysAt = [&]<class Vector>(const Vector& rest) {
        return std::ranges::all_of(channel.values.as<Vector>(), [&](const Vector& key) { return isClose(key, rest); });
    };
    const Trs rest = scene.locals[channel.node].parts();
    if (channel.property == Channel::Property::Rotation)
        return staysAt(xyzw(rest.rotation)) || staysAt(xyzw(-rest.rotation));
    return staysAt(glm::vec3(channel.property == Channel::Property::Scale ? rest.scale : rest.translation));
}

} // namespace

Curve::Curve(std::vector<Key> keys) : m_keys(std::move(keys)) {
    std::erase_if(m_keys, [](const Key& key) { return !std::isfinite(key.time) || !std::isfinite(key.value); });
    if (!std::ranges::is_sorted(m_keys, {}, &Key::time))
        std::ranges::stable_sort(m_keys, {}, &Key::time);
}

std::vector<Key>::const_iterator Curve::keyAfter(double time) const {
    // Long curves are mostly baked, with a key for each frame.
    const double first = m_keys.front().time, last = m_keys.back().time;
    if (time >= first && time < last) {
        const auto nearest = m_keys.begin() + std::lrint((time - first) / (last - first) * (m_keys.size() - 1));
        const auto next = nearest + (nearest->time <= time);
        if (next[-1].time <= time && time < next->time)
            return next;
    }
    return std::ranges::upper_bound(m_keys, time, {}, &Key::time);
}

double Curve::at(double time) const {
    const auto next = keyAfter(time);
    if (next == m_keys.begin())
        return next->value;
    const Key& key = next[-1];
    if (next == m_keys.end() || key.shape == Key::Shape::Step || time == key.time)
        return key.value;
    const double share = (time - key.time) / (double(next->time) - key.time);
    return key.shape == Key::Shape::Bezier ? bezierAt(key, *next, share) : std::lerp(key.value, next->value, share);
}

void Curve::addTimes(std::vector<float>& times, double mostChange) const {
    const std::vector<float> own = sampleTimes(mostChange);
    if (own == times)
        return;
    std::vector<float> all;
    all.reserve(std::max(times.size(), own.size()) + 1);
    std::ranges::set_union(times, own, std::back_inserter(all));
    times = std::move(all);
}

std::vector<float> Curve::sampleTimes(double mostChange) const {
    std::vector<float> times;
    times.reserve(m_keys.size());
    constexpr double samplesPerSecond = 30, mostForShape = 64, mostForChange = 720;
    for (std::size_t i = 0; i < m_keys.size(); ++i) {
        const Key& key = m_keys[i];
        times.push_back(key.time);
        if (i + 1 == m_keys.size())
            break;
        const Key& next = m_keys[i + 1];
        const double change = std::abs(next.value - key.value), span = double(next.time) - key.time;
        if (key.shape == Key::Shape::Step) {
            if (change > 0 && span > 0)
                times.push_back(std::nextafter(next.time, key.time));
            continue;
        }
        const bool bends = key.shape == Key::Shape::Bezier && (change > 0 || key.leaving.y != 0 || key.arriving.y != 0);
        if (!bends && change <= mostChange)
            continue;
        const int pieces = std::ceil(std::max(std::min(change / mostChange, mostForChange),
                                              bends ? std::min(span * samplesPerSecond - 0.3, mostForShape) : 0));
        for (int piece = 1; piece < pieces; ++piece)
            times.push_back(key.time + span * piece / pieces);
    }
    return times;
}

std::vector<Channel> sampleTransform(int node, std::vector<float> times,
                                     const std::function<Trs(double time)>& transformAt) {
    if (times.empty())
        return {};
    const Array<float> keys = ordered(std::move(times));
    std::vector<glm::vec3> translations, scales;
    std::vector<glm::vec4> rotations;
    translations.reserve(keys.size());
    rotations.reserve(keys.size());
    scales.reserve(keys.size());
    glm::dquat previous(1, 0, 0, 0);
    for (const float time : keys) {
        const Trs parts = transformAt(time);
        previous = glm::dot(parts.rotation, previous) < 0 ? -parts.rotation : parts.rotation;
        translations.emplace_back(parts.translation);
        rotations.push_back(xyzw(previous));
        scales.emplace_back(parts.scale);
    }
    using enum Channel::Property;
    return {channelOf(node, Translation, keys, std::move(translations)),
            channelOf(node, Rotation, keys, std::move(rotations)), channelOf(node, Scale, keys, std::move(scales))};
}

Channel sampleWeights(int node, std::vector<float> times, std::span<const Curve> curves,
                      std::span<const float> defaults) {
    Channel channel{.node = node, .property = Channel::Property::Weights, .times = ordered(std::move(times))};
    std::vector<float> values;
    for (const float time : channel.times) {
        for (std::size_t target = 0; target < defaults.size(); ++target)
            values.push_back(target < curves.size() && !curves[target].empty() ? curves[target].at(time)
                                                                               : defaults[target]);
    }
    channel.values = std::move(values);
    return channel;
}

std::vector<Channel> channelsOfAll(std::size_t count,
                                   const std::function<std::vector<Channel>(std::size_t)>& channelsOf) {
    std::vector<std::vector<Channel>> each(count);
    parallelFor(count, 4, [&](std::size_t begin, std::size_t end) {
        for (std::size_t item = begin; item < end; ++item)
            each[item] = channelsOf(item);
    });
    std::vector<Channel> channels;
    for (std::vector<Channel>& own : each)
        std::ranges::move(own, std::back_inserter(channels));
    return channels;
}

void addClip(Scene& scene, std::string name, std::vector<Channel> channels) {
    Animation clip{std::move(name)};
    Animation longestAtRest;
    for (Channel& channel : channels) {
        if (channel.times.empty())
            continue;
        if (!staysAtRest(channel, scene))
            clip.channels.push_back(std::move(channel));
        else if (!isSheared(scene.locals[channel.node].affine()) &&
                 (longestAtRest.channels.empty() || std::ranges::max(channel.times) > longestAtRest.duration()))
            longestAtRest.channels = {std::move(channel)};
    }
    if (!longestAtRest.channels.empty() && (clip.channels.empty() || longestAtRest.duration() > clip.duration()))
        clip.channels.push_back(longestAtRest.channels.front());
    if (!clip.channels.empty())
        append(scene.animations, std::move(clip));
}

} // namespace cgscene::worker
