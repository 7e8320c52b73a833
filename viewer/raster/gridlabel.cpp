#include "gridlabel.h"

namespace cgscene {

namespace {

constexpr int glyphWidth = 5;
constexpr int glyphHeight = 7;

/// Rows of five bits. The spacing is a power of ten, so these are all that its name takes; '#' is a square.
std::array<std::uint8_t, glyphHeight> glyphOf(char letter) {
    switch (letter) {
    case '#':
        return {0, 0, 31, 17, 17, 17, 31};
    case '0':
        return {14, 17, 17, 17, 17, 17, 14};
    case '1':
        return {4, 12, 4, 4, 4, 4, 14};
    case '.':
        return {0, 0, 0, 0, 0, 12, 12};
    case 'c':
        return {0, 0, 15, 16, 16, 16, 15};
    case 'k':
        return {16, 16, 18, 20, 24, 20, 18};
    case 'm':
        return {0, 0, 26, 21, 21, 21, 21};
    default:
        return {};
    }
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
            const unsigned row = y / scale - 2, letter = (x / scale + glyphWidth - 1) / (glyphWidth + 1) - 1;
            const int bit = glyphWidth - 1 - (x / scale + glyphWidth - 1) % (glyphWidth + 1);
            const bool ink =
                row < glyphHeight && letter < text.size() && bit >= 0 && glyphOf(text[letter])[row] >> bit & 1;
            frame.rgba[std::size_t(corner.y + y) * frame.size.x + corner.x + x] =
                ink ? glm::u8vec4(200, 202, 206, 255) : glm::u8vec4(36, 38, 41, 255);
        }
    }
}

} // namespace cgscene
