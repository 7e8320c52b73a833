#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene::obj {

/// The `Ns` of a mirror.
constexpr double glossiestExponent = 1000;

/// Gives the scene one material for each name, from the files that the `mtllib` statements list. What is wrong with
/// those files is a warning at most.
void readMaterials(ReadContext& context, std::span<const std::string_view> libraries,
                   std::span<const std::string_view> names, Scene& scene);

/// The materials that have a name here. A name past the last material is that of a plain one.
Bytes encodeMaterials(const WriteContext& context, std::span<const std::string> names);

inline std::string_view unquoted(std::string_view text) {
    const bool isQuoted = text.size() >= 2 && text.starts_with('"') && text.find('"', 1) == text.size() - 1;
    return isQuoted ? text.substr(1, text.size() - 2) : text;
}

} // namespace cgscene::obj
