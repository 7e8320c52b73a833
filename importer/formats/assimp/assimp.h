#pragma once

#include "formats/readcontext.h"

namespace cgscene {

/// Checks the graph that the file itself holds, then has the worker process read it with Assimp.
Scene readWithAssimp(ReadContext& context);

} // namespace cgscene
