#include "lines.h"

#include "scene/pose.h"

#include <algorithm>

namespace cgscene::fbxwriter {
namespace {

using Property = Channel::Property;

/// Keys may come this close, in seconds. A step becomes a ramp this long.
constexpr double shortestStep = 1e-4;

/// Of the angles that give the same rotation, those nearest to `previous`, so that straight lines between keys turn
/// the short way.
glm::dvec3 nearestAngles(const glm::dvec3& angles, const glm::dvec3& previous) {
    if (glm::distance(angles, previous) < 90)
        return angles;
    const auto unwound = [&](const glm::dvec3& a) { return a + 360.0 * glm::round((previous - a) / 360.0); };
    const glm::dvec3 first = unwound(angles), second = unwound({angles.x + 180, 180 - angles.y, angles.z + 180});
    return glm::distance(first, previous) <= glm::distance(second, previous) ? first : second;
}

/// How far a line may stray from a spline, in the units of the keys.
double allowedError(const Layout& layout, const Channel& channel) {
    if (channel.property == Property::Weights)
        return 0.02;
    const auto magnitude = [](float value) { return std::abs(value); };
    if (channel.property == Property::Scale)
        return 1e-4 * std::min(magnitude(std::ranges::max(channel.values, {}, magnitude)), 1.0F);
    // A tenth of a millimetre in the world, and less in a scene of under a metre.
    const Box& box = layout.evaluation.sceneBox();
    const Affine parent = layout.worldInFile(layout.scene.parents[channel.node]);
    const double stretch = std::max({glm::length(parent[0]), glm::length(parent[1]), glm::length(parent[2])});
    return 1e-4 * (box.empty() ? 1 : std::min(glm::length(box.size()), 1.0)) / (stretch > 0 ? stretch : 1);
}

class Linearizer {
public:
    Linearizer(const Layout& layout, const Channel& channel)
        : m_layout(layout), m_channel(channel), m_sampler(channel), m_allowed(allowedError(layout, channel)),
          m_hasFileAxes(layout.axes(channel.node) != glm::dmat3(1) ||
                        layout.axes(layout.scene.parents[channel.node]) != glm::dmat3(1)) {
        m_lines.width = channel.property == Property::Weights ? m_sampler.at(0).size() : 3;
    }

    Lines run() {
        const Array<float>& times = m_channel.times;
        const bool steps = m_channel.interpolation == Channel::Interpolation::Step;
        addKey(times[0]);
        for (std::size_t i = 1; i < times.size(); ++i) {
            const double last = m_lines.times.back(), span = times[i] - last;
            if (span <= 0)
                continue;
            // Two keys at one time are a jump.
            const bool jumps = steps || (i + 1 < times.size() && times[i + 1] == times[i]);
            // Late in a long clip, single precision needs a longer ramp to tell its ends apart.
            const double end = times[i] - (jumps ? std::min(std::max(shortestStep, 2e-7 * times[i]), span / 2) : 0);
            if (steps) {
                addKey(last);
                m_lines.times.back() = end;
            } else {
                follow(end, 0);
            }
            if (jumps)
                addKey(times[i]);
        }
        return std::move(m_lines);
    }

private:
    bool isRotation() const { return m_channel.property == Property::Rotation; }
    bool isSpline() const { return m_channel.interpolation == Channel::Interpolation::CubicSpline; }
    /// Counts back from the last key, which is 0.
    const double* valuesOf(std::size_t back) const {
        return m_lines.values.data() + m_lines.values.size() - (back + 1) * m_lines.width;
    }
    glm::dvec3 anglesOf(std::size_t back) const { return {valuesOf(back)[0], valuesOf(back)[1], valuesOf(back)[2]}; }

    Trs partsAt(double time) {
        Trs parts;
        m_sampler.apply(time, parts);
        return m_hasFileAxes ? m_layout.inFileAxes(m_channel.node, parts) : parts;
    }

    void addKey(double time) {
        if (m_channel.property == Property::Weights) {
            for (const double weight : m_sampler.at(time))
                m_lines.values.push_back(100 * weight);
        } else {
            const Trs parts = partsAt(time);
            glm::dvec3 value = m_channel.property == Property::Scale ? parts.scale : parts.translation;
            if (isRotation()) {
                value = degreesFromRotation(parts.rotation);
                value = m_lines.times.empty() ? value : nearestAngles(value, anglesOf(0));
            }
            m_lines.values.insert(m_lines.values.end(), {value.x, value.y, value.z});
        }
        m_lines.times.push_back(time);
    }

    void removeKey() {
        m_lines.times.pop_back();
        m_lines.values.resize(m_lines.values.size() - m_lines.width);
    }

    /// Whether the last line is where the channel is at that share of the way.
    bool passes(double share) {
        const double time = std::lerp(m_lines.times.end()[-2], m_lines.times.back(), share);
        if (isRotation()) {
            constexpr double allowedDegrees = 0.02;
            const glm::dquat onLine = rotationFromDegrees(glm::mix(anglesOf(1), anglesOf(0), share));
            return !(std::abs(glm::dot(onLine, partsAt(time).rotation)) < std::cos(glm::radians(allowedDegrees / 2)));
        }
        addKey(time);
        bool near = true;
        for (std::size_t i = 0; i < m_lines.width; ++i)
            near &= !(std::abs(std::lerp(valuesOf(2)[i], valuesOf(1)[i], share) - valuesOf(0)[i]) > m_allowed);
        removeKey();
        return near;
    }

    bool lastLineFits() {
        constexpr double widestTurn = 90, shortArc = 10;
        const double turn = isRotation() ? glm::distance(anglesOf(1), anglesOf(0)) : 0;
        if (!isSpline() && !(turn > shortArc))
            return turn == 0 || passes(0.5);
        // Off the middle, where an S-shaped curve would cross the line.
        return !(turn > widestTurn) && passes(0.3) && passes(0.7);
    }

    void follow(double time, int depth) {
        constexpr int deepest = 9;
        const double start = m_lines.times.back();
        addKey(time);
        if (depth == deepest || time - start < 2 * shortestStep || lastLineFits())
            return;
        removeKey();
        follow((start + time) / 2, depth + 1);
        follow(time, depth + 1);
    }

    const Layout& m_layout;
    const Channel& m_channel;
    Sampler m_sampler;
    double m_allowed;
    bool m_hasFileAxes;
    Lines m_lines;
};

} // namespace

Lines linesOf(const Layout& layout, const Channel& channel) {
    return Linearizer(layout, channel).run();
}

} // namespace cgscene::fbxwriter
