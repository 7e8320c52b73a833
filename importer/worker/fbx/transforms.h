#pragma once

#include "formats/fbx/document.h"
#include "scene/transform.h"

#include <array>

namespace cgscene::fbx {

/// The three properties of a Model that are animated: translation, rotation in degrees, and scaling.
using Lcl = std::array<glm::dvec3, 3>;
constexpr std::array<std::string_view, 3> lclNames{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

/// What a node hands down to children that do not inherit its scale in the ordinary way.
struct InheritedScale {
    glm::dvec3 own{1};
    glm::dvec3 whole{1}; ///< Along its own axes, with what it inherits along them.
};

/// Folds a Model's pivots, offsets, fixed rotations and way of inheriting scale into one local transform.
class Rig {
public:
    explicit Rig(const Properties& model);

    const Lcl& rest() const { return m_rest; }
    bool needsParentScale() const { return m_inheritance != Inheritance::Ordinary; }
    InheritedScale scaleBelow(const glm::dvec3& scaling, const InheritedScale& parent) const;
    Transform local(const Lcl& values, const InheritedScale& parent) const;

private:
    /// In the order of the InheritType property.
    enum class Inheritance { AlongOwnAxes, Ordinary, Compensated };

    Lcl m_rest;
    Inheritance m_inheritance;
    int m_rotationOrder = 0;
    glm::dquat m_before{1, 0, 0, 0};
    glm::dquat m_after{1, 0, 0, 0};
    glm::dvec3 m_rotationOffset, m_rotationPivot, m_scalingOffset, m_scalingPivot;
};

/// Moves a Model's own mesh, but not its origin or its children.
Affine geometricTransform(const Properties& model);

} // namespace cgscene::fbx
