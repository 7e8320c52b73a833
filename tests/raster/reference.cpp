#include "reference.h"

#include <glm/matrix.hpp>

#include <cmath>

namespace cgscene::test {
namespace {

/// In the world, counter-clockwise from the front.
struct Triangle {
    glm::dmat3 corners;
    glm::dmat3 normals;
    bool doubleSided;
};

std::vector<Triangle> trianglesOf(const Evaluation& evaluation) {
    std::vector<Triangle> triangles;
    for (int node = 0; node < evaluation.nodeCount(); ++node) {
        const Affine& world = evaluation.world(node);
        const glm::dmat3 forNormals = glm::transpose(glm::inverse(glm::dmat3(world)));
        for (const Primitive& primitive : evaluation.drawing(node).mesh->primitives()) {
            for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
                Triangle& triangle = triangles.emplace_back();
                triangle.doubleSided = primitive.material < 0;
                for (int i = 0; i < 3; ++i) {
                    const std::uint32_t vertex = primitive.indices[first + (isMirrored(world) ? 2 - i : i)];
                    triangle.corners[i] = transformPoint(world, primitive.positions[vertex]);
                    triangle.normals[i] = forNormals * primitive.normals[vertex];
                }
            }
        }
    }
    return triangles;
}

class Canvas {
public:
    explicit Canvas(const glm::ivec2& size) : m_frame{size}, m_distances(size.x * size.y, INFINITY) {
        m_frame.rgba.assign(m_distances.size(), {0, 0, 0, 255});
    }

    void plot(int x, int y, double distance, const glm::dvec3& normal) {
        const int pixel = y * m_frame.size.x + x;
        if (distance < m_distances[pixel]) {
            m_distances[pixel] = distance;
            m_frame.rgba[pixel] = {glm::round(glm::normalize(normal) * 127.5 + 127.5), 255};
        }
    }
    const Frame& frame() const { return m_frame; }

private:
    Frame m_frame;
    std::vector<double> m_distances;
};

/// Twice the area of a triangle that runs clockwise on the screen.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool isInside(const glm::dvec2& from, const glm::dvec2& to, const glm::dvec2& sample) {
    const bool isLeft = to.y < from.y, isTop = to.y == from.y && to.x > from.x;
    return turn(from, to, sample) > 0 || (turn(from, to, sample) == 0 && (isLeft || isTop));
}

} // namespace

Frame castRays(const Evaluation& evaluation, const Camera& camera, const glm::ivec2& size) {
    Canvas canvas(size);
    const std::vector<Triangle> triangles = trianglesOf(evaluation);
    for (int pixel = 0; pixel < size.x * size.y; ++pixel) {
        const int x = pixel % size.x, y = pixel / size.x;
        const Ray ray = camera.rayThrough({x + 0.5, y + 0.5}, size);
        for (const auto& [corners, normals, doubleSided] : triangles) {
            const glm::dvec3 u = corners[1] - corners[0], v = corners[2] - corners[0];
            const glm::dvec3 hit = glm::inverse(glm::dmat3(u, v, -ray.direction)) * (ray.origin - corners[0]);
            const double depth = hit.z * -glm::dot(ray.direction, camera.axes[2]);
            const bool isFront = glm::dot(glm::cross(u, v), ray.direction) < 0;
            if (hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && (isFront || doubleSided) &&
                depth >= camera.nearDistance.value_or(0) && depth <= camera.farDistance.value_or(INFINITY))
                canvas.plot(x, y, depth,
                            normals * glm::dvec3(1 - hit.x - hit.y, hit.x, hit.y) * (isFront ? 1.0 : -1.0));
        }
    }
    return canvas.frame();
}

Frame fillByRule(const Evaluation& evaluation, const Camera& camera, const glm::ivec2& size) {
    Canvas canvas(size);
    for (const auto& [corners, normals, doubleSided] : trianglesOf(evaluation)) {
        const auto snapped = [&](const glm::dvec3& point) {
            return glm::round(*camera.project(point, size) * 256.0) / 256.0;
        };
        glm::dvec2 a = snapped(corners[0]), b = snapped(corners[1]), c = snapped(corners[2]);
        const bool isFront = turn(a, b, c) < 0;
        if (isFront)
            std::swap(b, c);
        else if (!doubleSided)
            continue;
        const glm::ivec2 first = glm::max(glm::min(glm::min(a, b), c), 0.0);
        const glm::ivec2 last = glm::min(glm::max(glm::max(a, b), c), glm::dvec2(size - 1));
        const double distance = glm::dot(camera.eye - corners[0], camera.axes[2]);
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                const glm::dvec2 sample(x + 0.5, y + 0.5);
                if (isInside(a, b, sample) && isInside(b, c, sample) && isInside(c, a, sample))
                    canvas.plot(x, y, distance, isFront ? normals[0] : -normals[0]);
            }
        }
    }
    return canvas.frame();
}

} // namespace cgscene::test
