#include "pictures.h"

#include <algorithm>
#include <functional>
#include <numbers>

namespace cgscene::test {
namespace {

/// A grid over the unit square of UVs. `place` gives a position and a normal.
Primitive gridOf(int columns, int rows, int material, const std::function<glm::mat2x3(const glm::vec2&)>& place) {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const auto here = std::uint32_t(uvs.size()), below = here + columns + 1;
            uvs.push_back(glm::vec2(column, row) / glm::vec2(columns, rows));
            positions.push_back(place(uvs.back())[0]);
            normals.push_back(place(uvs.back())[1]);
            if (row < rows && column < columns)
                indices.insert(indices.end(), {here, below, below + 1, here, below + 1, here + 1});
        }
    }
    return {.material = material,
            .indices = std::move(indices),
            .positions = std::move(positions),
            .normals = std::move(normals),
            .uvs = {std::move(uvs)}};
}

} // namespace

Primitive square(int material) {
    return sheet(1, material);
}

Primitive sheet(int cells, int material) {
    return gridOf(cells, cells, material, [](const glm::vec2& uv) {
        return glm::mat2x3({2 * uv.x - 1, 1 - 2 * uv.y, 0}, {0, 0, 1});
    });
}

Primitive ball(int rows, int material) {
    return gridOf(2 * rows, rows, material, [](const glm::vec2& uv) {
        const glm::vec2 angles = glm::vec2(2 * glm::fract(uv.x), uv.y) * std::numbers::pi_v<float>;
        const float ring = uv.y < 1 ? std::sin(angles.y) : 0;
        const glm::vec3 point(ring * std::sin(angles.x), std::cos(angles.y), ring * std::cos(angles.x));
        return glm::mat2x3(point, point);
    });
}

int addPrimitive(Scene& scene, Primitive primitive, const Transform& local) {
    return scene.addNode({}, -1, append(scene.meshes, makeMesh({.primitives = {std::move(primitive)}})), local);
}

int addUnlit(Scene& scene, const glm::vec4& color, AlphaMode alphaMode) {
    return append(scene.materials, {.baseColor = color, .alphaMode = alphaMode, .unlit = true});
}

int addImage(Scene& scene, int width, int height, std::vector<Color> texels) {
    return append(scene.images, {.encoded = toBytes("decoded already"),
                                 .pixels = std::make_shared<const Pixels>(Pixels{width, height, std::move(texels)})});
}

Camera frontView(double halfHeight) {
    return {.eye = {0, 0, 10}, .orthographic = true, .halfHeight = halfHeight};
}

RenderOptions onBlack(int side) {
    return {.size = {side, side}, .background = black};
}

Frame draw(const Scene& scene, const Camera& camera, const RenderOptions& options) {
    Renderer renderer;
    renderer.setScene(evaluate(scene));
    Frame frame;
    renderer.render(camera, options, frame);
    return frame;
}

Color pixelAt(const Frame& frame, const glm::ivec2& pixel) {
    return frame.rgba.at(pixel.y * frame.size.x + pixel.x);
}

Color centerOf(const Frame& frame) {
    return pixelAt(frame, frame.size / 2);
}

int countOf(const Frame& frame, const Color& color) {
    return int(std::ranges::count(frame.rgba, color));
}

int distance(const Color& a, const Color& b) {
    const glm::ivec4 gap = glm::abs(glm::ivec4(a) - glm::ivec4(b));
    return std::max({gap.r, gap.g, gap.b, gap.a});
}

int differences(const Frame& a, const Frame& b, int tolerance) {
    int count = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i)
        count += distance(a.rgba[i], b.rgba.at(i)) > tolerance ? 1 : 0;
    return count;
}

} // namespace cgscene::test
