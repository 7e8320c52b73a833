#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene {

Scene readPly(ReadContext& context);
void writePly(const WriteContext& context);
bool isPly(std::string_view start);

} // namespace cgscene
