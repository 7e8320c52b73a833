#pragma once

#include "scene/mesh.h"

#include <cstring>

namespace cgscene {

/// Mixes plain data of whole 32-bit words into a hash.
template <class T>
std::uint64_t hashWords(const T& value, std::uint64_t hash = 0) {
    static_assert(sizeof(T) % 4 == 0);
    for (std::size_t at = 0; at < sizeof(T); at += 8) {
        std::uint64_t words = 0;
        std::memcpy(&words, reinterpret_cast<const char*>(&value) + at, sizeof(T) - at < 8 ? 4 : 8);
        hash = (hash ^ words) * 0x9e3779b97f4a7c15ULL;
        hash ^= hash >> 32;
    }
    return hash;
}

/// Gives equal things the same number, from 0 in the order of their first appearance. An open-addressed hash table.
class Numbering {
public:
    explicit Numbering(std::size_t expected);

    /// `isSame(number)` says whether the thing equals the one that got that number.
    template <class IsSame>
    std::uint32_t numberOf(std::uint32_t hash, const IsSame& isSame) {
        std::size_t at = hash & m_mask;
        for (; m_slots[at].number != vacant; at = (at + 1) & m_mask) {
            if (m_slots[at].hash == hash && isSame(m_slots[at].number))
                return m_slots[at].number;
        }
        m_slots[at] = {hash, m_count};
        if (++m_count > m_mask / 4 * 3)
            resize(m_slots.size() * 2);
        return m_count - 1;
    }
    /// Asks for the memory that `numberOf` will soon need.
    void prefetch(std::uint32_t hash) const { __builtin_prefetch(&m_slots[hash & m_mask]); }

private:
    static constexpr std::uint32_t vacant = ~0U;
    struct Slot {
        std::uint32_t hash;
        std::uint32_t number;
    };

    void resize(std::size_t slotCount);

    Buffer<Slot> m_slots;
    std::size_t m_mask = 0;
    std::uint32_t m_count = 0;
};

/// Collects the distinct ones of a stream of keys, which are compared bit by bit.
template <class Key>
class Welder {
public:
    explicit Welder(std::size_t expected) : m_numbering(expected) { m_keys.reserve(expected); }

    /// Writes the number of `keyAt(i)` to `numbers[i]`.
    template <class KeyAt>
    void add(std::size_t count, const KeyAt& keyAt, std::uint32_t* numbers) {
        // Hashing a batch ahead hides the cache misses of a large table.
        constexpr std::size_t batch = 96;
        for (std::size_t first = 0; first < count; first += batch) {
            const std::size_t end = std::min(count, first + batch);
            for (std::size_t i = first; i < end; ++i)
                m_numbering.prefetch(numbers[i] = std::uint32_t(hashWords(keyAt(i))));
            for (std::size_t i = first; i < end; ++i) {
                const Key key = keyAt(i);
                numbers[i] = m_numbering.numberOf(numbers[i], [&](std::uint32_t other) {
                    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what the hash saw.
                    return std::memcmp(&m_keys[other], &key, sizeof(Key)) == 0;
                });
                if (numbers[i] == m_keys.size())
                    m_keys.push_back(key);
            }
        }
    }
    Buffer<Key>& keys() { return m_keys; }

private:
    Numbering m_numbering;
    Buffer<Key> m_keys;
};

struct Welding {
    Buffer<std::uint32_t> numbers; ///< For each vertex, which distinct one it is.
    Buffer<std::uint32_t> firsts;  ///< For each distinct vertex, the first of its kind.
};

/// Finds the vertices that agree in every attribute.
Welding findDuplicates(const Primitive& primitive);

/// The primitive with each distinct vertex once.
Primitive welded(Primitive primitive);

/// The primitive with a vertex for each index, for attributes that belong to corners.
Primitive unwelded(const Primitive& primitive);

/// The primitive with these vertices, in this order, and no indices.
Primitive withVertices(Primitive primitive, std::span<const std::uint32_t> vertices);

} // namespace cgscene
