#include "layout.h"

#include <algorithm>

namespace cgscene::fbxwriter {
namespace {

void addCamera(Section& out, const Lens& lens) {
    constexpr double millimetresPerInch = 25.4, filmWidth = 36, farthest = 1e5;
    const double aspect = lens.aspect > 0 ? lens.aspect : 16.0 / 9, filmHeight = filmWidth / aspect;
    const double focalLength = filmHeight / 2 / std::tan((lens.orthographic ? Lens().fovY : lens.fovY) / 2);
    const auto fieldOfView = [&](double film) { return glm::degrees(2 * std::atan(film / 2 / focalLength)); };
    static constexpr int byFocalLength = 3;
    out.properties([&] {
        out.property("CameraProjectionType", "enum", "", {int(lens.orthographic)});
        out.property("ApertureMode", "enum", "", {byFocalLength});
        out.property("FocalLength", "Number", "A", {focalLength});
        out.property("FieldOfView", "FieldOfView", "A", {fieldOfView(filmWidth)});
        out.property("FieldOfViewX", "FieldOfViewX", "A", {fieldOfView(filmWidth)});
        out.property("FieldOfViewY", "FieldOfViewY", "A", {fieldOfView(filmHeight)});
        out.property("FilmWidth", "double", "", {filmWidth / millimetresPerInch});
        out.property("FilmHeight", "double", "", {filmHeight / millimetresPerInch});
        out.property("FilmAspectRatio", "double", "", {aspect});
        out.property("AspectWidth", "double", "", {1080 * aspect});
        out.property("AspectHeight", "double", "", {1080.0});
        out.property("NearPlane", "double", "", {lens.nearDistance});
        out.property("FarPlane", "double", "", {lens.farDistance > 0 ? lens.farDistance : farthest});
        if (lens.orthographic)
            out.property("OrthoZoom", "double", "", {2 * lens.halfHeight * std::max(aspect, 1.0)});
    });
    out.leaf("TypeFlags", {"Camera"});
    out.leaf("GeometryVersion", {124});
}

void addLight(Section& out, const Light& light) {
    constexpr int noDecay = 0, quadraticDecay = 2;
    const bool isSun = light.kind == Light::Kind::Directional, isSpot = light.kind == Light::Kind::Spot;
    out.properties([&] {
        out.property("LightType", "enum", "", {isSpot ? 2 : int(isSun)});
        out.property("Color", "Color", "A", light.color);
        out.property("Intensity", "Number", "A", {100 * light.intensity});
        out.property("DecayType", "enum", "", {isSun ? noDecay : quadraticDecay});
        if (light.range > 0) {
            out.property("EnableFarAttenuation", "bool", "", {1});
            out.property("FarAttenuationEnd", "Number", "A", {light.range});
        }
        if (isSpot) {
            out.property("InnerAngle", "Number", "A", {glm::degrees(2 * light.innerAngle)});
            out.property("OuterAngle", "Number", "A", {glm::degrees(2 * light.outerAngle)});
        }
    });
    out.leaf("TypeFlags", {"Light"});
    out.leaf("GeometryVersion", {124});
}

void connectMesh(Section& out, const Layout& layout, int node, Id model) {
    const Geometry& geometry = layout.geometries[layout.geometryOf[node]];
    out.connect(idOf(Kind::Geometry, layout.geometryOf[node]), model);
    if (!geometry.hasMaterials())
        return;
    for (const int material : geometry.materials)
        out.connect(idOf(Kind::Material, material + 1), model);
}

void addAttribute(Section& out, const Layout& layout, int node, Role role, Id model) {
    const Scene& scene = layout.scene;
    const Attachments& attachments = scene.attachmentsOf(node);
    const Id id = idOf(Kind::Attribute, node);
    const std::string& own = role == Role::Camera  ? scene.lenses[attachments.lens].name
                             : role == Role::Light ? scene.lights[attachments.light].name
                                                   : scene.names[node];
    out.object("NodeAttribute", id, own, "NodeAttribute", subtypeOf(role), [&] {
        if (role == Role::Camera)
            addCamera(out, scene.lenses[attachments.lens]);
        else if (role == Role::Light)
            addLight(out, scene.lights[attachments.light]);
        else
            out.leaf("TypeFlags", {role == Role::Joint ? "Skeleton" : "Null"});
    });
    out.connect(id, model);
}

/// FBX culls by model and not by material, so one double-sided material keeps all back faces.
bool showsBackFaces(const Layout& layout, int node) {
    return std::ranges::any_of(layout.geometries[layout.geometryOf[node]].materials, [&](int material) {
        return material < 0 || layout.scene.materials[material].doubleSided;
    });
}

} // namespace

void addModel(Section& out, const Layout& layout, int node) {
    const Scene& scene = layout.scene;
    const Role role = layout.roles(node).front();
    const Trs local = layout.inFileAxes(node, scene.locals[node].parts());
    const Id id = idOf(Kind::Model, node);
    // Plain products of matrices, where the default would treat a parent's scale apart.
    constexpr int inheritWholeMatrix = 1;
    out.object("Model", id, scene.names[node], "Model", subtypeOf(role), [&] {
        out.leaf("Version", {232});
        out.properties([&] {
            out.property("InheritType", "enum", "", {inheritWholeMatrix});
            out.property("DefaultAttributeIndex", "int", "", {0});
            out.property("Lcl Translation", "Lcl Translation", "A", local.translation);
            out.property("Lcl Rotation", "Lcl Rotation", "A", degreesFromRotation(local.rotation));
            out.property("Lcl Scaling", "Lcl Scaling", "A", local.scale);
            out.userProperties(scene.attachmentsOf(node).properties);
        });
        out.leaf("Shading", {true});
        out.leaf("Culling", {role != Role::Mesh || showsBackFaces(layout, node) ? "CullingOff" : "CullingOnCCW"});
    });
    out.connect(id, scene.parents[node] < 0 ? rootId : idOf(Kind::Model, scene.parents[node]));
    if (role == Role::Mesh)
        connectMesh(out, layout, node, id);
    else
        addAttribute(out, layout, node, role, id);
}

} // namespace cgscene::fbxwriter
