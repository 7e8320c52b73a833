#pragma once

#include "formats/readcontext.h"
#include "json.h"
#include "source.h"

#include <atomic>

namespace cgscene::gltf {

/// The buffers and buffer views of a document, loaded, checked and decompressed.
class Buffers {
public:
    Buffers(const Json& root, const Bytes& glbBinary, ReadContext& context);

    const std::vector<StoredBuffer>& buffers() const { return m_buffers; }
    const std::vector<Bytes>& views() const { return m_views; }
    const Bytes& view(int index) const { return referenced(m_views, index, "buffer view"); }
    /// 0 where the elements are packed.
    std::int64_t stride(int view) const { return m_strides[view]; }

    /// Call before unpacking that many bytes. Throws `too-large` once the total is out of all proportion to the input.
    void spend(std::int64_t bytes) const;

private:
    Bytes range(const Json& view) const;
    Bytes decompressed(const Json& compression) const;

    std::vector<StoredBuffer> m_buffers;
    std::vector<Bytes> m_views;
    std::vector<std::int64_t> m_strides;
    std::int64_t m_allowance = 0;
    mutable std::atomic<std::int64_t> m_spent = 0;
};

} // namespace cgscene::gltf
