#include "records.h"

#include "scene/diagnostic.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>

namespace cgscene::fbx {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

bool endsWord(char c) {
    return isBlank(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"';
}

/// Returns where the number ends, which is `begin` if there is none.
template <class T>
const char* parseNumber(const char* begin, const char* end, T& number) {
    const char* digits = begin + (begin != end && *begin == '+');
    if constexpr (std::is_integral_v<T>) {
        std::int64_t wide = 0;
        const auto [stop, error] = std::from_chars(digits, end, wide);
        number = T(wide);
        return error == std::errc() ? stop : begin;
    } else {
        const char* stop = fast_float::from_chars(digits, end, number).ptr;
        if (stop == digits)
            return begin;
        if (stop == end || (*stop != '#' && *stop != '('))
            return stop;
        // Windows programs write "1.#INF", "-1.#IND" and "-nan(ind)".
        number = std::numeric_limits<T>::quiet_NaN();
        return std::find_if(stop, end, endsWord);
    }
}

class AsciiReader {
public:
    explicit AsciiReader(std::string_view file) : m_file(file) {}

    Record read() {
        Record root;
        while (skipBlanks())
            root.children.push_back(readRecord(0));
        return root;
    }

private:
    int line() const { return 1 + std::count(m_file.begin(), m_file.begin() + m_position, '\n'); }

    [[noreturn]] void failTruncated() {
        m_position = m_file.size();
        fail(Code::Truncated, tr("The FBX file ends in the middle of a record. It may have been copied incompletely."),
             {}, line());
    }

    [[noreturn]] void failUnexpected() const {
        const std::string_view rest = m_file.substr(m_position, 24);
        fail(Code::Malformed,
             tr("Line {} is not FBX: unexpected \"{}\".", line(), rest.substr(0, rest.find_first_of("\r\n"))), {},
             line());
    }

    /// Skips comments too. False at the end of the file.
    bool skipBlanks() {
        while (m_position < m_file.size()) {
            if (m_file[m_position] == ';')
                m_position = std::min(m_file.find_first_of("\r\n", m_position), m_file.size());
            else if (isBlank(m_file[m_position]))
                ++m_position;
            else
                return true;
        }
        return false;
    }

    bool skip(char c) {
        const bool found = skipBlanks() && m_file[m_position] == c;
        m_position += found;
        return found;
    }

    std::string_view peekWord() const {
        return {m_file.begin() + m_position, std::find_if(m_file.begin() + m_position, m_file.end(), endsWord)};
    }

    std::string_view takeUntil(char closing) {
        const std::size_t end = m_file.find(closing, m_position);
        if (end == std::string_view::npos)
            failTruncated();
        const std::string_view content = m_file.substr(m_position, end - m_position);
        m_position = end + 1;
        return content;
    }

    static Value valueOfWord(std::string_view word) {
        Value value{.bytes = word};
        const char* end = word.data() + word.size();
        if (parseNumber(word.data(), end, value.real) != end)
            return {.kind = Value::Kind::Text, .bytes = word};
        if (parseNumber(word.data(), end, value.integer) == end)
            return value;
        // Some programs write ids without a sign.
        std::uint64_t id = 0;
        const auto [stop, error] = std::from_chars(word.data(), end, id);
        value.kind = stop == end && error == std::errc() ? Value::Kind::Integer : Value::Kind::Real;
        value.integer = value.kind == Value::Kind::Integer ? std::int64_t(id) : 0;
        return value;
    }

    /// False if what follows is no value, but the next record or a brace.
    bool readValue(Record& record) {
        if (skip('"')) {
            record.values.push_back({.kind = Value::Kind::Text, .bytes = takeUntil('"')});
            return true;
        }
        const std::string_view word = peekWord();
        if (word.empty() || m_file.substr(m_position + word.size()).starts_with(':'))
            return false;
        m_position += word.size();
        if (!word.starts_with('*')) {
            record.values.push_back(valueOfWord(word));
            return true;
        }
        Value array{.kind = Value::Kind::Array};
        parseNumber(word.data() + 1, word.data() + word.size(), array.count);
        expect('{');
        array.bytes = takeUntil('}');
        record.values.push_back(array);
        return true;
    }

    void expect(char c) {
        if (!skipBlanks())
            failTruncated();
        if (!skip(c))
            failUnexpected();
    }

    Record readRecord(int depth) {
        Record record{peekWord()};
        if (record.name.empty() || depth > deepestRecord)
            failUnexpected();
        m_position += record.name.size();
        expect(':');
        if (!skipBlanks())
            failTruncated();
        skip(','); // Embedded content starts with one.
        while (readValue(record) && skip(',')) {
        }
        if (!skip('{'))
            return record;
        while (!skip('}')) {
            if (!skipBlanks())
                failTruncated();
            record.children.push_back(readRecord(depth + 1));
        }
        return record;
    }

    std::string_view m_file;
    std::size_t m_position = 0;
};

} // namespace

Record readAsciiRecords(std::string_view file) {
    return AsciiReader(file).read();
}

template <class T>
Buffer<T> readAsciiElements(std::string_view body, std::size_t declaredCount) {
    body.remove_prefix(body.find(':') + 1);
    Buffer<T> elements;
    elements.reserve(std::min(declaredCount, body.size() / 2 + 1));
    const char* end = body.data() + body.size();
    for (const char* next = body.data(); next != end;) {
        if (isBlank(*next) || *next == ',') {
            ++next;
            continue;
        }
        T number{};
        const char* stop = parseNumber(next, end, number);
        if (stop == next || (stop != end && !endsWord(*stop)))
            fail(Code::BadNumber, tr("An array in the FBX file holds \"{}\" where a number belongs.",
                                     std::string_view(next, std::find_if(next + 1, end, endsWord)).substr(0, 24)));
        elements.resize(elements.size() + 1);
        elements.back() = number;
        next = stop;
    }
    if (elements.size() != declaredCount)
        fail(Code::Malformed, tr("An array in the FBX file declares {} values but holds {}. It may be damaged, or "
                                 "written with decimal commas.",
                                 declaredCount, elements.size()));
    return elements;
}

template Buffer<float> readAsciiElements(std::string_view, std::size_t);
template Buffer<double> readAsciiElements(std::string_view, std::size_t);
template Buffer<std::int32_t> readAsciiElements(std::string_view, std::size_t);
template Buffer<std::int64_t> readAsciiElements(std::string_view, std::size_t);

} // namespace cgscene::fbx
