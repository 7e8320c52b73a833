#include "records.h"

#include "formats/inflate.h"
#include "formats/numberlist.h"
#include "scene/diagnostic.h"

#include <algorithm>
#include <cstring>

namespace cgscene::fbx {
namespace {

void inflateArray(std::string_view packed, void* unpacked, std::size_t size) {
    if (!inflate(packed, Framing::Zlib, {static_cast<char*>(unpacked), size}))
        fail(Code::Malformed, tr("A compressed array in the FBX file is damaged."));
}

template <class T, class Stored>
Buffer<T> unpack(const Value& array) {
    const std::size_t size = array.count * sizeof(Stored);
    if (size > array.bytes.size() * (array.compressed ? bestCompression : 1))
        fail(Code::Malformed, tr("An array in the FBX file declares {} values but holds fewer.", array.count));
    if (size == 0)
        return {};
    if (std::is_integral_v<T> && !std::is_integral_v<Stored>)
        fail(Code::Malformed, tr("An array in the FBX file holds fractions where whole numbers belong."));
    Buffer<T> elements(array.count);
    if (std::is_same_v<T, Stored> && array.compressed) {
        inflateArray(array.bytes, elements.data(), size);
        return elements;
    }
    Buffer<char> inflated(array.compressed ? size : 0);
    if (array.compressed)
        inflateArray(array.bytes, inflated.data(), size);
    const char* stored = array.compressed ? inflated.data() : array.bytes.data();
    for (std::size_t i = 0; i < elements.size(); ++i) {
        Stored number;
        std::memcpy(&number, stored + i * sizeof number, sizeof number);
        elements[i] = T(number);
    }
    return elements;
}

/// From a body such as "a: 1,2,3".
template <class T>
Buffer<T> parse(const Value& array) {
    NumberList<T> list = readNumberList<T>(array.bytes.substr(array.bytes.find(':') + 1));
    if (!list.fault.empty())
        fail(Code::BadNumber, tr("An array in the FBX file holds \"{}\" where a number belongs.", list.fault));
    if (list.numbers.size() != array.count)
        fail(Code::Malformed, tr("An array in the FBX file declares {} values but holds {}. It may be damaged, or "
                                 "written with decimal commas.",
                                 array.count, list.numbers.size()));
    return std::move(list.numbers);
}

} // namespace

template <class T>
Buffer<T> Value::elements() const {
    if (kind != Kind::Array)
        return {};
    switch (element) {
    case 'f':
        return unpack<T, float>(*this);
    case 'd':
        return unpack<T, double>(*this);
    case 'i':
        return unpack<T, std::int32_t>(*this);
    case 'l':
        return unpack<T, std::int64_t>(*this);
    case 0:
        return parse<T>(*this);
    default:
        return unpack<T, std::uint8_t>(*this);
    }
}

template Buffer<float> Value::elements() const;
template Buffer<double> Value::elements() const;
template Buffer<std::int32_t> Value::elements() const;
template Buffer<std::int64_t> Value::elements() const;

const Record& Record::child(std::string_view childName) const {
    static const Record none;
    const auto found = std::ranges::find(children, childName, &Record::name);
    return found == children.end() ? none : *found;
}

const Value& Record::value(std::size_t index) const {
    static const Value none;
    return index < values.size() ? values[index] : none;
}

} // namespace cgscene::fbx
