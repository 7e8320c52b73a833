#include "orbit.h"

namespace cgscene {

double halfHeightAt(const Camera& camera, const glm::dvec3& worldPoint) {
    return camera.orthographic ? camera.halfHeight
                               : glm::dot(camera.eye - worldPoint, camera.axes[2]) * std::tan(camera.fovY / 2);
}

glm::dvec3 onViewPlane(const Camera& camera, const Ray& ray, const glm::dvec3& worldPoint) {
    const glm::dvec3& back = camera.axes[2];
    return ray.origin + ray.direction * (glm::dot(worldPoint - ray.origin, back) / glm::dot(ray.direction, back));
}

Orbit::Orbit(const Camera& camera, const Box& worldBox) : m_camera(camera) {
    m_camera.nearDistance = m_camera.farDistance = std::nullopt;
    m_distance = glm::length(camera.eye);
    if (!worldBox.empty())
        m_distance =
            std::max(glm::dot(camera.eye - worldBox.center(), camera.axes[2]), glm::length(worldBox.size()) / 20);
    if (m_distance <= 0)
        m_distance = 1;
}

void Orbit::turn(const glm::dvec2& angles) {
    const glm::dvec3 center = pivot();
    const glm::dquat turned = glm::angleAxis(-angles.x, glm::dvec3(0, 1, 0)) * glm::quat_cast(m_camera.axes) *
                              glm::angleAxis(-angles.y, glm::dvec3(1, 0, 0));
    m_camera.axes = glm::mat3_cast(glm::normalize(turned));
    m_camera.eye = center + m_camera.axes[2] * m_distance;
}

void Orbit::pan(const glm::dvec2& offset) {
    m_camera.eye += (m_camera.axes[1] * offset.y - m_camera.axes[0] * offset.x) * 2.0 * halfHeightAt(m_camera, pivot());
}

void Orbit::zoom(double factor, const glm::dvec3& worldPoint) {
    // Past these, doubles could no longer tell the eye from the pivot, or hold the view at all.
    const double reach = halfHeightAt(m_camera, pivot()) * factor;
    if (factor < 1 ? reach < 1e-9 * (1 + glm::length(m_camera.eye)) : reach > 1e16)
        return;
    glm::dvec3 step = (m_camera.eye - worldPoint) * (factor - 1);
    if (m_camera.orthographic) {
        step -= m_camera.axes[2] * glm::dot(step, m_camera.axes[2]);
        m_camera.halfHeight *= factor;
    } else {
        m_distance *= factor;
    }
    m_camera.eye += step;
}

void Orbit::lookFrom(const glm::dvec3& direction) {
    const glm::dvec3 center = pivot();
    m_camera.axes = Camera::lookingAt(direction, glm::dvec3(0)).axes;
    m_camera.eye = center + m_camera.axes[2] * m_distance;
}

void Orbit::setOrthographic(bool orthographic) {
    const glm::dvec3 center = pivot();
    m_camera.halfHeight = halfHeightAt(m_camera, center);
    m_camera.orthographic = orthographic;
    m_distance = m_camera.halfHeight / std::tan(m_camera.fovY / 2);
    m_camera.eye = center + m_camera.axes[2] * m_distance;
}

} // namespace cgscene
