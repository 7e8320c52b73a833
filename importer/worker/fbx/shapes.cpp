#include "shapes.h"

#include "polygons.h"
#include "worker/common/assembler.h"
#include "worker/common/weights.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace cgscene::fbx {
namespace {

/// The points that a cluster or blend shape has values for.
Buffer<std::int32_t> pointsOf(const Record& deformer, std::size_t valueCount, std::size_t pointCount,
                              const Shape& shape) {
    Buffer<std::int32_t> points = deformer.array<std::int32_t>("Indexes");
    if (points.size() != valueCount ||
        std::ranges::any_of(points, [&](std::size_t point) { return point >= pointCount; }))
        worker::failDamagedMesh(shape.geometry->name, tr("its weights or blend shapes do not match its vertices"));
    return points;
}

void readSkin(Shape& shape, Primitive& points, const Object& skin, worker::Job& job) {
    shape.skin.name = skin.name;
    std::map<int, int> jointsOfNodes;
    std::vector<worker::Weight> weights;
    for (const Object* cluster : skin.sourcesOf("Deformer", "Cluster")) {
        const Object* model = cluster->firstSource("Model");
        // Despite its name, this takes the mesh into the joint's frame at the time of binding.
        const Buffer<double> bind = cluster->record->array<double>("Transform");
        if (!model || bind.size() != 16) {
            if (cluster->record->child("Indexes"))
                job.warn(Code::DanglingReference,
                         tr("The mesh \"{}\" has weights for a joint that is not in the file.", shape.geometry->name));
            continue;
        }
        const auto [joint, isNew] = jointsOfNodes.try_emplace(model->node, shape.skin.joints.size());
        if (isNew) {
            shape.skin.joints.push_back(model->node);
            shape.skin.inverseBinds.emplace_back(glm::make_mat4(bind.data()));
        }
        const Buffer<float> shares = cluster->record->array<float>("Weights");
        const Buffer<std::int32_t> pulled = pointsOf(*cluster->record, shares.size(), points.positions.size(), shape);
        for (std::size_t i = 0; i < pulled.size(); ++i)
            weights.push_back({pulled[i], joint->second, shares[i]});
    }
    points.influences = worker::influencesOf(points.positions.size(), shape.skin.joints.size(), std::move(weights));
}

MorphTarget targetOf(const Record& source, std::size_t pointCount, const Shape& shape) {
    const Array<glm::vec3> moves = Array<float>(source.array<float>("Vertices")).as<glm::vec3>();
    const Array<glm::vec3> turns = Array<float>(source.array<float>("Normals")).as<glm::vec3>();
    const Buffer<std::int32_t> moved = pointsOf(source, moves.size(), pointCount, shape);
    const auto spread = [&](const Array<glm::vec3>& offsets) {
        Buffer<glm::vec3> all(pointCount, glm::vec3(0));
        for (std::size_t i = 0; i < std::min(moved.size(), offsets.size()); ++i)
            all[moved[i]] += offsets[i];
        return all;
    };
    const bool turnsNormals = std::ranges::any_of(turns, [](const glm::vec3& turn) { return turn != glm::vec3(0); });
    return {spread(moves), turnsNormals ? spread(turns) : Array<glm::vec3>()};
}

void readMorphs(Shape& shape, Primitive& points, const Object& blend, worker::Job& job) {
    for (const Object* channel : blend.sourcesOf("Deformer", "BlendShapeChannel")) {
        const std::vector<const Object*> steps = channel->sourcesOf("Geometry", "Shape");
        if (steps.empty())
            continue;
        if (steps.size() > 1)
            job.warn(Code::IgnoredData, tr("The in-between shapes of \"{}\" are left out.", channel->name));
        shape.morphChannels.push_back(channel);
        points.targets.push_back(targetOf(*steps.back()->record, points.positions.size(), shape));
    }
}

} // namespace

Shape readShape(const Object& geometry, worker::Job& job) {
    Shape shape{&geometry};
    const auto deform = [&](Primitive& points) {
        if (const Object* skin = geometry.firstSource("Deformer", "Skin"))
            readSkin(shape, points, *skin, job);
        for (const Object* blend : geometry.sourcesOf("Deformer", "BlendShape"))
            readMorphs(shape, points, *blend, job);
    };
    shape.primitives = geometry.subtype == "Line" ? readLines(geometry) : readPolygons(geometry, deform, job);
    return shape;
}

} // namespace cgscene::fbx
