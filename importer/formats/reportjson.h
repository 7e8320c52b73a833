#pragma once

#include "exporter.h"
#include "jsonwriter.h"

/// The values that the command's JSON is made of.
namespace cgscene {

void writeJson(JsonWriter& json, const Diagnostics& diagnostics);
void writeJson(JsonWriter& json, const std::vector<Loss>& losses);
/// Null for an empty box.
void writeJson(JsonWriter& json, const Box& box);

} // namespace cgscene
