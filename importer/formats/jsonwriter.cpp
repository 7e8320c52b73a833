#include "jsonwriter.h"

#include "files.h"
#include "scene/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cgscene {
namespace {

JsonWriter& writeReal(JsonWriter& json, auto number) {
    if (number == 0 || !std::isfinite(number))
        return json.raw("0");
    // Large values get an exponent: many parsers read plain digits as an integer, and refuse it past 64 bits.
    char digits[32];
    const auto end = std::abs(number) < 1e15
                         ? std::to_chars(digits, std::end(digits), number)
                         : std::to_chars(digits, std::end(digits), number, std::chars_format::scientific);
    return json.raw({digits, end.ptr});
}

} // namespace

JsonWriter& JsonWriter::raw(std::string_view json) {
    if (!m_text.empty() && m_text.back() != '{' && m_text.back() != '[' && m_text.back() != ':')
        m_text += ',';
    m_text += json;
    return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
    raw("\"");
    if (std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c < 128 && c != '"' && c != '\\'; })) {
        m_text += text;
        return put('"');
    }
    for (const unsigned char c : validUtf8(text)) {
        if (c < ' ')
            m_text += fmt::format("\\u{:04x}", c);
        else
            (c == '"' || c == '\\' ? put('\\') : *this).put(char(c));
    }
    return put('"');
}

JsonWriter& JsonWriter::value(double number) {
    return writeReal(*this, number);
}

JsonWriter& JsonWriter::value(float number) {
    return writeReal(*this, number);
}

} // namespace cgscene
