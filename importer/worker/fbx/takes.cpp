#include "takes.h"

#include "worker/common/curves.h"

#include <algorithm>
#include <bit>

namespace cgscene::fbx {
namespace {

using worker::Curve;
using worker::Key;

constexpr double ticksPerSecond = 46'186'158'000.0;
constexpr double mostScaleChange = 0.05;

/// Four numbers for each run of keys: the slope leaving, the slope arriving, their packed weights, and velocities.
Buffer<float> tangentData(const Record& curve, int version) {
    const Value& data = curve.child("KeyAttrDataFloat").value();
    if (data.element == 'f' || version < 7200)
        return data.elements<float>();
    // The ASCII form has their bits as whole numbers.
    Buffer<float> floats;
    for (const double bits : data.elements<double>())
        floats.push_back(std::abs(bits) < 0x1p32 && bits == std::trunc(bits)
                             ? std::bit_cast<float>(std::uint32_t(std::int64_t(bits)))
                             : float(bits));
    return floats;
}

void shapeKey(Key& key, double span, std::int32_t flags, const float* tangents) {
    constexpr int constant = 0x2, cubic = 0x8, weightedLeaving = 0x1000000, weightedArriving = 0x2000000;
    if (flags & constant)
        key.shape = Key::Shape::Step;
    if (!(flags & cubic) || !tangents || !std::isfinite(tangents[0] + tangents[1]))
        return;
    const auto weights = std::bit_cast<std::uint32_t>(tangents[2]);
    const double leaving = flags & weightedLeaving ? (weights & 0xffff) / 9999.0 : 1.0 / 3;
    const double arriving = flags & weightedArriving ? (weights >> 16) / 9999.0 : 1.0 / 3;
    key.shape = Key::Shape::Bezier;
    key.leaving = glm::dvec2(1, tangents[0]) * span * leaving;
    key.arriving = glm::dvec2(1, tangents[1]) * span * -arriving;
}

Curve readCurve(const Record& curve, int version, double start, double valueScale) {
    const auto ticks = curve.array<std::int64_t>("KeyTime");
    const auto values = curve.array<float>("KeyValueFloat");
    const auto flags = curve.array<std::int32_t>("KeyAttrFlags");
    const auto runs = curve.array<std::int32_t>("KeyAttrRefCount");
    const Buffer<float> tangents = tangentData(curve, version);
    if (ticks.size() != values.size())
        fail(Code::Malformed,
             tr("An animation curve in the FBX file has {} times for {} values.", ticks.size(), values.size()));
    std::vector<Key> keys(ticks.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
        keys[i] = {.time = float(ticks[i] / ticksPerSecond - start), .value = values[i] * valueScale};
    std::size_t key = 0;
    for (std::size_t run = 0; run < std::min(runs.size(), flags.size()); ++run) {
        for (int left = runs[run]; left > 0 && key + 1 < keys.size(); --left, ++key) {
            shapeKey(keys[key], double(keys[key + 1].time) - keys[key].time, flags[run],
                     4 * run + 3 < tangents.size() ? &tangents[4 * run] : nullptr);
            keys[key].leaving.y *= valueScale;
            keys[key].arriving.y *= valueScale;
        }
    }
    return Curve(std::move(keys));
}

bool changes(const Object& curveNode) {
    return std::ranges::any_of(curveNode.sources, [](const Connected& curve) {
        const auto values = curve.object->record->array<float>("KeyValueFloat");
        return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    });
}

/// One layer's curves for one of a Model's three properties.
struct Track {
    const Object* curveNode = nullptr;
    int property = 0;
    double weight = 1;
    bool adds = false; ///< To the layers before it.
    glm::dvec3 constant{0};
    std::array<Curve, 3> curves; ///< Only read while the node is sampled: those of a whole take are large.

    void apply(Lcl& values, double time) const {
        glm::dvec3 value = constant;
        for (int axis = 0; axis < 3; ++axis)
            value[axis] = curves[axis].empty() ? value[axis] : curves[axis].at(time);
        glm::dvec3& result = values[property];
        if (!adds)
            result = weight == 1 ? value : glm::mix(result, value, weight);
        else
            result = property == 2 ? result * glm::mix(glm::dvec3(1), value, weight) : result + value * weight;
    }
};

std::string componentName(int axis) {
    return {'d', '|', char('X' + axis)};
}

/// What drives one node.
struct Motion {
    const Rig* rig;
    std::vector<Track> tracks;

    Lcl at(double time) const {
        Lcl values = rig->rest();
        for (const Track& track : tracks)
            track.apply(values, time);
        return values;
    }
};

class Take {
public:
    Take(const Object& stack, const Document& document, std::span<const Rig> rigs, worker::Job& job)
        : m_document(document), m_rigs(rigs) {
        // A take that leaves out one of its ends means the default, which is 0.
        m_start = stack.properties.number("LocalStart", 0) / ticksPerSecond;
        m_length = stack.properties.number("LocalStop", 0) / ticksPerSecond - m_start;
        const std::vector<const Object*> layers = stack.sourcesOf("AnimationLayer");
        for (const Object* layer : layers) {
            const bool isBase = layer == layers.front();
            if (layer->properties.number("Mute", 0) != 0)
                continue;
            const Track blend{.weight = isBase ? 1 : layer->properties.number("Weight", 100) / 100,
                              .adds = !isBase && layer->properties.number("BlendMode", 0) == 0};
            for (const Object* curves : layer->sourcesOf("AnimationCurveNode"))
                readCurveNode(*curves, blend, job);
        }
    }

    std::vector<Channel> transformChannels() const {
        return worker::channelsOfAll(m_rigs.size(), [&](int node) { return sample(node); });
    }

    Channel weightChannel(int node, const std::vector<const Object*>& morphChannels, const Mesh& mesh) const {
        std::vector<Curve> curves;
        std::vector<float> times;
        for (const Object* channel : morphChannels) {
            const auto found = m_weights.find(channel);
            curves.emplace_back(found == m_weights.end() ? Curve() : found->second).addTimes(times, worker::anyChange);
        }
        return worker::sampleWeights(node, withinTake(std::move(times)), curves, mesh.data().weights);
    }

private:
    Curve curveOf(const Object& curveNode, std::string_view component, double valueScale = 1) const {
        for (const auto& [source, property] : curveNode.sources) {
            if (source->type == "AnimationCurve" && property == component)
                return readCurve(*source->record, m_document.version(), m_start, valueScale);
        }
        return {};
    }

    void readCurveNode(const Object& curveNode, Track track, worker::Job& job) {
        track.curveNode = &curveNode;
        for (const auto& [target, property] : curveNode.destinations) {
            track.property = std::ranges::find(lclNames, property) - lclNames.begin();
            if (property == "DeformPercent") {
                m_weights.emplace(target, curveOf(curveNode, "d|DeformPercent", 0.01));
            } else if (target->node >= 0 && track.property < std::ssize(lclNames)) {
                for (int axis = 0; axis < 3; ++axis) {
                    const double rest = m_rigs[target->node].rest()[track.property][axis];
                    track.constant[axis] =
                        curveNode.properties.number(componentName(axis), track.adds ? track.property == 2 : rest);
                }
                m_tracks[target->node].push_back(track);
            } else if (!property.empty() && target->type != "Geometry" && changes(curveNode)) {
                // A geometry's animated properties only repeat its blend shapes.
                job.note(Code::IgnoredData, tr("Animation of the property \"{}\" is left out.", property));
            }
        }
    }

    Motion motionOf(int node, bool onlyScaling) const {
        Motion motion{&m_rigs[node]};
        if (const auto found = m_tracks.find(node); found != m_tracks.end())
            std::ranges::copy_if(found->second, std::back_inserter(motion.tracks),
                                 [&](const Track& track) { return !onlyScaling || track.property == 2; });
        for (Track& track : motion.tracks) {
            for (int axis = 0; axis < 3; ++axis)
                track.curves[axis] = curveOf(*track.curveNode, componentName(axis));
        }
        return motion;
    }

    /// Of the ancestors whose scale goes into the node's local transform, from the top.
    std::vector<Motion> scaleChain(int node) const {
        constexpr std::size_t longest = 256;
        std::vector<Motion> chain;
        while (m_rigs[node].needsParentScale() && m_document.parents()[node] >= 0 && chain.size() < longest)
            chain.push_back(motionOf(node = m_document.parents()[node], true));
        std::ranges::reverse(chain);
        return chain;
    }

    std::vector<float> withinTake(std::vector<float> times) const {
        const float end = m_length > 0 ? m_length : std::numeric_limits<float>::max();
        for (float& time : times)
            time = std::clamp(time, 0.F, end);
        return times;
    }

    /// A node that compensates for its parent's scale moves with that, though it has no curves of its own.
    std::vector<Channel> sample(int node) const {
        const Motion own = motionOf(node, false);
        const std::vector<Motion> chain = scaleChain(node);
        std::vector<float> times;
        const auto addTimes = [&](const Track& track, double mostChange) {
            if (times.empty())
                times = {0};
            for (const Curve& curve : track.curves)
                curve.addTimes(times, mostChange);
        };
        for (const Track& track : own.tracks)
            addTimes(track, track.property == 1 ? worker::mostDegrees : worker::anyChange);
        // Undoing a scale is not linear in it.
        for (const Motion& ancestor : chain) {
            for (const Track& track : ancestor.tracks)
                addTimes(track, mostScaleChange);
        }
        return worker::sampleTransform(node, withinTake(std::move(times)), [&](double time) {
            InheritedScale scale;
            for (const Motion& ancestor : chain)
                scale = ancestor.rig->scaleBelow(ancestor.at(time)[2], scale);
            return own.rig->local(own.at(time), scale).parts();
        });
    }

    const Document& m_document;
    std::span<const Rig> m_rigs;
    double m_start = 0;
    double m_length = 0;
    std::map<int, std::vector<Track>> m_tracks;
    std::map<const Object*, Curve> m_weights;
};

} // namespace

void readTakes(Scene& scene, const Document& document, std::span<const Rig> rigs, const MorphChannels& morphs,
               worker::Job& job) {
    for (const Object& stack : document.objects()) {
        if (stack.type != "AnimationStack")
            continue;
        const Take take(stack, document, rigs, job);
        std::vector<Channel> channels = take.transformChannels();
        for (const auto& [node, targets] : morphs)
            channels.push_back(take.weightChannel(node, targets, *scene.meshes[scene.meshIndices[node]]));
        worker::addClip(scene, stack.name, std::move(channels));
        job.progress.reach(0.9);
    }
}

} // namespace cgscene::fbx
