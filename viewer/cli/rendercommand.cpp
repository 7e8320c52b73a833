#include "formats/images.h"
#include "input.h"
#include "raster/gridlabel.h"
#include "scene/capacity.h"

#include <charconv>
#include <chrono>

namespace cgscene::cli {
namespace {

glm::u8vec4 colorOf(const Given& given) {
    if (given.text == "transparent")
        return {0, 0, 0, 0};
    const std::string_view digits = std::string_view(given.text).substr(given.text.starts_with('#'));
    unsigned rgb = 0;
    if (digits.size() != 6 || std::from_chars(digits.begin(), digits.end(), rgb, 16).ptr != digits.end())
        given.refuse(tr("'#rrggbb' or transparent"));
    return {rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255};
}

RenderOptions renderOptionsOf(const Arguments& arguments) {
    RenderOptions options;
    if (const Given* size = arguments.find("size")) {
        const std::vector<double> sides = size->numbers(2, 'x');
        for (int i = 0; i < 2; ++i) {
            if (sides[i] < 1 || sides[i] != std::floor(sides[i]))
                size->refuse(tr("whole numbers of pixels"));
            if (sides[i] > capacity::pictureSide)
                fail(Code::TooLarge, tr("A picture can be at most {} pixels a side.", capacity::pictureSide));
            options.size[i] = int(sides[i]);
        }
    }
    if (const Given* samples = arguments.find("samples"))
        options.samples = samples->choice({"1", "4"}) == 0 ? 1 : 4;
    if (const Given* shading = arguments.find("shading"))
        options.shading = Shading(shading->choice({"lit", "clay", "normals", "wireframe", "uv", "backfaces", "nodes"}));
    if (const Given* background = arguments.find("background"))
        options.background = colorOf(*background);
    for (const std::string& text : arguments.texts("bounds")) {
        enum { None, Instance, Subtree, All, Tight };
        const int choice = Given{"bounds", text}.choice({"none", "instance", "subtree", "all", "tight"});
        options.overlays.instanceBoxes |= choice == Instance || choice == All;
        options.overlays.subtreeBoxes |= choice == Subtree || choice == All;
        options.overlays.tightBoxes |= choice == Tight;
    }
    options.overlays.grid = arguments.has("grid");
    options.overlays.axes = arguments.has("axes");
    return options;
}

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
    const glm::dvec3 from = eye ? eye->vector() : overview.eye, to = target        ? target->vector()
                                                                     : box.empty() ? glm::dvec3(0)
                                                                                   : box.center();
    if (from == to)
        throw UsageError(tr("--eye and --target must be different points."));
    return Camera::lookingAt(from, to);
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

Bytes encodePpm(const Frame& frame) {
    const std::string header = fmt::format("P6\n{} {}\n255\n", frame.size.x, frame.size.y);
    Buffer<char> bytes(header.size() + 3 * frame.rgba.size());
    char* out = std::copy(header.begin(), header.end(), bytes.data());
    for (const glm::u8vec4& pixel : frame.rgba)
        out = std::copy_n(reinterpret_cast<const char*>(&pixel), 3, out);
    return bytes;
}

struct Picture {
    std::string file;
    double milliseconds;
};

std::vector<Picture> renderAll(const EvaluationPtr& evaluation, const std::vector<Camera>& cameras,
                               const RenderOptions& options, const std::string& pattern, bool ppm) {
    Renderer renderer;
    renderer.setScene(evaluation);
    Frame frame;
    std::vector<Picture> pictures;
    for (const Camera& camera : cameras) {
        const auto start = std::chrono::steady_clock::now();
        renderer.render(camera, options, frame);
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        labelGrid(frame);
        std::string file = pattern;
        if (const std::size_t mark = file.rfind("%d"); mark != std::string::npos)
            file.replace(mark, 2, std::to_string(pictures.size()));
        replaceFile(file,
                    viewOf(ppm ? encodePpm(frame) : encodePng({frame.size.x, frame.size.y, {frame.rgba, nullptr}})));
        pictures.push_back({file, elapsed.count()});
    }
    return pictures;
}

Status render(const Arguments& arguments) {
    const Given& output = arguments.required("output");
    const std::string type = arguments.has("type") ? arguments.find("type")->choice({"png", "ppm"}) == 0 ? "png" : "ppm"
                                                   : extensionOf(output.text);
    if (type != "png" && type != "ppm")
        output.refuse(tr("a .png or .ppm file"));
    Report report(arguments, arguments.files[0]);
    return report.run([&] {
        const RenderOptions options = renderOptionsOf(arguments);
        const Imported imported = open(arguments.files[0], arguments, report, options.shading != Shading::Normals);
        const std::vector<Camera> cameras = camerasOf(*imported.evaluation, arguments, options);
        if (cameras.size() > 1 && output.text.find("%d") == std::string::npos)
            output.refuse(tr("%d in its name, for the numbers of {} pictures", cameras.size()));
        const std::vector<Picture> pictures =
            renderAll(imported.evaluation, cameras, options, output.text, type == "ppm");
        report.json().key("frames").beginArray();
        for (const Picture& picture : pictures) {
            report.json()
                .beginObject()
                .field("file", picture.file)
                .field("ms", float(picture.milliseconds))
                .endObject();
            report.say(tr("Wrote {}.", picture.file));
        }
        report.json().endArray();
        return true;
    });
}

} // namespace

Command renderCommand() {
    const Options own{{"output", "OUT", tr("A .png or .ppm file; %d is the picture's number from 0."), "o"},
                      {"type", "png|ppm", tr("For an OUT with another ending.")},
                      {"size", "WxH", tr("In pixels; 1280x720 by default.")},
                      {"samples", "1|4", tr("4 smooths the edges.")},
                      {"background", "COLOR", tr("'#rrggbb', or transparent.")},
                      {"shading", "MODE", tr("lit, clay, normals, wireframe, uv, backfaces or nodes.")},
                      {"bounds", "BOXES", tr("none, instance, subtree, all (those two) or tight.")},
                      {"grid", "", tr("Draw a ground grid.")},
                      {"axes", "", tr("Draw the world's axes.")},
                      {"camera", "NAME|all", tr("Use the file's cameras. By default the scene is framed.")},
                      {"eye", "x,y,z", tr("Where the camera is.")},
                      {"target", "x,y,z", tr("What it looks at.")},
                      {"ortho", "HALF_HEIGHT", tr("An orthographic view.")},
                      {"depth", "NEAR,FAR", tr("Clip at these distances.")}};
    return {"render",
            "FILE -o OUT",
            tr("Draw a picture."),
            1,
            1,
            own + editOptions() + poseOptions() + importOptions() + jsonOption(),
            render};
}

} // namespace cgscene::cli
