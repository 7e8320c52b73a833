#include "readers.h"
#include "schema.h"

#include <algorithm>
#include <cmath>

namespace cgscene::gltf {
namespace {

Lens readLens(const Json& json) {
    Lens lens{.name = std::string(json["name"].text()), .orthographic = json["type"].text() == "orthographic"};
    const Json view = json[lens.orthographic ? "orthographic" : "perspective"];
    lens.fovY = view["yfov"].number(lens.fovY);
    lens.halfHeight = std::abs(view["ymag"].number(1));
    lens.aspect = lens.orthographic && lens.halfHeight > 0 ? std::abs(view["xmag"].number(1)) / lens.halfHeight
                                                           : view["aspectRatio"].number(0);
    lens.nearDistance = view["znear"].number(lens.nearDistance);
    lens.farDistance = view["zfar"].number(0);
    return lens;
}

Light readLight(const Json& json) {
    Light light{.name = std::string(json["name"].text()), .kind = named<Light::Kind>(lightKindNames, json["type"])};
    light.color = json["color"].vector(light.color);
    light.intensity = json["intensity"].number(1);
    light.range = json["range"].number(0);
    light.innerAngle = json["spot"]["innerConeAngle"].number(0);
    light.outerAngle = json["spot"]["outerConeAngle"].number(light.outerAngle);
    return light;
}

/// -1 for a node outside the scene that is shown.
int sceneNode(const Json& reference, std::span<const int> sceneNodes) {
    if (reference.index() >= std::ssize(sceneNodes))
        fail(Code::MissingNode, tr("There is no node {}.", reference.index()));
    return sceneNodes[reference.index()];
}

Skin readSkin(const Json& json, const Accessors& accessors, std::span<const int> sceneNodes) {
    Skin skin{std::string(json["name"].text())};
    for (const Json& joint : json["joints"].items())
        skin.joints.push_back(sceneNode(joint, sceneNodes));
    // Only a skin that no shown node uses has joints outside the scene.
    if (std::ranges::count(skin.joints, -1) > 0)
        skin.joints.clear();
    const Array<glm::mat4> binds = readVectors<glm::mat4>(accessors, json["inverseBindMatrices"]);
    if (!binds.empty() && binds.size() < skin.joints.size())
        fail(Code::Malformed, tr("It has {} joints but {} bind matrices.", skin.joints.size(), binds.size()));
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
        skin.inverseBinds.push_back(binds.empty() ? Affine(1) : Affine(glm::dmat4(binds[i])));
    return skin;
}

Animation readAnimation(const Json& json, const Accessors& accessors, std::span<const int> sceneNodes) {
    Animation animation{std::string(json["name"].text())};
    const std::vector<Json> samplers = json["samplers"].items();
    for (const Json& item : json["channels"].items()) {
        const Json target = item["target"];
        if (!target["node"] || sceneNode(target["node"], sceneNodes) < 0 ||
            std::ranges::count(propertyNames, target["path"].text()) == 0)
            continue;
        const Json& sampler = referenced(samplers, item["sampler"].index(), "sampler");
        const Channel& channel = animation.channels.emplace_back(Channel{
            sceneNode(target["node"], sceneNodes), named<Channel::Property>(propertyNames, target["path"]),
            named<Channel::Interpolation>(interpolationNames, sampler["interpolation"], "LINEAR"),
            readVectors<float>(accessors, sampler["input"]), accessors.components<float>(sampler["output"].index())});
        accessors.buffers().spend(std::ssize(channel.times));
        if (!std::ranges::is_sorted(channel.times) ||
            !std::ranges::all_of(channel.times, [](float time) { return std::isfinite(time); }))
            fail(Code::Malformed, tr("The times of its keys are not in order."));
    }
    return animation;
}

} // namespace

void readLensesAndLights(const Json& root, Scene& scene) {
    scene.lenses = readEach(tr("camera"), root["cameras"], readLens);
    scene.lights = readEach(tr("light"), root.extension(lightsExtension)["lights"], readLight);
}

void readSkins(const Json& root, const Accessors& accessors, std::span<const int> sceneNodes, Scene& scene) {
    scene.skins =
        readEach(tr("skin"), root["skins"], [&](const Json& json) { return readSkin(json, accessors, sceneNodes); });
}

void readAnimations(const Json& root, const Accessors& accessors, std::span<const int> sceneNodes, Scene& scene) {
    scene.animations = readEach(tr("animation"), root["animations"],
                                [&](const Json& json) { return readAnimation(json, accessors, sceneNodes); });
}

} // namespace cgscene::gltf
