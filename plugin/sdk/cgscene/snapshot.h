// A valid scene with its place in the world. To take over what it draws:
//
//     for (int node = 0; node < snapshot->nodeCount(); ++node) {
//         for (const cgscene::sdk::Matrix& placement : snapshot->placements(node))
//             addObject(snapshot->node(node).name, snapshot->drawnMesh(node), placement);
//     }
#pragma once

#include "scene.h"

#include <array>
#include <memory>
#include <optional>

namespace cgscene::sdk {

/// Aligned with the world's axes.
struct Box {
    std::array<double, 3> min{};
    std::array<double, 3> max{};
};

class Snapshot;
using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// It never changes, may outlive its document, and may be read from any thread. A document's shows the rest pose. An
/// index that is out of range gives a default value, and there is no box where there is no geometry.
class Snapshot {
public:
    virtual ~Snapshot() = default;

    virtual int nodeCount() const = 0;
    virtual Node node(int node) const = 0;
    virtual Matrix world(int node) const = 0;
    /// Around the transformed corners of the local box of the node's mesh.
    virtual std::optional<Box> instanceBox(int node) const = 0;
    /// Around the instance boxes of the node and of all below it.
    virtual std::optional<Box> subtreeBox(int node) const = 0;
    /// Around the vertices that the node draws. Costs a pass over them.
    virtual std::optional<Box> tightBox(int node) const = 0;

    /// The node's mesh with skin and morph weights applied. Nodes that draw the same share one copy.
    virtual Mesh drawnMesh(int node) const = 0;
    /// Where that is drawn: usually at `world` alone, nowhere for a group, and many times with GPU instancing.
    virtual QList<Matrix> placements(int node) const = 0;
    virtual std::optional<Camera> camera(int node) const = 0;
    virtual std::optional<Light> light(int node) const = 0;

    /// The scene at a moment of one of its clips. Null if there is no such clip, or the pose is not valid.
    virtual SnapshotPtr posed(int clip, double seconds) const = 0;
    /// A copy of all nodes and resources, with each shared mesh once. `Document::setScene` takes it back.
    virtual Scene toScene() const = 0;
};

} // namespace cgscene::sdk
