#pragma once

#include "scene/capacity.h"
#include "scene/diagnostic.h"
#include "scene/scene.h"

namespace cgscene {

/// The MIME type of an image file, from its content; empty if it is no image.
std::string imageType(const Bytes& encoded);

/// "png" for "image/png", and so on.
std::string imageExtension(std::string_view mimeType);

/// A file name for the image that is safe on any system.
std::string imageFileName(const Image& image);

/// Null if the image cannot be decoded.
std::shared_ptr<const Pixels> decodeImage(const Image& image);
/// The same, but a PNG or JPEG may come at a fraction of its size that keeps `leastSide` pixels each way.
std::shared_ptr<const Pixels> decodeReduced(const Image& image, int leastSide);

/// False if it has any colour, or cannot be decoded.
bool isGrey(const Image& image);

/// Warns of images that cannot be shown, as far as their headers and endings tell, and reports those past the limit.
void checkImages(const Scene& scene, Diagnostics& diagnostics);

/// Gives every image its pixels, on all cores, and warns of the damage that only decoding finds.
void decodeImages(Scene& scene, Diagnostics& diagnostics);
/// The same for only the maps of the materials that nodes draw with. The scene must be valid.
void decodeDrawnImages(Scene& scene, Diagnostics& diagnostics, int leastSide = capacity::imageSide);

Bytes encodePng(const Pixels& pixels);
/// Without the alpha.
Bytes encodeJpeg(const Pixels& pixels);

/// The image as it is if it is a PNG or JPEG or cannot be decoded, else as a PNG.
Image asPngOrJpeg(Image image);

} // namespace cgscene
