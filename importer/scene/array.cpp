#include "array.h"

#include "hugepages.h"
#include "sanitized.h"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace cgscene {

namespace {

constexpr std::size_t hugePage = std::size_t(2) << 20;

std::size_t wholePages(std::size_t bytes) {
    return (bytes + hugePage - 1) / hugePage * hugePage;
}

/// The large blocks that were freed last. Each edit or frame of a scene needs blocks of the sizes that the one before
/// freed, and the system would first clear every page of new ones.
class Spares {
public:
    struct Block {
        void* start;
        std::size_t bytes;
    };

    /// Null if there is none of that size. Then as much is given back, so that spares do not raise the peak.
    void* take(std::size_t bytes) {
        const std::lock_guard lock(m_mutex);
        const auto found = std::ranges::find(m_blocks, bytes, &Block::bytes);
        if (found == m_blocks.end()) {
            shrinkTo(m_bytes - std::min(m_bytes, bytes));
            return nullptr;
        }
        void* start = found->start;
        m_blocks.erase(found);
        m_bytes -= bytes;
        return start;
    }

    void give(Block block) {
        const std::lock_guard lock(m_mutex);
        m_blocks.push_back(block);
        m_bytes += block.bytes;
        shrinkTo(mostBytes);
    }

private:
    /// A sanitizer has to see every block freed.
    static constexpr std::size_t mostBytes = sanitized ? 0 : std::size_t(192) << 20;

    void shrinkTo(std::size_t bytes) {
        for (; m_bytes > bytes; m_blocks.erase(m_blocks.begin())) {
            ::operator delete(m_blocks.front().start, std::align_val_t(hugePage));
            m_bytes -= m_blocks.front().bytes;
        }
    }

    std::mutex m_mutex;
    std::vector<Block> m_blocks;
    std::size_t m_bytes = 0;
};

/// Never destroyed, since other static objects may free blocks at exit.
Spares& spares() {
    static auto* instance = new Spares;
    return *instance;
}

} // namespace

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
    if (void* spare = spares().take(wholePages(bytes)))
        return spare;
    void* block = ::operator new(wholePages(bytes), std::align_val_t(hugePage));
    adviseHugePages(block, wholePages(bytes));
    return block;
}

void freeBlock(void* block, std::size_t bytes) {
    if (bytes < hugePage)
        ::operator delete(block);
    else
        spares().give({block, wholePages(bytes)});
}

Bytes toBytes(std::string text) {
    const auto owner = std::make_shared<const std::string>(std::move(text));
    return {*owner, owner};
}

} // namespace cgscene
