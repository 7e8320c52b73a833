#pragma once

#include "worker/common/looks.h"

struct aiScene;

namespace cgscene::worker {

/// Turns Assimp's materials into the scene's when they are first used.
class AiMaterials {
public:
    AiMaterials(const aiScene& source, Scene& scene, Job& job) : m_source(source), m_looks(scene, job) {}

    /// -1 for the stand-in that Assimp gives a mesh without a material.
    int materialFor(unsigned index);

private:
    const aiScene& m_source;
    Looks m_looks;
    std::map<unsigned, int> m_known;
    std::map<int, Image> m_embedded;
};

} // namespace cgscene::worker
