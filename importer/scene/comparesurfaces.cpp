#include "comparesurfaces.h"

#include "parallel.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace cgscene::comparison {
namespace {

template <class T>
bool sameBytes(const Array<T>& a, const Array<T>& b) {
    if (a.size() != b.size() || a.empty() || a.sharesDataWith(b))
        return a.size() == b.size();
    std::atomic<bool> same = true;
    parallelFor(a.size(), (1 << 20) / sizeof(T), [&](std::size_t begin, std::size_t end) {
        if (same && std::memcmp(a.data() + begin, b.data() + begin, (end - begin) * sizeof(T)) != 0)
            same = false;
    });
    return same;
}

bool sameArrays(const Primitive& a, const Primitive& b) {
    return a.topology == b.topology && sameBytes(a.positions, b.positions) && sameBytes(a.indices, b.indices);
}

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
std::optional<double> twinDistance(const Element& a, const Element& b, double tolerance, Paints& paints) {
    for (int turn = 0; turn < 3; ++turn) {
        double squared = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const glm::dvec3 offset = a.corners[corner] - b.corners[(corner + turn) % 3];
            squared = std::max(squared, glm::dot(offset, offset));
        }
        if (squared > tolerance * tolerance)
            continue;
        SurfaceVerdict paint;
        paints.compareMaterials(a.part, b.part, paint);
        for (int corner = 0; corner < 3; ++corner)
            paints.compareVertices(a.part, a.vertices[corner], b.part, b.vertices[(corner + turn) % 3], paint);
        if (paint.samePaint())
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
    const bool painted =
        state.looks.compared() && (!a.uvs.empty() || !a.colors.empty() || !b.uvs.empty() || !b.colors.empty());
    for (std::size_t i = 0; i < run.count * corners; ++i) {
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
    RunResult result;
    for (std::size_t i = 0; i < run.count; ++i) {
        const auto distance = !comparable ? std::nullopt
                                          : twinDistance(state.before.element(run.parts[0], run.firsts[0] + i),
                                                         state.after.element(run.parts[1], run.firsts[1] + i),
                                                         state.tolerance.distance, paints);
        if (distance)
            result.distance = std::max(result.distance, *distance);
        else
            result.unmatched.push_back(std::uint16_t(i));
    }
    return result;
}

void collect(Leftovers& state, const std::vector<Run>& runs, const std::vector<RunResult>& results, std::size_t total) {
    for (const int side : {0, 1}) {
        Buffer<Element>& elements = state.elements[side];
        elements.reserve(total);
        for (std::size_t r = 0; r < runs.size(); ++r) {
            for (const std::uint16_t i : results[r].unmatched) {
                if (runs[r].parts[side] >= 0)
                    elements.push_back((side == 0 ? state.before : state.after)
                                           .element(runs[r].parts[side], runs[r].firsts[side] + i));
            }
        }
    }
}

Box tightBox(const Surface& surface) {
    Box box;
    for (const Surface::Part& placed : surface.parts) {
        for (const std::uint32_t index : placed.primitive->indices)
            box.add(transformPoint(placed.placement, placed.primitive->positions[index]));
    }
    return box;
}

} // namespace

void Surface::add(const Mesh& mesh, const Affine& placement) {
    for (const Primitive& primitive : mesh.primitives())
        parts.push_back({&primitive, placement, primitive.topology == Topology::Triangles && isMirrored(placement)});
}

Element Surface::element(int part, std::size_t index) const {
    const Part& placed = parts[part];
    const int count = int(placed.primitive->topology);
    Element result{.part = part};
    for (int corner = 0; corner < 3; ++corner) {
        const int source = placed.flipped ? 2 - corner : std::min(corner, count - 1);
        result.vertices[corner] = placed.primitive->indices[index * count + source];
        result.corners[corner] = transformPoint(placed.placement, placed.primitive->positions[result.vertices[corner]]);
    }
    return result;
}

void SurfaceVerdict::merge(const SurfaceVerdict& other) {
    distance = std::max(distance, other.distance);
    atLeast |= other.atLeast;
    reshaped |= other.reshaped;
    flipped |= other.flipped;
    otherUvs |= other.otherUvs;
    otherColors |= other.otherColors;
    materials = materials ? materials : other.materials;
}

void Paints::select(int partBefore, int partAfter) {
    if (m_parts == std::pair(partBefore, partAfter))
        return;
    m_parts = {partBefore, partAfter};
    const auto sideOf = [&](const Primitive& primitive, const Material& material) {
        const Texture& texture = m_looks.mainTexture(material);
        const float c = std::cos(texture.rotation), s = std::sin(texture.rotation);
        return Side{&primitive,
                    std::size_t(texture.uvSet) < primitive.uvs.size() ? primitive.uvs[texture.uvSet].data() : nullptr,
                    {glm::vec2(c, -s) * texture.scale.x, glm::vec2(s, c) * texture.scale.y, texture.offset},
                    bool(texture)};
    };
    const Primitive &a = *m_before.parts[partBefore].primitive, &b = *m_after.parts[partAfter].primitive;
    m_sides = {sideOf(a, m_looks.before(a.material)), sideOf(b, m_looks.after(b.material))};
    m_sameMaterial = m_looks.same(a.material, b.material);
}

void Paints::compareMaterials(int partBefore, int partAfter, SurfaceVerdict& verdict) {
    select(partBefore, partAfter);
    if (!m_sameMaterial && !verdict.materials)
        verdict.materials = {m_sides[0].primitive->material, m_sides[1].primitive->material};
}

void Paints::compareVertices(int partBefore, std::uint32_t vertexBefore, int partAfter, std::uint32_t vertexAfter,
                             SurfaceVerdict& verdict) {
    if (!m_looks.compared())
        return;
    select(partBefore, partAfter);
    const auto& [a, b] = m_sides;
    // Another material may well bring another mapping, and is reported already.
    if (m_sameMaterial && ((a.uvs && b.uvs) || a.textured)) {
        const auto uv = [](const Side& side, std::uint32_t vertex) {
            return side.uvs ? side.mapping * glm::vec3(side.uvs[vertex], 1) : side.mapping[2];
        };
        const glm::vec2 uvA = uv(a, vertexBefore), offset = glm::abs(uvA - uv(b, vertexAfter));
        verdict.otherUvs |= offset.x + offset.y > 5e-4F + 1e-5F * (std::abs(uvA.x) + std::abs(uvA.y));
    }
    if (!a.primitive->colors.empty() || !b.primitive->colors.empty()) {
        const auto color = [](const Side& side, std::uint32_t vertex) {
            const Array<glm::vec4>& colors = side.primitive->colors;
            return colors.empty() ? glm::vec4(1) : glm::clamp(colors[vertex], 0.0F, 1.0F);
        };
        verdict.otherColors |= !sameColor(color(a, vertexBefore), color(b, vertexAfter));
    }
}

bool Paints::sameArrays(int partBefore, int partAfter) {
    select(partBefore, partAfter);
    const auto& [a, b] = m_sides;
    const auto uvs = [](const Side& side) {
        return Array<glm::vec2>({side.uvs, side.uvs ? side.primitive->positions.size() : 0}, nullptr);
    };
    return a.mapping == b.mapping && sameBytes(uvs(a), uvs(b)) && sameBytes(a.primitive->colors, b.primitive->colors);
}

SurfaceVerdict compareSurfaces(Surface before, Surface after, const Looks& looks, const Tolerance& tolerance) {
    alignParts(before, after);
    Leftovers state{before, after, looks, tolerance};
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
    cancelPatches(state);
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
    return std::ranges::equal(a.primitives(), b.primitives(),
                              [](const Primitive& x, const Primitive& y) { return sameArrays(x, y); });
}

SurfaceVerdict comparePaint(const Mesh& before, const Mesh& after, const Looks& looks) {
    SurfaceVerdict verdict;
    if (!looks.compared())
        return verdict;
    Surface a, b;
    a.add(before, Affine(1));
    b.add(after, Affine(1));
    Paints paints(a, b, looks);
    for (int part = 0; part < std::ssize(a.parts); ++part) {
        paints.compareMaterials(part, part, verdict);
        if (paints.sameArrays(part, part))
            continue;
        for (const std::uint32_t vertex : a.parts[part].primitive->indices)
            paints.compareVertices(part, vertex, part, vertex, verdict);
    }
    return verdict;
}

double displacement(const Affine& a, const Affine& b, const Box& box) {
    if (a == b || box.empty())
        return 0;
    const Affine apart = a - b;
    double squared = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 offset = transformPoint(apart, box.corner(corner));
        squared = std::max(squared, glm::dot(offset, offset));
    }
    return std::sqrt(squared);
}

} // namespace cgscene::comparison
