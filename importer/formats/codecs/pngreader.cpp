// Decodes the usual kinds of PNG. libpng, libspng and stb all take about four times as long, since they inflate with
// zlib or slower and undo the filters a byte at a time.
#include "codecs.h"
#include "pngfilter.h"
#include "scene/parallel.h"

#include <QtEndian>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

namespace cgscene::codecs {
namespace {

using namespace png;

struct Header {
    glm::ivec2 size{0};
    int channels = 0; ///< 0 unless the image is of a plain kind.
    int sampleBytes = 0;

    std::size_t pixelBytes() const { return std::size_t(channels) * sampleBytes; }
    std::size_t rowBytes() const { return pixelBytes() * size.x; }
};

Header headerOf(const Bytes& encoded) {
    const std::string_view file = viewOf(encoded);
    if (file.size() < 33 || !file.starts_with(signature) || file.substr(12, 4) != "IHDR")
        return {};
    const std::uint8_t* bytes = encoded.as<std::uint8_t>().data();
    const glm::ivec2 size(qFromBigEndian<qint32>(bytes + 16), qFromBigEndian<qint32>(bytes + 20));
    if (crc32_gzip_refl(0, bytes + 12, 17) != qFromBigEndian<quint32>(bytes + 29) || size.x <= 0 || size.y <= 0)
        return {};
    const int depth = bytes[24], type = bytes[25], methods = bytes[26] | bytes[27] | bytes[28];
    if ((depth != 8 && depth != 16) || (type & ~Rgba) != 0 || methods != 0)
        return {size};
    return {size, (type & Rgb ? 3 : 1) + (type & GreyAlpha ? 1 : 0), depth / 8};
}

/// The filtered rows, which are one zlib stream over all IDAT chunks. Its own checksum makes theirs needless.
class RowStream {
public:
    explicit RowStream(std::string_view file) : m_chunks(file.substr(signature.size())) {
        isal_inflate_init(m_state.get());
        m_state->crc_flag = ISAL_ZLIB;
    }

    /// False if the data is damaged or ends too soon.
    bool read(std::uint8_t* to, std::size_t count) { return inflate(to, count) && m_state->avail_out == 0; }
    /// Whether the stream ends here, with the right checksum.
    bool endsWell() {
        std::uint8_t spare = 0;
        return inflate(&spare, 1) && m_state->avail_out == 1;
    }

private:
    /// Until the output is full or the stream ends.
    bool inflate(std::uint8_t* to, std::size_t count) {
        m_state->next_out = to;
        m_state->avail_out = std::uint32_t(count);
        while (isal_inflate(m_state.get()) == ISAL_DECOMP_OK) {
            if (m_state->avail_out == 0 || m_state->block_state == ISAL_BLOCK_FINISH)
                return true;
            if (m_state->avail_in > 0 || !feed())
                break;
        }
        return false;
    }

    /// False at the end of the file, and for an image with a transparent colour, which is not plain.
    bool feed() {
        constexpr std::size_t framing = 12;
        while (m_chunks.size() >= framing) {
            const std::size_t length = qFromBigEndian<quint32>(m_chunks.data());
            const std::string_view type = m_chunks.substr(4, 4), content = m_chunks.substr(8, length);
            if (length > m_chunks.size() - framing || type == "tRNS")
                break;
            m_chunks.remove_prefix(length + framing);
            if (type == "IDAT" && length > 0) {
                m_state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(content.data()));
                m_state->avail_in = std::uint32_t(length);
                return true;
            }
        }
        return false;
    }

    std::string_view m_chunks;
    std::unique_ptr<inflate_state> m_state = std::make_unique<inflate_state>();
};

/// Undoes the filters of one row after another, and keeps every so many pixels as RGBA.
class Canvas {
public:
    Canvas(const Header& header, int reduction)
        : m_header(header), m_reduction(reduction), m_size(header.size / reduction),
          m_rgba(std::size_t(m_size.x) * m_size.y), m_row(header.rowBytes() + rowSlack), m_above(m_row.size()) {}

    /// Each row starts with its filter. False if that is unknown.
    bool add(const std::uint8_t* rows, int count) {
        for (int i = 0; i < count; ++i, ++m_y, rows += 1 + m_header.rowBytes()) {
            if (rows[0] > Paeth)
                return false;
            unfilter(Filter(rows[0]), rows + 1);
            if (m_y % m_reduction == m_reduction / 2 && m_y / m_reduction < m_size.y)
                keepRow(&m_rgba[std::size_t(m_y / m_reduction) * m_size.x]);
            m_row.swap(m_above);
        }
        return true;
    }

    Pixels take() { return {m_size.x, m_size.y, std::move(m_rgba)}; }

private:
    template <class Predictor>
    void addPredictions(const std::uint8_t* filtered, const Predictor& predict) {
        const std::uint8_t* aboveRow = m_above.data();
        std::uint8_t* row = m_row.data();
        Samples left{}, corner{};
        for (std::size_t i = 0, step = m_header.pixelBytes(), end = m_header.rowBytes(); i < end; i += step) {
            const Samples above = loadSamples(aboveRow + i);
            left = Samples(ByteVector(predict(left, above, corner)) + ByteVector(loadSamples(filtered + i)));
            storeSamples(left, row + i);
            corner = above;
        }
    }

    void addRowAbove(const std::uint8_t* filtered) {
        for (std::size_t i = 0, end = m_header.rowBytes(); i < end; i += sizeof(ByteVector)) {
            const ByteVector sum = loadBytes(filtered + i) + loadBytes(&m_above[i]);
            std::memcpy(&m_row[i], &sum, sizeof sum);
        }
    }

    void unfilter(Filter filter, const std::uint8_t* filtered) {
        if (filter == None)
            std::copy_n(filtered, m_header.rowBytes(), m_row.data());
        else if (filter == Sub)
            addPredictions(filtered, [](Samples left, Samples, Samples) { return left; });
        else if (filter == Up)
            addRowAbove(filtered);
        else if (filter == Average)
            addPredictions(filtered, [](Samples left, Samples above, Samples) { return (left + above) >> 1; });
        else
            addPredictions(filtered, [](auto... neighbours) { return paethPredictor(neighbours...); });
    }

    /// Of 16 bits, the first byte is the high one.
    void keepRow(glm::u8vec4* out) const {
        const std::size_t step = m_reduction * m_header.pixelBytes();
        const std::uint8_t* pixel = &m_row[m_reduction / 2 * m_header.pixelBytes()];
        const glm::u8vec4* end = out + m_size.x;
        const std::uint32_t opaque = m_header.channels % 2 ? 0xFF000000 : 0;
        const bool hasColor = m_header.channels >= 3;
        if (hasColor && m_header.sampleBytes == 1) {
            for (; out != end; ++out, pixel += step)
                qToLittleEndian(qFromLittleEndian<quint32>(pixel) | opaque, out);
            return;
        }
        const int green = hasColor ? 2 : 0, blue = 2 * green, alpha = (m_header.channels - 1) * m_header.sampleBytes;
        for (; out != end; ++out, pixel += step)
            qToLittleEndian(pixel[0] | pixel[green] << 8 | pixel[blue] << 16 | quint32(pixel[alpha]) << 24 | opaque,
                            out);
    }

    Header m_header;
    int m_reduction;
    glm::ivec2 m_size;
    Buffer<glm::u8vec4> m_rgba;
    std::vector<std::uint8_t> m_row, m_above;
    int m_y = 0;
};

} // namespace

glm::ivec2 pngSize(const Bytes& encoded) {
    return headerOf(encoded).size;
}

Pixels decodePlainPng(const Bytes& encoded, int leastSide, int mostRows) {
    Header header = headerOf(encoded);
    const bool stopsEarly = mostRows < header.size.y;
    header.size.y = std::min(header.size.y, mostRows);
    if (header.channels == 0)
        return {};
    constexpr std::size_t bandBytes = 512 << 10;
    const std::size_t stride = 1 + header.rowBytes();
    const int bandRows = std::min(int(bandBytes / stride) + 1, header.size.y);
    std::vector<std::uint8_t> inflating(bandRows * stride + rowSlack), ready(inflating.size());
    RowStream stream(viewOf(encoded));
    Canvas canvas(header, reductionOf(header.size, leastSide, INT_MAX));
    // Neither step can be split, but a second core can unfilter one band while the first inflates the next.
    for (int rowsLeft = header.size.y, readyRows = 0; rowsLeft + readyRows > 0; inflating.swap(ready)) {
        const int rows = std::min(bandRows, rowsLeft);
        std::array<bool, 2> done{};
        parallelFor(2, rows > 0 && readyRows > 0 ? 1 : 2, [&](std::size_t begin, std::size_t end) {
            for (std::size_t step = begin; step < end; ++step)
                done[step] = step == 0 ? rows == 0 || stream.read(inflating.data(), rows * stride)
                                       : canvas.add(ready.data(), readyRows);
        });
        if (!done[0] || !done[1])
            return {};
        rowsLeft -= rows;
        readyRows = rows;
    }
    return stopsEarly || stream.endsWell() ? canvas.take() : Pixels();
}

} // namespace cgscene::codecs
