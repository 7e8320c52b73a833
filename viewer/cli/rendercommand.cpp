#include "cameras.h"
#include "formats/images.h"
#include "input.h"
#include "raster/gridlabel.h"
#include "scene/capacity.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstring>
#include <utility>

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

Bytes encodePpm(const Frame& frame) {
    const std::string header = fmt::format("P6\n{} {}\n255\n", frame.size.x, frame.size.y);
    Buffer<char> bytes(header.size() + 3 * frame.rgba.size());
    char* out = std::copy(header.begin(), header.end(), bytes.data());
    for (const glm::u8vec4& pixel : frame.rgba)
        std::memcpy(std::exchange(out, out + 3), &pixel, 3);
    return bytes;
}

struct Picture {
    Camera camera;
    std::string file;
    std::chrono::duration<float, std::milli> time;
};

/// Names the pictures before any is drawn. A model's texture often has the very name that one would give its picture.
std::vector<Picture> planPictures(const std::vector<Camera>& cameras, const Given& output, const Imported& imported) {
    const std::size_t mark = output.text.rfind("%d");
    if (cameras.size() > 1 && mark == std::string::npos)
        output.refuse(tr("%d in its name, for the numbers of {} pictures", cameras.size()));
    std::vector<Picture> pictures;
    for (const Camera& camera : cameras) {
        std::string file = output.text;
        if (mark != std::string::npos)
            file.replace(mark, 2, std::to_string(pictures.size()));
        if (isAmong(file, imported.files))
            fail(Code::WriteFailed, tr("The scene is read from {}. Choose another name for the picture.", file));
        pictures.push_back({camera, file});
    }
    return pictures;
}

void renderAll(const EvaluationPtr& evaluation, const RenderOptions& options, bool ppm,
               std::vector<Picture>& pictures) {
    Renderer renderer;
    renderer.setScene(evaluation);
    Frame frame;
    for (Picture& picture : pictures) {
        const auto start = std::chrono::steady_clock::now();
        renderer.render(picture.camera, options, frame);
        picture.time = std::chrono::steady_clock::now() - start;
        labelGrid(frame);
        replaceFile(picture.file,
                    viewOf(ppm ? encodePpm(frame) : encodePng({frame.size.x, frame.size.y, {frame.rgba, nullptr}})));
    }
}

EvaluationPtr withTextures(const EvaluationPtr& evaluation, Shading shading, Report& report) {
    if (!showsMaterials(shading) || evaluation->scene().images.empty())
        return evaluation;
    Scene scene = evaluation->scene();
    Diagnostics diagnostics;
    decodeDrawnImages(scene, diagnostics);
    report.add(diagnostics);
    return evaluate(std::move(scene));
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
        const Imported imported = open(arguments.files[0], arguments, report);
        std::vector<Picture> pictures =
            planPictures(camerasOf(*imported.evaluation, arguments, options), output, imported);
        renderAll(withTextures(imported.evaluation, options.shading, report), options, type == "ppm", pictures);
        report.json().key("frames").beginArray();
        for (const Picture& picture : pictures) {
            report.json().beginObject().field("file", picture.file).field("ms", picture.time.count()).endObject();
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
                      {"axes", "", tr("Draw the world's axes.")}};
    return {"render",
            "FILE -o OUT",
            tr("Draw a picture."),
            1,
            1,
            own + cameraOptions() + editOptions() + poseOptions() + importOptions() + jsonOption(),
            render};
}

} // namespace cgscene::cli
