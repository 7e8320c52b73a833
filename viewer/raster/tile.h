#pragma once

#include "drawlist.h"
#include "layers.h"
#include "outline.h"

/// A tile is drawn in stages, one file each, which all work on a Tile:
///
///   traversal   walks instances and clusters, nearest first, and skips the ones that occlusion finds hidden
///   triangles   and strokes, for points and lines, leave a depth and an entry number at each pixel
///   pending     sorts the fragments of cut-out and blended draws into solid, clear and translucent ones
///   resolve     finds the entries that still show, has planes write their records, and sends their pixels to shading
///   layers      sorts and composites what is translucent
namespace cgscene::raster {

/// A pixel of a tile is numbered y·tileStride + x.
constexpr int tileStride = TileGrid::maxWidth;
constexpr int tilePixels = tileStride * TileGrid::maxHeight;

/// One part of one instance.
struct Draw {
    glm::mat4 clip;
    glm::mat3 axes; ///< Of the placement, scaled to about 1.
    const Instance* instance;
    const Model* model;
    const Primitive* primitive;
    const ClusterTree* tree;
    const Surface* surface;
    bool mirrored;
    bool outlined;
};

/// The entries from `firstEntry` up to the next run's are elements of one draw.
struct Run {
    std::uint32_t draw;
    std::uint32_t firstEntry;
};

/// Fragments of a cut-out or blended draw, which passed the depth test and wait for their alpha.
struct PendingFragments {
    static constexpr int batch = 2048;
    static constexpr int capacity = batch + tilePixels + maxLanes;

    int count = 0;
    std::uint32_t pixels[capacity];
    float depths[capacity];
    std::uint32_t entries[capacity];
};

/// One thread's working memory, small enough to stay in its cache.
struct Tile {
    static constexpr int cellSize = 16;
    static constexpr int cellStride = tileStride / cellSize;

    const View* view = nullptr;
    PixelRect rect;
    /// Where pixel 0 is sampled, in subpixels from the picture's centre.
    glm::ivec2 origin{0};
    bool tintsByNode = false;
    bool picking = false; ///< Blended surfaces then count as solid wherever they are not wholly clear.
    glm::mat3 toCameraAxes{1};
    float mipScale = 1; ///< The share of a pixel's area that a sample stands for.

    alignas(64) float depths[tilePixels + 5 * 16];
    /// A row of zeros comes first, so that every pixel has neighbours to the left and above.
    alignas(64) std::uint32_t entryRows[tileStride + tilePixels];
    alignas(64) glm::u8vec4 colors[tilePixels];
    /// For each square cell, a depth that none of its pixels is farther than.
    float cellDepths[cellStride * TileGrid::maxHeight / cellSize];
    Selection selection[tilePixels]; ///< Only kept while something is outlined.

    Buffer<Draw> draws;
    std::vector<Run> runs;
    /// The element that each entry stands for. Entry 0 is the background.
    Buffer<std::uint32_t> elements;
    std::uint32_t entryCount = 1;
    /// For each entry: 0 if it does not show; else one of its pixels plus 1, and then the place of its record.
    Buffer<std::uint32_t> slots;
    Buffer<float> records;
    std::uint32_t recordsEnd = 0;

    /// Whether the current run's fragments go straight to `depths`, and not to `pending`.
    bool opaque = true;
    PendingFragments pending;
    Layers layers;

    std::uint32_t* entries() { return entryRows + tileStride; }
    const std::uint32_t* entries() const { return entryRows + tileStride; }
    const Draw& currentDraw() const { return draws[runs.back().draw]; }

    /// Without a branch, which would be a coin toss.
    void addSolidFragment(std::uint32_t pixel, float depth, std::uint32_t entry) {
        const float before = depths[pixel];
        depths[pixel] = depth > before ? depth : before;
        entries()[pixel] ^= (entries()[pixel] ^ entry) & -std::uint32_t(depth > before);
    }
    void addPendingFragment(std::uint32_t pixel, float depth, std::uint32_t entry) {
        const int place = pending.count;
        pending.pixels[place] = pixel;
        pending.depths[place] = depth;
        pending.entries[place] = entry;
        pending.count = place + int(depth > depths[pixel]);
    }
    void addFragment(std::uint32_t pixel, float depth, std::uint32_t entry) {
        opaque ? addSolidFragment(pixel, depth, entry) : addPendingFragment(pixel, depth, entry);
    }
    void makeRoomForCluster() {
        const std::size_t needed = entryCount + Cluster::maxElements + 2 * maxLanes;
        if (elements.size() < needed) {
            elements.resize(2 * needed);
            slots.resize(2 * needed);
        }
    }
    std::uint32_t addEntry(std::uint32_t element) {
        elements[entryCount] = element;
        return entryCount++;
    }
};

} // namespace cgscene::raster
