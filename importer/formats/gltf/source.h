#pragma once

#include "scene/scene.h"

namespace cgscene::gltf {

/// The bytes of a buffer view that an accessor covers.
struct Extent {
    int view = -1;
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

struct StoredBuffer {
    enum Place { GlbChunk, DataUri, File, Nowhere };

    Place place = Nowhere;
    Bytes content; ///< Empty for one that only stands in for compressed data.
};

/// A glTF file as it was read, for the writer to patch.
struct Source : SourceDocument {
    Bytes json;
    std::vector<StoredBuffer> buffers;
    std::vector<Bytes> views; ///< Decompressed.
    std::vector<Extent> accessors;

    Scene original;
    int shownScene = -1;
    int fileNodeCount = 0;
    std::vector<int> fileNodes; ///< The file's index of each node of `original`.
};

} // namespace cgscene::gltf
