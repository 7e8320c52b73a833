#include "conform.h"
#include "scene/usable.h"
#include "schema.h"
#include "writers.h"

namespace cgscene::gltf {

void writeNameAndExtras(JsonWriter& json, const std::string& name, const std::string& properties) {
    json.field("name", name, "");
    if (!properties.empty())
        json.key("extras").raw(properties);
}

void writeTransform(JsonWriter& json, const Transform& local) {
    if (local.givenMatrix() && isSheared(local.affine())) {
        json.field("matrix", std::span(&(*local.givenMatrix())[0][0], 16));
        return;
    }
    const Trs parts = local.parts();
    glm::dvec4 rotation(parts.rotation.x, parts.rotation.y, parts.rotation.z, parts.rotation.w);
    if (std::abs(glm::length(rotation) - 1) > 1e-6)
        rotation = glm::normalize(rotation);
    json.field("translation", parts.translation, glm::dvec3(0));
    json.field("rotation", glm::clamp(rotation, -1.0, 1.0), {0, 0, 0, 1});
    json.field("scale", parts.scale, glm::dvec3(1));
}

std::string lensJson(const Lens& given) {
    const Lens lens = usable(given);
    const char* type = lens.orthographic ? "orthographic" : "perspective";
    JsonWriter json;
    writeNameAndExtras(json.beginObject(), lens.name);
    json.field("type", type).key(type).beginObject();
    if (lens.orthographic)
        json.field("xmag", lens.halfHeight * (lens.aspect > 0 ? lens.aspect : 1)).field("ymag", lens.halfHeight);
    else
        json.field("yfov", lens.fovY).field("aspectRatio", lens.aspect, 0);
    return json.field("znear", lens.nearDistance).field("zfar", lens.farDistance, 0).endObject().endObject().take();
}

std::string lightJson(const Light& given) {
    const Light light = usable(given);
    JsonWriter json;
    writeNameAndExtras(json.beginObject(), light.name);
    json.field("type", lightKindNames[int(light.kind)]).field("color", light.color, glm::vec3(1));
    json.field("intensity", light.intensity, 1);
    if (light.kind != Light::Kind::Directional)
        json.field("range", light.range, 0);
    if (light.kind == Light::Kind::Spot) {
        json.key("spot").beginObject().field("innerConeAngle", light.innerAngle);
        json.field("outerConeAngle", light.outerAngle).endObject();
    }
    return json.endObject().take();
}

std::string samplerJson(const Channel& given, int targetCount, Document& document) {
    const Channel channel = conforming(given, targetCount);
    const int width = channel.property == Channel::Property::Weights    ? 1
                      : channel.property == Channel::Property::Rotation ? 4
                                                                        : 3;
    JsonWriter json;
    json.beginObject().field("input", document.addAccessor(channel.times.as<char>(), {Float, 1, ViewUse::Other, true}));
    json.field("output", document.addAccessor(channel.values.as<char>(), {Float, width}));
    return json.field("interpolation", interpolationNames[int(channel.interpolation)], "LINEAR").endObject().take();
}

std::string channelJson(const Channel& channel, int sampler, int node) {
    JsonWriter json;
    json.beginObject().field("sampler", sampler).key("target").beginObject().field("node", node);
    return json.field("path", propertyNames[int(channel.property)]).endObject().endObject().take();
}

} // namespace cgscene::gltf
