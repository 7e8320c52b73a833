#pragma once

#include "buffers.h"
#include "source.h"

#include <mutex>

namespace cgscene::gltf {

/// Numbers as they lie in memory.
struct Elements {
    Bytes bytes; ///< Empty stands for zeros.
    std::int64_t count = 0;
    std::int64_t stride = 0;
    int width = 0; ///< Components in each.
    int componentType = 0;
    bool normalized = false;
};

/// The elements as packed `Scalar`s, in place if they are that already. Scalar is float, uint16_t or uint32_t.
template <class Scalar>
Array<Scalar> unpack(const Elements& elements, const Buffers& buffers);

/// Reads accessors of every form, each once. Any thread may call it.
class Accessors {
public:
    Accessors(const Json& root, const Buffers& buffers);

    const Buffers& buffers() const { return m_buffers; }
    const Json& json(int accessor) const { return referenced(m_json, accessor, "accessor"); }
    const Elements& elements(int accessor) const { return referenced(m_elements, accessor, "accessor"); }
    const std::vector<Extent>& extents() const { return m_extents; }

    /// All its components, one after another.
    template <class Scalar>
    Array<Scalar> components(int accessor) const;

private:
    void describe(int accessor);
    template <class Scalar>
    Array<Scalar> withSparse(const Array<Scalar>& dense, const Elements& form, const Json& sparse) const;

    const Buffers& m_buffers;
    std::vector<Json> m_json;
    std::vector<Elements> m_elements;
    std::vector<Extent> m_extents;
    mutable std::mutex m_mutex;
    mutable std::map<std::pair<int, int>, Bytes> m_unpacked;
};

/// Throws `malformed` unless elements of `width` components are what `Vector` needs.
template <class Vector, class Scalar>
Array<Vector> asVectors(const Array<Scalar>& components, int width, std::string_view what) {
    constexpr std::size_t vectorBytes = sizeof(Vector), wanted = vectorBytes / sizeof(Scalar);
    if (width != wanted)
        fail(Code::Malformed, tr("{} has {} components where {} belong.", what, width, wanted));
    return components.template as<Vector>();
}

/// Empty if the reference is absent.
template <class Vector, class Scalar = float>
Array<Vector> readVectors(const Accessors& accessors, const Json& reference) {
    if (!reference)
        return {};
    const int index = reference.index();
    return asVectors<Vector>(accessors.components<Scalar>(index), accessors.elements(index).width, reference.key());
}

} // namespace cgscene::gltf
