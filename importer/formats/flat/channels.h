#pragma once

#include "scene/material.h"

namespace cgscene {

/// Where one channel of a packed image comes from.
struct ChannelSource {
    const Pixels* pixels = nullptr; ///< Without them, the channel is full.
    int channel = 0;
};

/// A PNG with the given red, green, blue and alpha, as large as the largest of them. Older formats have an image for
/// each of roughness, metalness and opacity, where a `Material` has channels. At least one source must have pixels.
Image packChannels(std::string name, const std::array<ChannelSource, 4>& sources);

/// The channel in which an opacity map holds its values: alpha if any pixel is transparent, else red.
int opacityChannel(const Pixels& pixels);

/// Whether it has no colour, which tells a height map from a normal map.
bool isGrey(const Pixels& pixels);

} // namespace cgscene
