#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cgscene {

/// Large blocks are backed by huge pages: on big scenes, page faults cost more than the work itself.
void* allocateBlock(std::size_t bytes);
void freeBlock(void* block, std::size_t bytes);

template <class T>
struct BlockAllocator {
    using value_type = T;

    BlockAllocator() = default;
    template <class U>
    BlockAllocator(const BlockAllocator<U>&) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocateBlock(count * sizeof(T))); }
    void deallocate(T* block, std::size_t count) { freeBlock(block, count * sizeof(T)); }
    template <class U>
    void construct(U* place) {
        if constexpr (!std::is_trivially_copyable_v<U>)
            ::new (place) U();
    }
    bool operator==(const BlockAllocator&) const = default;
};

/// A vector for bulk data. `Buffer(n)` and `resize(n)` leave plain data UNINITIALISED; give a value to fill it.
template <class T>
using Buffer = std::vector<T, BlockAllocator<T>>;

/// An immutable run of values that keeps its storage alive. Copies share it, and it may lie inside a file's bytes.
template <class T>
class Array {
public:
    using value_type = T;

    Array() = default;
    Array(std::span<const T> values, std::shared_ptr<const void> owner) : m_values(values), m_owner(std::move(owner)) {}
    Array(std::initializer_list<T> values) : Array(std::vector<T>(values)) {}
    template <class Allocator>
    Array(std::vector<T, Allocator>&& values) {
        auto owner = std::make_shared<const std::vector<T, Allocator>>(std::move(values));
        m_values = *owner;
        m_owner = std::move(owner);
    }

    const T* data() const { return m_values.data(); }
    std::size_t size() const { return m_values.size(); }
    bool empty() const { return m_values.empty(); }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size(); }
    const T& operator[](std::size_t index) const { return data()[index]; }
    Array slice(std::size_t first, std::size_t count) const { return {m_values.subspan(first, count), m_owner}; }
    /// The same storage seen as another type, for which it must be aligned.
    template <class U>
    Array<U> as() const {
        return {{reinterpret_cast<const U*>(data()), m_values.size_bytes() / sizeof(U)}, m_owner};
    }
    bool sharesDataWith(const Array& other) const { return data() == other.data() && size() == other.size(); }

private:
    std::span<const T> m_values;
    std::shared_ptr<const void> m_owner;
};

using Bytes = Array<char>;

template <class T>
std::string_view viewOf(const Array<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Bytes toBytes(std::string text);

} // namespace cgscene
