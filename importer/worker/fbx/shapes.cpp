#include "shapes.h"

#include "worker/assimp/import.h"
#include "worker/assimp/primitives.h"
#include "worker/common/geometry.h"

#include <glm/gtc/type_ptr.hpp>

namespace cgscene::fbx {
namespace {

void readSkin(Shape& shape, const Object& skin, worker::Job& job) {
    shape.skin.name = skin.name;
    std::map<int, int> jointsOfNodes;
    for (const Object* cluster : skin.sourcesOf("Deformer", "Cluster")) {
        const Object* model = cluster->firstSource("Model");
        // Despite its name, this takes the mesh into the joint's frame at the time of binding.
        const Buffer<double> bind = cluster->record->child("Transform").value().elements<double>();
        if (!model || bind.size() != 16) {
            if (cluster->record->child("Indexes"))
                job.warn(Code::DanglingReference,
                         tr("The mesh \"{}\" has weights for a joint that is not in the file.", shape.geometry->name));
            continue;
        }
        const auto [entry, isNew] = jointsOfNodes.try_emplace(model->node, shape.skin.joints.size());
        if (isNew) {
            shape.skin.joints.push_back(model->node);
            shape.skin.inverseBinds.emplace_back(glm::make_mat4(bind.data()));
        }
        shape.clusters.push_back(cluster);
        shape.jointsOfClusters.push_back(entry->second);
    }
}

std::size_t sizeOf(const Shape& shape) {
    const Record& geometry = *shape.geometry->record;
    const std::size_t values = geometry.child("PolygonVertexIndex").value().count + std::size_t(1);
    return values * 16 * (1 + shape.morphChannels.size());
}

} // namespace

Shape shapeOf(const Object& geometry, worker::Job& job) {
    Shape shape{&geometry};
    if (geometry.subtype != "Mesh")
        return shape;
    if (const Object* skin = geometry.firstSource("Deformer", "Skin"))
        readSkin(shape, *skin, job);
    for (const Object* blend : geometry.sourcesOf("Deformer", "BlendShape")) {
        for (const Object* channel : blend->sourcesOf("Deformer", "BlendShapeChannel")) {
            const std::size_t steps = channel->sourcesOf("Geometry", "Shape").size();
            if (steps > 0)
                shape.morphChannels.push_back(channel);
            if (steps > 1)
                job.warn(Code::IgnoredData, tr("The in-between shapes of \"{}\" are left out.", channel->name));
        }
    }
    return shape;
}

std::vector<const Record*> uvLayersOf(const Object& geometry) {
    std::vector<const Record*> layers;
    for (const Record& layer : geometry.record->children) {
        if (layer.name == "LayerElementUV" && layer.child("UV").value().count > 0 &&
            layers.size() < AI_MAX_NUMBER_OF_TEXTURECOORDS)
            layers.push_back(&layer);
    }
    return layers;
}

void decodeShapes(std::vector<Shape>& shapes, worker::Job& job) {
    worker::Catalogue catalogue{"fbx"};
    for (const Shape& shape : shapes)
        catalogue.sizes.push_back(sizeOf(shape));
    catalogue.label = [&](int shape) { return tr("\"{}\"", shapes[shape].geometry->name); };
    catalogue.write = [&](int begin, int end) {
        return writeCatalogue(std::span(shapes).subspan(begin, end - begin), begin, job);
    };
    catalogue.take = [&](int index, const aiScene& scene, std::span<const aiMesh* const> meshes) {
        Shape& shape = shapes[index];
        for (const aiMesh* mesh : meshes) {
            worker::Binding binding{{}, int(shape.skin.joints.size())};
            for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones))
                binding.jointsOfBones.push_back(shape.jointsOfClusters.at(std::atoi(bone->mName.C_Str())));
            const int slot = shape.geometry->subtype == "Mesh" ? worker::materialNumber(scene, *mesh) : 0;
            for (const Primitive& primitive : worker::primitivesOf(*mesh, slot, binding))
                shape.primitives.push_back(worker::compacted(primitive));
        }
        std::ranges::stable_sort(shape.primitives, {}, &Primitive::material);
    };
    worker::decodeCatalogue(job, catalogue);
}

} // namespace cgscene::fbx
