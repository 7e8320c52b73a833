#pragma once

#include <cstddef>

namespace cgscene {

/// Asks for huge pages behind memory that has not been touched yet. Does nothing for small blocks.
void adviseHugePages(void* block, std::size_t bytes);

} // namespace cgscene
