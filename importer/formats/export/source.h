#pragma once

#include "formats/cgscene/cgscene.h"
#include "formats/cgscene/records.h"
#include "formats/formats.h"
#include "formats/gltf/source.h"

namespace cgscene {

/// Whether the scene was read from this format, and still has what it takes to write that file again without loss.
inline bool keepsSource(const Format& format, const Scene& scene) {
    if (format.write == writeCgscene)
        return dynamic_cast<const records::Source*>(scene.source.get());
    return (format.keeps & SourceData) && dynamic_cast<const gltf::Source*>(scene.source.get());
}

} // namespace cgscene
