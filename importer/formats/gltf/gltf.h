#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene {

/// Reads glTF 2 as JSON or GLB, and hands glTF 1 to the worker.
Scene readGltf(ReadContext& context);
void writeGlb(const WriteContext& context);
void writeGltf(const WriteContext& context);
bool isGlb(std::string_view start);

/// A scene as one GLB, exactly as it is: sheared matrices stay, images of any type are embedded, and an image without
/// content is written as its path. This is how the worker replies.
void encodeGlb(const Scene& scene, const Sink& write);
/// Reads what `encodeGlb` wrote. The scene keeps no source document.
Scene decodeGlb(const Bytes& glb, ReadContext& context);

} // namespace cgscene
