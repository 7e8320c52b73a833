#include "outline.h"

#include "scene/hierarchy.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace cgscene {
namespace {

/// Finds the first node that was added under a name. A flat table: it is filled after every rename, and a node-based
/// map takes ten times as long.
class NameTable {
public:
    explicit NameTable(const Column<std::string>& names)
        : m_names(names), m_slots(std::bit_ceil(2 * std::size_t(names.size()) + 1), Slot()) {}

    static std::uint32_t hashOf(const std::string& name) { return std::uint32_t(std::hash<std::string>()(name)); }

    /// -1 if there is none.
    int find(const std::string& name) { return slotOf(name, hashOf(name)).node; }
    /// Returns the first of its name, which may be this one.
    int add(int node, std::uint32_t hash) {
        Slot& slot = slotOf(m_names[node], hash);
        if (slot.node < 0)
            slot = {hash, node};
        return slot.node;
    }
    void prefetch(std::uint32_t hash) const { __builtin_prefetch(&m_slots[hash & (m_slots.size() - 1)]); }

private:
    struct Slot {
        std::uint32_t hash = 0;
        int node = -1;
    };

    Slot& slotOf(const std::string& name, std::uint32_t hash) {
        for (std::size_t place = hash;; ++place) {
            Slot& slot = m_slots[place & (m_slots.size() - 1)];
            if (slot.node < 0 || (slot.hash == hash && m_names[slot.node] == name))
                return slot;
        }
    }

    const Column<std::string>& m_names;
    Buffer<Slot> m_slots;
};

std::vector<bool> findDuplicates(const Column<std::string>& names) {
    constexpr int lookAhead = 16;
    Buffer<std::uint32_t> hashes(names.size() + lookAhead, 0);
    std::ranges::transform(names, hashes.begin(), NameTable::hashOf);
    NameTable table(names);
    std::vector<bool> duplicates(names.size());
    for (int node = 0; node < int(duplicates.size()); ++node) {
        table.prefetch(hashes[node + lookAhead]);
        if (const int first = names[node].empty() ? node : table.add(node, hashes[node]); first != node)
            duplicates[node] = duplicates[first] = true;
    }
    return duplicates;
}

/// An edit that changes the count only adds nodes or only removes them, and keeps the order of the rest.
void followOrder(const Scene& before, const Scene& after, std::vector<int>& newIndices) {
    const bool grows = after.nodeCount() > before.nodeCount();
    const Scene &fewer = grows ? before : after, &more = grows ? after : before;
    for (int node = 0, other = 0; node < fewer.nodeCount() && other < more.nodeCount(); ++other) {
        // Groups that edits have made share an origin.
        if (fewer.origins[node] != more.origins[other] ||
            (more.origins[other] < 0 && fewer.names[node] != more.names[other]))
            continue;
        newIndices[grows ? node : other] = grows ? other : node;
        ++node;
    }
}

/// Nodes of one name pair up in their order.
void followNames(const Column<std::string>& before, const Column<std::string>& after, std::vector<int>& newIndices) {
    // Each name has a list, kept under the node that the table gives for it.
    NameTable table(after);
    std::vector<int> heads(after.size(), -1), nextOfName(after.size());
    for (int node = after.size() - 1; node >= 0; --node)
        nextOfName[node] = std::exchange(heads[table.add(node, NameTable::hashOf(after[node]))], node);
    for (int node = 0; node < before.size(); ++node) {
        if (const int list = table.find(before[node]); list >= 0 && heads[list] >= 0)
            newIndices[node] = std::exchange(heads[list], nextOfName[heads[list]]);
    }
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
    m_triangleCount = 0;
    for (const int node : std::views::reverse(m_order)) {
        const int parent = m_parents[node];
        (parent < 0 ? m_triangleCount : m_entries[parent].triangles) += m_entries[node].triangles;
        if (parent >= 0)
            m_entries[parent].size += m_entries[node].size;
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
    std::vector<int> newIndices(before.nodeCount(), -1);
    if (edited)
        followOrder(before, after, newIndices);
    else
        followNames(before.names, after.names, newIndices);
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
