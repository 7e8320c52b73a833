#include "records.h"

#include "scene/diagnostic.h"

#include <cstring>

namespace cgscene::fbx {
namespace {

constexpr std::string_view signature = "Kaydara FBX Binary";
constexpr std::size_t versionOffset = 23;

class BinaryReader {
public:
    explicit BinaryReader(std::string_view file) : m_file(file) {}

    Records read() {
        if (!takeBytes(versionOffset).ends_with(std::string_view("\0\x1a\0", 3)))
            fail(Code::Malformed, tr("The binary FBX file was altered as if it were text. Get a fresh copy."));
        m_wide = take<std::uint32_t>() >= 7500;
        // The sections end with a null record, so a file that is cut between two of them is noticed too.
        for (Record section; readRecord(section, m_file.size(), 0); section = {})
            m_records.children.add(section);
        m_records.root.children = m_records.children.close(0);
        return std::move(m_records);
    }

private:
    [[noreturn]] void failTruncated() const {
        fail(Code::Truncated, tr("The FBX file ends too early, after {}. It may have been copied incompletely.",
                                 counted(m_file.size(), "byte", "bytes")));
    }

    [[noreturn]] void failDamaged() const {
        fail(Code::Malformed, tr("The FBX file is damaged near byte {}.", m_position));
    }

    std::string_view takeBytes(std::size_t size) {
        if (size > m_file.size() - m_position)
            failTruncated();
        m_position += size;
        return m_file.substr(m_position - size, size);
    }

    template <class T>
    T take() {
        T number;
        std::memcpy(&number, takeBytes(sizeof number).data(), sizeof number);
        return number;
    }

    std::uint64_t takeOffset() { return m_wide ? take<std::uint64_t>() : take<std::uint32_t>(); }

    static Value whole(std::int64_t number) { return {.integer = number, .real = double(number)}; }
    static Value real(double number) { return {.kind = Value::Kind::Real, .real = number}; }

    Value takeValue() {
        switch (const char type = take<char>()) {
        case 'B':
        case 'C':
            return whole(take<std::uint8_t>());
        case 'Z':
            return whole(take<std::int8_t>());
        case 'Y':
            return whole(take<std::int16_t>());
        case 'I':
            return whole(take<std::int32_t>());
        case 'L':
            return whole(take<std::int64_t>());
        case 'F':
            return real(take<float>());
        case 'D':
            return real(take<double>());
        case 'S':
        case 'R':
            return {.kind = type == 'S' ? Value::Kind::Text : Value::Kind::Raw,
                    .bytes = takeBytes(take<std::uint32_t>())};
        default:
            return takeArray(type);
        }
    }

    Value takeArray(char type) {
        if (std::string_view("fdilbc").find(type) == std::string_view::npos)
            failDamaged();
        Value array{.kind = Value::Kind::Array, .element = type};
        array.count = take<std::uint32_t>();
        array.compressed = take<std::uint32_t>() != 0;
        array.bytes = takeBytes(take<std::uint32_t>());
        return array;
    }

    /// False for the null record that ends a list.
    bool readRecord(Record& record, std::size_t limit, int depth) {
        const std::uint64_t end = takeOffset();
        const std::uint64_t valueCount = takeOffset();
        takeOffset();
        record.name = takeBytes(take<std::uint8_t>());
        if (end == 0 && valueCount == 0 && record.name.empty())
            return false;
        if (depth == 0 && end > limit)
            failTruncated();
        if (end > limit || end < m_position || valueCount > end - m_position || depth > deepestRecord)
            failDamaged();
        for (std::uint64_t i = 0; i < valueCount; ++i)
            m_records.values.add(takeValue());
        record.values = m_records.values.close(0);
        const std::size_t begun = m_records.children.open();
        for (Record child; m_position < end && readRecord(child, end, depth + 1); child = {})
            m_records.children.add(child);
        record.children = m_records.children.close(begun);
        if (m_position != end)
            failDamaged();
        return true;
    }

    std::string_view m_file;
    std::size_t m_position = 0;
    bool m_wide = false;
    Records m_records;
};

} // namespace

bool isBinary(std::string_view file) {
    return file.starts_with(signature);
}

Records readBinaryRecords(std::string_view file) {
    return BinaryReader(file).read();
}

} // namespace cgscene::fbx
