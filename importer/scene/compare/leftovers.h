#pragma once

#include "scene/parallel.h"
#include "surfaces.h"

namespace cgscene::comparison {

using Points = std::array<std::uint32_t, 3>;

/// The finaliser of SplitMix64.
inline std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

/// Two surfaces, and their elements that have no twin yet.
struct Leftovers {
    const Surface& before;
    const Surface& after;
    const Looks& looks;
    Tolerance tolerance;
    std::array<Buffer<Element>, 2> elements; ///< In the order of their parts.
    /// For each element, numbers for its corners that are equal, on both sides, where corners coincide.
    std::array<Buffer<Points>, 2> points;
    SurfaceVerdict verdict;

    const Surface& surface(int side) const { return side == 0 ? before : after; }
    /// Removes the elements whose flag is set.
    void drop(int side, std::span<const std::uint8_t> done);
    /// Side by side, if so many elements are worth a second core.
    static void forBothSides(std::size_t elementCount, const std::function<void(int)>& work) {
        parallelFor(2, elementCount > 10'000 ? 1 : 2, [&](int begin, int end) {
            for (int side = begin; side < end; ++side)
                work(side);
        });
    }
};

/// Fills `points`.
void weldCorners(Leftovers& leftovers);

/// Cancels elements of the same points, in any order.
void cancelTwins(Leftovers& leftovers);

/// Cancels polygons in any triangulation.
void cancelPolygons(Leftovers& leftovers);

/// Measures how far each side's leftovers are from the other surface.
void measureLeftovers(Leftovers& leftovers);

} // namespace cgscene::comparison
