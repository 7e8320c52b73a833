#pragma once

#include "formats/loosemaps.h"
#include "scene/diagnostic.h"

/// The content of the worker's messages. Both sides are of one build on one machine, so numbers travel as they lie in
/// memory. Decoding throws ConnectionLost for anything else: a worker may be damaged by the file that it read.
namespace cgscene {

std::string encodeShare(double share);
double decodeShare(std::string_view content);

std::string encodeDiagnostics(const Diagnostics& diagnostics);
Diagnostics decodeDiagnostics(std::string_view content);

std::string encodeLooseMaps(const std::vector<LooseMap>& maps);
std::vector<LooseMap> decodeLooseMaps(std::string_view content);

} // namespace cgscene
