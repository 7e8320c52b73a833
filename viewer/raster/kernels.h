#pragma once

#include "tile.h"

/// The stages that work on vectors. Each picks its instruction set at run time.
namespace cgscene::raster {

// occlusion.cpp

/// Empties the tile's depths and entries.
void clearTile(Tile& tile);
/// Whether anything drawn so far is farther than `depth` within `rect`, which lies in the tile.
bool mayShow(Tile& tile, const PixelRect& rect, float depth);

// triangles.cpp

/// Rasterizes a cluster of the current draw.
void drawTriangles(Tile& tile, const Cluster& cluster, bool needsClipping);

// planes.cpp

/// Writes a record for each of the draw's entries from `begin` to `end` whose slot holds a pixel.
void buildRecords(Tile& tile, const Draw& draw, std::uint32_t begin, std::uint32_t end);

// shading.cpp

/// Fragments of one shader.
struct ShadingBatch {
    static constexpr int size = 128;

    int count = 0;
    alignas(32) std::uint32_t pixels[size + 2 * maxLanes];
    alignas(32) std::uint32_t records[size + 2 * maxLanes];
};

/// Gives `colors` one value for each fragment, and maybe a few more. `alphaOnly` leaves red, green and blue out.
void shade(const Tile& tile, const Shader& shader, ShadingBatch& batch, bool alphaOnly, glm::u8vec4* colors);

// resolve.cpp

/// Colours every pixel of the tile from its entry.
void shadeVisible(Tile& tile, const glm::u8vec4& background);

} // namespace cgscene::raster
