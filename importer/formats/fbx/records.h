#pragma once

#include "scene/array.h"

#include <algorithm>
#include <cstdint>

/// The syntax of FBX, which is the same tree of records in its ASCII and binary forms. Records refer into the file's
/// bytes, which must outlive them. Faults are thrown as `malformed` or `truncated`.
namespace cgscene::fbx {

struct Value {
    enum class Kind : std::uint8_t { Integer, Real, Text, Raw, Array };

    Kind kind = Kind::Integer;
    char element = 0; ///< Of an array: its binary type code, or 0 if it is written as text.
    bool compressed = false;
    std::uint32_t count = 0; ///< Of an array, as declared.
    std::int64_t integer = 0;
    double real = 0;        ///< An integer's value too.
    std::string_view bytes; ///< Text, raw data, or an array as it is stored.

    /// An array's elements as float, double, int32 or int64. Arrays are only unpacked here.
    template <class T>
    Buffer<T> elements() const;
};

struct Record {
    std::string_view name;
    std::span<const Value> values;
    std::span<const Record> children;

    /// The first child of that name, or an empty record.
    const Record& child(std::string_view childName) const;
    /// Zero or empty text if there is none.
    const Value& value(std::size_t index = 0) const;
    /// The elements of a child's array.
    template <class T>
    Buffer<T> array(std::string_view childName) const {
        return child(childName).value().elements<T>();
    }
    explicit operator bool() const { return !name.empty(); }
};

/// Holds the lists of a file's records, which would otherwise take millions of allocations.
template <class T>
class Lists {
public:
    /// A list is collected between `open` and `close`, during which inner ones may come and go.
    std::size_t open() const { return m_open.size(); }
    void add(const T& item) { m_open.push_back(item); }
    std::span<const T> close(std::size_t begun) {
        constexpr std::size_t smallest = 1 << 9, largest = (1 << 22) / sizeof(T);
        const std::size_t size = m_open.size() - begun;
        if (m_blocks.empty() || m_blocks.back().size() + size > m_blocks.back().capacity()) {
            const std::size_t grown = m_blocks.empty() ? smallest : std::min(2 * m_blocks.back().capacity(), largest);
            m_blocks.emplace_back().reserve(std::max(size, grown));
        }
        Buffer<T>& block = m_blocks.back();
        block.insert(block.end(), m_open.begin() + begun, m_open.end());
        m_open.resize(begun);
        return std::span(block).last(size);
    }

private:
    Buffer<T> m_open;
    std::vector<Buffer<T>> m_blocks;
};

struct Records {
    Record root; ///< Nameless; its children are the file's sections.
    Lists<Value> values;
    Lists<Record> children;
};

/// How deep records may nest; real files reach about six levels.
constexpr int deepestRecord = 32;

bool isBinary(std::string_view file);
Records readBinaryRecords(std::string_view file);
Records readAsciiRecords(std::string_view file);

} // namespace cgscene::fbx
