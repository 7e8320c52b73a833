#include "outline.h"

#include "ink.h"
#include "scene/parallel.h"

#include <algorithm>
#include <cstring>

namespace cgscene::raster {

namespace {

constexpr int thickness = 2;
constexpr int stretch = 16;

class Outliner {
public:
    Outliner(std::span<const Selection> selection, Frame& frame) : m_selection(selection), m_frame(frame) {}

    void drawRow(int y) const {
        for (int left = 0; left < m_frame.size.x; left += stretch) {
            if (isEven(left, y))
                continue;
            for (int x = left; x < std::min(left + stretch, m_frame.size.x); ++x)
                drawPixel(x, y);
        }
    }

private:
    std::size_t indexOf(int x, int y) const {
        return std::size_t(std::clamp(y, 0, m_frame.size.y - 1)) * m_frame.size.x +
               std::clamp(x, 0, m_frame.size.x - 1);
    }

    /// Whether a stretch of a row and all around it is the same, as nearly everywhere.
    bool isEven(int left, int y) const {
        constexpr int length = stretch + 2 * thickness;
        if (left < thickness || left - thickness + length > m_frame.size.x)
            return false;
        const Selection* middle = &m_selection[indexOf(left - thickness, y)];
        for (int row = y - thickness; row <= y + thickness; ++row) {
            if (std::memcmp(middle, &m_selection[indexOf(left - thickness, row)], length) != 0)
                return false;
        }
        return std::memcmp(middle, middle + 1, length - 1) == 0;
    }

    void drawPixel(int x, int y) const {
        const Selection here = m_selection[indexOf(x, y)];
        if (here == Selection::Visible)
            return;
        Selection nearby = here;
        for (const auto& [dx, dy] : {std::pair{thickness, 0}, {0, thickness}, {1, 0}, {0, 1}, {1, 1}, {1, -1}})
            nearby = std::max({nearby, m_selection[indexOf(x + dx, y + dy)], m_selection[indexOf(x - dx, y - dy)]});
        if (nearby != here) {
            glm::u8vec4& color = m_frame.rgba[indexOf(x, y)];
            color = over({255, 170, 40, nearby == Selection::Visible ? 255 : 110}, color);
        }
    }

    std::span<const Selection> m_selection;
    Frame& m_frame;
};

} // namespace

void drawOutline(std::span<const Selection> selection, Frame& frame) {
    const Outliner outliner(selection, frame);
    parallelFor(frame.size.y, 32, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y)
            outliner.drawRow(int(y));
    });
}

} // namespace cgscene::raster
