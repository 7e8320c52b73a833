#pragma once

#include "raster/camera.h"

namespace cgscene {

/// A camera on a turntable, with the point that it turns about.
class Orbit {
public:
    Orbit() = default;
    /// Turns about the point of its line of sight that is nearest to the middle of the box.
    Orbit(const Camera& camera, const Box& worldBox);

    const Camera& camera() const { return m_camera; }
    glm::dvec3 pivot() const { return m_camera.eye - m_camera.axes[2] * m_distance; }

    /// Radians about the world's vertical, and about the picture's horizontal.
    void turn(const glm::dvec2& angles);
    /// Carries the scene to the right and down, in heights of the picture.
    void pan(const glm::dvec2& offset);
    /// Comes to `factor` times the distance from a point, which keeps its place in the picture.
    void zoom(double factor, const glm::dvec3& worldPoint);
    void lookFrom(const glm::dvec3& direction);
    /// Things at the pivot keep their size.
    void setOrthographic(bool orthographic);

private:
    Camera m_camera;
    double m_distance = 1;
};

/// Half the height of the view at a point, in metres.
double halfHeightAt(const Camera& camera, const glm::dvec3& worldPoint);

/// Where a pixel's ray meets the plane through a point that faces the camera.
glm::dvec3 onViewPlane(const Camera& camera, const Ray& ray, const glm::dvec3& worldPoint);

} // namespace cgscene
