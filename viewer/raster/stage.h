#pragma once

#include "clusters.h"
#include "surface.h"

namespace cgscene::raster {

/// A primitive, ready to draw.
struct Part {
    const Primitive* primitive = nullptr;
    Look look;
    ClusterTree exact;
    std::vector<ClusterTree> drafts; ///< Ever coarser. Added between frames, once they have been built.
};

/// A mesh, ready to draw. It is kept for as long as scenes use the mesh.
struct Model {
    MeshPtr mesh;
    glm::vec3 pivot{0}; ///< Subtracted from the vertices of a mesh that lies far from its own origin.
    Bounds bounds;
    bool hasStrokes = false; ///< Points or lines.
    std::vector<Part> parts;
    int draftFrames = 0; ///< How many frames have wished for its drafts.
};

struct Instance {
    const Affine* placement;
    int node;
    int model;
    int ordinal; ///< Among the instances that have a part without a material.
};

/// An evaluated scene as the rasterizer reads it.
class Stage {
public:
    /// Takes over what `earlier` has prepared, and prepares the rest on all cores.
    Stage(EvaluationPtr evaluation, const Stage* earlier);

    const Evaluation& evaluation() const { return *m_evaluation; }
    std::span<const Instance> instances() const { return m_instances; }
    /// Null for a mesh that no node draws.
    std::span<const std::shared_ptr<Model>> models() const { return m_models; }
    const Model& model(const Instance& instance) const { return *m_models[instance.model]; }

    /// Chooses the surfaces; nothing stands for a ghost's.
    void setShading(std::optional<Shading> shading);
    const Surface& surface(const Instance& instance, std::size_t part) const {
        return m_surfaces->surfaces[m_lookOfPart[m_firstPart[instance.model] + part]];
    }
    /// Of every node. Computed on first use.
    const std::vector<Box>& tightBoxes();

private:
    std::vector<const MeshPtr*> findInstances();
    void prepareModels(std::span<const MeshPtr* const> meshes, const Stage* earlier);
    void findLooks();

    EvaluationPtr m_evaluation;
    Buffer<Instance> m_instances;
    std::vector<std::shared_ptr<Model>> m_models; ///< The scene's meshes, then the deformed ones.
    std::vector<Look> m_looks;
    std::vector<std::size_t> m_firstPart;
    std::vector<int> m_lookOfPart;
    std::shared_ptr<const SurfaceSet> m_surfaces;
    std::shared_ptr<const SurfaceSet> m_litSurfaces; ///< Kept for their textures while another mode shows.
    std::optional<Shading> m_shading;
    std::vector<Box> m_tightBoxes;
};

} // namespace cgscene::raster
