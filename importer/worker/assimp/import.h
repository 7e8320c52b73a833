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

/// The shapes of a file, to be decoded by Assimp without the hierarchy that places them.
struct Catalogue {
    std::string extension;
    std::vector<std::size_t> sizes; ///< About how many bytes each shape takes.
    /// A file in which each of the shapes from `begin` to `end` has a root node, named with its number.
    std::function<std::string(int begin, int end)> write;
    /// Is given each shape's meshes, on any thread.
    std::function<void(int shape, const aiScene& scene, std::span<const aiMesh* const> meshes)> take;
    /// How a message names a shape.
    std::function<std::string(int shape)> label;
    unsigned steps = 0;
};

/// Decodes the shapes in batches, on all cores. Throws `bad-mesh`, naming the shape that Assimp refuses.
void decodeCatalogue(Job& job, const Catalogue& catalogue);

/// Stand-in materials in a catalogue are named with a number; this is the one that a mesh has.
int materialNumber(const aiScene& scene, const aiMesh& mesh);

} // namespace cgscene::worker
