#pragma once

#include "diagnostic.h"

#include <functional>
#include <span>

namespace cgscene {

/// Says how messages name a node; see `label`.
using NodeLabels = std::function<std::string(int node)>;

/// One entry of a children array. A parent of -1 lists the child as a root of the scene.
struct Link {
    int parent;
    int child;
};

/// The one conversion from children arrays to parents. Give it all the links of the file's own graph. It throws a
/// Failure that names every child out of range, self-parent, second parent and cycle.
std::vector<int> parentsFromLinks(int nodeCount, std::span<const Link> links, const NodeLabels& labels);

/// For formats that define reuse: each link places a further copy of its child. Returns the size of the forest that
/// the root links expand to, without expanding it, and throws a Failure that names a cycle anywhere in the graph.
struct Expansion {
    double nodes = 0; ///< Real, since it can be astronomical.
    int depth = 0;
};
Expansion measureExpansion(int nodeCount, std::span<const Link> links, const NodeLabels& labels);

/// Every node, parents before children. Reports parents out of range, self-parents and cycles; the order is then void.
std::vector<int> topDownOrder(std::span<const int> parents, const NodeLabels& labels, Diagnostics& diagnostics);

/// The children of each node, in the file's order.
class ChildLists {
public:
    ChildLists() = default;
    /// The parents must be in range.
    explicit ChildLists(std::span<const int> parents);
    ChildLists(int nodeCount, std::span<const Link> links);

    /// Node -1 gives the roots.
    std::span<const int> of(int node) const {
        return std::span(m_children).subspan(m_starts[node + 1], m_starts[node + 2] - m_starts[node + 1]);
    }
    /// The node and all below it, depth first. Node -1 gives the whole forest.
    std::vector<int> subtree(int node) const;

private:
    std::vector<int> m_starts{0, 0};
    std::vector<int> m_children;
};

} // namespace cgscene
