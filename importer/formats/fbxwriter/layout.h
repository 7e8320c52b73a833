#pragma once

#include "document.h"
#include "formats/flat/merged.h"

namespace cgscene::fbxwriter {

/// What an FBX model can carry one of.
enum class Role { Null, Joint, Mesh, Camera, Light };

inline std::string_view subtypeOf(Role role) {
    constexpr std::array<std::string_view, 5> subtypes{"Null", "LimbNode", "Mesh", "Camera", "Light"};
    return subtypes[std::size_t(role)];
}

/// FBX keeps skins and morph weights with the geometry, so a node that has its own gets a copy.
struct Geometry {
    int mesh;
    int node;                   ///< The first that draws it.
    std::vector<int> materials; ///< In the order of its slots; -1 for the plain one.

    bool hasMaterials() const { return materials.size() > 1 || materials[0] >= 0; }
};

/// How the scene maps to FBX objects. Every part of the writer reads it, on any thread.
class Layout {
public:
    explicit Layout(const Evaluation& evaluation);

    /// All that the node carries: after `fitFbx`, one thing.
    std::vector<Role> roles(int node) const;

    /// The node's axes in the file, in terms of its own: an FBX camera looks down +X, and a light down -Y.
    glm::dmat3 axes(int node) const;

    /// A local transform of the node, for its own and its parent's axes in the file.
    Trs inFileAxes(int node, const Trs& local) const;
    Affine worldInFile(int node) const;
    /// Null unless it moves the node's mesh.
    const Skin* skinOf(int node) const;
    bool isJoint(int node) const { return m_isJoint[node]; }

    const Evaluation& evaluation;
    const Scene& scene;
    std::vector<Geometry> geometries;
    std::vector<int> geometryOf; ///< By node; -1 if it draws nothing.

private:
    void findGeometries();
    void findJoints();

    std::vector<bool> m_isJoint;
};

void addModel(Section& out, const Layout& layout, int node);
/// With its morph targets and its skin, for which `bindSpace` comes from `bindSpaces`.
void addGeometry(Section& out, const Layout& layout, int geometry, const Affine& bindSpace);
void addMaterials(Section& out, const Layout& layout);
/// Appends sections, which it fills on all cores.
Take addTake(std::vector<Section>& sections, const Layout& layout, int animation, const std::string& name,
             const Progress& progress);

/// For each geometry, what takes its vertices to where they were in the world when it was bound to its skin.
std::vector<Affine> bindSpaces(const Layout& layout);
/// What to apply to skinned vertices, so that the node's own transform puts them in their bind space.
Affine bindShape(const Layout& layout, int node, const Affine& bindSpace);
void addSkin(Section& out, const Layout& layout, int geometry, const MergedMesh& mesh, const Affine& bindSpace);
void addMorphs(Section& out, const Layout& layout, int geometry, const MergedMesh& mesh);

inline std::string uvSetName(std::size_t set) {
    return set == 0 ? "UVMap" : fmt::format("UVMap{}", set + 1);
}

} // namespace cgscene::fbxwriter
