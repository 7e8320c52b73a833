#include "textures.h"

#include "scene/parallel.h"
#include "srgb.h"

namespace cgscene::raster {

namespace {

using Texels = std::array<glm::u8vec4, 4>;

glm::u8vec4 meanData(const Texels& texels) {
    return (glm::ivec4(texels[0]) + glm::ivec4(texels[1]) + glm::ivec4(texels[2]) + glm::ivec4(texels[3]) + 2) >> 2;
}

template <class TexelAt>
Pixels paint(int width, int height, const TexelAt& texelAt) {
    Buffer<glm::u8vec4> rgba(std::size_t(width) * height);
    parallelFor(height, 1 + 65536 / width, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            for (int x = 0; x < width; ++x)
                rgba[y * width + x] = texelAt(x, int(y));
        }
    });
    return {width, height, std::move(rgba)};
}

Pixels halved(const Pixels& image, bool isColor) {
    const SrgbTables& tables = SrgbTables::instance();
    const int right = image.width > 1 ? 1 : 0;
    const int below = image.height > 1 ? image.width : 0;
    return paint(std::max(image.width / 2, 1), std::max(image.height / 2, 1), [&](int x, int y) {
        const glm::u8vec4* corner = &image.rgba[std::size_t(2 * y) * image.width + 2 * x];
        const Texels texels{corner[0], corner[right], corner[below], corner[below + right]};
        return isColor ? meanColor(tables, texels) : meanData(texels);
    });
}

} // namespace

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
    static const auto pixels = std::make_shared<const Pixels>(paint(64, 64, [](int x, int y) {
        return (x ^ y) & 8 ? glm::u8vec4(225, 70, 205, 255) : glm::u8vec4(95, 85, 100, 255);
    }));
    return pixels;
}

const std::shared_ptr<const Pixels>& checkerPixels() {
    static const auto pixels = std::make_shared<const Pixels>(paint(512, 512, [](int x, int y) {
        const glm::vec3 tint(140 + 16 * (x / 64), 140 + 16 * (y / 64), 250 - 7 * (x / 64 + y / 64));
        const float shade = ((x ^ y) & 64 ? 0.55F : 1) * ((x ^ y) & 16 ? 0.92F : 1);
        return glm::u8vec4(tint * shade, 255);
    }));
    return pixels;
}

} // namespace cgscene::raster
