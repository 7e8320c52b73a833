#include "scanner.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace cgscene {

std::string_view Scanner::rest() {
    skipBlanks();
    const char* start = m_at;
    while (!atEnd() && *m_at != '\n')
        ++m_at;
    const std::string_view line(start, m_at);
    return line.substr(0, line.find_last_not_of(" \t\r\f") + 1);
}

std::optional<double> Scanner::number() {
    skipBlanks();
    if (atEnd())
        return {};
    double value = 0;
    const auto [end, error] = fast_float::from_chars(m_at + (*m_at == '+'), m_end, value);
    // A comment may follow at once, but "1.#IND" is how Windows prints what is not a number.
    if (error == std::errc() && (static_cast<unsigned char>(*end) <= ' ' || (*end == '#' && end[-1] != '.'))) {
        m_at = end;
        return value;
    }
    return numberWithComma();
}

std::optional<double> Scanner::numberWithComma() {
    const std::string_view text = Scanner(*this).word();
    if (std::ranges::count(text, ',') != 1 || text.back() == ',')
        return {};
    double value = 0;
    const char* textEnd = text.data() + text.size();
    const auto [end, error] =
        fast_float::from_chars_advanced(text.data() + (text[0] == '+'), textEnd, value,
                                        fast_float::parse_options(fast_float::chars_format::general, ','));
    if (error != std::errc() || end != textEnd)
        return {};
    if (!m_decimalComma)
        m_decimalComma = m_at;
    m_at = end;
    return value;
}

} // namespace cgscene
