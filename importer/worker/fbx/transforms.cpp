#include "transforms.h"

namespace cgscene::fbx {
namespace {

glm::dquat eulerRotation(const glm::dvec3& degrees, int order) {
    constexpr std::array<std::string_view, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    glm::dquat rotation(1, 0, 0, 0);
    for (const char letter : orders[order]) {
        const int axis = letter - 'x';
        if (degrees[axis] != 0)
            rotation = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * rotation;
    }
    return rotation;
}

int choice(const Properties& properties, std::string_view name, int count, int otherwise) {
    const double value = properties.number(name, otherwise);
    return value >= 0 && value < count ? int(value) : otherwise;
}

bool canDivideBy(const glm::dvec3& scale) {
    return scale.x != 0 && scale.y != 0 && scale.z != 0;
}

} // namespace

Rig::Rig(const Properties& model)
    : m_rest{model.vector(lclNames[0]), model.vector(lclNames[1]), model.vector(lclNames[2], glm::dvec3(1))},
      m_inheritance(Inheritance(choice(model, "InheritType", 3, int(Inheritance::Ordinary)))),
      m_rotationOffset(model.vector("RotationOffset")), m_rotationPivot(model.vector("RotationPivot")),
      m_scalingOffset(model.vector("ScalingOffset")), m_scalingPivot(model.vector("ScalingPivot")) {
    if (model.number("RotationActive", 1) == 0)
        return;
    m_rotationOrder = choice(model, "RotationOrder", 6, 0);
    m_before = eulerRotation(model.vector("PreRotation"), 0);
    m_after = glm::conjugate(eulerRotation(model.vector("PostRotation"), 0));
}

InheritedScale Rig::scaleBelow(const glm::dvec3& scaling, const InheritedScale& parent) const {
    if (!needsParentScale() || !canDivideBy(parent.whole))
        return {scaling, scaling};
    return {scaling, scaling * (m_inheritance == Inheritance::Compensated ? parent.whole / parent.own : parent.whole)};
}

Transform Rig::local(const Lcl& values, const InheritedScale& parent) const {
    const auto& [translation, degrees, scaling] = values;
    Trs parts{.rotation = m_before * eulerRotation(degrees, m_rotationOrder) * m_after, .scale = scaling};
    parts.translation =
        translation + m_rotationOffset + m_rotationPivot +
        parts.rotation * (m_scalingOffset + m_scalingPivot - scaling * m_scalingPivot - m_rotationPivot);
    if (!needsParentScale() || !canDivideBy(parent.whole))
        return parts;

    // The parent's scale is taken out again before the rotation, and what is inherited of it is put in after.
    const glm::dvec3 whole = scaleBelow(scaling, parent).whole;
    const glm::dvec3& undone = parent.whole;
    const bool isUniform = std::abs(undone.x - undone.y) + std::abs(undone.x - undone.z) <= 1e-6 * std::abs(undone.x);
    if (isUniform || parts.rotation == glm::dquat(1, 0, 0, 0)) {
        parts.scale = whole / undone;
        return parts;
    }
    Affine matrix =
        compose(Trs{.scale = 1.0 / undone}.affine(), Trs{.rotation = parts.rotation, .scale = whole}.affine());
    matrix[3] = parts.translation;
    return matrix;
}

Affine geometricTransform(const Properties& model) {
    return Trs{model.vector("GeometricTranslation"), eulerRotation(model.vector("GeometricRotation"), 0),
               model.vector("GeometricScaling", glm::dvec3(1))}
        .affine();
}

} // namespace cgscene::fbx
