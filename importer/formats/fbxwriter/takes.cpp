#include "layout.h"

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
    const auto unwound = [&](const glm::dvec3& a) { return a + 360.0 * glm::round((previous - a) / 360.0); };
    const glm::dvec3 first = unwound(angles), second = unwound({angles.x + 180, 180 - angles.y, angles.z + 180});
    return glm::distance(first, previous) <= glm::distance(second, previous) ? first : second;
}

struct Key {
    double time;
    std::vector<double> values;
};

/// Turns a channel into straight lines between FBX's values, which is all that most programs read: rotations become
/// angles, and keys are added until the lines follow arcs, splines and steps.
class Linearizer {
public:
    Linearizer(const Layout& layout, const Channel& channel)
        : m_layout(layout), m_channel(channel), m_allowed(allowedError()) {}

    std::vector<Key> keys() {
        const Array<float>& times = m_channel.times;
        m_keys = {keyAt(times[0])};
        for (std::size_t i = 1; i < times.size(); ++i) {
            const double last = m_keys.back().time, span = times[i] - last;
            if (span <= 0)
                continue;
            const bool steps = m_channel.interpolation == Channel::Interpolation::Step;
            // Two keys at one time are a jump.
            const bool jumps = steps || (i + 1 < times.size() && times[i + 1] == times[i]);
            // Late in a long clip, single precision needs a longer ramp to tell its ends apart.
            const double ramp = std::min(std::max(shortestStep, 2e-7 * times[i]), span / 2);
            const double end = jumps ? times[i] - ramp : times[i];
            if (steps)
                m_keys.push_back({end, m_keys.back().values});
            else if (isStraight())
                m_keys.push_back(keyAt(end));
            else
                follow(end, 0);
            if (jumps)
                m_keys.push_back(keyAt(times[i]));
        }
        return std::move(m_keys);
    }

private:
    bool isRotation() const { return m_channel.property == Property::Rotation; }
    bool isStraight() const { return m_channel.interpolation == Channel::Interpolation::Linear && !isRotation(); }

    /// How far a line may stray from a spline, in the units of the keys.
    double allowedError() const {
        if (m_channel.property == Property::Weights)
            return 0.02;
        const auto magnitude = [](float value) { return std::abs(value); };
        if (m_channel.property == Property::Scale)
            return 1e-4 * std::min(magnitude(std::ranges::max(m_channel.values, {}, magnitude)), 1.0F);
        // A tenth of a millimetre in the world, and less in a scene of under a metre.
        const Box& box = m_layout.evaluation.sceneBox();
        const Affine parent = m_layout.worldInFile(m_layout.scene.parents[m_channel.node]);
        const double stretch = std::max({glm::length(parent[0]), glm::length(parent[1]), glm::length(parent[2])});
        return 1e-4 * (box.empty() ? 1 : std::min(glm::length(box.size()), 1.0)) / (stretch > 0 ? stretch : 1);
    }

    Key keyAt(double time) const {
        std::vector<double> v = sample(m_channel, time);
        if (m_channel.property == Property::Weights) {
            for (double& weight : v)
                weight *= 100;
            return {time, std::move(v)};
        }
        const glm::dvec3 vector(v[0], v[1], v[2]);
        const Trs parts =
            m_layout.inFileAxes(m_channel.node, isRotation() ? Trs{.rotation = {v[3], vector}}
                                                             : Trs{.translation = vector, .scale = vector});
        glm::dvec3 value = m_channel.property == Property::Scale ? parts.scale : parts.translation;
        if (isRotation()) {
            value = degreesFromRotation(parts.rotation);
            value = m_keys.empty() ? value : nearestAngles(value, vectorOf(m_keys.back()));
        }
        return {time, {value.x, value.y, value.z}};
    }

    static glm::dvec3 vectorOf(const Key& key) { return {key.values[0], key.values[1], key.values[2]}; }

    /// Whether the line from the last key to `end` is where the channel is at that share of the way.
    bool passes(const Key& end, double share) const {
        const Key& start = m_keys.back();
        const Key wanted = keyAt(std::lerp(start.time, end.time, share));
        if (isRotation()) {
            constexpr double allowedDegrees = 0.02, widestTurn = 90;
            const glm::dquat onLine = rotationFromDegrees(glm::mix(vectorOf(start), vectorOf(end), share));
            const double cosine = std::abs(glm::dot(onLine, rotationFromDegrees(vectorOf(wanted))));
            return !(cosine < std::cos(glm::radians(allowedDegrees / 2)) ||
                     glm::distance(vectorOf(start), vectorOf(end)) > widestTurn);
        }
        for (std::size_t i = 0; i < wanted.values.size(); ++i) {
            if (std::abs(std::lerp(start.values[i], end.values[i], share) - wanted.values[i]) > m_allowed)
                return false;
        }
        return true;
    }

    void follow(double time, int depth) {
        constexpr int deepest = 9;
        Key end = keyAt(time);
        const double start = m_keys.back().time;
        // Off the middle, where an S-shaped curve would cross the line.
        if (depth == deepest || time - start < 2 * shortestStep || (passes(end, 0.3) && passes(end, 0.7))) {
            m_keys.push_back(std::move(end));
        } else {
            follow((start + time) / 2, depth + 1);
            follow(time, depth + 1);
        }
    }

    const Layout& m_layout;
    const Channel& m_channel;
    double m_allowed;
    std::vector<Key> m_keys;
};

std::int64_t ticksOf(double seconds) {
    constexpr double longest = 1e8;
    if (!(std::abs(seconds) <= longest))
        fail(Code::NotRepresentable,
             tr("An animation has a key at {} s, beyond the three years that FBX can count.", seconds));
    return std::llround(seconds * ticksPerSecond);
}

class TakeWriter {
public:
    TakeWriter(Section& out, const Layout& layout, int animation)
        : m_out(out), m_layout(layout), m_animation(animation) {}

    void add(const Channel& channel) {
        const std::vector<Key> keys = Linearizer(m_layout, channel).keys();
        const int geometry = m_layout.geometryOf[channel.node];
        if (channel.property != Property::Weights) {
            constexpr std::array<std::array<std::string_view, 2>, 3> names{
                {{"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}}};
            const auto [name, propertyName] = names[std::size_t(channel.property)];
            addCurveNode(name, idOf(Kind::Model, channel.node), propertyName, keys, 0, {"d|X", "d|Y", "d|Z"});
        } else if (geometry >= 0) {
            const std::size_t targets = m_layout.scene.meshes[m_layout.geometries[geometry].mesh]->targetCount();
            for (std::size_t target = 0; target < std::min(targets, keys[0].values.size()); ++target)
                addCurveNode("DeformPercent", idOf(Kind::ShapeChannel, geometry, target), "DeformPercent", keys, target,
                             {"d|DeformPercent"});
        }
    }

private:
    /// Animates one property of an object with the values of the keys from `firstValue` on, one for each component.
    void addCurveNode(std::string_view name, Id object, std::string_view propertyName, const std::vector<Key>& keys,
                      std::size_t firstValue, std::initializer_list<std::string_view> components) {
        const Id id = idOf(Kind::CurveNode, m_animation, m_objectCount++);
        m_out.object("AnimationCurveNode", id, name, "AnimCurveNode", "", [&] {
            m_out.properties([&] {
                for (std::size_t i = 0; i < components.size(); ++i)
                    m_out.property(components.begin()[i], "Number", "A", {keys[0].values[firstValue + i]});
            });
        });
        m_out.connect(id, idOf(Kind::Layer, m_animation));
        m_out.connect(id, object, propertyName);
        for (std::size_t i = 0; i < components.size(); ++i)
            m_out.connect(addCurve(keys, firstValue + i), id, components.begin()[i]);
    }

    Id addCurve(const std::vector<Key>& keys, std::size_t component) {
        constexpr std::int32_t linearInterpolation = 0x4, autoTangents = 0x100;
        // Two weights of a third, as 16-bit fractions in the bits of a float.
        const auto defaultWeights = std::bit_cast<float>(0x0d050d05);
        std::vector<std::int64_t> times;
        std::vector<float> values;
        for (const Key& key : keys) {
            const std::int64_t ticks = ticksOf(key.time);
            times.push_back(times.empty() ? ticks : std::max(ticks, times.back() + 1));
            values.push_back(float(key.values[component]));
        }
        const Id id = idOf(Kind::Curve, m_animation, m_objectCount++);
        m_out.object("AnimationCurve", id, "", "AnimCurve", "", [&] {
            m_out.leaf("Default", {double(values[0])});
            m_out.leaf("KeyVer", {4008});
            m_out.leaf("KeyTime", {times});
            m_out.leaf("KeyValueFloat", {values});
            m_out.leaf("KeyAttrFlags", {std::array{linearInterpolation | autoTangents}});
            m_out.leaf("KeyAttrDataFloat", {std::array{0.0F, 0.0F, defaultWeights, 0.0F}});
            m_out.leaf("KeyAttrRefCount", {std::array{std::int32_t(keys.size())}});
        });
        return id;
    }

    Section& m_out;
    const Layout& m_layout;
    int m_animation;
    std::int64_t m_objectCount = 0;
};

} // namespace

Take addTake(Section& out, const Layout& layout, int animation, const std::string& name, const Progress& progress) {
    const Animation& clip = layout.scene.animations[animation];
    const std::int64_t ticks = ticksOf(clip.duration());
    out.object("AnimationStack", idOf(Kind::Stack, animation), name, "AnimStack", "", [&] {
        out.properties([&] {
            for (const auto& [propertyName, time] : {std::pair{"LocalStart", std::int64_t(0)},
                                                     {"LocalStop", ticks},
                                                     {"ReferenceStart", 0},
                                                     {"ReferenceStop", ticks}})
                out.property(propertyName, "KTime", "", {time});
        });
    });
    out.object("AnimationLayer", idOf(Kind::Layer, animation), name, "AnimLayer", "", [] {});
    out.connect(idOf(Kind::Layer, animation), idOf(Kind::Stack, animation));

    // Of two channels for one property, the later one holds.
    std::map<std::pair<int, Property>, const Channel*> channels;
    for (const Channel& channel : clip.channels)
        channels[{channel.node, channel.property}] = &channel;
    TakeWriter writer(out, layout, animation);
    for (const auto& [target, channel] : channels) {
        progress.throwIfCancelled();
        writer.add(*channel);
    }
    return {name, ticks};
}

} // namespace cgscene::fbxwriter
