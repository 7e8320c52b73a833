#pragma once

#include "camera.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cgscene::raster {

/// Vertices snap to this many steps a pixel.
constexpr int subpixelBits = 8;
constexpr int subpixels = 1 << subpixelBits;
/// Pixels from a tile's corner within which edge functions fit 32 bits. Triangles that reach further are clipped.
constexpr int guardBand = 4096;

/// Both ends are included.
struct PixelRect {
    std::int16_t left = 0;
    std::int16_t top = 0;
    std::int16_t right = -1;
    std::int16_t bottom = -1;

    bool empty() const { return left > right || top > bottom; }
    int width() const { return right - left + 1; }
    int height() const { return bottom - top + 1; }
    PixelRect operator&(const PixelRect& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
};

/// A box in a mesh's own space, measured from the mesh's pivot.
struct Bounds {
    glm::vec3 center{0};
    glm::vec3 extent{0};

    /// A little larger than the box, to cover the rounding of transformed vertices.
    static Bounds around(const glm::vec3& low, const glm::vec3& high);
};

/// Where a box may show.
struct Footprint {
    PixelRect rect;
    float depth = 0; ///< Of its nearest point.
    float area = 0;  ///< In pixels, on and off the picture.
    bool needsClipping = false;
};

/// A line's ends: x and y in pixels from the picture's centre, and a depth.
struct Segment {
    glm::vec3 from;
    glm::vec3 to;
};

/// One frame's projection. In its clip space, x/w and y/w are pixels right and down from the picture's centre, and
/// z/w is the depth: 1 at the near plane, and falling with distance, which is where floats are dense.
class View {
public:
    /// `sampleReach` is how far from a pixel's centre it is sampled.
    View(const Camera& camera, const glm::ivec2& size, const Box& worldBox, float sampleReach);

    const Camera& camera() const { return m_camera; }
    const glm::ivec2& size() const { return m_size; }
    PixelRect rect() const { return {0, 0, std::int16_t(m_size.x - 1), std::int16_t(m_size.y - 1)}; }
    /// Only greater depths are drawn.
    float farDepth() const { return m_farDepth; }
    /// The width of a pixel in metres, at a distance of one metre in a perspective view.
    double pixelSize() const { return m_pixelSize; }
    /// How much x and y change in clip space over a metre across the view.
    double clipPerMetre() const { return m_clipPerMetre; }

    glm::dvec4 toClip(const glm::dvec3& worldPoint) const {
        return m_toClip * glm::dvec4(worldPoint - m_camera.eye, 1);
    }
    /// From a mesh's space, measured from `pivot`. The eye is subtracted in doubles, so far scenes do not jitter.
    glm::mat4 clipMatrix(const Affine& placement, const glm::vec3& pivot) const;
    /// The clip point moved toward the eye by the width of so many pixels, without moving in the picture.
    template <class Vector>
    Vector pulled(Vector clip, float pixels) const {
        clip.z += pixels * m_pullPerPixel * (m_camera.orthographic ? clip.w : clip.z);
        return clip;
    }
    glm::mat4 pulled(const glm::mat4& clip, float pixels) const {
        return {pulled(clip[0], pixels), pulled(clip[1], pixels), pulled(clip[2], pixels), pulled(clip[3], pixels)};
    }
    glm::dvec3 worldPoint(const glm::dvec2& pixel, double depth) const;

    /// What is in view of the line between two points in clip space, if anything. Unless the camera gives them, no
    /// near and far planes cut it: it may be an overlay that lies outside the scene.
    std::optional<Segment> project(glm::dvec4 from, glm::dvec4 to) const;
    /// The pixels of `within` whose samples the box may cover, if it is grown by `margin` pixels.
    Footprint footprint(const glm::mat4& clip, const Bounds& bounds, const PixelRect& within, float margin) const;

private:
    Camera m_camera;
    glm::ivec2 m_size;
    glm::dmat4 m_toClip{0}; ///< From world axes with the origin at the eye.
    glm::dvec4 m_lineNear{0, 0, 0, 1};
    glm::dvec4 m_lineFar{0, 0, 0, 1};
    double m_near = 0;
    double m_far = 0;
    double m_pixelSize = 0;
    double m_clipPerMetre = 0;
    float m_farDepth = 0;
    float m_pullPerPixel = 0;
    float m_sampleReach;
};

} // namespace cgscene::raster
