#include "dracodata.h"
#include "readers.h"
#include "scene/parallel.h"
#include "schema.h"

namespace cgscene::gltf {
namespace {

/// The vertex attributes of a primitive, whether they lie in accessors or in Draco data.
class Attributes {
public:
    Attributes(const Json& primitive, const Accessors& accessors)
        : m_json(primitive["attributes"]), m_accessors(accessors) {
        if (const Json extension = primitive.extension(dracoExtension))
            m_draco = decodeDraco(extension, m_json, accessors);
    }

    const std::optional<DracoData>& draco() const { return m_draco; }
    bool has(std::string_view name) const { return bool(m_json[name]); }

    template <class Vector, class Scalar = float>
    Array<Vector> read(std::string_view name) const {
        if (const Elements* elements = compressed(name))
            return asVectors<Vector>(unpack<Scalar>(*elements, m_accessors.buffers()), elements->width, name);
        return readVectors<Vector, Scalar>(m_accessors, m_json[name]);
    }

    Array<glm::vec4> colors() const {
        constexpr std::string_view name = "COLOR_0";
        if (!has(name) ||
            (compressed(name) ? *compressed(name) : m_accessors.elements(m_json[name].index())).width == 4)
            return read<glm::vec4>(name);
        const Array<glm::vec3> rgb = read<glm::vec3>(name);
        m_accessors.buffers().spend(std::ssize(rgb) * std::int64_t(sizeof(glm::vec4)));
        Buffer<glm::vec4> rgba(rgb.size());
        for (std::size_t i = 0; i < rgb.size(); ++i)
            rgba[i] = {rgb[i], 1};
        return rgba;
    }

private:
    const Elements* compressed(std::string_view name) const {
        return m_draco && m_draco->attributes.contains(name) ? &m_draco->attributes.at(name) : nullptr;
    }

    Json m_json;
    const Accessors& m_accessors;
    std::optional<DracoData> m_draco;
};

/// Strips, fans and loops as plain lists.
Array<std::uint32_t> asList(const Array<std::uint32_t>& indices, int mode) {
    Buffer<std::uint32_t> list;
    const std::size_t count = indices.size();
    if (mode == LineStrip || mode == LineLoop) {
        for (std::size_t i = 0; count > 1 && i + (mode == LineStrip) < count; ++i)
            list.insert(list.end(), {indices[i], indices[(i + 1) % count]});
    } else if (mode == TriangleStrip) {
        for (std::size_t i = 0; i + 2 < count; ++i)
            list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
    } else if (mode == TriangleFan) {
        for (std::size_t i = 0; i + 2 < count; ++i)
            list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
    } else {
        return indices;
    }
    return list;
}

/// What is odd about a mesh, but does not stop it from being drawn.
struct Oddities {
    bool staleBounds = false;
    bool leftOverIndices = false;
    bool noPositions = false;
};

Primitive readPrimitive(const Json& json, const Accessors& accessors, Oddities& oddities) {
    const Attributes attributes(json, accessors);
    Primitive primitive;
    if (!attributes.has("POSITION")) {
        oddities.noPositions = true;
        return primitive;
    }
    primitive.material = json["material"].index();
    primitive.positions = attributes.read<glm::vec3>("POSITION");
    primitive.normals = attributes.read<glm::vec3>("NORMAL");
    primitive.tangents = attributes.read<glm::vec4>("TANGENT");
    primitive.colors = attributes.colors();
    for (int set = 0; attributes.has("TEXCOORD_" + std::to_string(set)); ++set)
        primitive.uvs.push_back(attributes.read<glm::vec2>("TEXCOORD_" + std::to_string(set)));
    for (int set = 0; attributes.has("JOINTS_" + std::to_string(set)); ++set)
        primitive.influences.push_back({attributes.read<glm::u16vec4, std::uint16_t>("JOINTS_" + std::to_string(set)),
                                        attributes.read<glm::vec4>("WEIGHTS_" + std::to_string(set))});
    for (const Json& target : json["targets"].items())
        primitive.targets.push_back({readVectors<glm::vec3>(accessors, target["POSITION"]),
                                     readVectors<glm::vec3>(accessors, target["NORMAL"])});

    const std::int64_t mode = json["mode"].size(Triangles);
    if (mode > TriangleFan)
        fail(Code::Malformed, tr("There is no primitive mode {}.", mode));
    primitive.topology = mode == Points ? Topology::Points : mode < Triangles ? Topology::Lines : Topology::Triangles;
    if (attributes.draco() && mode >= Triangles) {
        primitive.indices = attributes.draco()->triangles;
    } else {
        const Json indices = json["indices"];
        primitive.indices = asList(indices ? readVectors<std::uint32_t, std::uint32_t>(accessors, indices)
                                           : sequentialIndices(primitive.positions.size()),
                                   int(mode));
    }
    // Primitives may share one index accessor, but each has to be checked and drawn.
    accessors.buffers().spend(std::ssize(primitive.indices));
    if (const std::size_t leftOver = primitive.indices.size() % std::size_t(primitive.topology)) {
        oddities.leftOverIndices = true;
        primitive.indices = primitive.indices.slice(0, primitive.indices.size() - leftOver);
    }
    return primitive;
}

bool hasStaleBounds(const Mesh& mesh, const std::vector<Json>& primitives, const Accessors& accessors) {
    Box declared;
    for (const Json& primitive : primitives) {
        const int index = primitive["attributes"]["POSITION"].index();
        if (index < 0 || accessors.elements(index).normalized || !accessors.json(index)["min"] ||
            !accessors.json(index)["max"])
            return false;
        declared.add(
            {accessors.json(index)["min"].vector(glm::dvec3()), accessors.json(index)["max"].vector(glm::dvec3())});
    }
    const Box& box = mesh.localBox();
    const double slack = 0.01 * glm::length(box.size()) + 1e-5 * (1 + glm::length(box.center()));
    return !box.empty() &&
           glm::any(glm::lessThan(box.min, declared.min - slack) || glm::greaterThan(box.max, declared.max + slack));
}

MeshPtr readMesh(const Json& json, const Accessors& accessors, Oddities& oddities) {
    const Json extras = json["extras"];
    MeshData data{.name = std::string(json["name"].text()),
                  .weights = json["weights"].floats(),
                  .properties = extras.serialized()};
    if (extras.isObject() && extras["targetNames"].isArray()) {
        for (const Json& name : extras["targetNames"].items())
            data.targetNames.emplace_back(name.isText() ? name.text() : "");
        if (extras.members().size() == 1)
            data.properties.clear();
    }
    const std::vector<Json> primitives = json["primitives"].items();
    for (const Json& primitive : primitives)
        data.primitives.push_back(readPrimitive(primitive, accessors, oddities));
    MeshPtr mesh = makeMesh(std::move(data));
    oddities.staleBounds = hasStaleBounds(*mesh, primitives, accessors);
    return mesh;
}

} // namespace

void readMeshes(const Json& root, const Accessors& accessors, ReadContext& context, Scene& scene) {
    const std::vector<Json> items = root["meshes"].items();
    std::vector<MeshPtr> meshes(items.size());
    std::vector<Oddities> oddities(items.size());
    parallelFor(items.size(), 1, [&](int begin, int end) {
        context.progress.throwIfCancelled();
        for (int i = begin; i < end; ++i)
            meshes[i] = within("mesh", i, items[i], [&] { return readMesh(items[i], accessors, oddities[i]); });
    });
    for (int i = 0; i < int(meshes.size()); ++i) {
        const auto name = [&] { return label(tr("mesh"), i, meshes[i]->name()); };
        if (oddities[i].staleBounds)
            context.warn(Code::StaleBounds,
                         tr("The bounds that {} declares do not hold its vertices. The vertices are used.", name()));
        if (oddities[i].leftOverIndices)
            context.warn(Code::IgnoredData,
                         tr("The last triangle or line of {} is incomplete, and is not drawn.", name()));
        if (oddities[i].noPositions)
            context.warn(Code::IgnoredData, tr("A part of {} has no positions, and is not drawn.", name()));
    }
    scene.meshes = std::move(meshes);
}

} // namespace cgscene::gltf
