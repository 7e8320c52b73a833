// Times the evaluator and OpenSceneGraph's ComputeBoundsVisitor on one tree, and prints the figures as JSON.
//
//   bench_evaluate NODES SEED
//
// Each node has a mesh and eight children. The visitor finds only the scene's box; the evaluator validates, and keeps
// every world matrix and box.
#include "scene/evaluation.h"
#include "timing.h"

#include <osg/ComputeBoundsVisitor>
#include <osg/Geometry>
#include <osg/MatrixTransform>

#include <random>

using namespace cgscene;

namespace {

Scene randomTree(int nodeCount, int seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution real(-1.0, 1.0);
    const auto vector = [&] { return glm::dvec3{real(random), real(random), real(random)}; };
    Scene scene;
    const Primitive triangle{.indices = {0, 1, 2}, .positions = {{-1, -1, -1}, {1, -1, 1}, {0, 1, 0}}};
    append(scene.meshes, makeMesh({.primitives = {triangle}}));
    for (int node = 0; node < nodeCount; ++node)
        scene.addNode({}, (node + 7) / 8 - 1, 0,
                      Trs{vector() * 10.0, rotationFromDegrees(vector() * 180.0), 1.0 + vector() * 0.2});
    return scene;
}

osg::ref_ptr<osg::Node> toOsg(const Scene& scene) {
    const osg::ref_ptr<osg::Vec3Array> vertices = new osg::Vec3Array;
    for (const glm::vec3& position : scene.meshes[0]->primitives()[0].positions)
        vertices->push_back({position.x, position.y, position.z});
    const osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(vertices);
    geometry->addPrimitiveSet(new osg::DrawArrays(osg::PrimitiveSet::TRIANGLES, 0, 3));
    // Never freed: a shared drawable takes its parents off its list one search at a time.
    auto& nodes = *new std::vector<osg::ref_ptr<osg::MatrixTransform>>;
    for (int node = 0; node < scene.nodeCount(); ++node) {
        const glm::dmat4 local(scene.locals[node].affine());
        nodes.emplace_back(new osg::MatrixTransform(osg::Matrixd(&local[0][0])))->addChild(geometry);
        if (node > 0)
            nodes[scene.parents[node]]->addChild(nodes.back());
    }
    return nodes[0];
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        fmt::print(stderr, "usage: bench_evaluate NODES SEED\n");
        return 2;
    }
    const Scene scene = randomTree(std::stoi(argv[1]), std::stoi(argv[2]));
    const osg::ref_ptr<osg::Node> root = toOsg(scene);
    double peerSize = 0, ourSize = 0;
    const double peer = medianMs(9, [&](int) {
        osg::ComputeBoundsVisitor visitor;
        root->accept(visitor);
        peerSize = 2 * visitor.getBoundingBox().radius();
    });
    const double ours = medianMs(9, [&](int) { ourSize = glm::length(evaluate(scene)->sceneBox().size()); });
    if (std::abs(peerSize - ourSize) > 1e-4 * ourSize) {
        fmt::print(stderr, "The boxes differ: diagonals of {} and {}.\n", peerSize, ourSize);
        return 1;
    }
    fmt::print("{{\"peer_ms\": {:.2f}, \"ms\": {:.2f}}}\n", peer, ours);
}
