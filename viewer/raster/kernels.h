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

/// `Color` is for solid fragments, whose alpha is 255. `Alpha` leaves red, green and blue out.
enum class Channels { Color, Alpha, All };

/// Gives `colors` one value for each fragment, and maybe a few more.
void shade(const Tile& tile, const Shader& shader, ShadingBatch& batch, Channels channels, glm::u8vec4* colors);

// pending.cpp

/// Draws, drops or layers the pending fragments, which are all of the current draw.
void resolvePending(Tile& tile);

/// To be called after each element, or batch of small ones, so that the next one has room.
inline void resolvePendingIfFull(Tile& tile) {
    if (tile.pending.count >= PendingFragments::batch)
        resolvePending(tile);
}

// resolve.cpp

/// Colours every pixel of the tile from its entry.
void shadeVisible(Tile& tile, const glm::u8vec4& background);
/// Fills a rectangle of the frame. With a stride of 0, all its rows are the same.
void copyToFrame(const glm::u8vec4* rows, int rowStride, const PixelRect& rect, Frame& frame);

// layers.cpp

void addLayers(Layers& layers, const ShadingBatch& batch, const float* depths, const glm::u8vec4* colors);
/// Lays the fragments that are in front of the tile's depths onto its colours, and forgets them all.
void compositeLayers(Tile& tile);

// averaging.cpp

/// Row `y` of the next mip level. Colours are averaged in linear light, and data as it is.
void halveRow(const Pixels& image, int y, bool isColor, std::span<glm::u8vec4> out);
/// Mixes the tile's colours with three earlier sets of them, which lie one after another.
void averageSamples(Tile& tile, const glm::u8vec4* earlier);

} // namespace cgscene::raster
