#include "ink.h"

#include <algorithm>
#include <cmath>

namespace cgscene::raster {

namespace {

class SrgbTables {
public:
    SrgbTables() {
        for (int code = 0; code < 256; ++code)
            m_linear[code] = srgbToLinear(float(code) / 255);
        for (int step = 0; step <= steps; ++step)
            m_encoded[step] = std::uint8_t(std::lround(255 * linearToSrgb(float(step) / steps)));
    }

    glm::vec3 decode(const glm::u8vec4& color) const {
        return {m_linear[color.r], m_linear[color.g], m_linear[color.b]};
    }
    /// All four values are from 0 to 1.
    glm::u8vec4 encode(const glm::vec3& linear, float alpha) const {
        const glm::ivec4 step(glm::vec4(linear * float(steps), alpha * 255) + 0.5F);
        return {m_encoded[step.r], m_encoded[step.g], m_encoded[step.b], step.a};
    }

private:
    static constexpr int steps = 4095;

    std::array<float, 256> m_linear;
    std::array<std::uint8_t, steps + 1> m_encoded;
};

} // namespace

glm::u8vec4 over(const glm::u8vec4& ink, const glm::u8vec4& bottom) {
    if (ink.a == 255)
        return ink;
    static const SrgbTables tables;
    const float share = float(ink.a) / 255, rest = (1 - share) * float(bottom.a) / 255;
    const glm::vec3 light = tables.decode(ink) * share + tables.decode(bottom) * rest;
    return tables.encode(light / std::max(share + rest, 1e-6F), share + rest);
}

} // namespace cgscene::raster
