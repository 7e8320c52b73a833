#include "layout.h"

#include "formats/flat/baked.h"

#include <unordered_map>

namespace cgscene::fbxwriter {
namespace {

/// The components of `valueAt(0)`, `valueAt(1)` and so on.
template <class ValueAt>
Buffer<double> doubles(std::size_t count, const ValueAt& valueAt) {
    constexpr int length = decltype(valueAt(0))::length();
    Buffer<double> values(count * length);
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = valueAt(i);
        for (int component = 0; component < length; ++component)
            values[i * length + component] = value[component];
    }
    return values;
}

class GeometryWriter {
public:
    GeometryWriter(Section& out, const MergedMesh& mesh)
        : m_out(out), m_mesh(mesh), m_vertices(mesh.vertices),
          m_corners(reinterpret_cast<const std::int32_t*>(m_vertices.indices.data()), m_vertices.indices.size()) {}

    void write(const Geometry& geometry) {
        m_out.leaf("GeometryVersion", {124});
        writePolygons();
        writeShading();
        const std::size_t count = m_vertices.positions.size();
        if (!m_vertices.colors.empty())
            byCorner("LayerElementColor", 0, "Color", "Colors", "ColorIndex",
                     doubles(count, [&](std::size_t i) { return displayColor(m_vertices, i); }));
        for (std::size_t set = 0; set < m_vertices.uvs.size(); ++set)
            byCorner("LayerElementUV", set, uvSetName(set), "UV", "UVIndex",
                     doubles(count, [&](std::size_t i) { return flippedUv(m_vertices.uvs[set][i]); }));
        if (geometry.hasMaterials())
            writeMaterials(geometry.materials);
        writeLayers();
    }

private:
    void writePolygons() {
        const Welding& points = m_mesh.points;
        m_out.leaf("Vertices", {doubles(points.firsts.size(),
                                        [&](std::size_t i) { return m_vertices.positions[points.firsts[i]]; })});
        // The last corner of each polygon is marked by its complement.
        Buffer<std::int32_t> corners(m_corners.size());
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const auto point = std::int32_t(points.numbers[m_corners[i]]);
            corners[i] = i % 3 == 2 ? ~point : point;
        }
        m_out.leaf("PolygonVertexIndex", {corners});
    }

    void writeShading() {
        if (m_vertices.normals.empty()) {
            // Without a smoothing group, a face is flat.
            const Buffer<std::int32_t> groups(m_corners.size() / 3, 0);
            element("LayerElementSmoothing", 0, "", "ByPolygon", "Direct", [&] { m_out.leaf("Smoothing", {groups}); });
            return;
        }
        const Buffer<double> normals =
            doubles(m_vertices.normals.size(), [&](std::size_t i) { return m_vertices.normals[i]; });
        if (m_mesh.points.firsts.size() == m_vertices.normals.size())
            element("LayerElementNormal", 0, "", "ByVertice", "Direct", [&] { m_out.leaf("Normals", {normals}); });
        else
            byCorner("LayerElementNormal", 0, "", "Normals", "NormalsIndex", normals);
    }

    void writeMaterials(std::span<const int> materials) {
        const bool allSame = materials.size() == 1;
        std::unordered_map<int, int> slots;
        for (const int material : materials)
            slots.emplace(material, int(slots.size()));
        Buffer<std::int32_t> polygonSlots;
        for (const MergedMesh::Range& range : m_mesh.ranges)
            polygonSlots.resize(allSame ? 1 : polygonSlots.size() + range.indexCount / 3, slots[range.material]);
        element("LayerElementMaterial", 0, "", allSame ? "AllSame" : "ByPolygon", "IndexToDirect",
                [&] { m_out.leaf("Materials", {polygonSlots}); });
    }

    void byCorner(std::string_view type, int layer, std::string_view name, std::string_view valuesName,
                  std::string_view indicesName, std::span<const double> values) {
        element(type, layer, name, "ByPolygonVertex", "IndexToDirect", [&] {
            m_out.leaf(valuesName, {values});
            m_out.leaf(indicesName, {m_corners});
        });
    }

    void element(std::string_view type, int layer, std::string_view name, std::string_view mapping,
                 std::string_view reference, const std::function<void()>& data) {
        m_layers[layer].push_back(type);
        m_out.nest(type, {layer}, [&] {
            m_out.leaf("Version", {101});
            m_out.leaf("Name", {name});
            m_out.leaf("MappingInformationType", {mapping});
            m_out.leaf("ReferenceInformationType", {reference});
            data();
        });
    }

    void writeLayers() {
        for (const auto& layer : m_layers) {
            m_out.nest("Layer", {layer.first}, [&] {
                m_out.leaf("Version", {100});
                for (const std::string_view type : layer.second) {
                    m_out.nest("LayerElement", {}, [&] {
                        m_out.leaf("Type", {type});
                        m_out.leaf("TypedIndex", {layer.first});
                    });
                }
            });
        }
    }

    Section& m_out;
    const MergedMesh& m_mesh;
    const Primitive& m_vertices;
    std::span<const std::int32_t> m_corners; ///< The vertex of each.
    std::map<int, std::vector<std::string_view>> m_layers;
};

} // namespace

void addGeometry(Section& out, const Layout& layout, int geometry, const Affine& bindSpace) {
    const Geometry& entry = layout.geometries[geometry];
    const Mesh& mesh = *layout.scene.meshes[entry.mesh];
    const bool isSkinned = layout.skinOf(entry.node);
    std::vector<Primitive> primitives = mesh.primitives();
    if (const Affine shape = isSkinned ? bindShape(layout, entry.node, bindSpace) : Affine(1); shape != Affine(1)) {
        for (Primitive& primitive : primitives)
            primitive = transformed(withoutUnusedVertices(primitive), shape);
    }
    const MergedMesh merged(primitives);
    out.object("Geometry", idOf(Kind::Geometry, geometry), mesh.name(), "Geometry", "Mesh", [&] {
        out.properties([&] { out.userProperties(mesh.data().properties); });
        GeometryWriter(out, merged).write(entry);
    });
    if (mesh.targetCount() > 0)
        addMorphs(out, layout, geometry, merged);
    if (isSkinned)
        addSkin(out, layout, geometry, merged, bindSpace);
}

} // namespace cgscene::fbxwriter
