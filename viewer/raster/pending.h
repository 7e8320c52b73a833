#pragma once

#include "tile.h"

namespace cgscene::raster {

/// Finds the alpha of the pending fragments, which are all of the current draw. Those of a cut-out surface are drawn
/// or dropped, and those of a blended one go to the layers.
void resolvePending(Tile& tile);

/// To be called after each element, or batch of small ones, so that the next one has room.
inline void resolvePendingIfFull(Tile& tile) {
    if (tile.pending.count >= PendingFragments::batch)
        resolvePending(tile);
}

} // namespace cgscene::raster
