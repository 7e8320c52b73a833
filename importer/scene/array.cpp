#include "array.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cgscene {

constexpr std::size_t hugePage = std::size_t(2) << 20;

void* allocateBlock(std::size_t bytes) {
    if (bytes < hugePage)
        return ::operator new(bytes);
    void* block = ::operator new(bytes, std::align_val_t(hugePage));
#ifdef __linux__
    madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
}

void freeBlock(void* block, std::size_t bytes) {
    if (bytes < hugePage)
        ::operator delete(block);
    else
        ::operator delete(block, std::align_val_t(hugePage));
}

Bytes toBytes(std::string text) {
    const auto owner = std::make_shared<const std::string>(std::move(text));
    return {*owner, owner};
}

} // namespace cgscene
