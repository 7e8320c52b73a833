#include "hierarchy.h"

#include <algorithm>
#include <numeric>

namespace cgscene {
namespace {

bool reportSelfParent(Diagnostics& diagnostics, int node, const NodeLabels& labels) {
    return report(diagnostics, {Code::SelfParent, tr("The parent of {} is the node itself.", labels(node)), {node}});
}

bool reportCycle(Diagnostics& diagnostics, std::vector<int> cycle, const NodeLabels& labels) {
    constexpr std::size_t named = 8;
    std::vector<std::string> names(cycle.size());
    for (std::size_t i = 0; i < std::min(named, cycle.size()); ++i)
        names[i] = labels(cycle[i]);
    std::string message = cycle.size() == 1 ? tr("There is a loop: {} contains itself.", names.front())
                                            : tr("There is a loop: {} contain each other. Take one out of its parent.",
                                                 listed(names, named));
    return report(diagnostics, {Code::Cycle, std::move(message), std::move(cycle)});
}

std::vector<int> countingUp(std::size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

} // namespace

std::vector<int> parentsFromLinks(int nodeCount, std::span<const Link> links, const NodeLabels& labels) {
    constexpr int unlinked = -2;
    std::vector<int> parents(nodeCount, unlinked);
    Diagnostics faults;
    const auto owner = [&](int parent) { return parent < 0 ? tr("the scene") : labels(parent); };
    const auto involved = [](std::vector<int> nodes) {
        std::erase(nodes, -1);
        return nodes;
    };
    const auto secondParent = [&](int child, int first, int second) {
        if (first == second)
            return tr("The children of {} include {} twice.", owner(first), labels(child));
        if (first < 0 || second < 0)
            return tr("The scene lists {} as a root, but it is a child of {}.", labels(child),
                      labels(std::max(first, second)));
        return tr("There are two parents for {}: {} and {}. Keep one, and give the other a copy.", labels(child),
                  labels(first), labels(second));
    };
    bool wanted = true;
    for (const auto& [parent, child] : links) {
        if (child < 0 || child >= nodeCount) {
            wanted = report(faults, {parent < 0 ? Code::MissingNode : Code::ChildOutOfRange,
                                     tr("The children of {} include node {}, but the file has {}.", owner(parent),
                                        child, counted(nodeCount, tr("node"), tr("nodes"))),
                                     involved({parent})});
        } else if (child == parent) {
            wanted = reportSelfParent(faults, child, labels);
        } else if (parents[child] == unlinked) {
            parents[child] = parent;
        } else if (parent >= 0 || parents[child] >= 0) {
            wanted = report(faults, {Code::DuplicateParent, secondParent(child, parents[child], parent),
                                     involved({child, parents[child], parent})});
            // A real parent wins over the scene, so that a loop through this node is found too.
            parents[child] = parents[child] < 0 ? parent : parents[child];
        }
        if (!wanted)
            break;
    }
    std::ranges::replace(parents, unlinked, -1);
    topDownOrder(parents, labels, faults);
    failOnErrors(std::move(faults));
    return parents;
}

Expansion measureExpansion(int nodeCount, std::span<const Link> links, const NodeLabels& labels) {
    enum class State { New, Open, Done };
    struct Visit {
        int node;
        std::size_t nextChild = 0;
    };
    const ChildLists children(nodeCount, links);
    std::vector<State> states(nodeCount, State::New);
    std::vector<Expansion> sizes(nodeCount);
    const auto below = [&](int node) {
        Expansion sum;
        for (const int child : children.of(node))
            sum = {sum.nodes + sizes[child].nodes, std::max(sum.depth, sizes[child].depth)};
        return sum;
    };
    std::vector<Visit> path;
    const auto enter = [&](int node) {
        if (states[node] == State::Open) {
            std::vector<int> cycle;
            for (auto visit = std::ranges::find(path, node, &Visit::node); visit != path.end(); ++visit)
                cycle.push_back(visit->node);
            Diagnostics faults;
            reportCycle(faults, std::move(cycle), labels);
            throw Failure(std::move(faults));
        }
        if (states[node] == State::New) {
            states[node] = State::Open;
            path.push_back({node});
        }
    };
    for (int start = 0; start < nodeCount; ++start) {
        enter(start);
        while (!path.empty()) {
            const int node = path.back().node;
            if (path.back().nextChild < children.of(node).size()) {
                enter(children.of(node)[path.back().nextChild++]);
                continue;
            }
            const Expansion sum = below(node);
            sizes[node] = {sum.nodes + 1, sum.depth + 1};
            states[node] = State::Done;
            path.pop_back();
        }
    }
    return below(-1);
}

std::vector<int> topDownOrder(std::span<const int> parents, const NodeLabels& labels, Diagnostics& diagnostics) {
    const int count = int(parents.size());
    int settled = 0;
    while (settled < count && parents[settled] >= -1 && parents[settled] < settled)
        ++settled;
    std::vector<int> order = countingUp(settled);

    // Climb from each remaining node until the way is known, then list that path from its top.
    std::vector<int> firstClimb(count - settled, -1);
    const auto climbOf = [&](int node) -> int& { return firstClimb[node - settled]; };
    for (int start = settled; start < count; ++start) {
        const std::size_t pathBegin = order.size();
        int node = start;
        for (; node >= settled && node < count && climbOf(node) < 0; node = parents[node]) {
            climbOf(node) = start;
            order.push_back(node);
        }
        const std::span path = std::span(order).subspan(pathBegin);
        bool wanted = true;
        if (node < -1 || node >= count) {
            wanted = report(diagnostics, {Code::ParentOutOfRange,
                                          tr("The parent of {} is node {}, but the nodes are numbered 0 to {}.",
                                             labels(path.back()), node, count - 1),
                                          {path.back()}});
        } else if (node >= settled && !path.empty() && climbOf(node) == start) {
            wanted = node == path.back()
                         ? reportSelfParent(diagnostics, node, labels)
                         : reportCycle(diagnostics, {std::ranges::find(path, node), path.end()}, labels);
        }
        if (!wanted)
            break;
        std::ranges::reverse(path);
    }
    return order;
}

ChildLists::ChildLists(std::span<const int> parents)
    : ChildLists(int(parents.size()), [&] {
          std::vector<Link> links(parents.size());
          for (int node = 0; node < int(parents.size()); ++node)
              links[node] = {parents[node], node};
          return links;
      }()) {}

ChildLists::ChildLists(int nodeCount, std::span<const Link> links)
    : m_starts(nodeCount + 3, 0), m_children(links.size()) {
    for (const Link& link : links)
        ++m_starts[link.parent + 3];
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    for (const Link& link : links)
        m_children[m_starts[link.parent + 2]++] = link.child;
}

std::vector<int> ChildLists::subtree(int node) const {
    std::vector<int> nodes, pending{node};
    while (!pending.empty()) {
        const int next = pending.back();
        pending.pop_back();
        if (next >= 0)
            nodes.push_back(next);
        pending.insert(pending.end(), of(next).rbegin(), of(next).rend());
    }
    return nodes;
}

} // namespace cgscene
