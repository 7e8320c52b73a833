#pragma once

#include "scene.h"

namespace cgscene {

/// The channel's value at a time in seconds. Before its first key and after its last, it holds still.
std::vector<double> sample(const Channel& channel, double time);

/// Sets the part that a translation, rotation or scale channel drives to its value at that time.
void applySample(const Channel& channel, double time, Trs& parts);

/// The scene with the local transforms and morph weights that the clips give at a time. Later clips win.
Scene posed(Scene scene, double time, std::span<const int> animations);

} // namespace cgscene
