#pragma once

#include "worker/job.h"

struct aiMesh;
struct aiScene;

/// The only place that runs Assimp.
namespace cgscene::worker {

using AiScenePtr = std::shared_ptr<const aiScene>;

/// Has Assimp read `content` as the job's file. Any other file that it opens comes through the job, and what it
/// complains of becomes warnings. `steps` are aiPostProcessSteps. Throws a Failure.
AiScenePtr importWithAssimp(Job& job, const Bytes& content, unsigned steps = 0);

/// Shapes for Assimp to decode without the hierarchy that places them.
struct Catalogue {
    std::string extension;
    int size = 0;
    /// A file in which each of the shapes from `begin` to `end` has a root node, named with its number.
    std::function<std::string(int begin, int end)> write;
    /// Is given each shape's mesh, on any thread.
    std::function<void(int shape, const aiMesh& mesh)> take;
    /// How a message names a shape.
    std::function<std::string(int shape)> label;
};

/// Decodes the shapes in batches, on all cores. Throws `bad-mesh`, naming the shape that Assimp refuses.
void decodeCatalogue(Job& job, const Catalogue& catalogue);

} // namespace cgscene::worker
