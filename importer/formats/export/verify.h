#pragma once

#include "formats/exporter.h"
#include "formats/formats.h"

namespace cgscene {

/// Reads a file back with the importer, and throws `verify-failed` unless it holds the scene.
void verify(const Evaluation& written, const Path& file, const Format& format, const Progress& progress);

/// Throws `verify-failed` unless two versions of a scene draw as many triangles within the same bounds.
void verifyExtent(const Evaluation& wanted, const Evaluation& got);

} // namespace cgscene
