#include "records.h"

#include "formats/numberlist.h"
#include "scene/diagnostic.h"

#include <algorithm>

namespace cgscene::fbx {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

bool endsWord(char c) {
    return isBlank(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"';
}

class AsciiReader {
public:
    explicit AsciiReader(std::string_view file) : m_file(file) {}

    Records read() {
        while (skipBlanks())
            m_records.children.add(readRecord(0));
        m_records.root.children = m_records.children.close(0);
        return std::move(m_records);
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
        if (parseNumber(word.data(), end, value.integer) != end)
            return {.kind = Value::Kind::Real, .real = value.real, .bytes = word};
        return value;
    }

    /// False if what follows is no value, but the next record or a brace.
    bool readValue() {
        if (skip('"')) {
            m_records.values.add({.kind = Value::Kind::Text, .bytes = takeUntil('"')});
            return true;
        }
        const std::string_view word = peekWord();
        if (word.empty() || m_file.substr(m_position + word.size()).starts_with(':'))
            return false;
        m_position += word.size();
        if (!word.starts_with('*')) {
            m_records.values.add(valueOfWord(word));
            return true;
        }
        Value array{.kind = Value::Kind::Array, .count = std::uint32_t(valueOfWord(word.substr(1)).integer)};
        expect('{');
        array.bytes = takeUntil('}');
        m_records.values.add(array);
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
        while (readValue() && skip(',')) {
        }
        record.values = m_records.values.close(0);
        if (!skip('{'))
            return record;
        const std::size_t begun = m_records.children.open();
        while (!skip('}')) {
            if (!skipBlanks())
                failTruncated();
            m_records.children.add(readRecord(depth + 1));
        }
        record.children = m_records.children.close(begun);
        return record;
    }

    std::string_view m_file;
    std::size_t m_position = 0;
    Records m_records;
};

} // namespace

Records readAsciiRecords(std::string_view file) {
    return AsciiReader(file).read();
}

} // namespace cgscene::fbx
