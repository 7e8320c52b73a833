#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene {

Scene readObj(ReadContext& context);
void writeObj(const WriteContext& context);

} // namespace cgscene
