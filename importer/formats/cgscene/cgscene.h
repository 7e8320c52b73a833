#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene {

Scene readCgscene(ReadContext& context);
void writeCgscene(const WriteContext& context);
bool isCgscene(std::string_view start);

/// The scene with only what a CGSCENE1 file can hold. A transform that is not T · Rz · S within the format's ranges is
/// `not-representable`, unless `bake` folds it into a copy of the mesh.
Scene fitCgscene(const Evaluation& evaluation, bool bake);

} // namespace cgscene
