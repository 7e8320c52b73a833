#include "attachments.h"

#include "worker/common/customproperties.h"

namespace cgscene::collada {

Lens lensOf(const Document& document, Element camera) {
    const Element optics = camera.child("optics").child("technique_common");
    Lens lens{.name = document.shownName(camera), .orthographic = bool(optics.child("orthographic"))};
    const Element view = optics.child(lens.orthographic ? "orthographic" : "perspective");
    // Half the view's width and height, at a distance of 1 for a perspective. Any two of these and the aspect are
    // given.
    const auto halfSize = [&](const char* magnification, const char* angle) {
        return lens.orthographic ? textOr(view.child(magnification), 0.0)
                                 : std::tan(glm::radians(textOr(view.child(angle), 0.0)) / 2);
    };
    const double width = halfSize("xmag", "xfov"), givenHeight = halfSize("ymag", "yfov");
    lens.aspect = textOr(view.child("aspect_ratio"), givenHeight > 0 ? width / givenHeight : 0);
    const double height = givenHeight > 0 ? givenHeight : width / (lens.aspect > 0 ? lens.aspect : 1);
    if (lens.orthographic)
        lens.halfHeight = height;
    else
        lens.fovY = 2 * std::atan(height);
    lens.nearDistance = textOr(view.child("znear"), lens.nearDistance);
    lens.farDistance = textOr(view.child("zfar"), 0.0);
    return lens;
}

std::optional<Light> lightOf(const Document& document, Element element) {
    const Element source = element.child("technique_common").first_child();
    if (!source || nameOf(source) == "ambient")
        return std::nullopt;
    Light light{.name = document.shownName(element)};
    light.kind = nameOf(source) == "directional" ? Light::Kind::Directional
                 : nameOf(source) == "spot"      ? Light::Kind::Spot
                                                 : Light::Kind::Point;
    if (const Buffer<double> rgb = worker::numbersIn(source.child_value("color"), source); rgb.size() >= 3)
        light.color = {rgb[0], rgb[1], rgb[2]};
    light.intensity = textOr(worker::firstDescendant(element, "intensity"), 1.0);
    if (light.kind == Light::Kind::Spot)
        light.outerAngle = glm::radians(textOr(source.child("falloff_angle"), 180.0)) / 2;
    return light;
}

std::string userProperties(Element node) {
    worker::CustomProperties properties;
    for (const Element extra : node.children("extra")) {
        for (const Element technique : extra.children("technique")) {
            worker::addPropertyLines(properties, technique.child_value("user_properties"));
            for (const Element attribute : technique.child("dynamic_attributes").children())
                properties[attribute.name()] = std::string(attribute.child_value());
            for (const Element parameter : technique.children("param")) {
                if (const char* name = parameter.attribute(parameter.attribute("sid") ? "sid" : "name").value(); *name)
                    properties[name] = std::string(parameter.child_value());
            }
        }
    }
    return worker::toJson(properties);
}

} // namespace cgscene::collada
