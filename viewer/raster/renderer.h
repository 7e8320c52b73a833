#pragma once

#include "camera.h"

namespace cgscene {

enum class Shading { Lit, Clay, Normals, Wireframe, UvChecker, BackFaces, NodeColors };

/// The other modes need no decoded images.
constexpr bool showsMaterials(Shading shading) {
    return shading == Shading::Lit || shading == Shading::Wireframe;
}

struct Overlays {
    bool instanceBoxes = false; ///< White.
    bool subtreeBoxes = false;  ///< Green, for nodes with children, over the white ones.
    bool tightBoxes = false;
    bool grid = false;
    bool axes = false;

    bool operator==(const Overlays&) const = default;
};

/// An unlit line of the caller's own, hidden by what is in front of it.
struct WorldLine {
    glm::dvec3 from;
    glm::dvec3 to;
    glm::u8vec4 color;
};

struct RenderOptions {
    glm::ivec2 size{1280, 720};
    int samples = 1; ///< 1 or 4.
    Shading shading = Shading::Lit;
    glm::u8vec4 background{48, 50, 54, 255}; ///< sRGB; an alpha of 0 is transparent.
    Overlays overlays;
    /// Each is empty, or has a flag for every node. A flag does not pass to children.
    Array<std::uint8_t> hidden;
    Array<std::uint8_t> outlined;
    Array<WorldLine> lines;
    /// For a moving camera: allows simplified meshes, which are built in the background on first use.
    bool draft = false;
};

struct Frame {
    glm::ivec2 size{0};
    Buffer<glm::u8vec4> rgba; ///< Rows from the top, sRGB, straight alpha.
    double gridSpacing = 0;   ///< Metres between the lines of the grid, if one was drawn.
    bool exact = true;        ///< False if simplified meshes were drawn.
    int boxesLeftOut = 0;     ///< In view, but too many and too small to be drawn readably.
};

struct Hit {
    int node;
    glm::dvec3 worldPoint;
};

/// The CPU rasterizer: an evaluated scene and a camera in, pixels out. It works on the cores of the current TBB arena.
/// Use one renderer from one thread at a time.
class Renderer {
public:
    Renderer();
    ~Renderer();

    /// Prepares what it has not seen before, so passing an edited or posed scene is cheap. Null draws no scene.
    void setScene(EvaluationPtr evaluation);
    /// A second scene, drawn translucent over the first. Null for none.
    void setGhost(EvaluationPtr evaluation);
    /// Reuses the frame's memory, and nothing of its pixels.
    void render(const Camera& camera, const RenderOptions& options, Frame& frame);
    /// What the last frame showed at a pixel.
    std::optional<Hit> pick(const glm::ivec2& pixel) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cgscene
