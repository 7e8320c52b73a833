#include "thinning.h"

#include "orbit.h"
#include "scene/parallel.h"

namespace cgscene {

Array<std::uint8_t> thinnedOut(const Evaluation& scene, const Camera& camera, const RenderOptions& options) {
    constexpr int crowd = 20'000;
    constexpr double alwaysDrawnPixels = 5;
    if (scene.nodeCount() < crowd)
        return options.hidden;
    Buffer<std::uint8_t> hidden(scene.nodeCount());
    // The size that is always drawn grows in step with the distance, or not at all in an orthographic view.
    const double share = 2 * alwaysDrawnPixels / options.size.y;
    const double atEye = share * halfHeightAt(camera, camera.eye);
    const double perMetre = camera.orthographic ? 0 : share * std::tan(camera.fovY / 2);
    parallelFor(hidden.size(), 8192, [&](std::size_t first, std::size_t end) {
        for (std::size_t node = first; node < end; ++node) {
            const Box& box = scene.instanceBox(int(node));
            const double limit = atEye + perMetre * glm::dot(camera.eye - box.center(), camera.axes[2]);
            // Multiples of the golden ratio spread evenly over any run of nodes.
            const double lot = double(std::uint32_t(node * 0x9e3779b9U)) / 0x1p32;
            const bool thinned = limit > 0 && glm::dot(box.size(), box.size()) < lot * limit * limit;
            hidden[node] = thinned || (!options.hidden.empty() && options.hidden[node] != 0);
        }
    });
    return hidden;
}

} // namespace cgscene
