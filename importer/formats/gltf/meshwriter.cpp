#include "conform.h"
#include "schema.h"
#include "writers.h"

namespace cgscene::gltf {
namespace {

template <class Vector>
void writeAttribute(JsonWriter& json, const std::string& name, const Array<Vector>& values, Document& document) {
    const int type = std::is_same_v<Vector, glm::u16vec4> ? Uint16 : Float;
    if (!values.empty())
        json.field(name, document.addAccessor(values.template as<char>(),
                                              {type, Vector::length(), ViewUse::Vertices, name == "POSITION"}));
}

int addIndices(const Primitive& primitive, Document& document) {
    if (primitive.positions.size() > UINT16_MAX)
        return document.addAccessor(primitive.indices.as<char>(), {Uint32, 1, ViewUse::Indices});
    const Array<std::uint16_t> narrow = std::vector<std::uint16_t>(primitive.indices.begin(), primitive.indices.end());
    return document.addAccessor(narrow.as<char>(), {Uint16, 1, ViewUse::Indices});
}

/// Every set that a texture of the material uses has to be there.
std::size_t uvSetCount(const Primitive& primitive, const Scene& scene) {
    std::size_t count = primitive.uvs.size();
    for (int slot = 0; primitive.material >= 0 && slot < Material::SlotCount; ++slot) {
        if (const Texture& texture = scene.materials[primitive.material].textures[slot])
            count = std::max<std::size_t>(count, std::min(texture.uvSet + 1, 16));
    }
    return count;
}

void writeAttributes(JsonWriter& json, const Primitive& primitive, const Scene& scene, Document& document) {
    json.key("attributes").beginObject();
    writeAttribute(json, "POSITION", primitive.positions, document);
    writeAttribute(json, "NORMAL", primitive.normals, document);
    writeAttribute(json, "TANGENT", primitive.tangents, document);
    writeAttribute(json, "COLOR_0", primitive.colors, document);
    for (std::size_t set = 0; set < uvSetCount(primitive, scene); ++set) {
        const std::string name = "TEXCOORD_" + std::to_string(set);
        if (set < primitive.uvs.size() && !primitive.uvs[set].empty())
            writeAttribute(json, name, primitive.uvs[set], document);
        else
            json.field(name, document.addZeros(primitive.positions.size(), 2));
    }
    for (std::size_t set = 0; set < primitive.influences.size(); ++set) {
        writeAttribute(json, "JOINTS_" + std::to_string(set), primitive.influences[set].joints, document);
        writeAttribute(json, "WEIGHTS_" + std::to_string(set), primitive.influences[set].weights, document);
    }
    json.endObject();
}

void writeTargets(JsonWriter& json, const Primitive& primitive, Document& document) {
    json.key("targets").beginArray();
    for (const MorphTarget& target : primitive.targets) {
        writeAttribute(json.beginObject(), "POSITION", target.positions, document);
        if (target.positions.empty())
            json.field("POSITION", document.addZeros(primitive.positions.size(), 3));
        writeAttribute(json, "NORMAL", target.normals, document);
        json.endObject();
    }
    json.endArray();
}

/// The names of morph targets have no place in glTF; by custom they are among the extras.
std::string extrasOf(const MeshData& data) {
    if (data.targetNames.empty())
        return data.properties;
    JsonEdit extras = JsonEdit::borrowing(data.properties);
    extras["targetNames"].set(data.targetNames);
    return extras.text();
}

} // namespace

std::string meshJson(const Mesh& mesh, bool skinned, const Scene& scene, MaterialWriter& materials,
                     Document& document) {
    JsonWriter json;
    writeNameAndExtras(json.beginObject(), mesh.name(), extrasOf(mesh.data()));
    json.key("primitives").beginArray();
    for (std::size_t i = 0; i < mesh.primitives().size(); ++i) {
        const Primitive& given = mesh.primitives()[i];
        const bool allDrawn = mesh.drawnPositions(i).size() == given.positions.size();
        Primitive primitive = conforming(allDrawn ? given : withoutUnusedVertices(given), skinned);
        primitive.targets.resize(mesh.targetCount());
        writeAttributes(json.beginObject(), primitive, scene, document);
        json.field("indices", addIndices(primitive, document));
        if (primitive.topology != Topology::Triangles)
            json.field("mode", int(primitive.topology == Topology::Lines ? Lines : Points));
        if (primitive.material >= 0)
            json.field("material", materials.indexOf(primitive.material));
        if (!primitive.targets.empty())
            writeTargets(json, primitive, document);
        json.endObject();
    }
    json.endArray();
    std::vector<float> weights = mesh.data().weights;
    weights.resize(weights.empty() ? 0 : mesh.targetCount());
    return json.field("weights", weights, {}).endObject().take();
}

} // namespace cgscene::gltf
