#pragma once

#include "raster/renderer.h"

/// Small scenes, and ways to look at what they draw.
namespace cgscene::test {

using Color = glm::u8vec4;

constexpr Color black{0, 0, 0, 255};
constexpr Color white{255, 255, 255, 255};
constexpr Color red{255, 0, 0, 255};
constexpr Color green{0, 255, 0, 255};
constexpr Color blue{0, 0, 255, 255};

/// (±1, ±1, 0), facing +Z, with an image's top left at (-1, 1).
Primitive square(int material = -1);
/// The same square in so many cells a side.
Primitive sheet(int cells, int material = -1);
/// Of radius 1, with normals and UVs.
Primitive ball(int rows, int material = -1);

/// Adds a root that draws the primitive, and returns its index.
int addPrimitive(Scene& scene, Primitive primitive, const Transform& local = {});
/// Adds a material that shows just this colour.
int addUnlit(Scene& scene, const glm::vec4& color, AlphaMode alphaMode = AlphaMode::Opaque);
int addImage(Scene& scene, int width, int height, std::vector<Color> texels);

/// Orthographic, down -Z, with the square filling the picture's height.
Camera frontView(double halfHeight = 1);

/// A square picture on black.
RenderOptions onBlack(int side = 64);
Frame draw(const Scene& scene, const Camera& camera, const RenderOptions& options = onBlack());

Color pixelAt(const Frame& frame, const glm::ivec2& pixel);
Color centerOf(const Frame& frame);
int countOf(const Frame& frame, const Color& color);
/// The largest difference in any channel.
int distance(const Color& a, const Color& b);
/// How many pixels differ by more than `tolerance`.
int differences(const Frame& a, const Frame& b, int tolerance = 0);

} // namespace cgscene::test
