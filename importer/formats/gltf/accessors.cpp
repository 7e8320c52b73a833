#include "accessors.h"

#include "scene/parallel.h"
#include "schema.h"

#include <algorithm>
#include <cstring>

namespace cgscene::gltf {
namespace {

int componentSize(int type) {
    if (type < Int8 || type > Float || type == Uint32 - 1)
        fail(Code::Malformed, tr("There is no component type {}.", type));
    return type <= Uint8 ? 1 : type <= Uint16 ? 2 : 4;
}

int widthOf(std::string_view type) {
    static constexpr std::pair<std::string_view, int> widths[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                                                  {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    for (const auto& [name, width] : widths) {
        if (name == type)
            return width;
    }
    fail(Code::Malformed, tr("There is no accessor type \"{}\".", type));
}

/// Points `elements` at the view and offset that `place` gives, and checks that they all lie inside.
Extent locate(Elements& elements, const Json& place, const Buffers& buffers) {
    const int view = place["bufferView"].index();
    const Bytes& bytes = buffers.view(view);
    const std::int64_t size = std::int64_t(elements.width) * componentSize(elements.componentType),
                       begin = place["byteOffset"].size();
    elements.stride = buffers.stride(view) > 0 ? buffers.stride(view) : size;
    const std::int64_t end = elements.count == 0 ? begin : begin + (elements.count - 1) * elements.stride + size;
    if (end > std::ssize(bytes))
        fail(Code::Malformed, tr("It ends at byte {} of a buffer view of {} bytes.", end, bytes.size()));
    elements.bytes = bytes.slice(begin, end - begin);
    return {view, begin, end};
}

template <class Scalar>
constexpr int componentTypeOf = std::is_same_v<Scalar, float> ? Float
                                : sizeof(Scalar) == 4         ? Uint32
                                                              : Uint16;

template <class Scalar>
bool isUsableInPlace(const Elements& elements) {
    return elements.componentType == componentTypeOf<Scalar> && !elements.bytes.empty() &&
           elements.stride == elements.width * std::int64_t(sizeof(Scalar)) &&
           reinterpret_cast<std::uintptr_t>(elements.bytes.data()) % alignof(Scalar) == 0;
}

template <class Scalar, class Stored>
Scalar converted(Stored value, bool normalized) {
    if constexpr (std::is_integral_v<Scalar>) {
        // What is no index becomes one that is out of range, and so is reported.
        constexpr Scalar most = std::numeric_limits<Scalar>::max();
        return double(value) >= 0 && double(value) <= most ? Scalar(double(value)) : most;
    } else if constexpr (std::is_integral_v<Stored>) {
        return normalized ? std::max(float(value) / float(std::numeric_limits<Stored>::max()), -1.0F) : float(value);
    } else {
        return value;
    }
}

template <class Stored, class Scalar>
void convert(const Elements& elements, Scalar* out) {
    parallelFor(elements.count, 200'000, [&](std::int64_t begin, std::int64_t end) {
        const char* bytes = elements.bytes.data();
        const std::int64_t width = elements.width, stride = elements.stride;
        for (std::int64_t i = begin; i < end; ++i) {
            for (std::int64_t component = 0; component < width; ++component) {
                Stored value;
                std::memcpy(&value, bytes + i * stride + component * sizeof(Stored), sizeof(Stored));
                out[i * width + component] = converted<Scalar>(value, elements.normalized);
            }
        }
    });
}

} // namespace

template <class Scalar>
Array<Scalar> unpack(const Elements& elements, const Buffers& buffers) {
    if (isUsableInPlace<Scalar>(elements))
        return elements.bytes.as<Scalar>();
    buffers.spend(elements.count * elements.width * std::int64_t(sizeof(Scalar)));
    if (elements.bytes.empty())
        return Buffer<Scalar>(elements.count * elements.width, Scalar(0));
    Buffer<Scalar> values(elements.count * elements.width);
    switch (elements.componentType) {
    case Int8:
        convert<std::int8_t>(elements, values.data());
        break;
    case Uint8:
        convert<std::uint8_t>(elements, values.data());
        break;
    case Int16:
        convert<std::int16_t>(elements, values.data());
        break;
    case Uint16:
        convert<std::uint16_t>(elements, values.data());
        break;
    case Uint32:
        convert<std::uint32_t>(elements, values.data());
        break;
    default:
        convert<float>(elements, values.data());
    }
    return values;
}

Accessors::Accessors(const Json& root, const Buffers& buffers)
    : m_buffers(buffers), m_json(root["accessors"].items()), m_elements(m_json.size()), m_extents(m_json.size()) {
    parallelFor(m_json.size(), 2048, [&](int begin, int end) {
        for (int i = begin; i < end; ++i)
            within("accessor", i, m_json[i], [&] { describe(i); });
    });
}

void Accessors::describe(int accessor) {
    const Json& json = m_json[accessor];
    Elements& elements = m_elements[accessor];
    elements = {{},
                json["count"].size(),
                0,
                widthOf(json["type"].text()),
                json["componentType"].index(),
                json["normalized"].flag()};
    componentSize(elements.componentType);
    if (json["bufferView"])
        m_extents[accessor] = locate(elements, json, m_buffers);
}

template <class Scalar>
Array<Scalar> Accessors::withSparse(const Array<Scalar>& dense, const Elements& form, const Json& sparse) const {
    Elements places{{}, sparse["count"].size(), 0, 1, sparse["indices"]["componentType"].index()}, changes = form;
    changes.count = places.count;
    locate(places, sparse["indices"], m_buffers);
    locate(changes, sparse["values"], m_buffers);
    const Array<std::uint32_t> indices = unpack<std::uint32_t>(places, m_buffers);
    const Array<Scalar> values = unpack<Scalar>(changes, m_buffers);
    m_buffers.spend(isUsableInPlace<Scalar>(form) ? std::ssize(form.bytes) : 0);
    Buffer<Scalar> result(dense.begin(), dense.end());
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= form.count)
            fail(Code::Malformed, tr("A sparse value is for element {} of {}.", indices[i], form.count));
        std::copy_n(&values[i * form.width], form.width, &result[std::size_t(indices[i]) * form.width]);
    }
    return result;
}

template <class Scalar>
Array<Scalar> Accessors::components(int accessor) const {
    const Elements& form = elements(accessor);
    const Json sparse = m_json[accessor]["sparse"];
    if (!sparse && isUsableInPlace<Scalar>(form))
        return form.bytes.as<Scalar>();
    const std::pair key(accessor, componentTypeOf<Scalar>);
    if (const std::lock_guard lock(m_mutex); m_unpacked.contains(key))
        return m_unpacked[key].template as<Scalar>();
    const Array<Scalar> values = within("accessor", accessor, m_json[accessor], [&] {
        const Array<Scalar> dense = unpack<Scalar>(form, m_buffers);
        return sparse ? withSparse(dense, form, sparse) : dense;
    });
    const std::lock_guard lock(m_mutex);
    return m_unpacked.try_emplace(key, values.template as<char>()).first->second.template as<Scalar>();
}

template Array<float> unpack(const Elements&, const Buffers&);
template Array<std::uint16_t> unpack(const Elements&, const Buffers&);
template Array<std::uint32_t> unpack(const Elements&, const Buffers&);
template Array<float> Accessors::components(int) const;
template Array<std::uint16_t> Accessors::components(int) const;
template Array<std::uint32_t> Accessors::components(int) const;

} // namespace cgscene::gltf
