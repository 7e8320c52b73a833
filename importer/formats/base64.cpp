#include "base64.h"

#include <glib.h>

namespace cgscene {

// GLib, which Qt loads anyway, decodes several times as fast as Qt.
Bytes decodeBase64(std::string_view text) {
    Buffer<char> bytes(text.size() / 4 * 3 + 6);
    std::size_t size = 0;
    int state = 0;
    unsigned saved = 0;
    const auto decode = [&](std::string_view piece) {
        size +=
            g_base64_decode_step(piece.data(), piece.size(), reinterpret_cast<guchar*>(&bytes[size]), &state, &saved);
    };
    decode(text);
    if (state > 1)
        decode(std::string_view("====").substr(state));
    bytes.resize(size);
    return bytes;
}

} // namespace cgscene
