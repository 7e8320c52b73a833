// Writes a PNG with one filter for all rows and ISA-L's deflate, several times as fast as libpng at its fastest level.
#include "formats/images.h"
#include "pngfilter.h"

#include <QtEndian>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>

namespace cgscene {
namespace {

using namespace png;

std::string bigEndian(std::uint32_t value) {
    std::string bytes(4, '\0');
    qToBigEndian(value, bytes.data());
    return bytes;
}

class PngFile {
public:
    PngFile(int width, int height, ColorType type) {
        addChunk("IHDR", bigEndian(width) + bigEndian(height) + std::string{8, char(type), 0, 0, 0});
        isal_deflate_init(m_stream.get());
        m_stream->gzip_flag = IGZIP_ZLIB;
        m_stream->level = 1;
        m_stream->level_buf = m_workspace.data();
        m_stream->level_buf_size = m_workspace.size();
        startData();
    }

    void addRow(std::span<std::uint8_t> filtered, bool isLast) {
        m_stream->next_in = filtered.data();
        m_stream->avail_in = filtered.size();
        m_stream->end_of_stream = isLast;
        for (bool done = false; !done;) {
            if (isal_deflate(m_stream.get()) != COMP_OK)
                fail(Code::WriteFailed, tr("Cannot encode a PNG."));
            done = isLast ? m_stream->internal_state.state == ZSTATE_END : m_stream->avail_in == 0;
            if (m_stream->avail_out == 0 || (isLast && done)) {
                addChunk("IDAT", {m_data.data(), m_data.size() - m_stream->avail_out});
                startData();
            }
        }
    }

    Bytes finish() {
        addChunk("IEND", {});
        return toBytes(std::move(m_file));
    }

private:
    void startData() {
        m_stream->next_out = reinterpret_cast<std::uint8_t*>(m_data.data());
        m_stream->avail_out = m_data.size();
    }

    void addChunk(std::string_view type, std::string_view content) {
        m_file += bigEndian(content.size());
        const std::size_t start = m_file.size();
        m_file.append(type).append(content);
        m_file += bigEndian(crc32_gzip_refl(0, reinterpret_cast<std::uint8_t*>(&m_file[start]), m_file.size() - start));
    }

    std::string m_file{signature};
    std::unique_ptr<isal_zstream> m_stream = std::make_unique<isal_zstream>();
    std::vector<std::uint8_t> m_workspace = std::vector<std::uint8_t>(ISAL_DEF_LVL1_DEFAULT);
    Buffer<char> m_data = Buffer<char>(256 << 10);
};

/// `row` and `above` start with a pixel of zeros.
void filterRow(const std::uint8_t* row, const std::uint8_t* above, std::size_t pixelBytes, std::size_t rowBytes,
               std::uint8_t* out) {
    for (std::size_t i = 0; i < rowBytes; i += 8) {
        const Samples guess =
            paethPredictor(loadSamples(row + i), loadSamples(above + pixelBytes + i), loadSamples(above + i));
        storeSamples(loadSamples(row + pixelBytes + i) - guess, out + i);
    }
}

} // namespace

Bytes encodePng(const Pixels& pixels) {
    const bool opaque = std::ranges::all_of(pixels.rgba, [](const glm::u8vec4& pixel) { return pixel.a == 255; });
    const std::size_t width = pixels.width, pixelBytes = opaque ? 3 : 4, rowBytes = pixelBytes * width;
    std::vector<std::uint8_t> row(pixelBytes + rowBytes + rowSlack), above(row.size()), filtered(row.size(), Paeth);
    PngFile file(pixels.width, pixels.height, opaque ? Rgb : Rgba);
    for (int y = 0; y < pixels.height; ++y, row.swap(above)) {
        std::uint8_t* out = row.data();
        for (const glm::u8vec4& pixel : std::span(&pixels.rgba[y * width], width))
            std::memcpy(out += pixelBytes, &pixel, sizeof pixel);
        filterRow(row.data(), above.data(), pixelBytes, rowBytes, &filtered[1]);
        file.addRow({filtered.data(), 1 + rowBytes}, y + 1 == pixels.height);
    }
    return file.finish();
}

} // namespace cgscene
