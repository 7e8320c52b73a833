#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>

namespace cgscene::raster {

/// Where each value of a byte starts, and last where they all end.
using Buckets = std::array<std::size_t, 257>;

/// Copies the items, in order of one byte each. Equal ones keep their order.
template <class T, class Byte>
Buckets distribute(std::span<T> from, std::span<T> to, Byte byteOf) {
    Buckets starts{};
    for (const T& item : from)
        ++starts[byteOf(item) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Buckets next = starts;
    for (const T& item : from)
        to[next[byteOf(item)]++] = item;
    return starts;
}

/// A stable sort by the low 16 bits of a key. `spare` is as long as `items`.
template <class T, class Key>
void sortBy16Bits(std::span<T> items, std::span<T> spare, Key keyOf) {
    distribute(items, spare, [&](const T& item) { return keyOf(item) & 255; });
    distribute(spare, items, [&](const T& item) { return keyOf(item) >> 8 & 255; });
}

} // namespace cgscene::raster
