#include "textures.h"

#include "kernels.h"
#include "scene/parallel.h"

namespace cgscene::raster {

namespace {

template <class TexelAt>
std::shared_ptr<const Pixels> paint(int side, const TexelAt& texelAt) {
    Buffer<glm::u8vec4> rgba(std::size_t(side) * side);
    for (int i = 0; i < side * side; ++i)
        rgba[i] = texelAt(i % side, i / side);
    return std::make_shared<const Pixels>(Pixels{side, side, std::move(rgba)});
}

Pixels halved(const Pixels& image, bool isColor) {
    const int width = std::max(image.width / 2, 1), height = std::max(image.height / 2, 1);
    Buffer<glm::u8vec4> rgba(std::size_t(width) * height);
    parallelFor(height, 1 + 65536 / width, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y)
            halveRow(image, int(y), isColor, std::span(rgba).subspan(y * width, width));
    });
    return {width, height, std::move(rgba)};
}

Opacity measureOpacity(const Array<glm::u8vec4>& texels) {
    if (std::ranges::all_of(texels, [](const glm::u8vec4& texel) { return texel.a == 255; }))
        return Opacity::Solid;
    // This only chooses between two ways to the same picture, so a sample will do.
    constexpr std::size_t samples = 1009;
    std::size_t crisp = 0;
    for (std::size_t i = 0; i < samples; ++i)
        crisp += texels[i * texels.size() / samples].a % 255 == 0 ? 1 : 0;
    return crisp > samples / 4 ? Opacity::Crisp : Opacity::Soft;
}

} // namespace

Opacity TextureSet::opacityOf(const std::shared_ptr<const Pixels>& pixels, const TextureSet& earlier) {
    const auto [entry, isNew] = m_opacities.try_emplace(pixels);
    if (isNew) {
        const auto known = earlier.m_opacities.find(pixels);
        entry->second = known != earlier.m_opacities.end() ? known->second : measureOpacity(pixels->rgba);
    }
    return entry->second;
}

const MipChain* TextureSet::request(const std::shared_ptr<const Pixels>& pixels, bool isColor) {
    return &m_chains[{pixels, isColor}];
}

void TextureSet::build(const TextureSet& earlier) {
    std::vector<std::pair<MipChain*, bool>> unbuilt;
    for (auto& [key, chain] : m_chains) {
        if (!chain.empty())
            continue;
        const auto known = earlier.m_chains.find(key);
        if (known != earlier.m_chains.end() && !known->second.empty()) {
            chain = known->second;
        } else {
            chain = {*key.first};
            unbuilt.emplace_back(&chain, key.second);
        }
    }
    parallelFor(unbuilt.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (const auto& [chain, isColor] : std::span(unbuilt).subspan(begin, end - begin)) {
            while (chain->back().rgba.size() > 1)
                chain->push_back(halved(chain->back(), isColor));
        }
    });
}

const std::shared_ptr<const Pixels>& placeholderPixels() {
    static const auto pixels = paint(
        64, [](int x, int y) { return (x ^ y) & 8 ? glm::u8vec4(225, 70, 205, 255) : glm::u8vec4(95, 85, 100, 255); });
    return pixels;
}

const std::shared_ptr<const Pixels>& checkerPixels() {
    static const auto pixels = paint(512, [](int x, int y) {
        const glm::vec3 tint(140 + 16 * (x / 64), 140 + 16 * (y / 64), 250 - 7 * (x / 64 + y / 64));
        const float shade = ((x ^ y) & 64 ? 0.55F : 1) * ((x ^ y) & 16 ? 0.92F : 1);
        return glm::u8vec4(tint * shade, 255);
    });
    return pixels;
}

} // namespace cgscene::raster
