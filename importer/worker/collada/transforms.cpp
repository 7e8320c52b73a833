#include "transforms.h"

#include "worker/common/placement.h"

#include <glm/gtc/type_ptr.hpp>

namespace cgscene::collada {
namespace {

/// RenderMan's: points move along `along` until the direction `turned` has turned by the angle.
glm::dmat4 skew(double radians, const glm::dvec3& turned, const glm::dvec3& along) {
    const glm::dvec3 across = unitOrZero(turned - along * glm::dot(turned, along));
    const double before = std::atan2(glm::dot(turned, along), glm::dot(turned, across));
    return glm::dmat3(1) + glm::outerProduct(along, across) * (std::tan(before + radians) - std::tan(before));
}

glm::dmat4 matrixOf(const Step& step) {
    const std::string_view kind = nameOf(step.element);
    const auto vector = [&](int first) { return glm::make_vec3(&step.numbers[first]); };
    if (kind == "matrix")
        return glm::transpose(glm::make_mat4(step.numbers.data()));
    if (kind == "translate")
        return Trs{.translation = vector(0)}.affine();
    if (kind == "scale")
        return Trs{.scale = vector(0)}.affine();
    if (kind == "lookat")
        return worker::lookingAlong(vector(0), vector(3) - vector(0), vector(6));
    if (kind == "skew")
        return skew(glm::radians(step.numbers[0]), vector(1), unitOrZero(vector(4)));
    return worker::rotationAbout(vector(0), glm::radians(step.numbers[3])).affine();
}

} // namespace

std::vector<Step> stepsOf(const Document& document, Element node) {
    static const std::map<std::string_view, std::size_t> counts = {{"matrix", 16}, {"translate", 3}, {"rotate", 4},
                                                                   {"scale", 3},   {"lookat", 9},    {"skew", 7}};
    std::vector<Step> steps;
    for (const Element element : node.children()) {
        const auto kind = counts.find(nameOf(element));
        if (kind == counts.end() || !*element.child_value())
            continue;
        Step& step = steps.emplace_back(Step{element, {}, kind->second});
        worker::readNumbers(element.child_value(), element, std::span(step.numbers).first(step.count));
    }
    // Since 2.80, Blender writes a decomposed transform with its scale and location in each other's places.
    if (steps.size() == 5 && attributeOf(steps.front().element, "sid") == "scale" &&
        attributeOf(steps.back().element, "sid") == "location" && document.authoringTool().starts_with("Blender"))
        std::swap(steps.front(), steps.back());
    return steps;
}

glm::dmat4 matrixOf(std::span<const Step> steps) {
    glm::dmat4 product(1);
    for (const Step& step : steps)
        product *= matrixOf(step);
    return product;
}

} // namespace cgscene::collada
