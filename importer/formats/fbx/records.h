#pragma once

#include "scene/array.h"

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
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or an empty record.
    const Record& child(std::string_view childName) const;
    /// Zero or empty text if there is none.
    const Value& value(std::size_t index = 0) const;
    explicit operator bool() const { return !name.empty(); }
};

/// How deep records may nest; real files reach about six levels.
constexpr int deepestRecord = 32;

bool isBinary(std::string_view file);
/// A nameless record whose children are the file's sections.
Record readBinaryRecords(std::string_view file);
Record readAsciiRecords(std::string_view file);

/// The numbers of an ASCII array's body, such as "a: 1,2,3".
template <class T>
Buffer<T> readAsciiElements(std::string_view body, std::size_t declaredCount);

} // namespace cgscene::fbx
