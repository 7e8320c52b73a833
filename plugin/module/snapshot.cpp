#include "snapshot.h"

#include "scene/pose.h"
#include "tosdk.h"
#include "widgets/task.h"

#include <mutex>
#include <unordered_map>

namespace cgscene {
namespace {

class EvaluationSnapshot : public sdk::Snapshot {
public:
    explicit EvaluationSnapshot(EvaluationPtr evaluation) : m_evaluation(std::move(evaluation)) {}

    int nodeCount() const override { return m_evaluation->nodeCount(); }
    sdk::Node node(int node) const override { return has(node) ? toSdk(scene(), node) : sdk::Node(); }
    sdk::Matrix world(int node) const override { return has(node) ? toSdk(m_evaluation->world(node)) : sdk::Matrix(); }

    std::optional<sdk::Box> instanceBox(int node) const override {
        return toSdk(has(node) ? m_evaluation->instanceBox(node) : Box());
    }

    std::optional<sdk::Box> subtreeBox(int node) const override {
        return toSdk(has(node) ? m_evaluation->subtreeBox(node) : Box());
    }

    std::optional<sdk::Box> tightBox(int node) const override {
        Box box;
        if (has(node))
            inArena([&] { box = m_evaluation->tightBox(node); });
        return toSdk(box);
    }

    sdk::Mesh drawnMesh(int node) const override {
        if (!has(node) || scene().meshIndices[node] < 0)
            return {};
        const MeshPtr& mesh = m_evaluation->drawing(node).mesh;
        // A copy is kept only for the next node, so a scan is not held twice.
        return isReused(scene().meshIndices[node]) ? sharedCopy(mesh) : toSdk(mesh);
    }

    QList<sdk::Matrix> placements(int node) const override {
        return has(node) ? listToSdk<sdk::Matrix>(m_evaluation->drawing(node).placements) : QList<sdk::Matrix>();
    }

    std::optional<sdk::Camera> camera(int node) const override {
        const int lens = scene().attachmentsOf(node).lens;
        return lens < 0 ? std::nullopt : std::optional(toSdk(scene().lenses[lens]));
    }

    std::optional<sdk::Light> light(int node) const override {
        const int light = scene().attachmentsOf(node).light;
        return light < 0 ? std::nullopt : std::optional(toSdk(scene().lights[light]));
    }

    sdk::SnapshotPtr posed(int clip, double seconds) const override {
        EvaluationPtr result;
        Diagnostics faults;
        if (clip >= 0 && clip < scene().animations.size())
            inArena([&] { result = evaluate(cgscene::posed(scene(), seconds, {&clip, 1}), faults); });
        return makeSnapshot(std::move(result));
    }

    sdk::Scene toScene() const override {
        sdk::Scene result;
        inArena([&] { result = toSdk(scene()); });
        return result;
    }

private:
    const Scene& scene() const { return m_evaluation->scene(); }
    bool has(int node) const { return node >= 0 && node < nodeCount(); }

    bool isReused(int mesh) const {
        const std::lock_guard lock(m_mutex);
        if (m_meshUses.empty()) {
            m_meshUses.resize(scene().meshes.size() + 1);
            for (const int used : scene().meshIndices)
                ++m_meshUses[used + 1];
        }
        return m_meshUses[mesh + 1] > 1;
    }

    /// Qt's lists are shared, so a forest of one tree costs its host one tree.
    sdk::Mesh sharedCopy(const MeshPtr& mesh) const {
        const std::lock_guard lock(m_mutex);
        const auto known = m_copies.find(mesh.get());
        return known != m_copies.end() ? known->second : m_copies.emplace(mesh.get(), toSdk(mesh)).first->second;
    }

    EvaluationPtr m_evaluation;
    mutable std::mutex m_mutex;
    mutable std::vector<int> m_meshUses; ///< From mesh -1.
    mutable std::unordered_map<const Mesh*, sdk::Mesh> m_copies;
};

} // namespace

sdk::SnapshotPtr makeSnapshot(EvaluationPtr evaluation) {
    return evaluation ? std::make_shared<EvaluationSnapshot>(std::move(evaluation)) : nullptr;
}

} // namespace cgscene
