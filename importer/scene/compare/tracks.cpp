#include "tracks.h"

#include "deformers.h"
#include "scene/pose.h"

#include <algorithm>

namespace cgscene::comparison {
namespace {

constexpr std::size_t weightsSlot = std::size_t(Channel::Property::Weights);

bool sameKeys(const Channel* a, const Channel* b) {
    if (!a || !b)
        return a == b;
    return a->interpolation == b->interpolation && viewOf(a->times) == viewOf(b->times) &&
           viewOf(a->values) == viewOf(b->values);
}

/// Times between the keys of both, and before and after them all. Never at a key, where a step has two values, and not
/// within the short ramp that stands for a step in some formats.
std::vector<double> sampleTimes(std::span<const Channel* const> before, std::span<const Channel* const> after,
                                double delay) {
    std::vector<double> keys{0};
    const auto addKeys = [&](std::span<const Channel* const> channels, double shift) {
        for (const Channel* channel : channels) {
            const std::ptrdiff_t known = std::ssize(keys);
            for (const float time : channel ? channel->times : Array<float>()) {
                if (time - shift > keys.back() || (std::ssize(keys) == known && time - shift > 0))
                    keys.push_back(time - shift);
            }
            std::ranges::inplace_merge(keys, keys.begin() + known);
        }
    };
    addKeys(before, delay);
    addKeys(after, 0);
    std::vector<double> times;
    for (std::size_t i = 1; i < keys.size(); ++i) {
        constexpr double shortest = 1e-3, frame = 0.05;
        const double gap = keys[i] - keys[i - 1];
        const int count = gap < shortest + 1e-6 * keys[i] ? 0 : int(std::min(1 + gap / frame, 5.0));
        // Off the middle, where a zigzag would cross a straight line.
        for (int step = 0; step < count; ++step)
            times.push_back(keys[i - 1] + gap * (step + 0.62) / count);
    }
    times.push_back(keys.back() * 1.001 + 1e-3);
    return times;
}

/// The greatest of some errors, and when it occurred.
struct Peak {
    double error = 0;
    double time = 0;

    void add(double value, double at) {
        if (value > error)
            *this = {value, at};
    }
};

/// A node's local transform over time.
class Mover {
public:
    Mover(const Transform& rest, std::span<const Channel* const> channels) : m_rest(rest), m_parts(rest.parts()) {
        for (const Channel* channel : channels) {
            if (channel)
                m_samplers.emplace_back(*channel);
        }
    }

    Affine at(double time) {
        for (Sampler& sampler : m_samplers)
            sampler.apply(time, m_parts);
        return m_samplers.empty() ? m_rest.affine() : m_parts.affine();
    }

private:
    const Transform& m_rest;
    Trs m_parts;
    std::vector<Sampler> m_samplers;
};

/// What puts the local transforms of a node and its partner into one space: `outerBefore · local` is to equal
/// `outerAfter · local · inner`.
struct Frames {
    Affine outerBefore{1};
    Affine outerAfter{1};
    Affine inner{1};
};

/// `motion` places the partner's parent. Nothing if the frames cannot be related.
std::optional<Frames> framesOf(const Pairing& pairing, int node, const Affine& motion) {
    const int partner = pairing.matching.beforeOf[node];
    const auto above = [](const Evaluation& side, int at) {
        return side.scene().parents[at] < 0 ? Affine(1) : side.world(side.scene().parents[at]);
    };
    Frames frames{compose(motion, above(pairing.before, partner)), above(pairing.after, node)};
    const Affine &from = pairing.before.world(partner), &to = pairing.after.world(node);
    if (!isSingular(from) && !isSingular(to)) {
        frames.inner = compose(inverse(to), compose(pairing.motions.of(node), from));
        return frames;
    }
    // What is scaled to nothing at rest shows no axes, so its keys can be compared only where both store it alike.
    const Affine a = pairing.before.scene().locals[partner].affine(), b = pairing.after.scene().locals[node].affine();
    const glm::dmat3 outerApart(frames.outerBefore - frames.outerAfter);
    if (displacement(a, b, {glm::dvec3(0), glm::dvec3(1)}) > 1e-4 * (1 + glm::length(a[3])) ||
        longestAxis(outerApart) > 1e-4 * longestAxis(glm::dmat3(frames.outerAfter)))
        return std::nullopt;
    return isSingular(frames.outerAfter) ? Frames() : frames;
}

Drift compareTransforms(const Pairing& pairing, int node, const Frames& frames, std::span<const Channel* const> before,
                        std::span<const Channel* const> after, double delay) {
    Mover a(pairing.before.scene().locals[pairing.matching.beforeOf[node]], before),
        b(pairing.after.scene().locals[node], after);
    Peak distance, axes;
    double longest = 0, travel = 0;
    for (const double time : sampleTimes(before, after, delay)) {
        const Affine from = compose(frames.outerBefore, a.at(time + delay));
        const Affine to = compose(frames.outerAfter, compose(b.at(time), frames.inner));
        distance.add(glm::distance(from[3], to[3]), time);
        axes.add(longestAxis(glm::dmat3(from - to)), time);
        longest = std::max({longest, longestAxis(glm::dmat3(from)), longestAxis(glm::dmat3(to))});
        travel = std::max(travel, largest(to[3] - pairing.after.world(node)[3]));
    }
    // Lines between keys follow arcs and splines only so closely: about half a degree, and a millimetre.
    constexpr double arcSlack = 0.008;
    const Tolerance tolerance = pairing.tolerances.at(node);
    const double size = pairing.tolerances.sceneSize();
    const bool strays = distance.error > tolerance.distance + 1e-3 * std::min(size, 1.0) + 2e-5 * travel;
    const bool turns = axes.error > longest * (arcSlack + (tolerance.distance - tolerance.noise) / size);
    return {strays ? distance.error : 0, turns ? axes.error / longest : 0, 0, strays ? distance.time : axes.time};
}

Peak compareWeights(const Pairing& pairing, int node, const Channel* before, const Channel* after, double delay) {
    const Scene &a = pairing.before.scene(), &b = pairing.after.scene();
    const int partner = pairing.matching.beforeOf[node], meshA = a.meshIndices[partner], meshB = b.meshIndices[node];
    if (meshA < 0 || meshB < 0 || a.meshes[meshA]->targetCount() != b.meshes[meshB]->targetCount())
        return {};
    const std::vector<int> targets = matchTargets(*a.meshes[meshA], *b.meshes[meshB]);
    if (delay == 0 && sameKeys(before, after) && std::ranges::is_sorted(targets))
        return {};
    const auto weightsAt = [&](const Channel* channel, const std::vector<float>& rest, double time) {
        std::vector<double> weights = channel ? sample(*channel, time) : std::vector<double>(rest.begin(), rest.end());
        weights.resize(targets.size());
        return weights;
    };
    const std::vector<float> restA = restWeights(a, partner), restB = restWeights(b, node);
    Peak peak;
    for (const double time : sampleTimes({&before, 1}, {&after, 1}, delay)) {
        const std::vector<double> from = weightsAt(before, restA, time + delay), to = weightsAt(after, restB, time);
        for (std::size_t target = 0; target < targets.size(); ++target)
            peak.add(std::abs(from[targets[target]] - to[target]) / std::max(std::abs(to[target]), 1.0), time);
    }
    // Weights may be stored in 8 bits.
    return peak.error > 0.005 ? peak : Peak();
}

} // namespace

Drift compareTracks(const Pairing& pairing, int node, const Track& before, const Track& after, double delay) {
    const std::span movesA = std::span(before).first(weightsSlot), movesB = std::span(after).first(weightsSlot);
    Drift drift;
    if (delay != 0 || !std::ranges::equal(movesA, movesB, sameKeys)) {
        const auto driftAfter = [&](const Affine& motion) {
            const std::optional<Frames> frames = framesOf(pairing, node, motion);
            return frames ? compareTransforms(pairing, node, *frames, movesA, movesB, delay) : Drift();
        };
        // The keys of a node that was moved either went with it, or stayed with its parent.
        drift = driftAfter(pairing.motions.of(node));
        if (drift.any() && pairing.motions.moved(node) &&
            !driftAfter(pairing.motions.of(pairing.after.scene().parents[node])).any())
            drift = {};
    }
    if (!drift.any() && (before[weightsSlot] || after[weightsSlot])) {
        const Peak peak = compareWeights(pairing, node, before[weightsSlot], after[weightsSlot], delay);
        drift = {.weight = peak.error, .time = peak.time};
    }
    return drift;
}

} // namespace cgscene::comparison
