#pragma once

#include <span>
#include <string_view>

namespace cgscene {

/// No deflate stream expands by more.
constexpr std::size_t bestCompression = 1032;

enum class Framing { Raw, Zlib };

/// False unless the stream is sound and fills `unpacked` exactly.
bool inflate(std::string_view packed, Framing framing, std::span<char> unpacked);

} // namespace cgscene
