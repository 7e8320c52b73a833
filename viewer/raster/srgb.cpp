#include "srgb.h"

#include <cmath>

namespace cgscene::raster {

const SrgbTables& SrgbTables::instance() {
    static const SrgbTables tables;
    return tables;
}

SrgbTables::SrgbTables() {
    for (int code = 0; code < 256; ++code)
        m_linear[code] = srgbToLinear(code / 255.0F);
    for (int step = 0; step <= steps; ++step)
        m_encoded[step] = std::uint8_t(std::lround(255 * linearToSrgb(float(step) / steps)));
}

} // namespace cgscene::raster
