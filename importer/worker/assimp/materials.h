#pragma once

#include "worker/common/looks.h"

struct aiScene;

namespace cgscene::worker {

/// What a format's materials mean without saying so.
struct MaterialHabits {
    bool linearColors = false; ///< Else they are given as they look on a screen, as before linear workflows.
    bool doubleSided = false;
};

/// Turns Assimp's materials into the scene's when they are first used.
class AiMaterials {
public:
    AiMaterials(const aiScene& source, MaterialHabits habits, Scene& scene, Job& job)
        : m_source(source), m_habits(habits), m_looks(scene, job) {}

    /// -1 for the stand-in that Assimp gives a mesh without a material.
    int materialFor(unsigned index);

private:
    class Converter;

    const aiScene& m_source;
    MaterialHabits m_habits;
    Looks m_looks;
    std::map<unsigned, int> m_known;
    std::map<int, Image> m_embedded;
};

} // namespace cgscene::worker
