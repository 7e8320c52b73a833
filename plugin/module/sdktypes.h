#pragma once

#include "formats/exporter.h"

#include <cgscene/document.h>

/// Between the SDK's plain Qt types and our own.
namespace cgscene {

sdk::Report toReport(const Diagnostics& diagnostics);
sdk::Report toReport(const Exported& exported);

/// Null for null.
sdk::SnapshotPtr makeSnapshot(EvaluationPtr evaluation);

Transform fromSdk(const sdk::Matrix& matrix);
/// Throws a Failure for a bad mesh, image or property; the evaluator checks the rest.
Scene fromSdk(const sdk::Scene& scene);

/// The textures of a material of the SDK, in the order of `Material::Slot`.
inline constexpr std::array<sdk::Texture sdk::Material::*, Material::SlotCount> sdkTextures{
    &sdk::Material::baseColorMap, &sdk::Material::metallicRoughnessMap, &sdk::Material::normalMap,
    &sdk::Material::occlusionMap, &sdk::Material::emissiveMap};

} // namespace cgscene
