#include "wording.h"

#include <algorithm>

namespace cgscene::comparison {

std::string describeMotion(const Affine& from, const Affine& to, double noise) {
    std::vector<std::string> parts;
    if (const double shift = glm::distance(from[3], to[3]); shift > noise)
        parts.push_back(tr("moved by {}", lengthText(shift)));
    if (isSingular(from) || isSingular(to))
        return listed(parts.empty() ? std::vector{tr("scaled")} : parts);
    const Trs was = decompose(from), now = decompose(to);
    const glm::dvec3 scale = glm::abs(now.scale / was.scale);
    const double degrees = glm::degrees(2 * std::acos(std::min(std::abs(glm::dot(was.rotation, now.rotation)), 1.0)));
    if (isMirrored(from) != isMirrored(to))
        parts.push_back(tr("mirrored"));
    else if (degrees > 1e-3)
        parts.push_back(tr("turned by {:.4g}°", degrees));
    if (glm::distance(scale, glm::dvec3(scale.x)) > 1e-5 * scale.x)
        parts.push_back(tr("scaled by {:.5g} × {:.5g} × {:.5g}", scale.x, scale.y, scale.z));
    else if (std::abs(scale.x - 1) > 1e-5)
        parts.push_back(tr("scaled by {:.5g}", scale.x));
    return parts.empty() ? tr("moved slightly") : listed(parts);
}

std::string describeShape(const SurfaceVerdict& verdict, const Tolerance& tolerance, std::int64_t trianglesBefore,
                          std::int64_t trianglesAfter) {
    std::vector<std::string> parts;
    if (verdict.reshaped && trianglesBefore != trianglesAfter)
        parts.push_back(
            tr("{} instead of {}", counted(trianglesAfter, tr("triangle"), tr("triangles")), trianglesBefore));
    if (verdict.reshaped && verdict.distance > tolerance.distance)
        parts.push_back(verdict.atLeast ? tr("a shape that differs by at least {}", lengthText(verdict.distance))
                                        : tr("a shape that differs by up to {}", lengthText(verdict.distance)));
    if (verdict.flipped)
        parts.push_back(tr("faces turned inside out"));
    if (verdict.otherUvs)
        parts.push_back(tr("other texture coordinates"));
    return parts.empty() ? tr("another shape") : listed(parts);
}

void addSurfaceDifferences(std::vector<Difference>& differences, Difference blank, const std::string& subject,
                           const SurfaceVerdict& verdict, const std::string& shape, const Looks& looks) {
    if (!verdict.sameShape() || verdict.otherUvs) {
        Difference& added = differences.emplace_back(blank);
        added.kind = Difference::Kind::Geometry;
        added.message = tr("{} has {}.", subject, shape);
        added.distance = verdict.reshaped ? verdict.distance : 0;
    }
    // Another shape has other normals anyway.
    if (verdict.otherNormals && verdict.sameShape()) {
        Difference& added = differences.emplace_back(blank);
        added.kind = Difference::Kind::Normals;
        added.message = tr("{} has other normals, and so other shading.", subject);
    }
    if (verdict.materials || verdict.otherColors) {
        blank.kind = Difference::Kind::Material;
        blank.message = verdict.materials
                            ? tr("{} {}.", subject, looks.describe(verdict.materials->first, verdict.materials->second))
                            : tr("{} has other vertex colours.", subject);
        differences.push_back(std::move(blank));
    }
}

} // namespace cgscene::comparison
