#include "libraries.h"

#include "formats/flat/baked.h"
#include "formats/flat/merged.h"
#include "formats/flat/textfile.h"

namespace cgscene::collada {
namespace {

/// Markup around a list that may be long, and is formatted on all cores.
struct Stretch {
    std::string before;
    std::size_t count = 0;
    std::function<void(Output&, std::size_t)> item;
    std::string after;
};

class Geometry {
public:
    Geometry(const Mesh& mesh, int index) : m_mesh(mesh.primitives()), m_id(fmt::format("mesh{}", index)) {
        const Primitive& vertices = m_mesh.vertices;
        const std::size_t count = vertices.positions.size();
        addSource("positions", "XYZ", m_mesh.points.firsts.size(),
                  [&](Output& out, std::size_t i) { out << vertices.positions[m_mesh.points.firsts[i]]; });
        if (!vertices.normals.empty())
            addSource("normals", "XYZ", count,
                      [&](Output& out, std::size_t i) { out << finiteOrZero(vertices.normals[i]); });
        for (std::size_t set = 0; set < vertices.uvs.size(); ++set)
            addSource(fmt::format("uvs{}", set), "ST", count,
                      [&, set](Output& out, std::size_t i) { out << finiteOrZero(flippedUv(vertices.uvs[set][i])); });
        if (!vertices.colors.empty())
            addSource("colors", "RGBA", count, [&](Output& out, std::size_t i) { out << displayColor(vertices, i); });
        stretches.back().after +=
            fmt::format(R"(<vertices id="{0}-vertices"><input semantic="POSITION" source="#{0}-positions"/></vertices>)"
                        "\n",
                        m_id);
        for (const MergedMesh::Range& range : m_mesh.ranges)
            addElements(range);

        Output head;
        head << "<geometry" << Identity{"mesh", index, mesh.name()} << "><mesh>\n";
        stretches.front().before.insert(0, head.view());
        stretches.back().after += "</mesh></geometry>\n";
    }

    std::vector<Stretch> stretches;

private:
    void addSource(std::string_view name, std::string_view components, std::size_t count,
                   std::function<void(Output&, std::size_t)> item) {
        std::string parameters;
        for (const char component : components)
            parameters += fmt::format(R"(<param name="{}" type="float"/>)", component);
        stretches.push_back(
            {fmt::format(R"(<source id="{0}-{1}"><float_array id="{0}-{1}-array" count="{2}">)", m_id, name,
                         count * components.size()),
             count, std::move(item),
             fmt::format(
                 R"(</float_array><technique_common><accessor source="#{}-{}-array" count="{}" stride="{}">{}</accessor></technique_common></source>)"
                 "\n",
                 m_id, name, count, components.size(), parameters)});
    }

    /// Each corner has the number of its point and, if there are other attributes, that of its vertex.
    void addElements(const MergedMesh::Range& range) {
        const Primitive& vertices = m_mesh.vertices;
        const bool areLines = range.topology == Topology::Lines;
        std::string inputs;
        if (!vertices.normals.empty() && !areLines)
            inputs += fmt::format(R"(<input semantic="NORMAL" source="#{}-normals" offset="1"/>)", m_id);
        for (std::size_t set = 0; set < vertices.uvs.size(); ++set)
            inputs +=
                fmt::format(R"(<input semantic="TEXCOORD" source="#{0}-uvs{1}" offset="1" set="{1}"/>)", m_id, set);
        if (!vertices.colors.empty())
            inputs += fmt::format(R"(<input semantic="COLOR" source="#{}-colors" offset="1" set="0"/>)", m_id);
        const std::string_view tag = areLines ? "lines" : "triangles";
        const std::string material = range.material < 0 ? "" : fmt::format(R"( material="material{}")", range.material);
        const auto corner = [&, hasMore = !inputs.empty()](Output& out, std::size_t i) {
            const std::uint32_t vertex = vertices.indices[range.firstIndex + i];
            out << m_mesh.points.numbers[vertex];
            if (hasMore)
                out << ' ' << vertex;
        };
        stretches.push_back(
            {fmt::format(R"(<{} count="{}"{}><input semantic="VERTEX" source="#{}-vertices" offset="0"/>{}<p>)", tag,
                         range.indexCount / std::size_t(range.topology), material, m_id, inputs),
             range.indexCount, corner, fmt::format("</p></{}>\n", tag)});
    }

    MergedMesh m_mesh;
    std::string m_id;
};

} // namespace

void writeGeometries(const WriteContext& context, std::span<const int> meshes, const Progress& progress) {
    if (meshes.empty())
        return;
    std::vector<std::unique_ptr<Geometry>> geometries(meshes.size());
    forEachPiece(meshes.size(), progress.part(0, 0.2), [&](std::size_t i) {
        geometries[i] = std::make_unique<Geometry>(*context.evaluation.scene().meshes[meshes[i]], meshes[i]);
    });
    std::vector<const Stretch*> stretches;
    for (const auto& geometry : geometries) {
        for (const Stretch& stretch : geometry->stretches)
            stretches.push_back(&stretch);
    }

    context.write("<library_geometries>\n");
    writeItems(
        context.write, progress.part(0.2, 1), stretches.size(),
        [&](std::size_t part) { return stretches[part]->count; },
        [&](Output& out, std::size_t part, std::size_t begin, std::size_t end) {
            const Stretch& stretch = *stretches[part];
            for (std::size_t i = begin; i < end; ++i)
                stretch.item(i == 0 ? out << stretch.before : out << (i % 12 == 0 ? '\n' : ' '), i);
            if (end == stretch.count)
                out << stretch.after;
        });
    context.write("</library_geometries>\n");
}

} // namespace cgscene::collada
