#include "container.h"

#include "formats/base64.h"
#include "gltf.h"

#include <QByteArray>
#include <QtEndian>

#include <cstring>

namespace cgscene {

bool isGlb(std::string_view start) {
    return start.starts_with("glTF");
}

namespace gltf {
namespace {

constexpr std::string_view jsonChunk = "JSON", binaryChunk{"BIN\0", 4};

QByteArray borrowed(std::string_view text) {
    return QByteArray::fromRawData(text.data(), qsizetype(text.size()));
}

} // namespace

Container splitGlb(const Bytes& glb) {
    const auto need = [&](std::size_t size) {
        if (size > glb.size())
            fail(Code::Malformed, tr("The file is cut short: it has {} bytes of at least {}.", glb.size(), size));
    };
    const auto word = [&](std::size_t at) -> std::size_t {
        need(at + 4);
        return qFromLittleEndian<quint32>(glb.data() + at);
    };
    if (word(4) != 2)
        fail(Code::UnsupportedFormat, tr("GLB version {} cannot be read.", word(4)));
    const std::size_t length = word(8);
    need(length);
    Container container;
    for (std::size_t at = 12; at + 8 <= length; at += 8 + word(at)) {
        need(at + 8 + word(at));
        const std::string_view type = viewOf(glb).substr(at + 4, 4);
        const Bytes content = glb.slice(at + 8, word(at));
        if (type == jsonChunk && at == 12) {
            // Some writers pad the text with zeros instead of spaces.
            container.json = content.slice(0, viewOf(content).find_last_not_of('\0') + 1);
            container.jsonIsPadded = std::size_t(glb.end() - content.end()) >= readPadding;
        } else if (type == binaryChunk && container.binary.empty()) {
            container.binary = content;
        }
    }
    if (container.json.empty())
        fail(Code::Malformed, tr("The GLB file does not start with a JSON chunk."));
    return container;
}

void writeGlbChunks(std::string_view json, std::span<const Bytes> binary, const Sink& write) {
    const auto word = [&](std::size_t value) {
        char bytes[4];
        qToLittleEndian(quint32(value), bytes);
        write({bytes, 4});
    };
    std::size_t binarySize = 0;
    for (const Bytes& piece : binary)
        binarySize += piece.size();
    const std::string spaces(-json.size() % 4, ' '), zeros(-binarySize % 4, '\0');
    const std::size_t length = 20 + json.size() + spaces.size() + (binarySize > 0 ? 8 + binarySize + zeros.size() : 0);
    if (length > UINT32_MAX)
        fail(Code::TooLarge, tr("The scene needs more than the 4 GiB that a GLB file can hold."));
    write("glTF");
    word(2);
    word(length);
    word(json.size() + spaces.size());
    write(jsonChunk);
    write(json);
    write(spaces);
    if (binarySize == 0)
        return;
    word(binarySize + zeros.size());
    write(binaryChunk);
    for (const Bytes& piece : binary)
        write(viewOf(piece));
    write(zeros);
}

std::optional<Bytes> decodeDataUri(std::string_view uri) {
    if (!uri.starts_with("data:"))
        return std::nullopt;
    const std::size_t comma = uri.find(',');
    const std::string_view payload = uri.substr(comma + 1);
    return uri.substr(0, comma).ends_with(";base64") ? decodeBase64(payload) : toBytes(pathFromUri(payload));
}

std::string encodeDataUri(std::string_view content) {
    return "data:application/octet-stream;base64," + borrowed(content).toBase64().toStdString();
}

std::string pathFromUri(std::string_view uri) {
    // Qt would take the "% o" of a carelessly written "100% oak.png" for an escape.
    std::string escaped;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const bool stray =
            uri[i] == '%' &&
            (i + 2 >= uri.size() || uri.substr(i + 1, 2).find_first_not_of("0123456789abcdefABCDEF") != uri.npos);
        escaped += stray ? std::string_view("%25") : uri.substr(i, 1);
    }
    return QByteArray::fromPercentEncoding(borrowed(escaped)).toStdString();
}

std::string uriFromPath(std::string_view path) {
    return borrowed(path).toPercentEncoding().toStdString();
}

} // namespace gltf
} // namespace cgscene
