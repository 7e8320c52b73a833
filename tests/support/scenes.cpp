#include "scenes.h"

#include <QTest>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <numeric>

namespace cgscene::test {
namespace {

glm::dmat4 naiveWorld(const Scene& scene, int node) {
    glm::dmat4 world(1);
    for (; node >= 0; node = scene.parents[node]) {
        const Transform& local = scene.locals[node];
        const Trs parts = local.parts();
        world = (local.givenMatrix()
                     ? *local.givenMatrix()
                     : glm::translate(glm::dmat4(1), parts.translation) *
                           glm::mat4_cast(glm::normalize(parts.rotation)) * glm::scale(glm::dmat4(1), parts.scale)) *
                world;
    }
    return world;
}

struct NaiveBoxes {
    Box instance, tight;
};

NaiveBoxes naiveBoxes(const Drawing& drawn) {
    NaiveBoxes boxes;
    for (const Affine& placement : drawn.placements) {
        Box local;
        for (const Primitive& primitive : drawn.mesh->primitives()) {
            for (const std::uint32_t vertex : primitive.indices) {
                local.add(primitive.positions[vertex]);
                boxes.tight.add(placement * glm::dvec4(primitive.positions[vertex], 1));
            }
        }
        for (int corner = 0; corner < 8 && !local.empty(); ++corner)
            boxes.instance.add(placement * glm::dvec4(local.corner(corner), 1));
    }
    return boxes;
}

double slackFor(const Box& box) {
    return box.empty() ? 0 : 1e-11 * (1 + glm::length(box.min) + glm::length(box.max));
}

} // namespace

MeshPtr cube(int material) {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    std::vector<std::uint32_t> indices;
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 axes(1);
        const glm::vec3 normal = axes[face % 3] * (face < 3 ? 1.0F : -1.0F), u = axes[(face + 1) % 3],
                        v = glm::cross(normal, u);
        for (const glm::vec2 corner : {glm::vec2(-1, -1), glm::vec2(1, -1), glm::vec2(1, 1), glm::vec2(-1, 1)}) {
            positions.push_back(normal + corner.x * u + corner.y * v);
            normals.push_back(normal);
            uvs.emplace_back(0.5F + corner.x / 2, 0.5F - corner.y / 2);
        }
        for (const int corner : {0, 1, 2, 0, 2, 3})
            indices.push_back(4 * face + corner);
    }
    const Primitive primitive{.material = material,
                              .indices = std::move(indices),
                              .positions = std::move(positions),
                              .normals = std::move(normals),
                              .uvs = {std::move(uvs)}};
    return makeMesh({"cube", {primitive}});
}

Scene randomForest(std::mt19937& random, int nodeCount) {
    const auto real = [&](double least, double most) { return std::uniform_real_distribution(least, most)(random); };
    const auto vector = [&](double least, double most) {
        return glm::dvec3{real(least, most), real(least, most), real(least, most)};
    };
    Scene scene{.meshes = std::vector{cube()}};
    for (int node = 0; node < nodeCount; ++node) {
        Trs parts{vector(-5, 5), rotationFromDegrees(vector(-180, 180)), vector(0.5, 1.5)};
        parts.scale.y *= random() % 8 == 0 ? -1 : 1;
        scene.addNode("node" + std::to_string(node), -1, random() % 3 == 0 ? -1 : 0, parts);
        scene.origins.edit()[node] = node;
    }
    std::vector<int> order(nodeCount);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    for (int i = 1; i < nodeCount; ++i)
        scene.parents.edit()[order[i]] = random() % 8 == 0 ? -1 : order[random() % i];
    return scene;
}

QString checkInvariants(const Evaluation& evaluation) {
    const Scene& scene = evaluation.scene();
    const int count = scene.nodeCount();
    for (const int size : {scene.names.size(), scene.meshIndices.size(), scene.locals.size(), scene.origins.size(),
                           int(evaluation.order().size())}) {
        if (size != count)
            return "The columns differ in length.";
    }
    std::vector<bool> seen(count);
    std::vector<Box> subtrees(count);
    Box all, tight;
    for (const int node : evaluation.order()) {
        const auto fault = [&](const char* what) { return QString("Node %1: wrong %2.").arg(node).arg(what); };
        if (seen[node] || (scene.parents[node] >= 0 && !seen[scene.parents[node]]))
            return fault("place in the order");
        seen[node] = true;
        const Affine world(naiveWorld(scene, node));
        for (int column = 0; column < 4; ++column) {
            if (!near(world[column], evaluation.world(node)[column],
                      slackFor(transformBox(world, {glm::dvec3(-1), glm::dvec3(1)}))))
                return fault("world matrix");
        }
        const NaiveBoxes boxes = naiveBoxes(evaluation.drawing(node));
        if (!near(boxes.instance, evaluation.instanceBox(node), slackFor(boxes.instance)))
            return fault("instance box");
        if (!near(boxes.tight, evaluation.tightBox(node), slackFor(boxes.instance)))
            return fault("tight box");
        for (int above = node; above >= 0; above = scene.parents[above])
            subtrees[above].add(boxes.instance);
        all.add(boxes.instance);
        tight.add(boxes.tight);
    }
    for (int node = 0; node < count; ++node) {
        if (!near(subtrees[node], evaluation.subtreeBox(node), slackFor(all)))
            return QString("Node %1: wrong subtree box.").arg(node);
    }
    return near(all, evaluation.sceneBox(), slackFor(all)) && near(tight, evaluation.tightSceneBox(), slackFor(all))
               ? ""
               : "Wrong scene box.";
}

Imported load(const Path& path, const ImportOptions& options) {
    Imported imported = importScene(path, options);
    if (const QString fault = imported.evaluation ? checkInvariants(*imported.evaluation) : QString(); !fault.isEmpty())
        QTest::qFail(qPrintable(path.c_str() + (": " + fault)), __FILE__, __LINE__);
    return imported;
}

QByteArray describe(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics)
        text += fmt::format("{}: {}\n", codeName(diagnostic.code), diagnostic.message);
    return QByteArray::fromStdString(text);
}

const Diagnostic* find(const Diagnostics& diagnostics, Code code) {
    const auto found = std::ranges::find(diagnostics, code, &Diagnostic::code);
    return found == diagnostics.end() ? nullptr : &*found;
}

bool near(const glm::dvec3& a, const glm::dvec3& b, double tolerance) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), glm::dvec3(tolerance)));
}

bool near(const Box& a, const Box& b, double tolerance) {
    return a.empty() || b.empty() ? a.empty() == b.empty()
                                  : near(a.min, b.min, tolerance) && near(a.max, b.max, tolerance);
}

} // namespace cgscene::test
