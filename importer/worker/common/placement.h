#pragma once

#include "scene/hierarchy.h"
#include "worker/job.h"

namespace cgscene::worker {

/// For formats that define reuse. The nodes of `parts` have no parents yet; each link places a copy of its child, with
/// its animation and all below it. Throws `cycle`, or `too-large` before anything is copied.
Scene expanded(const Scene& parts, std::span<const Link> links);

/// Brings a scene from its file's unit and axes to metres and +Y up, and notes what was done.
void convertSpace(Scene& scene, Job& job, double metresPerUnit, const glm::dmat3& axes);

/// The axis may have any length; one of none gives no rotation.
Trs rotationAbout(const glm::dvec3& axis, double radians);

/// A frame at `eye` that looks down its -Z along `direction`.
Affine lookingAlong(const glm::dvec3& eye, const glm::dvec3& direction, const glm::dvec3& up);

/// Makes each of these nodes' lens or light look from the given frame of that node, by turning the node and turning
/// its children back. Only where that would move something else does the lens or light get a child node.
void aim(Scene& scene, const std::map<int, Affine>& frames);

/// Of an unchecked scene whose parents are known to be sound.
std::vector<Affine> worldMatrices(const Scene& scene);

} // namespace cgscene::worker
