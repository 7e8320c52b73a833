#pragma once

#include "scene/material.h"

#include <algorithm>

namespace cgscene::raster {

/// Conversions between linear light and sRGB bytes, by table, for code that works on one pixel at a time.
class SrgbTables {
public:
    static const SrgbTables& instance();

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

    SrgbTables();

    std::array<float, 256> m_linear;
    std::array<std::uint8_t, steps + 1> m_encoded;
};

/// Colours laid over one another in linear light, the farthest first.
class Composite {
public:
    Composite(const SrgbTables& tables, const glm::u8vec4& bottom)
        : m_tables(tables), m_alpha(bottom.a * (1.0F / 255)), m_light(tables.decode(bottom) * m_alpha) {}

    void cover(const glm::u8vec4& color) {
        const float share = color.a * (1.0F / 255);
        m_light += (m_tables.decode(color) - m_light) * share;
        m_alpha += (1 - m_alpha) * share;
    }
    glm::u8vec4 result() const { return m_tables.encode(m_light * (1 / std::max(m_alpha, 1e-6F)), m_alpha); }

private:
    const SrgbTables& m_tables;
    float m_alpha;
    glm::vec3 m_light; ///< Multiplied by alpha.
};

inline glm::u8vec4 over(const glm::u8vec4& top, const glm::u8vec4& bottom) {
    if (top.a == 255)
        return top;
    Composite composite(SrgbTables::instance(), bottom);
    composite.cover(top);
    return composite.result();
}

/// The mean of four colours in linear light, each counting by its alpha.
inline glm::u8vec4 meanColor(const SrgbTables& tables, const std::array<glm::u8vec4, 4>& colors) {
    glm::vec3 light(0);
    float weights = 0;
    for (const glm::u8vec4& color : colors) {
        // Never quite 0: an opaque material shows the colour of a clear texel.
        const float weight = color.a + 0.01F;
        light += tables.decode(color) * weight;
        weights += weight;
    }
    return tables.encode(light * (1 / weights), weights * (1.0F / 1020));
}

} // namespace cgscene::raster
