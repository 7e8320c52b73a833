// Times what the window asks of the renderer, at 1080p over a scene's cameras, and prints the figures as JSON.
//
//   bench_orbit SCENE
#include "formats/importer.h"
#include "raster/renderer.h"
#include "timing.h"

using namespace cgscene;

int main(int argc, char** argv) {
    const EvaluationPtr evaluation = argc == 2 ? importScene(argv[1], {.decodeImages = true}).evaluation : nullptr;
    std::vector<Camera> cameras;
    for (int node = 0; evaluation && node < evaluation->nodeCount(); ++node) {
        if (evaluation->scene().attachmentsOf(node).lens >= 0)
            cameras.push_back(Camera::ofNode(*evaluation, node));
    }
    if (cameras.empty()) {
        fmt::print(stderr, "usage: bench_orbit SCENE, where the scene has cameras\n");
        return 2;
    }
    Renderer renderer;
    renderer.setScene(evaluation);
    Frame frame;
    const auto frameMs = [&](RenderOptions options, int runs, int divisor = 1) {
        options.size = glm::ivec2(1920, 1080) / divisor;
        return medianMs(runs, [&](int run) { renderer.render(cameras[run % cameras.size()], options, frame); });
    };
    const double exact = frameMs({}, 16);
    const double boxes = frameMs({.overlays = {.instanceBoxes = true, .subtreeBoxes = true}}, 16);
    // Long enough for most of the frames to have the simplified meshes.
    const double draft = frameMs({.draft = true}, 160);
    const double half = frameMs({.draft = true}, 16, 2);
    const EvaluationPtr edited = evaluate(evaluation->scene());
    const double edit = medianMs(9, [&](int run) { renderer.setScene(run % 2 ? evaluation : edited); });
    fmt::print("{{\"exact_ms\": {:.2f}, \"boxes_ms\": {:.2f}, \"draft_ms\": {:.2f}, \"half_ms\": {:.2f}, \"edit_ms\": "
               "{:.2f}}}\n",
               exact, boxes, draft, half, edit);
}
