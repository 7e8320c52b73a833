#pragma once

#include "formats/writecontext.h"

#include <optional>

/// The wrappings of a glTF document: GLB chunks and data URIs.
namespace cgscene::gltf {

struct Container {
    Bytes json;
    bool jsonIsPadded = false;
    Bytes binary;
};

/// Throws `malformed` for a GLB that is cut short.
Container splitGlb(const Bytes& glb);
void writeGlbChunks(std::string_view json, std::span<const Bytes> binary, const Sink& write);

/// Nothing if the URI is of another kind.
std::optional<Bytes> decodeDataUri(std::string_view uri);
std::string encodeDataUri(std::string_view content);

std::string pathFromUri(std::string_view uri);
std::string uriFromPath(std::string_view path);

} // namespace cgscene::gltf
