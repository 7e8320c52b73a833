#include "outline.h"

#include "scene/hierarchy.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <unordered_map>

namespace cgscene {
namespace {

/// In a flat table: it runs after every rename, and a node-based map takes ten times as long.
std::vector<bool> findDuplicates(const Column<std::string>& names) {
    std::vector<int> firstUses(std::bit_ceil(2 * std::size_t(names.size())), -1);
    const std::size_t mask = firstUses.size() - 1;
    std::vector<bool> duplicates(names.size());
    for (int node = 0; node < int(duplicates.size()); ++node) {
        if (names[node].empty())
            continue;
        std::size_t slot = std::hash<std::string>()(names[node]) & mask;
        while (firstUses[slot] >= 0 && names[firstUses[slot]] != names[node])
            slot = (slot + 1) & mask;
        if (firstUses[slot] < 0)
            firstUses[slot] = node;
        else
            duplicates[node] = duplicates[firstUses[slot]] = true;
    }
    return duplicates;
}

} // namespace

void Outline::updateTree(const Evaluation& evaluation) {
    const Scene& scene = evaluation.scene();
    if (m_parents.sharesDataWith(scene.parents) && m_meshIndices.sharesDataWith(scene.meshIndices))
        return;
    m_parents = scene.parents;
    m_meshIndices = scene.meshIndices;
    m_order = ChildLists(*m_parents).subtree(-1);
    m_entries.assign(m_order.size(), {});
    m_meshUses.assign(scene.meshes.size(), 0);
    for (int place = 0; place < int(m_order.size()); ++place) {
        const int node = m_order[place], parent = m_parents[node];
        m_entries[node] = {place, 1, parent < 0 ? 0 : depth(parent) + 1, evaluation.triangleCount(node)};
        if (m_meshIndices[node] >= 0)
            ++m_meshUses[m_meshIndices[node]];
    }
    for (const int node : std::views::reverse(m_order)) {
        if (const int parent = m_parents[node]; parent >= 0) {
            m_entries[parent].size += m_entries[node].size;
            m_entries[parent].triangles += m_entries[node].triangles;
        }
    }
}

void Outline::updateBadges(const Evaluation& evaluation) {
    const Scene& scene = evaluation.scene();
    if (!m_names.sharesDataWith(scene.names))
        m_duplicateNames = findDuplicates(scene.names);
    m_names = scene.names;
    m_animated.assign(scene.nodeCount(), false);
    for (const Animation& animation : scene.animations) {
        for (const Channel& channel : animation.channels)
            m_animated[channel.node] = true;
    }
    m_joints.assign(scene.nodeCount(), false);
    for (const Skin& skin : scene.skins) {
        for (const int joint : skin.joints)
            m_joints[joint] = true;
    }
}

std::vector<std::uint8_t> Outline::subtreeFlags(std::span<const int> nodes) const {
    std::vector<std::uint8_t> flags(m_order.size());
    for (const int node : nodes)
        flags[node] = 1;
    for (const int node : m_order) {
        if (m_parents[node] >= 0)
            flags[node] |= flags[m_parents[node]];
    }
    return flags;
}

bool Outline::has(const Evaluation& evaluation, int node, Badge badge) const {
    switch (badge) {
    case Badge::Instanced:
        return m_meshIndices[node] >= 0 &&
               (meshUses(m_meshIndices[node]) > 1 || evaluation.drawing(node).placements.size() > 1);
    case Badge::Mirrored:
        return isMirrored(evaluation.world(node));
    case Badge::Sheared:
        return isSheared(evaluation.world(node));
    case Badge::Animated:
        return m_animated[node];
    case Badge::DuplicateName:
        return m_duplicateNames[node];
    }
    return false;
}

std::vector<int> followNodes(const Scene& before, const Scene& after, bool edited) {
    if (edited ? before.nodeCount() == after.nodeCount() : *before.names == *after.names)
        return {};
    const auto originOf = [edited](const Scene& scene, int node) { return edited ? scene.origins[node] : -1; };
    std::vector<int> byOrigin;
    // Nodes of one name pair up in their order, so each list is filled from the back and taken from the back.
    std::unordered_map<std::string_view, std::vector<int>> byName;
    for (int node = after.nodeCount() - 1; node >= 0; --node) {
        if (const int origin = originOf(after, node); origin >= 0) {
            byOrigin.resize(std::max<std::size_t>(byOrigin.size(), origin + 1), -1);
            byOrigin[origin] = node;
        } else {
            byName[after.names[node]].push_back(node);
        }
    }
    std::vector<int> newIndices(before.nodeCount(), -1);
    for (int node = 0; node < before.nodeCount(); ++node) {
        if (const int origin = originOf(before, node); origin >= 0) {
            newIndices[node] = origin < int(byOrigin.size()) ? byOrigin[origin] : -1;
        } else if (const auto same = byName.find(before.names[node]); same != byName.end() && !same->second.empty()) {
            newIndices[node] = same->second.back();
            same->second.pop_back();
        }
    }
    return newIndices;
}

std::vector<std::uint8_t> followFlags(std::span<const std::uint8_t> flags, std::span<const int> newIndices,
                                      int nodeCount, std::uint8_t otherwise) {
    std::vector<std::uint8_t> moved(nodeCount, otherwise);
    for (std::size_t node = 0; node < flags.size(); ++node) {
        if (const int index = newIndices.empty() ? int(node) : newIndices[node]; index >= 0)
            moved[index] = flags[node];
    }
    return moved;
}

} // namespace cgscene
