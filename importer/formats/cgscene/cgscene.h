#pragma once

#include "formats/readcontext.h"
#include "formats/writecontext.h"

namespace cgscene {

Scene readCgscene(ReadContext& context);
void writeCgscene(const WriteContext& context);
bool isCgscene(std::string_view start);

} // namespace cgscene
