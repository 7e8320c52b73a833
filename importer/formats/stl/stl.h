#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene {

Scene readStl(ReadContext& context);
void writeStl(const WriteContext& context);
/// Binary STL has no mark to know it by.
bool isTextStl(std::string_view start);

/// The layout of a binary file, which is little-endian.
namespace stl {
constexpr std::size_t titleBytes = 80;
constexpr std::size_t headerBytes = titleBytes + 4;
/// A normal, three corners and two spare bytes.
constexpr std::size_t facetBytes = 50;
} // namespace stl

} // namespace cgscene
