#include "input.h"

#include "scene/edits.h"
#include "scene/pose.h"
#include "terminal.h"

#include <algorithm>
#include <climits>

namespace cgscene::cli {
namespace {

using Step = std::function<Scene(const Evaluation&)>;

Step transformStep(const Given& given) {
    const std::size_t equals = given.text.rfind('=');
    if (equals == std::string::npos)
        given.refuse("NODE=x,y,z");
    const glm::dvec3 value = Given{given.name, given.text.substr(equals + 1)}.vector();
    TransformChange change;
    if (given.name == "rotate")
        change.rotation = rotationFromDegrees(value);
    else
        (given.name == "scale" ? change.scale : change.translation) = value;
    return [change, node = given.text.substr(0, equals)](const Evaluation& evaluation) {
        return withTransform(evaluation.scene(), findNode(evaluation.scene(), node), change);
    };
}

Step reparentStep(const Given& given) {
    if (given.text.find('=') == std::string::npos)
        given.refuse("NODE=PARENT");
    return [text = given.text](const Evaluation& evaluation) {
        const Scene& scene = evaluation.scene();
        // A name may hold "=" itself.
        std::size_t equals = text.find('=');
        while (equals != text.rfind('=') && std::ranges::count(scene.names, text.substr(0, equals)) == 0)
            equals = text.find('=', equals + 1);
        const std::string parent = text.substr(equals + 1);
        const int node = findNode(scene, text.substr(0, equals));
        return reparented(evaluation, {&node, 1}, parent.empty() || parent == "-1" ? -1 : findNode(scene, parent));
    };
}

std::vector<int> chosenClips(const Scene& scene, const std::vector<std::string>& wanted) {
    std::vector<std::string> names;
    std::vector<int> clips;
    for (const Animation& animation : scene.animations) {
        if (wanted.empty() || std::ranges::count(wanted, animation.name) > 0)
            clips.push_back(int(names.size()));
        names.push_back(animation.name.empty() ? std::to_string(names.size()) : animation.name);
    }
    for (const std::string& name : wanted) {
        const auto found = std::ranges::find(names, name);
        if (found == names.end())
            fail(Code::UnknownName, names.empty()
                                        ? tr("The file has no animation.")
                                        : tr("There is no animation \"{}\". The file has {}.", name, listed(names)));
        if (std::ranges::count(clips, found - names.begin()) == 0)
            clips.push_back(int(found - names.begin()));
    }
    return clips;
}

/// All options are read before the file is, so that a typing mistake is reported at once.
std::vector<Step> stepsOf(const Arguments& arguments) {
    std::vector<Step> steps;
    const double scale = unitScaleOf(arguments);
    const bool zUp = isZUp(arguments);
    if (scale != 1 || zUp)
        steps.emplace_back(
            [=](const Evaluation& e) { return inOtherSpace(e.scene(), scale, zUp ? zUpToYUp() : glm::dmat3(1)); });
    for (const Given& given : arguments.options) {
        if (given.name == "translate" || given.name == "rotate" || given.name == "scale")
            steps.push_back(transformStep(given));
        else if (given.name == "reparent")
            steps.push_back(reparentStep(given));
    }
    if (arguments.has("time") || arguments.has("animation")) {
        const double time = arguments.has("time") ? arguments.find("time")->number() : 0;
        steps.emplace_back([time, names = arguments.texts("animation")](const Evaluation& e) {
            return posed(e.scene(), time, chosenClips(e.scene(), names));
        });
    }
    return steps;
}

} // namespace

Options searchOption() {
    return {{"search-path", "DIR", tr("Also read buffers and textures from this folder.")}};
}

Options importOptions() {
    return searchOption() + Options{{"meshes", "FILE", tr("The mesh table of a CGSCENE1 file.")},
                                    {"scene", "N", tr("Which scene of a glTF file to open, from 0.")}};
}

Options spaceOptions() {
    return {{"unit-scale", "F", tr("Scale the whole scene: 0.01 if it is in centimetres.")},
            {"up", "y|z", tr("With z, turn a scene that is +Z up to +Y up.")}};
}

Options editOptions() {
    return spaceOptions() +
           Options{{"translate", "NODE=x,y,z", tr("Set a local translation. NODE is a name, else an index.")},
                   {"rotate", "NODE=x,y,z", tr("Set a local rotation: degrees about X, then Y, then Z.")},
                   {"scale", "NODE=x,y,z", tr("Set a local scale.")},
                   {"reparent", "NODE=PARENT", tr("Change a parent, keeping the world placement; -1 for none.")}};
}

Options poseOptions() {
    return {{"time", "S", tr("Pose the scene at S seconds.")},
            {"animation", "NAME", tr("Pose with this clip, not with all.")}};
}

Options exportOptions() {
    return {{"drop-missing-textures", "", tr("Export even though textures are missing.")},
            {"bake", "", tr("Fold transforms that CGSCENE1 cannot hold into the meshes.")}};
}

std::vector<Path> searchPathsOf(const Arguments& arguments) {
    const std::vector<std::string> folders = arguments.texts("search-path");
    return {folders.begin(), folders.end()};
}

double unitScaleOf(const Arguments& arguments) {
    return arguments.has("unit-scale") ? arguments.find("unit-scale")->positive() : 1;
}

bool isZUp(const Arguments& arguments) {
    return arguments.has("up") && arguments.find("up")->choice({"y", "z"}) == 1;
}

Imported open(const std::string& file, const Arguments& arguments, Report& report) {
    const std::vector<Step> steps = stepsOf(arguments);
    ImportOptions options{.searchPaths = searchPathsOf(arguments)};
    if (const Given* table = arguments.find("meshes"))
        options.meshTable = table->text;
    if (const Given* scene = arguments.find("scene"))
        options.scene = scene->whole(0, INT_MAX);

    ProgressBar bar(printable(Path(file).filename().string()));
    Imported imported = importScene(file, options, bar.progress());
    report.add(imported.diagnostics);
    for (const Step& step : steps)
        imported.evaluation = evaluate(step(*imported.evaluation));
    return imported;
}

} // namespace cgscene::cli
