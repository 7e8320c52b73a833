#include "materials.h"
#include "scene/hierarchy.h"
#include "shapes.h"
#include "takes.h"
#include "worker/common/geometry.h"
#include "worker/common/placement.h"
#include "worker/readers.h"

#include <bit>

namespace cgscene::fbx {
namespace {

Lens lensOf(const Object& camera) {
    const Properties& properties = camera.properties;
    const double filmWidth = properties.number("FilmWidth", 0.816), filmHeight = properties.number("FilmHeight", 0.612);
    Lens lens{.name = camera.name, .orthographic = properties.number("CameraProjectionType", 0) == 1};
    lens.aspect = properties.findOwn("AspectWidth")
                      ? properties.number("AspectWidth", 0) / properties.number("AspectHeight", 1)
                      : filmWidth / filmHeight;
    const auto fromWidth = [&](double tangent) { return 2 * std::atan(tangent / lens.aspect); };
    const double angle = glm::radians(properties.number("FieldOfView", 25.115));
    const double mode = properties.number("ApertureMode", 2); // Both angles, horizontal, vertical, or focal length.
    if (mode == 0)
        lens.fovY = glm::radians(properties.number("FieldOfViewY", 40));
    else if (mode == 3)
        lens.fovY = fromWidth(filmWidth * 25.4 / 2 / properties.number("FocalLength", 35));
    else
        lens.fovY = mode == 1 ? fromWidth(std::tan(angle / 2)) : angle;
    lens.nearDistance = properties.number("NearPlane", 10);
    lens.farDistance = properties.number("FarPlane", 4000);
    return lens;
}

Light lightOf(const Object& source) {
    const Properties& properties = source.properties;
    const double type = properties.number("LightType", 0);
    const auto halfAngle = [&](std::string_view name, double otherwise) {
        return glm::radians(properties.number(name, otherwise)) / 2;
    };
    return {.name = source.name,
            .kind = type == 1   ? Light::Kind::Directional
                    : type == 2 ? Light::Kind::Spot
                                : Light::Kind::Point,
            .color = properties.vector("Color", glm::dvec3(1)),
            .intensity = properties.number("Intensity", 100) / 100,
            .range = properties.number("EnableFarAttenuation", 0) != 0 ? properties.number("FarAttenuationEnd", 0) : 0,
            .innerAngle = halfAngle("InnerAngle", 0),
            .outerAngle = halfAngle("OuterAngle", 45)};
}

/// Takes the file's right, up and front to +X, +Y and +Z.
glm::dmat3 axesOf(const Properties& settings) {
    glm::dmat3 axes(0);
    const std::array<std::string, 3> names{"CoordAxis", "UpAxis", "FrontAxis"};
    for (int row = 0; row < 3; ++row) {
        const double axis = settings.number(names[row], row);
        if (axis >= 0 && axis < 3)
            axes[int(axis)][row] = settings.number(names[row] + "Sign", 1) < 0 ? -1 : 1;
    }
    return axes;
}

/// Whether a node that is connected to this property of a constraint is moved by it, and not merely followed.
bool isConstrained(std::string_view property) {
    return property.starts_with("Constrained ") || property == "First Joint";
}

class Reader {
public:
    explicit Reader(worker::Job& job)
        : m_job(job), m_document(job.bytes, job.diagnostics), m_materials(m_document, m_scene, job) {}

    Scene read() {
        m_job.progress.reach(0.1);
        readNodes();
        for (const Object* model : m_document.models())
            findShapes(*model);
        worker::forEachShape(m_job, m_shapes.size(),
                             [&](std::size_t shape) { m_shapes[shape] = readShape(*m_shapes[shape].geometry, m_job); });
        for (const Object* model : m_document.models())
            placeMesh(*model);
        readTakes(m_scene, m_document, m_rigs, m_morphs, m_job);
        readLensesAndLights();
        warnOfConstraints();

        glm::dmat3 axes = axesOf(m_document.settings());
        if (isSingular(Affine(axes))) {
            m_job.warn(Code::IgnoredData, tr("The file's axes contradict each other, so it is taken as +Y up."));
            axes = glm::dmat3(1);
        }
        worker::convertSpace(m_scene, m_job, metresPerUnit(), axes);
        return std::move(m_scene);
    }

private:
    double metresPerUnit() const { return m_document.settings().number("UnitScaleFactor", 1) / 100; }

    void readNodes() {
        for (const Object* model : m_document.models()) {
            m_scene.addNode(model->name, m_document.parents()[model->node]);
            m_rigs.emplace_back(model->properties);
            if (std::string properties = userProperties(*model); !properties.empty())
                m_scene.attachments.edit()[model->node].properties = std::move(properties);
        }
        std::vector<InheritedScale> scales(m_rigs.size());
        for (const int node : ChildLists(m_document.parents()).subtree(-1)) {
            const int parent = m_scene.parents[node];
            const InheritedScale above = parent < 0 ? InheritedScale() : scales[parent];
            m_scene.locals.edit()[node] = m_rigs[node].local(m_rigs[node].rest(), above);
            scales[node] = m_rigs[node].scaleBelow(m_rigs[node].rest()[2], above);
        }
    }

    void findShapes(const Object& model) {
        for (const Object* geometry : model.sourcesOf("Geometry")) {
            const bool drawable = geometry->subtype == "Mesh" || geometry->subtype == "Line";
            if (!drawable || m_shapesOfNodes.contains(model.node)) {
                m_job.warn(Code::IgnoredData,
                           drawable ? tr("Only the first mesh of {} is read.", m_scene.nodeLabel(model.node))
                                    : tr("The {} of {} is left out. Convert it to polygons before exporting.",
                                         geometry->subtype, m_scene.nodeLabel(model.node)),
                           {model.node});
                continue;
            }
            const auto [entry, isNew] = m_shapesOfGeometries.try_emplace(geometry, m_shapes.size());
            if (isNew)
                m_shapes.push_back({geometry});
            m_shapesOfNodes[model.node] = entry->second;
        }
    }

    std::vector<int> materialsOf(const Object& model, const Shape& shape) {
        const std::vector<const Object*> slots = model.sourcesOf("Material");
        const bool doubleSided = !model.record->child("Culling").value().bytes.starts_with("CullingOn");
        std::vector<int> materials;
        for (const Primitive& primitive : shape.primitives) {
            const bool isFilled = primitive.material >= 0 && primitive.material < std::ssize(slots);
            materials.push_back(
                isFilled ? m_materials.materialFor(*slots[primitive.material], *shape.geometry, doubleSided) : -1);
        }
        return materials;
    }

    int addMesh(const Shape& shape, const std::vector<int>& materials, const Affine& geometric) {
        MeshData data{.name = shape.geometry->name, .properties = userProperties(*shape.geometry)};
        for (std::size_t i = 0; i < materials.size(); ++i) {
            const Primitive& primitive = shape.primitives[i];
            data.primitives.push_back(geometric == Affine(1) ? primitive : transformed(primitive, geometric));
            data.primitives.back().material = materials[i];
        }
        for (const Object* channel : shape.morphChannels) {
            const double percent = channel->record->child("DeformPercent").value().real;
            data.weights.push_back(channel->properties.number("DeformPercent", percent) / 100);
            data.targetNames.push_back(channel->name);
        }
        return worker::addMesh(m_scene, std::move(data));
    }

    /// Models share a mesh if they agree in geometry, materials and geometric transform.
    void placeMesh(const Object& model) {
        const auto found = m_shapesOfNodes.find(model.node);
        if (found == m_shapesOfNodes.end())
            return;
        const Shape& shape = m_shapes[found->second];
        const Affine geometric = geometricTransform(model.properties);
        const MeshKey key{found->second, materialsOf(model, shape), std::bit_cast<AffineBits>(geometric)};
        const auto [entry, isNew] = m_meshes.try_emplace(key);
        if (isNew)
            entry->second = addMesh(shape, std::get<1>(key), geometric);
        m_scene.meshIndices.edit()[model.node] = entry->second;
        if (entry->second < 0)
            return;
        if (!shape.skin.joints.empty())
            m_scene.attachments.edit()[model.node].skin = append(m_scene.skins, shape.skin);
        if (!shape.morphChannels.empty())
            m_morphs[model.node] = shape.morphChannels;
    }

    /// In FBX a camera looks along +X, and a light along -Y.
    void readLensesAndLights() {
        std::map<int, Affine> frames;
        for (const Object* model : m_document.models()) {
            if (const Object* camera = model->firstSource("NodeAttribute", "Camera")) {
                Lens lens = lensOf(*camera);
                // Blender gives an orthographic view's longer side in metres; Autodesk's zoom of 1 is 30 units wide.
                const double width = camera->properties.number("OrthoZoom", 1) *
                                     (worker::followsBlender(m_document.creator()) ? 1 / metresPerUnit() : 30);
                lens.halfHeight = lens.orthographic ? width / 2 / std::max(lens.aspect, 1.0) : lens.halfHeight;
                m_scene.attachments.edit()[model->node].lens = append(m_scene.lenses, lens);
                frames[model->node] = worker::lookingAlong({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
            } else if (const Object* light = model->firstSource("NodeAttribute", "Light")) {
                m_scene.attachments.edit()[model->node].light = append(m_scene.lights, lightOf(*light));
                frames[model->node] = worker::lookingAlong({0, 0, 0}, {0, -1, 0}, {0, 0, -1});
            }
        }
        worker::aim(m_scene, frames);
    }

    void warnOfConstraints() {
        for (const Object& object : m_document.objects()) {
            const bool isConstraint = object.type == "Constraint" && object.properties.number("Active", 1) != 0;
            for (const auto& [source, property] : object.sources) {
                if (isConstraint && source->node >= 0 && isConstrained(property))
                    m_job.warn(Code::IgnoredData,
                               tr("The constraint \"{}\" on {} is not applied. Bake the animation when you export.",
                                  object.name, m_scene.nodeLabel(source->node)),
                               {source->node});
                else if (object.node >= 0 && source->node >= 0 && property == "LookAtProperty")
                    m_job.warn(Code::IgnoredData,
                               tr("The aim of {} at its target {} is not applied. Bake the animation when you export.",
                                  m_scene.nodeLabel(object.node), m_scene.nodeLabel(source->node)),
                               {object.node, source->node});
            }
        }
    }

    using AffineBits = std::array<std::uint64_t, 12>;
    using MeshKey = std::tuple<int, std::vector<int>, AffineBits>;

    worker::Job& m_job;
    const Document m_document;
    Scene m_scene;
    Materials m_materials;
    std::vector<Rig> m_rigs;
    std::vector<Shape> m_shapes;
    std::map<const Object*, int> m_shapesOfGeometries;
    std::map<int, int> m_shapesOfNodes;
    std::map<MeshKey, int> m_meshes;
    MorphChannels m_morphs;
};

} // namespace
} // namespace cgscene::fbx

cgscene::Scene cgscene::worker::readFbx(Job& job) {
    return fbx::Reader(job).read();
}
