#include "cameras.h"

namespace cgscene::cli {
namespace {

std::vector<Camera> camerasOfFile(const Evaluation& evaluation, const std::string& wanted) {
    const Scene& scene = evaluation.scene();
    std::vector<Camera> all, named;
    std::vector<std::string> labels;
    for (const auto& [node, attached] : scene.attachments) {
        if (attached.lens < 0)
            continue;
        all.push_back(Camera::ofNode(evaluation, node));
        labels.push_back(scene.nodeLabel(node));
        if (scene.names[node] == wanted || std::to_string(node) == wanted)
            named.push_back(all.back());
    }
    if (all.empty())
        fail(Code::UnknownName, tr("The file has no cameras."));
    if (wanted != "all" && named.size() != 1)
        fail(named.empty() ? Code::UnknownName : Code::AmbiguousName,
             tr("\"{}\" does not name one camera. The file has {}.", wanted, listed(labels)));
    return wanted == "all" ? all : named;
}

Camera freeCamera(const Evaluation& evaluation, const Arguments& arguments, const RenderOptions& options) {
    const bool showsBoxes =
        options.overlays.instanceBoxes || options.overlays.subtreeBoxes || options.overlays.tightBoxes;
    const Box box = showsBoxes ? evaluation.sceneBox() : evaluation.tightSceneBox();
    const double aspect = double(options.size.x) / options.size.y;
    const Camera overview = showsBoxes ? Camera::overview(box, aspect) : Camera::overview(evaluation, aspect);
    const Given *eye = arguments.find("eye"), *target = arguments.find("target");
    if (!eye && !target)
        return overview;
    const glm::dvec3 middle = box.empty() ? glm::dvec3(0) : box.center();
    const glm::dvec3 from = eye ? eye->vector() : overview.eye, to = target ? target->vector() : middle;
    if (from == to)
        throw UsageError(tr("--eye and --target must be different points."));
    return Camera::lookingAt(from, to);
}

} // namespace

Options cameraOptions() {
    return {{"camera", "NAME|all", tr("Use the file's cameras. By default the scene is framed.")},
            {"eye", "x,y,z", tr("Where the camera is.")},
            {"target", "x,y,z", tr("What it looks at.")},
            {"ortho", "HALF_HEIGHT", tr("An orthographic view.")},
            {"depth", "NEAR,FAR", tr("Clip at these distances.")}};
}

std::vector<Camera> camerasOf(const Evaluation& evaluation, const Arguments& arguments, const RenderOptions& options) {
    const Given* name = arguments.find("camera");
    if (name && (arguments.has("eye") || arguments.has("target")))
        throw UsageError(tr("--camera does not go with --eye or --target."));
    std::vector<Camera> cameras =
        name ? camerasOfFile(evaluation, name->text) : std::vector{freeCamera(evaluation, arguments, options)};
    for (Camera& camera : cameras) {
        if (const Given* ortho = arguments.find("ortho")) {
            camera.orthographic = true;
            camera.halfHeight = ortho->positive();
        }
        if (const Given* depth = arguments.find("depth")) {
            const std::vector<double> range = depth->numbers(2);
            if (range[0] >= range[1] || (range[0] <= 0 && !camera.orthographic))
                depth->refuse(tr("NEAR above 0 and below FAR"));
            camera.nearDistance = range[0];
            camera.farDistance = range[1];
        }
    }
    return cameras;
}

} // namespace cgscene::cli
