#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace cgscene {

/// Whether `word` is `lowerCaseKeyword` in any letter case.
inline bool isKeyword(std::string_view word, std::string_view lowerCaseKeyword) {
    if (word.size() != lowerCaseKeyword.size())
        return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if ((word[i] >= 'A' && word[i] <= 'Z' ? word[i] - 'A' + 'a' : word[i]) != lowerCaseKeyword[i])
            return false;
    }
    return true;
}

/// Reads words and numbers from lines of a `TextFile`, and never leaves a line unless told to. The byte after its text
/// must be white space or zero, unless the text ends with a line.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_at(text.data()), m_end(text.data() + text.size()) {}

    const char* place() const { return m_at; }
    bool atEnd() const { return m_at >= m_end; }
    /// The first number that was written with a decimal comma, or null.
    const char* decimalComma() const { return m_decimalComma; }

    void skipBlanks() {
        while (*m_at == ' ' || *m_at == '\t' || *m_at == '\r' || *m_at == '\f')
            ++m_at;
    }
    /// Whether more than blanks and a comment is left of the line.
    bool lineGoesOn() {
        skipBlanks();
        return !atEnd() && *m_at != '\n' && *m_at != '#';
    }
    void nextLine() {
        const void* end = atEnd() ? nullptr : *m_at == '\n' ? m_at : std::memchr(m_at, '\n', m_end - m_at);
        m_at = end ? static_cast<const char*>(end) + 1 : m_end;
    }
    /// Moves over empty lines and comments. False at the end of the text.
    bool findWord() {
        while (!atEnd() && !lineGoesOn())
            nextLine();
        return !atEnd();
    }
    bool take(char wanted) {
        const bool found = *m_at == wanted;
        m_at += found;
        return found;
    }
    bool atWordEnd() const { return static_cast<unsigned char>(*m_at) <= ' ' || *m_at == '#'; }

    /// Empty at the end of the line, and at a byte that is not text.
    std::string_view word() {
        skipBlanks();
        const char* start = m_at;
        while (static_cast<unsigned char>(*m_at) > ' ')
            ++m_at;
        return {start, m_at};
    }
    /// The rest of the line without the blanks around it. A name may hold spaces and "#".
    std::string_view rest();

    /// A whole word that spells a number, which may be "nan" or "inf". Else nothing, and the word is still to be read.
    std::optional<double> number();
    /// Digits with an optional sign, whatever follows them. A number too large for any index or count saturates.
    std::optional<std::int64_t> integer() {
        constexpr std::int64_t largest = std::int64_t(1) << 53;
        const char* digits = m_at + (*m_at == '-' || *m_at == '+');
        const char* at = digits;
        std::int64_t value = 0;
        for (; *at >= '0' && *at <= '9'; ++at)
            value = value < largest ? value * 10 + (*at - '0') : largest;
        if (at == digits)
            return {};
        const bool negative = *m_at == '-';
        m_at = at;
        return negative ? -value : value;
    }

private:
    std::optional<double> numberWithComma();

    const char* m_at;
    const char* m_end;
    const char* m_decimalComma = nullptr;
};

} // namespace cgscene
