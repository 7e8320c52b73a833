#include "document.h"

#include "container.h"
#include "formats/images.h"
#include "schema.h"

#include <algorithm>

namespace cgscene::gltf {
namespace {

std::string typeName(int width) {
    return width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
}

void writeBounds(JsonWriter& json, const Array<float>& values, int width) {
    std::vector<float> min(values.begin(), values.begin() + width), max = min;
    for (std::size_t first = 0; first < values.size(); first += width) {
        for (int i = 0; i < width; ++i) {
            min[i] = std::min(min[i], values[first + i]);
            max[i] = std::max(max[i], values[first + i]);
        }
    }
    json.field("min", min).field("max", max);
}

Bytes joined(const std::vector<Bytes>& pieces) {
    if (pieces.size() == 1)
        return pieces.front();
    Buffer<char> all;
    for (const Bytes& piece : pieces) {
        all.resize(all.size() + piece.size());
        std::ranges::copy(piece, all.end() - std::ssize(piece));
    }
    return all;
}

bool isFilled(const StoredBuffer& buffer) {
    return !buffer.content.empty();
}

} // namespace

Document::Document(const WriteContext* sideFiles)
    : m_sideFiles(sideFiles), m_root(JsonEdit::borrowing(R"({"asset":{"version":"2.0","generator":"cgscene"}})")) {}

Document::Document(const WriteContext* sideFiles, const Source& source)
    : m_sideFiles(sideFiles), m_root(JsonEdit::borrowing(viewOf(source.json))), m_buffers(source.buffers),
      m_home(int(std::ranges::find_if(m_buffers, isFilled) - m_buffers.begin())) {
    if (m_home < std::ssize(m_buffers)) {
        m_pieces = {m_buffers[m_home].content};
        m_size = m_pieces.front().size();
    }
}

void Document::useExtension(std::string_view name, bool required) {
    const std::string quoted = JsonWriter().value(name).take();
    const auto list = [&](JsonEdit& names) {
        if (std::ranges::count(names.children(), quoted, &JsonEdit::raw) == 0)
            names.append(quoted);
    };
    list(m_root["extensionsUsed"]);
    if (required)
        list(m_root["extensionsRequired"]);
}

void Document::store(const Bytes& bytes, JsonEdit& view) {
    if (const std::size_t padding = -m_size % 4) {
        m_pieces.push_back(toBytes(std::string(padding, '\0')));
        m_size += padding;
    }
    view["buffer"].set(m_home);
    view["byteOffset"].set(m_size);
    view["byteLength"].set(bytes.size());
    m_pieces.push_back(bytes);
    m_size += bytes.size();
    m_homeChanged = true;
}

int Document::addView(const Bytes& bytes, ViewUse use) {
    JsonEdit view;
    store(bytes, view);
    if (use != ViewUse::Other)
        view["target"].set(int(use));
    return add("bufferViews", view.text());
}

int Document::addAccessor(const Bytes& bytes, const AccessorForm& form) {
    const auto [known, isNew] = m_accessors.try_emplace(
        {bytes.data(), bytes.size(), form.componentType, form.width, form.use, form.withBounds});
    if (isNew) {
        JsonWriter json;
        json.beginObject().field("bufferView", addView(bytes, form.use)).field("componentType", form.componentType);
        json.field("count", bytes.size() / form.width / (form.componentType == Uint16 ? 2 : 4))
            .field("type", typeName(form.width));
        if (form.withBounds)
            writeBounds(json, bytes.as<float>(), form.width);
        known->second = add("accessors", json.endObject().take());
    }
    return known->second;
}

int Document::addZeros(std::size_t count, int width) {
    JsonWriter json;
    json.beginObject().field("componentType", int(Float)).field("count", count).field("type", typeName(width));
    writeBounds(json, std::vector<float>(width), width);
    return add("accessors", json.endObject().take());
}

void Document::placeImage(const Image& image, JsonEdit& element) {
    if (isGlb()) {
        element.remove("uri");
        element["bufferView"].set(addView(image.encoded));
    } else {
        element["uri"].set(uriFromPath(m_sideFiles->addSideFile(imageFileName(image), image.encoded)));
    }
    if (isGlb() || element.find("mimeType"))
        element["mimeType"].set(image.mimeType.empty() ? "application/octet-stream" : image.mimeType);
}

int Document::filledBufferCount() const {
    return int(std::ranges::count_if(m_buffers, isFilled));
}

void Document::dropBuffers() {
    m_pieces.clear();
    m_size = 0;
    // Those that cannot go without renumbering the ones behind them keep a few bytes.
    while (std::ssize(m_buffers) > m_home + 1 && isFilled(m_buffers.back())) {
        m_buffers.pop_back();
        m_root["buffers"].children().pop_back();
    }
    for (int index = m_home + 1; index < std::ssize(m_buffers); ++index) {
        if (isFilled(m_buffers[index])) {
            m_buffers[index] = {StoredBuffer::DataUri, Bytes{0, 0, 0, 0}};
            placeBuffer(index, StoredBuffer::DataUri, m_buffers[index].content);
        }
    }
}

void Document::placeBuffer(int index, StoredBuffer::Place place, const Bytes& content) {
    JsonEdit& buffer = m_root["buffers"].children()[index];
    if (place == StoredBuffer::GlbChunk)
        buffer.remove("uri");
    else if (place == StoredBuffer::DataUri)
        buffer["uri"].set(encodeDataUri(viewOf(content)));
    else
        buffer["uri"].set(uriFromPath(m_sideFiles->addSideFile(m_sideFiles->stem + ".bin", content)));
    buffer["byteLength"].set(index == m_home ? m_size : content.size());
}

void Document::placeOtherBuffers() {
    for (int index = 0; index < std::ssize(m_buffers); ++index) {
        if (index == m_home || m_buffers[index].place != StoredBuffer::File)
            continue;
        if (isFilled(m_buffers[index])) {
            placeBuffer(index, isGlb() ? StoredBuffer::DataUri : StoredBuffer::File, m_buffers[index].content);
        } else {
            // An uncompressed stand-in is never read, so it cannot travel.
            m_root["buffers"].children()[index].remove("uri");
            useExtension(meshoptExtension, true);
        }
    }
}

void Document::write(const Sink& sink) {
    if (m_size > 0 && m_home == std::ssize(m_buffers))
        add("buffers", "{}");
    const StoredBuffer::Place was = m_home < std::ssize(m_buffers) ? m_buffers[m_home].place : StoredBuffer::Nowhere;
    const StoredBuffer::Place place = isGlb() && m_home == 0                    ? StoredBuffer::GlbChunk
                                      : isGlb() || was == StoredBuffer::DataUri ? StoredBuffer::DataUri
                                                                                : StoredBuffer::File;
    if (m_size > 0 && (m_homeChanged || place != was || place == StoredBuffer::File))
        placeBuffer(m_home, place, place == StoredBuffer::GlbChunk ? Bytes() : joined(m_pieces));
    placeOtherBuffers();

    const std::string edited = m_root.isSplit() ? m_root.text() : std::string();
    const std::string_view json = m_root.isSplit() ? edited : m_root.raw();
    if (isGlb())
        writeGlbChunks(json, place == StoredBuffer::GlbChunk ? m_pieces : std::span<const Bytes>(), sink);
    else
        sink(json);
}

} // namespace cgscene::gltf
