#include "surfaces.h"

#include "leftovers.h"
#include "paints.h"
#include "scene/parallel.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace cgscene::comparison {
namespace {

/// A stretch of elements that lies within one part on each side.
struct Run {
    std::array<int, 2> parts;
    std::array<std::size_t, 2> firsts;
    std::size_t count;
};

/// Writers regroup primitives by kind and material, and their sizes are the cheapest clue to which is which.
void alignParts(Surface& before, Surface& after) {
    const auto topology = [](const Surface::Part& part) { return part.primitive->topology; };
    for (Surface* surface : {&before, &after}) {
        if (!std::ranges::is_sorted(surface->parts, std::greater(), topology))
            std::ranges::stable_sort(surface->parts, std::greater(), topology);
    }
    const auto size = [](const Surface::Part& part) { return part.primitive->indices.size(); };
    if (before.parts.size() != after.parts.size() || std::ranges::equal(before.parts, after.parts, {}, size, size))
        return;
    std::ranges::stable_sort(before.parts, {}, size);
    std::ranges::stable_sort(after.parts, {}, size);
}

/// Lays the two sequences of elements side by side. Where one has ended, its part is -1.
std::vector<Run> runsOf(const Surface& before, const Surface& after) {
    constexpr std::size_t longest = 16384;
    std::vector<Run> runs;
    Run at{};
    while (at.parts[0] < before.parts.size() || at.parts[1] < after.parts.size()) {
        Run run = at;
        std::array<std::size_t, 2> left{};
        for (const int side : {0, 1}) {
            const auto& parts = (side == 0 ? before : after).parts;
            const bool ended = at.parts[side] == parts.size();
            run.parts[side] = ended ? -1 : at.parts[side];
            left[side] = ended ? longest + 1 : parts[at.parts[side]].primitive->elementCount() - at.firsts[side];
        }
        run.count = std::min({left[0], left[1], longest});
        runs.push_back(run);
        for (const int side : {0, 1}) {
            at.parts[side] += left[side] == run.count;
            at.firsts[side] = left[side] == run.count ? 0 : at.firsts[side] + run.count;
        }
    }
    return runs;
}

/// The distance between two elements' corners if they are twins in place and paint, starting at any corner.
std::optional<double> twinDistance(const PlacedElement& a, const PlacedElement& b, double tolerance, Paints& paints) {
    for (int turn = 0; turn < 3; ++turn) {
        double squared = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const glm::dvec3 offset = a.corners[corner] - b.corners[(corner + turn) % 3];
            squared = std::max(squared, glm::dot(offset, offset));
        }
        if (squared > tolerance * tolerance)
            continue;
        if (paints.compareElements(a, b, turn).samePaint())
            return std::sqrt(squared);
    }
    return std::nullopt;
}

/// The cheap answer for a run whose corners are the same numbers at nearly the same placement.
std::optional<double> verbatimDistance(const Leftovers& state, const Run& run, Paints& paints) {
    const Surface::Part &partA = state.before.parts[run.parts[0]], &partB = state.after.parts[run.parts[1]];
    const Primitive &a = *partA.primitive, &b = *partB.primitive;
    SurfaceVerdict paint;
    paints.compareMaterials(run.parts[0], run.parts[1], paint);
    if (partA.flipped != partB.flipped || !paint.samePaint())
        return std::nullopt;
    const std::size_t corners = std::size_t(a.topology);
    const std::uint32_t* indicesA = a.indices.data() + run.firsts[0] * corners;
    const std::uint32_t* indicesB = b.indices.data() + run.firsts[1] * corners;
    glm::vec3 min = a.positions[indicesA[0]], max = min;
    const bool painted = paints.hasVertexPaint(run.parts[0], run.parts[1]);
    // Neighbouring faces share their vertices, so most pairs of those were seen a moment ago.
    std::vector<std::uint64_t> seen(std::bit_ceil(run.count / 4 + 1), ~std::uint64_t(0));
    for (std::size_t i = 0; i < run.count * corners; ++i) {
        const std::uint64_t pair = std::uint64_t(indicesA[i]) << 32 | indicesB[i];
        if (std::exchange(seen[indicesA[i] & (seen.size() - 1)], pair) == pair)
            continue;
        const glm::vec3& position = a.positions[indicesA[i]];
        if (position != b.positions[indicesB[i]])
            return std::nullopt;
        min = glm::min(min, position);
        max = glm::max(max, position);
        if (painted)
            paints.compareVertices(run.parts[0], indicesA[i], run.parts[1], indicesB[i], paint);
    }
    const double distance = displacement(partA.placement, partB.placement, {min, max});
    return paint.samePaint() && distance <= state.tolerance.distance ? std::optional(distance) : std::nullopt;
}

struct RunResult {
    std::vector<std::uint16_t> unmatched;
    double distance = 0;
};

RunResult cancelRun(const Leftovers& state, const Run& run, Paints& paints) {
    const bool comparable =
        run.parts[0] >= 0 && run.parts[1] >= 0 &&
        state.before.parts[run.parts[0]].primitive->topology == state.after.parts[run.parts[1]].primitive->topology;
    if (const auto distance = comparable ? verbatimDistance(state, run, paints) : std::nullopt)
        return {{}, *distance};
    // Elements that start out of step stay so, and are paired later in any order.
    constexpr std::size_t mostMisses = 256;
    RunResult result;
    for (std::size_t i = 0; i < run.count; ++i) {
        const auto placed = [&](int side) {
            const Surface& surface = state.surface(side);
            return surface.placed(surface.element(run.parts[side], run.firsts[side] + i));
        };
        const bool hopeless = !comparable || (i >= mostMisses && result.unmatched.size() == i);
        const auto distance =
            hopeless ? std::nullopt : twinDistance(placed(0), placed(1), state.tolerance.distance, paints);
        if (distance)
            result.distance = std::max(result.distance, *distance);
        else
            result.unmatched.push_back(std::uint16_t(i));
    }
    return result;
}

void collect(Leftovers& state, const std::vector<Run>& runs, const std::vector<RunResult>& results, std::size_t total) {
    state.forBothSides(total, [&](int side) {
        state.elements[side].reserve(total);
        for (std::size_t r = 0; r < runs.size(); ++r) {
            if (runs[r].parts[side] < 0)
                continue;
            for (const std::uint16_t i : results[r].unmatched)
                state.elements[side].push_back(
                    state.surface(side).element(runs[r].parts[side], runs[r].firsts[side] + i));
        }
    });
}

Box tightBox(const Surface& surface) {
    Box box;
    for (const Surface::Part& part : surface.parts)
        box.add(boxAround(part.placement, *part.drawnPositions));
    return box;
}

} // namespace

glm::dvec3 PlacedElement::normal(double noise) const {
    const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    return noise > 0 && glm::length(normal) <= noise * perimeter() ? glm::dvec3(0) : normal;
}

double PlacedElement::perimeter() const {
    return glm::distance(corners[0], corners[1]) + glm::distance(corners[1], corners[2]) +
           glm::distance(corners[2], corners[0]);
}

void Surface::add(const Mesh& mesh, const Affine& placement) {
    for (std::size_t i = 0; i < mesh.primitives().size(); ++i) {
        const Primitive& primitive = mesh.primitives()[i];
        parts.push_back({&primitive, &mesh.drawnPositions(i), placement,
                         primitive.topology == Topology::Triangles && isMirrored(placement)});
    }
}

Element Surface::element(int part, std::size_t index) const {
    const Primitive& primitive = *parts[part].primitive;
    const int count = int(primitive.topology);
    Element result{.part = part};
    for (int corner = 0; corner < 3; ++corner)
        result.vertices[corner] =
            primitive.indices[index * count + (parts[part].flipped ? 2 - corner : std::min(corner, count - 1))];
    return result;
}

PlacedElement Surface::placed(const Element& element) const {
    const Part& part = parts[element.part];
    const auto corner = [&](int i) {
        return transformPoint(part.placement, part.primitive->positions[element.vertices[i]]);
    };
    return {element, {corner(0), corner(1), corner(2)}};
}

void SurfaceVerdict::merge(const SurfaceVerdict& other) {
    distance = std::max(distance, other.distance);
    atLeast |= other.atLeast;
    reshaped |= other.reshaped;
    flipped |= other.flipped;
    otherUvs |= other.otherUvs;
    otherColors |= other.otherColors;
    otherNormals |= other.otherNormals;
    materials = materials ? materials : other.materials;
}

SurfaceVerdict compareSurfaces(Surface before, Surface after, const Looks& looks, const Tolerance& tolerance) {
    alignParts(before, after);
    Leftovers state{before, after, looks, tolerance};
    state.verdict.otherNormals = looks.comparesNormals() && onlyOneIsSmooth(before, after);
    const std::vector<Run> runs = runsOf(before, after);
    std::vector<RunResult> results(runs.size());
    parallelFor(runs.size(), 4, [&](std::size_t begin, std::size_t end) {
        Paints paints(before, after, looks);
        for (std::size_t r = begin; r < end; ++r)
            results[r] = cancelRun(state, runs[r], paints);
    });
    std::size_t unmatched = 0;
    for (const RunResult& result : results) {
        state.verdict.distance = std::max(state.verdict.distance, result.distance);
        unmatched += result.unmatched.size();
    }
    if (unmatched == 0)
        return state.verdict;

    // Between large surfaces that plainly differ, the exact distance is not worth its seconds.
    if (unmatched > 50'000) {
        if (const SurfaceVerdict verdict = compareBoxes(tightBox(before), tightBox(after), tolerance); verdict.reshaped)
            return verdict;
    }
    collect(state, runs, results, unmatched);
    weldCorners(state);
    cancelTwins(state);
    cancelPolygons(state);
    measureLeftovers(state);
    return state.verdict;
}

SurfaceVerdict compareBoxes(const Box& before, const Box& after, const Tolerance& tolerance) {
    if (before.empty() || after.empty())
        return {.reshaped = before != after};
    const glm::dvec3 apart = glm::max(glm::abs(before.min - after.min), glm::abs(before.max - after.max));
    const double distance = std::max({apart.x, apart.y, apart.z});
    return {.distance = distance, .atLeast = true, .reshaped = distance > tolerance.distance};
}

bool sameArrays(const Mesh& a, const Mesh& b) {
    return std::ranges::equal(a.primitives(), b.primitives(), [](const Primitive& x, const Primitive& y) {
        return x.topology == y.topology && sameBytes(viewOf(x.positions), viewOf(y.positions)) &&
               sameBytes(viewOf(x.indices), viewOf(y.indices));
    });
}

bool sameBytes(std::string_view a, std::string_view b) {
    if (a.size() != b.size() || a.data() == b.data())
        return a.size() == b.size();
    std::atomic<bool> same = true;
    parallelFor(a.size(), 1 << 20, [&](std::size_t begin, std::size_t end) {
        if (same && a.substr(begin, end - begin) != b.substr(begin, end - begin))
            same = false;
    });
    return same;
}

} // namespace cgscene::comparison
