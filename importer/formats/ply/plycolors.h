#pragma once

#include "plybody.h"
#include "scene/material.h"

#include <algorithm>

namespace cgscene::ply {

/// Turns an element's sRGB colours, in whatever number type, into linear ones.
class ColorReader {
public:
    explicit ColorReader(const Element& element)
        : m_given(element.find(Red) && element.find(Green) && element.find(Blue)), m_white(whiteOf(element.find(Red))),
          m_opaque(whiteOf(element.find(Alpha))) {
        for (std::size_t level = 0; m_given && level < m_levels.size(); ++level)
            m_levels[level] = srgbToLinear(float(level) / 255);
    }

    explicit operator bool() const { return m_given; }
    glm::vec4 operator()(const Record& record) const {
        const auto& v = record.values;
        // Some programs write 0 to 255 as real numbers.
        const double white = m_white == 1 && std::max({v[Red], v[Green], v[Blue]}) >= 2 ? 255 : m_white;
        const auto share = [](double value) { return value > 0 ? std::min(value, 1.0) : 0; };
        const auto linear = [&](double value) {
            return white == 255 ? m_levels[std::lrint(share(value / 255) * 255)]
                                : srgbToLinear(float(share(value / white)));
        };
        return {linear(v[Red]), linear(v[Green]), linear(v[Blue]), m_opaque > 0 ? share(v[Alpha] / m_opaque) : 1};
    }

private:
    static double whiteOf(const Property* property) {
        return !property ? 0 : property->type >= Type::Float32 ? 1 : property->type == Type::UInt16 ? 65535 : 255;
    }

    bool m_given;
    double m_white;
    double m_opaque;
    std::array<float, 256> m_levels{};
};

} // namespace cgscene::ply
