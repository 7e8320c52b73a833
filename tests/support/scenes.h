#pragma once

#include "formats/importer.h"

#include <QString>

#include <random>

namespace cgscene::test {

/// The cube [-1, 1]³, with normals and UVs.
MeshPtr cube(int material = -1);

/// A forest of uniquely named cubes and groups with random transforms, some mirrored, parents in any order.
Scene randomForest(std::mt19937& random, int nodeCount);

/// What is wrong with an evaluation, found the slow and obvious way; empty if nothing is.
QString checkInvariants(const Evaluation& evaluation);

/// `importScene`, failing the running test if an accepted scene breaks an invariant.
Imported load(const Path& path, const ImportOptions& options = {});

/// "code: message" lines, for a failing test to print.
QByteArray describe(const Diagnostics& diagnostics);

/// Null if there is none of that code.
const Diagnostic* find(const Diagnostics& diagnostics, Code code);

bool near(const glm::dvec3& a, const glm::dvec3& b, double tolerance = 1e-9);
bool near(const Box& a, const Box& b, double tolerance = 1e-9);

} // namespace cgscene::test
