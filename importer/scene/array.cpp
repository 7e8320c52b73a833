#include "array.h"

#include "hugepages.h"

#include <cstdint>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cgscene {

constexpr std::size_t hugePage = std::size_t(2) << 20;

void adviseHugePages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(block) % hugePage;
    if (bytes >= skipped + hugePage)
        madvise(static_cast<char*>(block) + skipped, (bytes - skipped) / hugePage * hugePage, MADV_HUGEPAGE);
#endif
}

void* allocateBlock(std::size_t bytes) {
    if (bytes < hugePage)
        return ::operator new(bytes);
    void* block = ::operator new(bytes, std::align_val_t(hugePage));
    adviseHugePages(block, bytes);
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
