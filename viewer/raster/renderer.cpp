#include "renderer.h"

#include "overlays.h"
#include "painter.h"
#include "scene/capacity.h"
#include "scene/parallel.h"
#include "simplifier.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace cgscene {

using namespace raster;

namespace {

/// Up to so many triangles in view, even a draft is exact.
constexpr std::int64_t exactTriangles = 3'000'000;
/// A ghost lies a little behind, so that it does not show where it is the same as the scene.
constexpr float ghostPull = -0.25F;

void replaceStage(std::shared_ptr<Stage>& stage, EvaluationPtr evaluation) {
    if (!evaluation)
        stage.reset();
    else if (!stage || &stage->evaluation() != evaluation.get())
        stage = std::make_shared<Stage>(std::move(evaluation), stage.get());
}

/// The middle of a picture usually costs most, so it is not left for last.
std::vector<glm::ivec2> tilesFromTheMiddle(const TileGrid& grid) {
    std::vector<glm::ivec2> tiles;
    for (int y = 0; y < grid.count.y; ++y) {
        for (int x = 0; x < grid.count.x; ++x)
            tiles.emplace_back(x, y);
    }
    std::ranges::sort(tiles, {}, [&](const glm::ivec2& tile) {
        const glm::ivec2 offset = (2 * tile + 1) * grid.tileSize - grid.picture;
        return offset.x * offset.x + offset.y * offset.y;
    });
    return tiles;
}

} // namespace

struct Renderer::State {
    std::shared_ptr<Stage> scene;
    std::shared_ptr<Stage> ghost;
    FramePlan plan; ///< Of the last frame, whose stages it keeps for `pick`.
    std::vector<std::unique_ptr<Painter>> painters;
    Buffer<Selection> selection;
    Simplifier simplifier;

    Box worldBox() const {
        Box box;
        for (const Stage* stage : {scene.get(), ghost.get()}) {
            if (stage)
                box.add(stage->evaluation().sceneBox());
        }
        return box;
    }

    void planPass(Pass& pass, const std::shared_ptr<Stage>& stage, std::optional<Shading> shading,
                  const Array<std::uint8_t>& hidden) {
        pass.stage = stage;
        if (!stage)
            return;
        stage->setShading(shading);
        pass.list.build(*stage, *plan.view, *plan.grid, hidden);
        pass.useDrafts = plan.options.draft && pass.list.triangleCount() > exactTriangles;
        if (pass.useDrafts)
            simplifier.update(*stage);
    }

    void planFrame(const Camera& camera, const RenderOptions& options, Frame& frame) {
        plan.options = options;
        plan.view.emplace(camera, frame.size, worldBox(), options.samples > 1 ? sampleReach : 0);
        plan.grid.emplace(frame.size);
        planPass(plan.scene, scene, options.shading, options.hidden);
        planPass(plan.ghost, ghost, std::nullopt, {});
        plan.scene.outlined = options.outlined;
        plan.ghost.pull = ghostPull;
        plan.hasOutline = scene && std::ranges::any_of(options.outlined, std::identity());

        plan.lines.reset(*plan.view, *plan.grid);
        frame.gridSpacing = addGround(plan.lines, *plan.view, worldBox(), options.overlays);
        frame.boxesLeftOut = scene ? addBoxes(plan.lines, *plan.view, *scene, options) : 0;
        for (const WorldLine& line : options.lines)
            plan.lines.add(line);
    }

    void paintTiles(Frame& frame) {
        const std::vector<glm::ivec2> tiles = tilesFromTheMiddle(*plan.grid);
        const std::size_t threads = std::min<std::size_t>(tbb::this_task_arena::max_concurrency(), tiles.size());
        painters.resize(std::max(painters.size(), threads));
        std::atomic<std::size_t> next = 0;
        std::atomic<bool> drewDrafts = false;
        parallelFor(threads, 1, [&](std::size_t thread, std::size_t) {
            // Out of its place while it works, so that one which runs out of memory is not used again.
            std::unique_ptr<Painter> painter = std::move(painters[thread]);
            if (!painter)
                painter = std::make_unique<Painter>();
            for (std::size_t i = next++; i < tiles.size(); i = next++)
                painter->paint(plan, tiles[i], frame, selection);
            if (painter->takeDrewDrafts())
                drewDrafts = true;
            painters[thread] = std::move(painter);
        });
        frame.exact = !drewDrafts;
    }
};

Renderer::Renderer() : m_state(std::make_unique<State>()) {}

Renderer::~Renderer() = default;

void Renderer::setScene(EvaluationPtr evaluation) {
    replaceStage(m_state->scene, std::move(evaluation));
}

void Renderer::setGhost(EvaluationPtr evaluation) {
    replaceStage(m_state->ghost, std::move(evaluation));
}

void Renderer::render(const Camera& camera, const RenderOptions& options, Frame& frame) {
    frame.size = glm::clamp(options.size, 1, capacity::pictureSide);
    frame.rgba.resize(std::size_t(frame.size.x) * frame.size.y);
    m_state->planFrame(camera, options, frame);
    if (m_state->plan.hasOutline)
        m_state->selection.resize(frame.rgba.size());
    m_state->paintTiles(frame);
    if (m_state->plan.hasOutline)
        drawOutline(m_state->selection, frame);
}

std::optional<Hit> Renderer::pick(const glm::ivec2& pixel) const {
    const FramePlan& plan = m_state->plan;
    if (!plan.scene.stage || pixel != glm::clamp(pixel, glm::ivec2(0), plan.view->size() - 1))
        return std::nullopt;
    return std::make_unique<Painter>()->pick(plan, pixel);
}

} // namespace cgscene
