#include "settings.h"

#include "looks.h"

#include <algorithm>
#include <numbers>

namespace cgscene::comparison {
namespace {

/// Also true of a value that is not a number, which writers must replace.
bool close(double a, double b, double slack = 0) {
    return !(std::abs(a - b) > slack + 1e-3 * std::max(std::abs(a), std::abs(b)));
}

class Changes {
public:
    void number(const std::string& what, double before, double after) {
        if (!close(before, after))
            add(what, fmt::format("{:.4g}", before), fmt::format("{:.4g}", after));
    }
    void angle(const std::string& what, double before, double after) {
        if (!close(before, after, 1e-3))
            add(what, fmt::format("{:.4g}°", glm::degrees(before)), fmt::format("{:.4g}°", glm::degrees(after)));
    }
    void length(const std::string& what, double before, double after) {
        if (!close(before, after))
            add(what, lengthText(before), lengthText(after));
    }
    /// For a distance where 0 is endless. Formats that cannot say so have 100 km or more instead.
    void reach(const std::string& what, double before, double after) {
        constexpr double endless = 1e5;
        const auto capped = [&](double distance) { return distance > 0 && distance < endless ? distance : endless; };
        const auto text = [](double distance) { return distance > 0 ? lengthText(distance) : tr("infinity"); };
        if (!close(capped(before), capped(after)))
            add(what, text(before), text(after));
    }

    std::vector<std::string> phrases;

private:
    void add(const std::string& what, const std::string& before, const std::string& after) {
        phrases.push_back(tr("{} of {} instead of {}", what, after, before));
    }
};

double peakOf(const glm::vec3& color) {
    return std::max({color.r, color.g, color.b, 0.0F});
}

/// Blender writes a light's watts to FBX and COLLADA, and candela or lux to glTF.
bool differInUnitOnly(double a, double b, Light::Kind kind) {
    constexpr double lumensPerWatt = 683;
    const double factor = kind == Light::Kind::Directional ? lumensPerWatt : lumensPerWatt / (4 * std::numbers::pi);
    return close(a * factor, b) || close(a, b * factor);
}

} // namespace

std::vector<std::string> changesOf(const Lens& before, const Lens& after) {
    if (before.orthographic != after.orthographic)
        return {after.orthographic ? tr("an orthographic view instead of a perspective")
                                   : tr("a perspective instead of an orthographic view")};
    Changes changes;
    if (after.orthographic)
        changes.length(tr("a view height"), 2 * before.halfHeight, 2 * after.halfHeight);
    else
        changes.angle(tr("a field of view"), before.fovY, after.fovY);
    // Where a format needs an aspect or a near plane that the scene leaves open, any will do.
    if (before.aspect > 0 && after.aspect > 0)
        changes.number(tr("an aspect"), before.aspect, after.aspect);
    if (before.nearDistance > 0 && after.nearDistance > 0)
        changes.length(tr("a near plane"), before.nearDistance, after.nearDistance);
    const auto farOf = [](const Lens& lens) { return lens.farDistance > lens.nearDistance ? lens.farDistance : 0; };
    changes.reach(tr("a far plane"), farOf(before), farOf(after));
    return changes.phrases;
}

std::vector<std::string> changesOf(const Light& before, const Light& after, const CompareOptions& options) {
    if (before.kind != after.kind) {
        const std::array kinds{tr("parallel rays"), tr("rays in all directions"), tr("a cone")};
        return {tr("{} instead of {}", kinds[int(after.kind)], kinds[int(before.kind)])};
    }
    // Formats split a light's output between its colour and its intensity in their own ways.
    const auto brightness = [](const Light& light) { return std::max(light.intensity, 0.0) * peakOf(light.color); };
    const auto hue = [](const Light& light) {
        return glm::vec4(glm::max(light.color, 0.0F) / float(peakOf(light.color)), 1);
    };
    Changes changes;
    if (brightness(before) > 0 && brightness(after) > 0 && !sameColor(hue(before), hue(after)))
        changes.phrases.push_back(tr("another colour"));
    if (!options.foreignExports || !differInUnitOnly(brightness(before), brightness(after), after.kind))
        changes.number(tr("an intensity"), brightness(before), brightness(after));
    if (options.lightFalloff && after.kind != Light::Kind::Directional)
        changes.reach(tr("a range"), before.range, after.range);
    if (after.kind != Light::Kind::Spot)
        return changes.phrases;
    const auto outer = [](const Light& light) { return std::min(2 * light.outerAngle, std::numbers::pi); };
    const auto inner = [&](const Light& light) { return std::max(std::min(2 * light.innerAngle, outer(light)), 0.0); };
    changes.angle(tr("a cone"), outer(before), outer(after));
    if (options.lightFalloff)
        changes.angle(tr("an inner cone"), inner(before), inner(after));
    return changes.phrases;
}

} // namespace cgscene::comparison
