#include "buffers.h"

#include "container.h"
#include "scene/capacity.h"
#include "scene/parallel.h"
#include "schema.h"

#include <meshoptimizer.h>

#include <utility>

namespace cgscene::gltf {
namespace {

StoredBuffer loadBuffer(const Json& buffer, const Bytes& glbBinary, ReadContext& context) {
    const Json uri = buffer["uri"];
    if (buffer.extension(meshoptExtension)["fallback"].flag() || (!uri && glbBinary.empty()))
        return {uri ? StoredBuffer::File : StoredBuffer::Nowhere};
    std::optional<Bytes> content = uri ? decodeDataUri(uri.text()) : glbBinary;
    const auto place = !uri ? StoredBuffer::GlbChunk : content ? StoredBuffer::DataUri : StoredBuffer::File;
    std::string name = tr("Its data");
    if (!content) {
        name = pathFromUri(uri.text());
        content = readFile(context.resources.locate(name));
    }
    const std::size_t length = buffer["byteLength"].size(std::int64_t(content->size()));
    if (content->size() < length)
        fail(Code::Malformed, tr("{} is cut short: it has {} bytes of {}.", name, content->size(), length));
    return {place, content->slice(0, length)};
}

} // namespace

Buffers::Buffers(const Json& root, const Bytes& glbBinary, ReadContext& context) {
    Bytes unclaimed = glbBinary;
    std::int64_t inputBytes = std::ssize(context.bytes);
    m_buffers = readEach(tr("buffer"), root["buffers"], [&](const Json& buffer) {
        context.progress.throwIfCancelled();
        StoredBuffer stored = loadBuffer(buffer, std::exchange(unclaimed, {}), context);
        inputBytes += std::ssize(stored.content);
        return stored;
    });
    m_allowance = std::min(capacity::unpackedBytes, (std::int64_t(128) << 20) + 256 * inputBytes);

    const std::vector<Json> views = root["bufferViews"].items();
    m_views.resize(views.size());
    m_strides.resize(views.size());
    parallelFor(views.size(), 256, [&](int begin, int end) {
        for (int i = begin; i < end; ++i) {
            within("buffer view", i, views[i], [&] {
                const Json compression = views[i].extension(meshoptExtension);
                m_views[i] = compression ? decompressed(compression) : range(views[i]);
                m_strides[i] = views[i]["byteStride"].size();
                if (m_strides[i] > 4096)
                    fail(Code::Malformed, tr("A stride of {} bytes is not allowed.", m_strides[i]));
            });
        }
    });
}

void Buffers::spend(std::int64_t bytes) const {
    m_spent += bytes;
    if (m_spent > m_allowance)
        fail(Code::TooLarge,
             tr("The file declares more than {} MB of data, which is too much for its size.", m_allowance >> 20));
}

Bytes Buffers::range(const Json& view) const {
    const Bytes& buffer = referenced(m_buffers, view["buffer"].index(), "buffer").content;
    const std::int64_t offset = view["byteOffset"].size(), length = view["byteLength"].size();
    if (offset + length > std::ssize(buffer))
        fail(Code::Malformed, tr("It ends at byte {} of a buffer of {} bytes.", offset + length, buffer.size()));
    return buffer.slice(offset, length);
}

Bytes Buffers::decompressed(const Json& compression) const {
    const Array<unsigned char> packed = range(compression).as<unsigned char>();
    const std::int64_t count = compression["count"].size(), stride = compression["byteStride"].size();
    const std::string_view mode = compression["mode"].text(), filter = compression["filter"].text("NONE");
    const bool indices = mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0);
    // meshoptimizer asserts these instead of returning an error.
    const bool valid = indices
                           ? (stride == 2 || stride == 4) && filter == "NONE"
                           : mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0 &&
                                 (filter == "NONE" || filter == "EXPONENTIAL" ||
                                  (filter == "OCTAHEDRAL" && stride <= 8) || (filter == "QUATERNION" && stride == 8));
    if (!valid)
        fail(Code::Malformed, tr("Its meshopt mode, filter and stride do not go together."));
    spend(count * stride);
    Buffer<char> content(count * stride);
    using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const Decode decode = !indices            ? meshopt_decodeVertexBuffer
                          : mode == "INDICES" ? Decode(meshopt_decodeIndexSequence)
                                              : Decode(meshopt_decodeIndexBuffer);
    if (count == 0 || decode(content.data(), count, stride, packed.data(), packed.size()) != 0)
        fail(Code::Malformed, tr("Its meshopt data is damaged."));
    if (filter != "NONE")
        (filter == "OCTAHEDRAL"   ? meshopt_decodeFilterOct
         : filter == "QUATERNION" ? meshopt_decodeFilterQuat
                                  : meshopt_decodeFilterExp)(content.data(), count, stride);
    return content;
}

} // namespace cgscene::gltf
