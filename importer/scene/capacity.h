#pragma once

#include <cstdint>

/// Input past one of these is refused as `too-large`. docs/limits.md states them for users.
namespace cgscene::capacity {

constexpr std::int64_t fileBytes = std::int64_t(8) << 30;
/// Of the data unpacked from one file.
constexpr std::int64_t unpackedBytes = std::int64_t(8) << 30;
/// Nodes, after instancing is expanded.
constexpr int nodes = 20'000'000;
/// Skinned or morphed, over all the distinct shapes that nodes give their meshes.
constexpr int deformedVertices = 100'000'000;
/// Levels of a hierarchy that goes through Assimp, which recurses.
constexpr int foreignDepth = 10'000;
/// Width and height of a texture.
constexpr int imageSide = 16'384;
/// Width and height of a rendered picture.
constexpr int pictureSide = 16'384;

} // namespace cgscene::capacity
