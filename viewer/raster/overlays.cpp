#include "overlays.h"

#include "scene/parallel.h"

#include <bit>
#include <cmath>

namespace cgscene::raster {

namespace {

/// The part of the ground that a view is about.
struct Ground {
    glm::dvec3 center;
    double radius;
    int normalAxis; ///< y, except in an orthographic view from the side, where the ground would be a line.
};

Ground groundOf(const View& view, const Box& sceneBox) {
    const Camera& camera = view.camera();
    const glm::dvec3 forward = -camera.axes[2];
    const glm::dvec3 subject = sceneBox.empty() ? glm::dvec3(0) : sceneBox.center();
    int axis = 1;
    if (camera.orthographic && std::abs(forward.y) < 1e-6)
        axis = std::abs(forward.x) > std::abs(forward.z) ? 0 : 2;
    // Where the view meets the ground, unless that is well beyond the scene.
    const double toSubject =
        std::max(glm::dot(subject - camera.eye, forward), 0.2 * glm::distance(subject, camera.eye));
    const double toGround = -camera.eye[axis] / forward[axis];
    const double distance = toGround > 0 && toGround < toSubject ? toGround : toSubject;
    glm::dvec3 center = camera.eye + forward * distance;
    center[axis] = axis == 1 ? 0 : subject[axis];
    const double viewSize = view.pixelSize() * std::max(view.size().x, view.size().y);
    return {center, viewSize * (camera.orthographic ? 0.9 : 1.2 * glm::distance(center, camera.eye)), axis};
}

/// A line through `point` along an axis, fading toward the rim of the ground.
void addFadingLine(LineList& lines, const Ground& ground, glm::dvec3 point, int axis, const glm::u8vec4& color) {
    constexpr int pieces = 16;
    glm::dvec3 piece(0);
    piece[axis] = 2 * ground.radius / pieces;
    point[axis] = ground.center[axis] - ground.radius;
    for (int i = 0; i < pieces; ++i, point += piece) {
        const double out = glm::distance(point + piece * 0.5, ground.center) / ground.radius;
        const double fade = std::min(1.4 * (1 - out), 1.0);
        const int alpha = int(color.a * fade * fade);
        if (fade > 0 && alpha > 0)
            lines.add({point, point + piece, {glm::u8vec3(color), alpha}});
    }
}

double addGrid(LineList& lines, const Ground& ground) {
    const double spacing = std::pow(10.0, std::ceil(std::log10(ground.radius / 60)));
    const int reach = int(ground.radius / spacing) + 1;
    // The fine lines fade as they crowd, so nothing jumps when the spacing changes.
    const int fineAlpha = int(std::clamp(70.0 - reach, 12.0, 56.0));
    for (int turn = 1; turn <= 2; ++turn) {
        const int along = (ground.normalAxis + turn) % 3, across = 3 - along - ground.normalAxis;
        const double middle = std::round(ground.center[across] / spacing);
        for (int i = -reach; i <= reach; ++i) {
            glm::dvec3 point = ground.center;
            point[across] = (middle + i) * spacing;
            const bool isTenth = std::fmod(middle + i, 10) == 0;
            addFadingLine(lines, ground, point, along, {140, 142, 146, isTenth ? 120 : fineAlpha});
        }
    }
    return spacing;
}

/// How long the box's diagonal is in the picture, in pixels; 0 if it is out of view.
float sizeInPicture(const View& view, const Box& box) {
    if (box.empty())
        return 0;
    const glm::vec4 center(view.toClip(box.center()));
    const float radius = float(0.5 * glm::length(box.size()) * view.clipPerMetre());
    const glm::vec2 half = glm::vec2(view.size()) * 0.5F;
    const float farthest = center.w + (view.camera().orthographic ? 0 : radius * float(view.pixelSize()));
    if (farthest <= 0 || std::abs(center.x) - radius > half.x * farthest ||
        std::abs(center.y) - radius > half.y * farthest)
        return 0;
    return std::clamp(2 * radius / std::max(center.w, 1e-30F), 1e-3F, 2 * (half.x + half.y));
}

/// The least size that keeps the boxes' lines to a small share of the picture, or else a thousand of them.
float leastReadableSize(std::span<const float> sizes, const glm::ivec2& picture) {
    constexpr int alwaysDrawn = 1000;
    constexpr int shift = 17; // Leaves the exponent and six bits.
    std::vector<int> counts(1 << (31 - shift));
    for (const float size : sizes)
        ++counts[std::bit_cast<std::uint32_t>(size) >> shift];
    double ink = 0.12 * picture.x * picture.y;
    int drawn = 0;
    for (auto bin = std::uint32_t(counts.size() - 1); bin > 0; --bin) {
        if (counts[bin] == 0)
            continue;
        const auto size = std::bit_cast<float>(bin << shift);
        drawn += counts[bin];
        ink -= counts[bin] * (6.0 * size + 12);
        if (drawn > alwaysDrawn && ink < 0)
            return size;
    }
    return 0;
}

template <class BoxOf>
int addReadable(LineList& lines, const View& view, int nodeCount, const glm::u8vec4& color, const BoxOf& boxOf) {
    Buffer<float> sizes(nodeCount);
    parallelFor(nodeCount, 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t node = begin; node < end; ++node)
            sizes[node] = sizeInPicture(view, boxOf(int(node)));
    });
    const float least = nodeCount > 1000 ? leastReadableSize(sizes, view.size()) : 0;
    // Boxes of one size, as in an orthographic view of copies, are thinned evenly.
    const auto isMarginal = [&](float size) { return size >= least && size < least * 1.016F; };
    const auto stride = 1 + std::ranges::count_if(sizes, isMarginal) / 1000;
    int leftOut = 0, marginal = 0;
    for (int node = 0; node < nodeCount; ++node) {
        if (sizes[node] == 0)
            continue;
        if (sizes[node] >= least && (!isMarginal(sizes[node]) || marginal++ % stride == 0))
            lines.addBox(boxOf(node), color);
        else
            ++leftOut;
    }
    return leftOut;
}

} // namespace

double addGround(LineList& lines, const View& view, const Box& sceneBox, const Overlays& overlays) {
    const Ground ground = groundOf(view, sceneBox);
    if (!(ground.radius > 1e-30 && ground.radius < 1e30))
        return 0;
    const double spacing = overlays.grid ? addGrid(lines, ground) : 0;
    if (overlays.axes) {
        const std::array<glm::u8vec4, 3> colors{{{230, 72, 80, 255}, {125, 200, 60, 255}, {66, 135, 240, 255}}};
        for (int axis = 0; axis < 3; ++axis) {
            glm::dvec3 tip(0);
            tip[axis] = 0.25 * ground.radius;
            if (axis != ground.normalAxis)
                addFadingLine(lines, ground, glm::dvec3(0), axis, {glm::u8vec3(colors[axis]), 110});
            lines.add({glm::dvec3(0), tip, colors[axis]});
        }
    }
    return spacing;
}

int addBoxes(LineList& lines, const View& view, Stage& stage, const RenderOptions& options) {
    const Evaluation& evaluation = stage.evaluation();
    int leftOut = 0;
    const auto add = [&](const glm::u8vec4& color, const auto& boxOf) {
        leftOut += addReadable(lines, view, evaluation.nodeCount(), color,
                               [&](int node) { return isFlagged(options.hidden, node) ? Box() : boxOf(node); });
    };
    if (options.overlays.tightBoxes) {
        const std::vector<Box>& boxes = stage.tightBoxes();
        add({0, 220, 255, 255}, [&](int node) { return boxes[node]; });
    }
    if (options.overlays.instanceBoxes)
        add({255, 255, 255, 255}, [&](int node) { return evaluation.instanceBox(node); });
    if (options.overlays.subtreeBoxes) {
        std::vector<std::uint8_t> hasChildren(evaluation.nodeCount() + 1);
        for (const int parent : evaluation.scene().parents)
            hasChildren[parent + 1] = 1;
        add({0, 255, 0, 255}, [&](int node) { return hasChildren[node + 1] ? evaluation.subtreeBox(node) : Box(); });
    }
    return leftOut;
}

} // namespace cgscene::raster
