#include "transforms.h"

#include "worker/common/curves.h"
#include "worker/common/placement.h"

#include <algorithm>

namespace cgscene::x3d {
namespace {

glm::dquat rotationOf(const Document& document, const glm::dvec4& axisAndAngle) {
    return worker::rotationAbout(axisAndAngle, axisAndAngle.w * document.radiansPerUnit).rotation;
}

/// A Transform turns and scales about a centre, and scales along axes of its own.
struct Fields {
    Fields(const Document& document, Element element)
        : parts{attributeOr(element, "translation", glm::dvec3(0)),
                rotationOf(document, attributeOr(element, "rotation", glm::dvec4(0))),
                attributeOr(element, "scale", glm::dvec3(1))},
          centre(attributeOr(element, "center", glm::dvec3(0))),
          scaleAxes(rotationOf(document, attributeOr(element, "scaleOrientation", glm::dvec4(0)))) {}

    Transform local() const {
        Trs result = parts;
        if (scaleAxes == glm::dquat(1, 0, 0, 0) || parts.scale == glm::dvec3(parts.scale.x)) {
            result.translation += centre - transformVector(parts.affine(), centre);
            return result;
        }
        result.rotation *= scaleAxes;
        Affine matrix = compose(result.affine(), Trs{.rotation = glm::conjugate(scaleAxes)}.affine());
        matrix[3] += centre - transformVector(matrix, centre);
        return matrix;
    }

    Trs parts;
    glm::dvec3 centre;
    glm::dquat scaleAxes;
};

/// An interpolator that drives one field of a Transform.
struct Drive {
    std::string_view field;
    Buffer<double> times;
    Buffer<double> values;

    std::size_t width() const { return field == "rotation" ? 4 : 3; }

    void apply(const Document& document, Trs& parts, double time) const {
        const std::size_t after = std::ranges::upper_bound(times, time) - times.begin();
        const std::size_t from = after - (after > 0), to = std::min(after, times.size() - 1);
        const double share = times[to] > times[from] ? (time - times[from]) / (times[to] - times[from]) : 0;
        const auto key = [&](std::size_t index) {
            const double* v = &values[index * width()];
            return glm::dvec4(v[0], v[1], v[2], v[width() - 1]);
        };
        if (field == "rotation")
            parts.rotation = glm::slerp(rotationOf(document, key(from)), rotationOf(document, key(to)), share);
        else
            (field == "scale" ? parts.scale : parts.translation) = glm::mix(key(from), key(to), share);
    }
};

std::optional<Drive> driveOf(Element interpolator, std::string_view field, double seconds) {
    Drive drive{field.substr(field.starts_with("set_") ? 4 : 0), numbersOf(interpolator, "key"),
                numbersOf(interpolator, "keyValue")};
    const bool isKnown = drive.field == "translation" || drive.field == "rotation" || drive.field == "scale";
    if (!isKnown || drive.times.empty() || drive.values.size() != drive.times.size() * drive.width() ||
        !std::ranges::all_of(drive.times, [](double key) { return std::isfinite(key); }))
        return std::nullopt;
    for (double& time : drive.times)
        time *= seconds;
    return drive;
}

std::vector<Channel> sample(const Document& document, Element element, int node, const std::vector<Drive>& drives) {
    Fields fields(document, element);
    std::vector<float> times;
    for (const Drive& drive : drives) {
        // Turning about a centre moves the origin along an arc.
        const int pieces = drive.field == "rotation" && fields.centre != glm::dvec3(0) ? 36 : 1;
        for (std::size_t key = 0; key + 1 < drive.times.size(); ++key) {
            for (int piece = 0; piece < pieces; ++piece)
                times.push_back(std::lerp(drive.times[key], drive.times[key + 1], double(piece) / pieces));
        }
        times.push_back(drive.times.back());
    }
    return worker::sampleTransform(node, std::move(times), [&](double time) {
        for (const Drive& drive : drives)
            drive.apply(document, fields.parts, time);
        return fields.local().parts();
    });
}

} // namespace

Transform localOf(const Document& document, Element element) {
    if (nameOf(element).ends_with("Viewpoint"))
        return Trs{attributeOr(element, "position", glm::dvec3(0, 0, 10)),
                   rotationOf(document, attributeOr(element, "orientation", glm::dvec4(0)))};
    if (nameOf(element).ends_with("Light"))
        return worker::lookingAlong(attributeOr(element, "location", glm::dvec3(0)),
                                    attributeOr(element, "direction", glm::dvec3(0, 0, -1)), {0, 1, 0});
    const bool isTransform =
        nameOf(element) == "Transform" || nameOf(element) == "CADPart" || nameOf(element).starts_with("HAnim");
    return isTransform ? Fields(document, element).local() : Transform();
}

void readRoutes(Scene& scene, const Document& document, const std::map<Element, int>& nodes, worker::Job& job) {
    const std::vector<Element> routes = worker::descendants(document.scene(), "ROUTE");
    const auto end = [&](Element route, const char* name) { return document.named(attributeOf(route, name)); };
    std::map<Element, Element> clocks;
    for (const Element route : routes) {
        if (nameOf(end(route, "fromNode")) == "TimeSensor")
            clocks[end(route, "toNode")] = end(route, "fromNode");
    }
    std::map<std::string_view, std::map<int, std::pair<Element, std::vector<Drive>>>> byClockAndNode;
    for (const Element route : routes) {
        const Element from = end(route, "fromNode"), to = end(route, "toNode");
        if (!clocks.contains(from) || !nameOf(from).ends_with("Interpolator"))
            continue;
        const auto drive =
            driveOf(from, attributeOf(route, "toField"), attributeOr(clocks[from], "cycleInterval", 1.0));
        if (!drive || !nodes.contains(to)) {
            job.note(Code::IgnoredData, tr("Animation of \"{}\" is left out.", attributeOf(route, "toField")));
            continue;
        }
        auto& [element, drives] = byClockAndNode[attributeOf(clocks[from], "DEF")][nodes.at(to)];
        element = to;
        drives.push_back(*drive);
    }
    for (const auto& [name, byNode] : byClockAndNode) {
        std::vector<Channel> channels;
        for (const auto& [node, driven] : byNode)
            std::ranges::move(sample(document, driven.first, node, driven.second), std::back_inserter(channels));
        worker::addClip(scene, validUtf8(name), std::move(channels));
    }
}

} // namespace cgscene::x3d
