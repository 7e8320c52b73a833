#include "records.h"

#include "scene/diagnostic.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>

namespace cgscene::fbx {
namespace {

/// No deflate stream expands by more.
constexpr std::size_t bestCompression = 1032;

void inflate(std::string_view packed, void* unpacked, std::size_t size) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor)
        throw std::bad_alloc();
    if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), unpacked, size, nullptr) !=
        LIBDEFLATE_SUCCESS)
        fail(Code::Malformed, tr("A compressed array in the FBX file is damaged."));
}

template <class T, class Stored>
Buffer<T> unpack(const Value& array) {
    const std::size_t size = array.count * sizeof(Stored);
    if (size > array.bytes.size() * (array.compressed ? bestCompression : 1))
        fail(Code::Malformed, tr("An array in the FBX file declares {} values but holds fewer.", array.count));
    if (size == 0)
        return {};
    Buffer<Stored> stored(array.count);
    if (array.compressed)
        inflate(array.bytes, stored.data(), size);
    else
        std::memcpy(stored.data(), array.bytes.data(), size);
    if constexpr (std::is_same_v<T, Stored>) {
        return stored;
    } else if constexpr (std::is_integral_v<T> && !std::is_integral_v<Stored>) {
        fail(Code::Malformed, tr("An array in the FBX file holds fractions where whole numbers belong."));
    } else {
        Buffer<T> converted(stored.size());
        std::ranges::transform(stored, converted.begin(), [](Stored number) { return T(number); });
        return converted;
    }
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
        return readAsciiElements<T>(bytes, count);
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
