#include "geometry.h"

#include "scene/parallel.h"

#include <algorithm>
#include <atomic>

namespace cgscene::worker {

void forEachShape(Job& job, std::size_t count, const std::function<void(std::size_t shape)>& decode) {
    const std::size_t step = 1 + count / 64;
    std::atomic<std::size_t> done = 0;
    parallelFor(count, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t shape = begin; shape < end; ++shape) {
            decode(shape);
            if (const std::size_t now = ++done; now % step == 0)
                job.progress.reach(0.1 + 0.8 * now / count);
        }
    });
}

void sideBySide(const std::function<void()>& one, const std::function<void()>& other) {
    parallelFor(2, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t task = begin; task < end; ++task)
            (task == 0 ? one : other)();
    });
}

int addMesh(Scene& scene, MeshData data) {
    std::erase_if(data.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    if (data.primitives.empty())
        return -1;
    std::size_t targetCount = 0;
    for (const Primitive& primitive : data.primitives)
        targetCount = std::max(targetCount, primitive.targets.size());
    data.weights.resize(targetCount);
    data.targetNames.resize(targetCount);
    return append(scene.meshes, makeMesh(std::move(data)));
}

} // namespace cgscene::worker
