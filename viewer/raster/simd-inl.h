// Vector types and helpers for the kernels. Like any Highway header, it is read once for each instruction set.
#if defined(CGSCENE_RASTER_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_SIMD_INL_H
#undef CGSCENE_RASTER_SIMD_INL_H
#else
#define CGSCENE_RASTER_SIMD_INL_H
#endif

#include "kernels.h"

#include <hwy/highway.h>

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, maxLanes> floatTag;
constexpr hn::CappedTag<std::int32_t, maxLanes> intTag;
constexpr int lanes = int(hn::MaxLanes(floatTag));
constexpr unsigned allLanes = (1U << lanes) - 1;

using Floats = hn::Vec<decltype(floatTag)>;
using Ints = hn::Vec<decltype(intTag)>;

HWY_INLINE Floats splat(float value) {
    return hn::Set(floatTag, value);
}
HWY_INLINE Ints splat(int value) {
    return hn::Set(intTag, value);
}
HWY_INLINE Floats load(const float* from) {
    return hn::LoadU(floatTag, from);
}
HWY_INLINE Ints load(const std::uint32_t* from) {
    return hn::LoadU(intTag, reinterpret_cast<const std::int32_t*>(from));
}
HWY_INLINE Ints load(const glm::u8vec4* from) {
    return hn::LoadU(intTag, reinterpret_cast<const std::int32_t*>(from));
}
HWY_INLINE void store(Floats values, float* to) {
    hn::StoreU(values, floatTag, to);
}
HWY_INLINE void store(Ints values, void* to) {
    hn::StoreU(values, intTag, static_cast<std::int32_t*>(to));
}
HWY_INLINE Floats toFloats(Ints values) {
    return hn::ConvertTo(floatTag, values);
}
/// To the nearest, and to any value at all beyond 2³¹. On x86, Highway spends three more instructions on that case.
HWY_INLINE Ints toInts(Floats values) {
#if HWY_TARGET == HWY_AVX2
    return Ints{_mm256_cvtps_epi32(values.raw)};
#else
    return NearestInt(values);
#endif
}
HWY_INLINE Ints laneNumbers() {
    return hn::Iota(intTag, 0);
}
template <class Vector>
HWY_INLINE Vector min3(Vector a, Vector b, Vector c) {
    return Min(Min(a, b), c);
}
template <class Vector>
HWY_INLINE Vector max3(Vector a, Vector b, Vector c) {
    return Max(Max(a, b), c);
}
HWY_INLINE Floats saturate(Floats values) {
    return Min(Max(values, splat(0.0F)), splat(1.0F));
}
HWY_INLINE Floats mix(Floats from, Floats to, Floats share) {
    return MulAdd(to - from, share, from);
}

// Only x86's estimates, of 12 bits, are good enough for shading.
constexpr bool hasGoodEstimates = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4;

HWY_INLINE Floats roughInverse(Floats values) {
    return hasGoodEstimates ? ApproximateReciprocal(values) : splat(1.0F) / values;
}
HWY_INLINE Floats roughInverseRoot(Floats values) {
    return hasGoodEstimates ? ApproximateReciprocalSqrt(values) : splat(1.0F) / Sqrt(values);
}

/// One bit for each lane.
template <class Mask>
HWY_INLINE unsigned bitsOf(Mask mask) {
    std::uint8_t bytes[8];
    hn::StoreMaskBits(floatTag, hn::RebindMask(floatTag, mask), bytes);
    return bytes[0];
}

/// The lanes whose values are negative.
HWY_INLINE auto negativeLanes(Ints values) {
    return hn::RebindMask(floatTag, values < splat(0));
}

/// Moves the chosen lanes to the front. Unlike Highway's Compress, it looks the order up once for many vectors.
class Packer {
public:
    HWY_INLINE explicit Packer(unsigned bits)
        : m_order(hn::PromoteTo(intTag, hn::LoadU(hn::Rebind<std::uint8_t, decltype(intTag)>(), orders[bits].data()))),
          m_count(int(hwy::PopCount(bits))) {}

    HWY_INLINE int count() const { return m_count; }
    HWY_INLINE Floats operator()(Floats values) const {
        return TableLookupLanes(values, hn::IndicesFromVec(floatTag, m_order));
    }
    HWY_INLINE Ints operator()(Ints values) const {
        return TableLookupLanes(values, hn::IndicesFromVec(intTag, m_order));
    }
    /// The numbers of the chosen lanes.
    HWY_INLINE Ints order() const { return m_order; }

private:
    static constexpr auto orders = [] {
        std::array<std::array<std::uint8_t, maxLanes>, 1 << maxLanes> table{};
        for (unsigned bits = 0; bits < table.size(); ++bits) {
            for (int lane = 0, place = 0; lane < maxLanes; ++lane) {
                if (bits >> lane & 1)
                    table[bits][place++] = std::uint8_t(lane);
            }
        }
        return table;
    }();

    Ints m_order;
    int m_count;
};

struct Vectors {
    Floats x, y, z;
};

struct Quads {
    Floats x, y, z, w;

    HWY_INLINE Vectors xyz() const { return {x, y, z}; }
};

HWY_INLINE Vectors splat(const glm::vec3& v) {
    return {splat(v.x), splat(v.y), splat(v.z)};
}
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vectors operator*(const Vectors& a, const Vectors& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Vectors operator*(const Vectors& a, Floats factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
    return MulAdd(a.x, b.x, MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
    return {MulSub(a.y, b.z, a.z * b.y), MulSub(a.z, b.x, a.x * b.z), MulSub(a.x, b.y, a.y * b.x)};
}
/// Leaves a zero vector zero.
HWY_INLINE Vectors normalized(const Vectors& v) {
    return v * roughInverseRoot(MulAdd(v.x, v.x, MulAdd(v.y, v.y, MulAdd(v.z, v.z, splat(1e-36F)))));
}
template <class Mask>
HWY_INLINE Vectors choose(Mask mask, const Vectors& yes, const Vectors& no) {
    return {IfThenElse(mask, yes.x, no.x), IfThenElse(mask, yes.y, no.y), IfThenElse(mask, yes.z, no.z)};
}

/// Exchanges rows and columns within each block of four lanes.
HWY_INLINE Quads transposed(const Quads& rows) {
    const hn::Repartition<std::uint64_t, decltype(floatTag)> pairTag;
    const auto low01 = BitCast(pairTag, InterleaveLower(floatTag, rows.x, rows.y));
    const auto low23 = BitCast(pairTag, InterleaveLower(floatTag, rows.z, rows.w));
    const auto high01 = BitCast(pairTag, InterleaveUpper(floatTag, rows.x, rows.y));
    const auto high23 = BitCast(pairTag, InterleaveUpper(floatTag, rows.z, rows.w));
    return {BitCast(floatTag, InterleaveLower(pairTag, low01, low23)),
            BitCast(floatTag, InterleaveUpper(pairTag, low01, low23)),
            BitCast(floatTag, InterleaveLower(pairTag, high01, high23)),
            BitCast(floatTag, InterleaveUpper(pairTag, high01, high23))};
}

/// Four floats from `low` and, where a vector has eight lanes, four from `high`.
HWY_INLINE Floats loadBlocks(const float* low, [[maybe_unused]] const float* high) {
#if HWY_TARGET == HWY_AVX2
    const hn::Half<decltype(floatTag)> half;
    return Combine(floatTag, LoadU(half, high), LoadU(half, low));
#else
    return load(low);
#endif
}

HWY_INLINE void storeBlocks(Floats values, float* low, [[maybe_unused]] float* high) {
#if HWY_TARGET == HWY_AVX2
    const hn::Half<decltype(floatTag)> half;
    StoreU(LowerHalf(half, values), half, low);
    StoreU(UpperHalf(half, values), half, high);
#else
    store(values, low);
#endif
}

/// For each lane, the four floats at `address(lane)`. Several times as fast as four gathers.
template <class Address>
HWY_INLINE Quads loadQuadsAt(const Address& address) {
    constexpr int high = lanes - 4;
    return transposed({loadBlocks(address(0), address(high)), loadBlocks(address(1), address(high + 1)),
                       loadBlocks(address(2), address(high + 2)), loadBlocks(address(3), address(high + 3))});
}

/// For each lane, the four floats at `base + Size · places[lane]`.
template <std::size_t Size = 1>
HWY_INLINE Quads loadQuads(const float* base, const std::uint32_t* places) {
    return loadQuadsAt([=](int lane) { return base + Size * places[lane]; });
}

/// Each lane's four floats go to `address(lane)`.
template <class Address>
HWY_INLINE void storeQuadsAt(const Quads& quads, const Address& address) {
    constexpr int high = lanes - 4;
    const Quads rows = transposed(quads);
    storeBlocks(rows.x, address(0), address(high));
    storeBlocks(rows.y, address(1), address(high + 1));
    storeBlocks(rows.z, address(2), address(high + 2));
    storeBlocks(rows.w, address(3), address(high + 3));
}

/// Each lane's four floats, `stride` floats after those of the lane before.
HWY_INLINE void storeQuads(const Quads& quads, float* to, std::size_t stride) {
    storeQuadsAt(quads, [=](int lane) { return to + lane * stride; });
}

/// Like `loadQuads` for items of `Size` floats, but never reads past an item.
template <std::size_t Size>
HWY_NOINLINE Quads loadItemsCarefully(const float* base, const std::uint32_t* places) {
    float copies[lanes][4];
    for (int lane = 0; lane < lanes; ++lane) {
        const float* item = base + Size * places[lane];
        for (std::size_t i = 0; i < 4; ++i)
            copies[lane][i] = item[std::min(i, Size - 1)];
    }
    return loadQuadsAt([&](int lane) { return copies[lane]; });
}

/// The items that `places` name. `hasLast` says whether the array's last item may be among them.
template <class Item>
HWY_INLINE Quads loadItems(const Item* items, const std::uint32_t* places, bool hasLast) {
    constexpr std::size_t size = sizeof(Item) / sizeof(float);
    const auto* base = reinterpret_cast<const float*>(items);
    if (HWY_UNLIKELY(size < 4 && hasLast))
        return loadItemsCarefully<size>(base, places);
    return loadQuads<size>(base, places);
}

/// One coordinate of `matrix` times the points.
HWY_INLINE Floats transformRow(const glm::mat4& matrix, int row, const Vectors& points) {
    return MulAdd(
        splat(matrix[0][row]), points.x,
        MulAdd(splat(matrix[1][row]), points.y, MulAdd(splat(matrix[2][row]), points.z, splat(matrix[3][row]))));
}

HWY_INLINE bool areConsecutive(const std::uint32_t* values) {
    return bitsOf(load(values) == laneNumbers() + splat(int(values[0]))) == allLanes;
}

/// The slots of a vector of entries.
HWY_INLINE void findSlots(const Tile& tile, const std::uint32_t* entries, std::uint32_t* found) {
    const std::uint32_t* slots = tile.slots.data();
    // Faster than a gather instruction.
#pragma GCC unroll 8
    for (int lane = 0; lane < lanes; ++lane)
        found[lane] = slots[entries[lane]];
}

HWY_INLINE Floats columnsOf(Ints pixels) {
    return toFloats(pixels & splat(tileStride - 1));
}
HWY_INLINE Floats rowsOf(Ints pixels) {
    return toFloats(hn::ShiftRight<TileGrid::widthBits>(pixels));
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
