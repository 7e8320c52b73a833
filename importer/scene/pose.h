#pragma once

#include "scene.h"

namespace cgscene {

/// The channel's value at a time in seconds. Before its first key and after its last, it holds still.
std::vector<double> sample(const Channel& channel, double time);

/// Samples one channel many times, quickest when each time is at or just after the last.
class Sampler {
public:
    explicit Sampler(const Channel& channel);

    /// As `sample`. Valid until the next call.
    std::span<const double> at(double time);
    /// Sets the part that a translation, rotation or scale channel drives.
    void apply(double time, Trs& parts);

private:
    void seek(float time);

    const Channel& m_channel;
    std::size_t m_stride;
    std::size_t m_next = 0; ///< The first key after the last time.
    std::vector<double> m_value;
};

/// The scene with the local transforms and morph weights that the clips give at a time. Later clips win.
Scene posed(Scene scene, double time, std::span<const int> animations);

} // namespace cgscene
