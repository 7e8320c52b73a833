#include "channels.h"

#include "formats/images.h"

#include <algorithm>

namespace cgscene {

Image packChannels(std::string name, const std::array<ChannelSource, 4>& sources) {
    Pixels packed;
    for (const auto& [pixels, channel] : sources) {
        packed.width = std::max(packed.width, pixels ? pixels->width : 0);
        packed.height = std::max(packed.height, pixels ? pixels->height : 0);
    }
    const std::size_t width = packed.width, height = packed.height;
    Buffer<glm::u8vec4> rgba(width * height, glm::u8vec4(255));
    for (int target = 0; target < 4; ++target) {
        const auto& [pixels, channel] = sources[target];
        for (std::size_t y = 0; pixels && y < height; ++y) {
            const glm::u8vec4* row = &pixels->rgba[y * pixels->height / height * pixels->width];
            for (std::size_t x = 0; x < width; ++x)
                rgba[y * width + x][target] = row[pixels->width == width ? x : x * pixels->width / width][channel];
        }
    }
    packed.rgba = std::move(rgba);
    return {.name = std::move(name), .mimeType = "image/png", .encoded = encodePng(packed)};
}

int opacityChannel(const Pixels& pixels) {
    return std::ranges::any_of(pixels.rgba, [](const glm::u8vec4& pixel) { return pixel.a < 255; }) ? 3 : 0;
}

bool isGrey(const Pixels& pixels) {
    // JPEG leaves a little colour in a grey image.
    constexpr int noise = 16;
    return std::ranges::all_of(pixels.rgba, [](const glm::u8vec4& pixel) {
        return std::abs(pixel.r - pixel.b) <= noise && std::abs(pixel.g - pixel.b) <= noise;
    });
}

} // namespace cgscene
