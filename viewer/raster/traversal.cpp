#include "traversal.h"

#include "kernels.h"
#include "strokes.h"

#include <hwy/cache_control.h>

#include <algorithm>

namespace cgscene::raster {

namespace {

/// The finest level whose triangles get a few pixels each, or whose points get one, or else the coarsest.
const ClusterTree& draftFor(const Part& part, float area) {
    const float pixelsEach = part.look.hasFaces ? 5 : 1;
    const ClusterTree* tree = &part.exact;
    for (const ClusterTree& coarser : part.drafts) {
        if (float(tree->clustering->elementCount) * pixelsEach > area)
            tree = &coarser;
    }
    return *tree;
}

bool isWellInside(const PixelRect& inner, const PixelRect& outer) {
    return inner.left > outer.left && inner.top > outer.top && inner.right < outer.right && inner.bottom < outer.bottom;
}

glm::mat3 scaledToUnit(const glm::dmat3& axes) {
    const glm::dvec3 sums = glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]);
    return axes * (1 / (sums.x + sums.y + sums.z + 1e-300));
}

// A cluster's data is too short for the processor to notice that it is being read in order.

void prefetchLists(const Cluster& cluster) {
    for (int i = 0; i < cluster.vertexCount; i += 16)
        hwy::Prefetch(cluster.vertices + i);
}

void prefetchPositions(const Cluster& cluster, const Primitive& primitive) {
    for (int i = 0; i < cluster.vertexCount; i += 5)
        hwy::Prefetch(&primitive.positions[cluster.vertices[i]]);
}

} // namespace

void Traversal::begin() {
    clearTile(m_tile);
    m_tile.draws.clear();
    m_tile.runs.clear();
    m_tile.entryCount = 1;
    m_tile.makeRoomForCluster();
    m_blended.clear();
}

void Traversal::drawSolid(const Pass& pass, std::span<const DrawList::Entry> row, bool outlined) {
    const std::span<const Instance> instances = pass.stage->instances();
    m_entries.resize(row.size() + 1);
    std::size_t count = 0;
    for (const DrawList::Entry& entry : row) {
        m_entries[count] = entry;
        count += (entry.rect & m_tile.rect).empty() ? 0 : 1;
    }
    for (std::size_t i = 0; i < count; ++i) {
        // In order of depth, instances and their matrices come from all over memory.
        hwy::Prefetch(&instances[m_entries[std::min(i + 4, count - 1)].instance]);
        const Affine& ahead = *instances[m_entries[std::min(i + 2, count - 1)].instance].placement;
        hwy::Prefetch(&ahead[0].x);
        hwy::Prefetch(&ahead[2].x);
        hwy::Prefetch(&ahead[3].z);
        const DrawList::Entry& entry = m_entries[i];
        if (isFlagged(pass.outlined, instances[entry.instance].node) != outlined)
            continue;
        openWaiting(entry.depth);
        const PixelRect rect = entry.rect & m_tile.rect;
        if (mayShow(m_tile, rect, entry.depth))
            enter(pass, entry, rect);
    }
    openWaiting(0);
    resolvePending(m_tile);
}

void Traversal::drawBlended() {
    m_waiting.swap(m_blended);
    std::make_heap(m_waiting.begin(), m_waiting.end());
    openWaiting(0);
    resolvePending(m_tile);
}

void Traversal::enter(const Pass& pass, const DrawList::Entry& entry, const PixelRect& rect) {
    const View& view = *m_tile.view;
    const Instance& instance = pass.stage->instances()[entry.instance];
    const Model& model = pass.stage->model(instance);
    const glm::mat4 clip = view.clipMatrix(*instance.placement, model.pivot);
    const glm::mat3 axes = scaledToUnit(*instance.placement);
    for (std::size_t i = 0; i < model.parts.size(); ++i) {
        const Part& part = model.parts[i];
        const ClusterTree* tree = &part.exact;
        const bool isWhole = model.parts.size() == 1;
        if (pass.useDrafts && !part.drafts.empty()) {
            tree = &draftFor(part, isWhole && isWellInside(entry.rect, view.rect())
                                       ? float(entry.rect.width() * entry.rect.height())
                                       : view.footprint(clip, part.exact.nodes.back().bounds, rect, 0).area);
        }
        const float pull = pass.pull + (part.look.hasFaces ? 0 : strokeReach);
        const auto draw = std::uint32_t(m_tile.draws.size());
        Draw& added = m_tile.draws.emplace_back();
        added.clip = pull != 0 ? view.pulled(clip, pull) : clip;
        added.axes = axes;
        added.instance = &instance;
        added.model = &model;
        added.primitive = part.primitive;
        added.tree = tree;
        added.surface = &pass.stage->surface(instance, i);
        added.mirrored = isMirrored(*instance.placement);
        added.outlined = isFlagged(pass.outlined, instance.node);
        const std::optional<Visit> root = isWhole
                                              ? Visit{rect, entry.depth, draw, tree->root(), entry.needsClipping != 0}
                                              : visitOf(draw, tree->root());
        if (!root) {
            m_tile.draws.pop_back();
            continue;
        }
        m_drewDrafts |= tree != &part.exact;
        if (added.surface->shader->coverage == Shader::Coverage::Blended) {
            m_blended.push_back(*root);
        } else if (isWhole) {
            open(*root);
        } else {
            m_waiting.push_back(*root);
            std::push_heap(m_waiting.begin(), m_waiting.end());
        }
    }
}

std::optional<Traversal::Visit> Traversal::visitOf(std::uint32_t draw, std::uint32_t node) const {
    const Draw& owner = m_tile.draws[draw];
    const float margin = owner.primitive->topology == Topology::Triangles ? 0 : strokeReach;
    const Footprint seen = m_tile.view->footprint(owner.clip, owner.tree->nodes[node].bounds, m_tile.rect, margin);
    if (seen.rect.empty())
        return std::nullopt;
    return Visit{seen.rect, seen.depth, draw, node, seen.needsClipping};
}

/// Draws a node's clusters at once, or lets its other children wait their turn.
void Traversal::open(const Visit& visit) {
    const ClusterTree& tree = *m_tile.draws[visit.draw].tree;
    if (tree.isCluster(visit.node))
        return drawCluster(visit);
    const ClusterTree::Node& node = tree.nodes[visit.node];
    std::array<Visit, ClusterTree::fanOut> clusters;
    std::size_t count = 0;
    for (std::uint32_t child = node.firstChild; child < node.firstChild + node.childCount; ++child) {
        const std::optional<Visit> next = visitOf(visit.draw, child);
        if (next && tree.isCluster(child)) {
            std::size_t place = count++;
            for (; place > 0 && clusters[place - 1] < *next; --place)
                clusters[place] = clusters[place - 1];
            clusters[place] = *next;
        } else if (next) {
            m_waiting.push_back(*next);
            std::push_heap(m_waiting.begin(), m_waiting.end());
        }
    }
    drawClusters(std::span(clusters).first(count));
}

/// They are of one draw, nearest first.
void Traversal::drawClusters(std::span<Visit> visits) {
    const auto isHidden = [&](const Visit& visit) { return !mayShow(m_tile, visit.rect, visit.depth); };
    visits = {visits.begin(), std::remove_if(visits.begin(), visits.end(), isHidden)};
    if (visits.empty())
        return;
    const Draw& draw = m_tile.draws[visits[0].draw];
    const std::vector<Cluster>& clusters = draw.tree->clustering->clusters;
    for (const Visit& visit : visits)
        prefetchLists(clusters[visit.node]);
    for (std::size_t i = 0; i < visits.size(); ++i) {
        if (i + 1 < visits.size())
            prefetchPositions(clusters[visits[i + 1].node], *draw.primitive);
        drawCluster(visits[i]);
    }
}

void Traversal::openWaiting(float nearerThan) {
    while (!m_waiting.empty() && m_waiting.front().depth >= nearerThan) {
        std::pop_heap(m_waiting.begin(), m_waiting.end());
        const Visit visit = m_waiting.back();
        m_waiting.pop_back();
        if (mayShow(m_tile, visit.rect, visit.depth))
            open(visit);
    }
}

void Traversal::drawCluster(const Visit& visit) {
    const Draw& draw = m_tile.draws[visit.draw];
    if (m_tile.runs.empty() || m_tile.runs.back().draw != visit.draw) {
        resolvePending(m_tile);
        m_tile.opaque = draw.surface->shader->coverage == Shader::Coverage::Opaque;
        m_tile.runs.push_back({visit.draw, m_tile.entryCount});
    }
    m_tile.makeRoomForCluster();
    if (draw.primitive->topology == Topology::Triangles)
        drawTriangles(m_tile, draw.tree->clustering->clusters[visit.node], visit.needsClipping);
    else
        drawStrokes(m_tile, draw.tree->clustering->clusters[visit.node], visit.needsClipping);
}

} // namespace cgscene::raster
