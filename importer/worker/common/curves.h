#pragma once

#include "scene/scene.h"

#include <functional>

/// Files animate single numbers, such as an Euler angle about a pivot. These are sampled into channels.
namespace cgscene::worker {

struct Key {
    /// How the curve goes on to the next key.
    enum class Shape { Step, Linear, Bezier };

    float time = 0; ///< Seconds.
    Shape shape = Shape::Linear;
    double value = 0;
    glm::dvec2 leaving{0};  ///< The Bézier handle of this key, in seconds and value from it.
    glm::dvec2 arriving{0}; ///< The next key's handle, from that key.
};

class Curve {
public:
    Curve() = default;
    /// Orders the keys, and leaves out any that is not finite.
    explicit Curve(std::vector<Key> keys);

    bool empty() const { return m_keys.empty(); }
    /// It must not be empty.
    double at(double time) const;
    /// Adds to ascending `times` those between which straight lines follow the curve closely and change by no more than
    /// `mostChange`.
    void addTimes(std::vector<float>& times, double mostChange) const;

private:
    std::vector<Key>::const_iterator keyAfter(double time) const;
    std::vector<float> sampleTimes(double mostChange) const;

    std::vector<Key> m_keys;
};

/// For `addTimes`.
constexpr double anyChange = std::numeric_limits<double>::infinity();
constexpr double mostDegrees = 5;

/// The times may be in any order and repeat.
std::vector<Channel> sampleTransform(int node, std::vector<float> times,
                                     const std::function<Trs(double time)>& transformAt);

/// A curve for each morph target; an empty one leaves it at its default.
Channel sampleWeights(int node, std::vector<float> times, std::span<const Curve> curves,
                      std::span<const float> defaults);

/// The channels of so many nodes in their order, made on all cores.
std::vector<Channel> channelsOfAll(std::size_t count,
                                   const std::function<std::vector<Channel>(std::size_t)>& channelsOf);

/// Adds a clip of sampled channels, if they have keys. Those that never leave the rest pose are left out, except for
/// one where the clip would otherwise be shorter or empty.
void addClip(Scene& scene, std::string name, std::vector<Channel> channels);

} // namespace cgscene::worker
