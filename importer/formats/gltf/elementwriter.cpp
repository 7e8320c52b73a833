#include "conform.h"
#include "schema.h"
#include "writers.h"

#include <algorithm>
#include <numbers>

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

std::string lensJson(const Lens& lens) {
    const char* type = lens.orthographic ? "orthographic" : "perspective";
    JsonWriter json;
    writeNameAndExtras(json.beginObject(), lens.name);
    json.field("type", type).key(type).beginObject();
    const double nearDistance = lens.nearDistance > 0 ? lens.nearDistance : lens.orthographic ? 0 : 1e-3;
    if (lens.orthographic) {
        const double halfHeight = lens.halfHeight > 0 ? lens.halfHeight : 1;
        json.field("xmag", halfHeight * (lens.aspect > 0 ? lens.aspect : 1)).field("ymag", halfHeight);
    } else {
        json.field("yfov", lens.fovY > 0 ? lens.fovY : Lens().fovY)
            .field("aspectRatio", lens.aspect > 0 ? lens.aspect : 0, 0);
    }
    json.field("znear", nearDistance);
    if (lens.farDistance > nearDistance || lens.orthographic)
        json.field("zfar", lens.farDistance > nearDistance ? lens.farDistance : nearDistance + 1e6);
    return json.endObject().endObject().take();
}

std::string lightJson(const Light& light) {
    JsonWriter json;
    writeNameAndExtras(json.beginObject(), light.name);
    const float excess = std::max({light.color.r, light.color.g, light.color.b, 1.0F});
    json.field("type", lightKindNames[int(light.kind)])
        .field("color", glm::max(light.color / excess, 0.0F), glm::vec3(1));
    json.field("intensity", std::max(light.intensity * excess, 0.0), 1);
    if (light.range > 0 && light.kind != Light::Kind::Directional)
        json.field("range", light.range);
    if (light.kind == Light::Kind::Spot) {
        const double outer = std::clamp(light.outerAngle, 1e-3, std::numbers::pi / 2);
        json.key("spot").beginObject().field("innerConeAngle", std::clamp(light.innerAngle, 0.0, outer * 0.9999));
        json.field("outerConeAngle", outer).endObject();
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
