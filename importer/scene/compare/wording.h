#pragma once

#include "surfaces.h"

namespace cgscene::comparison {

/// "moved by 2 m and turned by 90°"
std::string describeMotion(const Affine& from, const Affine& to, double noise);

/// "12 triangles instead of 10 and faces turned inside out"
std::string describeShape(const SurfaceVerdict& verdict, const Tolerance& tolerance, std::int64_t trianglesBefore,
                          std::int64_t trianglesAfter);

/// Adds the differences in geometry, normals and material. `blank` has the nodes filled in.
void addSurfaceDifferences(std::vector<Difference>& differences, Difference blank, const std::string& subject,
                           const SurfaceVerdict& verdict, const std::string& shape, const Looks& looks);

} // namespace cgscene::comparison
