#pragma once

#include "scene/material.h"

#include <map>

namespace cgscene::raster {

/// An image, then ever smaller copies of it, down to one texel.
using MipChain = std::vector<Pixels>;

enum class Opacity {
    Solid,
    Crisp, ///< A good part is wholly solid or wholly clear, as in foliage.
    Soft
};

/// The mip chains of the images that a scene's materials use.
class TextureSet {
public:
    /// A chain that is filled in by `build`. Colours are averaged in linear light, and data as it is.
    const MipChain* request(const std::shared_ptr<const Pixels>& pixels, bool isColor);
    /// Reads the texels only if `earlier` has not.
    Opacity opacityOf(const std::shared_ptr<const Pixels>& pixels, const TextureSet& earlier);
    /// Takes over the chains that `earlier` has, and computes the others on all cores.
    void build(const TextureSet& earlier);

private:
    std::map<std::pair<std::shared_ptr<const Pixels>, bool>, MipChain> m_chains;
    std::map<std::shared_ptr<const Pixels>, Opacity> m_opacities;
};

/// Stands for an image that cannot be decoded.
const std::shared_ptr<const Pixels>& placeholderPixels();
/// Eight by eight squares, redder along u and greener along v, so that stretching, seams and mirroring all show.
const std::shared_ptr<const Pixels>& checkerPixels();

} // namespace cgscene::raster
