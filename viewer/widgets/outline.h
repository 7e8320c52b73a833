#pragma once

#include "scene/evaluation.h"

namespace cgscene {

enum class Badge { Instanced, Mirrored, Sheared, Animated, DuplicateName };
inline constexpr std::array<Badge, 5> allBadges{Badge::Instanced, Badge::Mirrored, Badge::Sheared, Badge::Animated,
                                                Badge::DuplicateName};

/// What the outliner knows of a scene beyond its evaluation. An update redoes only what the edit has touched, so moving
/// a node costs nothing here.
class Outline {
public:
    void updateTree(const Evaluation& evaluation);
    void updateBadges(const Evaluation& evaluation);

    /// Every node, depth first, siblings in the file's order.
    std::span<const int> order() const { return m_order; }
    /// The node, then all below it: a run of `order`.
    std::span<const int> subtree(int node) const {
        return order().subspan(m_entries[node].place, m_entries[node].size);
    }
    int depth(int node) const { return m_entries[node].depth; }
    std::int64_t subtreeTriangles(int node) const { return m_entries[node].triangles; }
    std::int64_t triangleCount() const { return m_triangleCount; }

    int meshUses(int mesh) const { return m_meshUses[mesh]; }
    bool isJoint(int node) const { return m_joints[node]; }
    bool has(const Evaluation& evaluation, int node, Badge badge) const;

private:
    struct Entry {
        int place = 0;
        int size = 1;
        int depth = 0;
        std::int64_t triangles = 0;
    };

    // What the rest was derived from.
    Column<int> m_parents;
    Column<int> m_meshIndices;
    Column<std::string> m_names;

    std::vector<int> m_order;
    Buffer<Entry> m_entries;
    std::int64_t m_triangleCount = 0;
    std::vector<int> m_meshUses;
    std::vector<bool> m_duplicateNames;
    std::vector<bool> m_animated;
    std::vector<bool> m_joints;
};

/// For each node of `before`, its index in `after`, or -1. Nodes are known by their origins after an edit, and by
/// their names after the file was read again. Empty if every node keeps its index.
std::vector<int> followNodes(const Scene& before, const Scene& after, bool edited);

/// Flags for each node, moved to the indices that `followNodes` gave. New nodes get `otherwise`.
std::vector<std::uint8_t> followFlags(std::span<const std::uint8_t> flags, std::span<const int> newIndices,
                                      int nodeCount, std::uint8_t otherwise);

} // namespace cgscene
