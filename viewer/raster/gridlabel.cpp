#include "gridlabel.h"

namespace cgscene {

namespace {

constexpr int glyphWidth = 5;
constexpr int glyphHeight = 7;

/// Rows of five bits. The spacing is a power of ten, so these are all that its name takes; '#' is a square.
constexpr std::string_view letters = " #01.ckm";
constexpr std::uint8_t glyphs[letters.size()][glyphHeight] = {{},
                                                              {0, 0, 31, 17, 17, 17, 31},
                                                              {14, 17, 17, 17, 17, 17, 14},
                                                              {4, 12, 4, 4, 4, 4, 14},
                                                              {0, 0, 0, 0, 0, 12, 12},
                                                              {0, 0, 15, 16, 16, 16, 15},
                                                              {16, 16, 18, 20, 24, 20, 18},
                                                              {0, 0, 26, 21, 21, 21, 21}};

/// Whether a dot of the text, counted from its top left, is set.
bool hasInk(std::string_view text, int x, int y) {
    if (x < 0 || y < 0 || y >= glyphHeight || x / (glyphWidth + 1) >= text.size())
        return false;
    const std::size_t glyph = letters.find(text[x / (glyphWidth + 1)]);
    return glyph < letters.size() && glyphs[glyph][y] << 1 >> (glyphWidth - x % (glyphWidth + 1)) & 1;
}

} // namespace

void labelGrid(Frame& frame) {
    // Anything finer would be written with an exponent.
    if (frame.gridSpacing < 0.9e-7)
        return;
    const std::string text = "# " + lengthText(frame.gridSpacing);
    const int scale = 1 + frame.size.y / 600;
    // In dots of the font, with a border of two around the text.
    const glm::ivec2 plate(int(text.size()) * (glyphWidth + 1) + 3, glyphHeight + 4);
    const glm::ivec2 corner(4 * scale, frame.size.y - (plate.y + 4) * scale);
    if (corner.y < 0 || corner.x + plate.x * scale > frame.size.x)
        return;
    for (int y = 0; y < plate.y * scale; ++y) {
        for (int x = 0; x < plate.x * scale; ++x) {
            const bool ink = hasInk(text, x / scale - 2, y / scale - 2);
            frame.rgba[std::size_t(corner.y + y) * frame.size.x + corner.x + x] =
                ink ? glm::u8vec4(200, 202, 206, 255) : glm::u8vec4(36, 38, 41, 255);
        }
    }
}

} // namespace cgscene
