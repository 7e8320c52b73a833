#pragma once

#include "formats/writecontext.h"
#include "jsonedit.h"
#include "source.h"

namespace cgscene::gltf {

enum class ViewUse { Other = 0, Vertices = 34962, Indices = 34963 };

struct AccessorForm {
    int componentType;
    int width;
    ViewUse use = ViewUse::Other;
    bool withBounds = false; ///< For floats only.
};

/// A glTF document on its way out: its JSON, and the one buffer that new data is added to.
class Document {
public:
    /// For a GLB if there is no context to take side files.
    explicit Document(const WriteContext* sideFiles);
    Document(const WriteContext* sideFiles, const Source& source);

    JsonEdit& root() { return m_root; }
    bool isGlb() const { return !m_sideFiles; }
    /// Appends to a top-level array and returns the index.
    int add(std::string_view array, std::string json) { return m_root[array].append(std::move(json)); }
    void useExtension(std::string_view name, bool required = false);

    /// Adds bytes to the buffer and points `view`, a buffer view or its compression, at them.
    void store(const Bytes& bytes, JsonEdit& view);
    int addView(const Bytes& bytes, ViewUse use = ViewUse::Other);
    /// The same data in the same form is written once.
    int addAccessor(const Bytes& bytes, const AccessorForm& form);
    /// Float zeros, which take no space.
    int addZeros(std::size_t count, int width);
    /// Points an element of "images" at the image's content.
    void placeImage(const Image& image, JsonEdit& element);

    /// How many of the source's buffers hold data.
    int filledBufferCount() const;
    /// Empties the source's buffers. Every view must then be stored again.
    void dropBuffers();

    void write(const Sink& sink);

private:
    void placeBuffer(int index, StoredBuffer::Place place, const Bytes& content);
    void placeOtherBuffers();

    const WriteContext* m_sideFiles;
    JsonEdit m_root;
    std::vector<StoredBuffer> m_buffers;
    int m_home = 0; ///< The buffer that is added to, whose content is in m_pieces.
    std::vector<Bytes> m_pieces;
    std::size_t m_size = 0;
    bool m_homeChanged = false;
    std::map<std::tuple<const char*, std::size_t, int, int, ViewUse, bool>, int> m_accessors;
};

} // namespace cgscene::gltf
