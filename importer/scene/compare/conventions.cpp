#include "matching.h"

#include "scene/edits.h"
#include "surfaces.h"

#include <algorithm>

namespace cgscene::comparison {
namespace {

/// The map without its rounding errors, if it is a scale times a signed permutation.
std::optional<Convention> asConvention(const Affine& map) {
    const double scale = glm::length(map[0]);
    Convention rounded(0);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 direction = glm::round(map[axis] / scale);
        if (!(glm::distance(direction, map[axis] / scale) < 1e-4) || glm::dot(direction, direction) != 1)
            return std::nullopt;
        rounded[axis] = direction * (std::abs(scale - 1) < 1e-5 ? 1 : scale);
    }
    return isSingular(rounded) ? std::nullopt : std::optional(rounded);
}

bool maps(const Convention& convention, const Box& from, const Box& to) {
    return !compareBoxes(transformBox(convention, from), to, {1e-4 * glm::length(to.size())}).reshaped;
}

/// For a mesh that has moved too, so that its placements say nothing: the usual units and up axes that fit its box.
std::vector<Convention> guesses(const Box& from, const Box& to) {
    std::vector<Convention> fitting;
    for (const double unit : {1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048}) {
        for (const glm::dmat3& axes : {glm::dmat3(1), zUpToYUp(), glm::transpose(zUpToYUp())}) {
            if (maps(Affine(axes * unit), from, to))
                fitting.emplace_back(axes * unit);
            else if (maps(Affine(axes / unit), from, to))
                fitting.emplace_back(axes / unit);
        }
    }
    return fitting;
}

class Tally {
public:
    void add(const Convention& convention, int votes) {
        const auto known = std::ranges::find_if(m_entries, [&](const Entry& entry) {
            return displacement(entry.convention, convention, {glm::dvec3(0), glm::dvec3(1)}) <
                   1e-4 * glm::length(convention[0]);
        });
        if (known == m_entries.end())
            m_entries.push_back({convention, votes});
        else
            known->votes += votes;
    }

    /// The first three with at least that many votes.
    std::vector<Convention> leaders(int least) {
        std::ranges::stable_sort(m_entries, std::greater(), &Entry::votes);
        std::vector<Convention> result;
        for (const Entry& entry : m_entries) {
            if (entry.votes >= least && result.size() < 3)
                result.push_back(entry.convention);
        }
        return result;
    }

private:
    struct Entry {
        Convention convention;
        int votes;
    };
    std::vector<Entry> m_entries;
};

void voteByMesh(const Box& from, const Box& to, const std::optional<Convention>& inPlace, Tally& tally) {
    if (inPlace && maps(*inPlace, from, to)) {
        // A box that fits as it is may just belong to a symmetric mesh that was turned.
        tally.add(*inPlace, from == to && *inPlace != Affine(1) ? 1 : 4);
        if (from == to)
            tally.add(Affine(1), 2);
        return;
    }
    for (const Convention& guess : guesses(from, to))
        tally.add(guess, 1);
}

} // namespace

std::vector<Convention> conventionsOf(const Evaluation& before, const Evaluation& after, const Matching& matching) {
    constexpr int samples = 256;
    Tally ofMeshes, ofGroups;
    int meshes = 0, groups = 0;
    for (int b = 0; b < after.nodeCount() && meshes < samples; ++b) {
        const int a = matching.beforeOf[b];
        if (a < 0 || isSingular(after.world(b)))
            continue;
        const int meshA = before.scene().meshIndices[a], meshB = after.scene().meshIndices[b];
        if ((meshA < 0 || meshB < 0) && groups == samples)
            continue;
        const glm::dvec3 origin = after.world(b)[3];
        const bool stayed = glm::distance(before.world(a)[3], origin) <= 1e-5 * glm::length(origin) + 1e-6;
        const auto inPlace = stayed ? asConvention(compose(inverse(after.world(b)), before.world(a))) : std::nullopt;
        if (meshA >= 0 && meshB >= 0) {
            ++meshes;
            const Mesh &from = *before.scene().meshes[meshA], &to = *after.scene().meshes[meshB];
            if (from.localBox() == to.localBox() && from.triangleCount() < 10'000 && sameArrays(from, to))
                ofMeshes.add(Affine(1), 4);
            else
                voteByMesh(from.localBox(), to.localBox(), inPlace, ofMeshes);
            continue;
        }
        ++groups;
        if (inPlace)
            ofGroups.add(*inPlace, 1);
    }
    std::vector<Convention> result = ofMeshes.leaders(1);
    if (result.empty())
        result = ofGroups.leaders(std::max(2, groups / 2 + 1));
    if (std::ranges::count(result, Affine(1)) == 0)
        result.emplace_back(1);
    return result;
}

Affine motionBetween(const Affine& before, const Affine& after, const Convention& convention) {
    if (!isSingular(before))
        return compose(compose(after, convention), inverse(before));
    Affine shift(1);
    shift[3] = after[3] - before[3];
    return shift;
}

} // namespace cgscene::comparison
