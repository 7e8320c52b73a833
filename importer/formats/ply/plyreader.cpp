#include "ply.h"

#include "formats/flat/vertices.h"
#include "formats/flat/weld.h"
#include "plycolors.h"
#include "plyshapes.h"

#include <algorithm>

namespace cgscene {
namespace {

using namespace ply;

template <class T>
Array<T> joined(const std::vector<const Corners*>& pieces, Buffer<T> Corners::*member) {
    std::vector<std::size_t> starts{0};
    for (const Corners* piece : pieces)
        starts.push_back(starts.back() + (piece->*member).size());
    Buffer<T> whole(starts.back());
    forEachPiece(pieces.size(), {},
                 [&](std::size_t i) { std::ranges::copy(pieces[i]->*member, whole.begin() + starts[i]); });
    return whole;
}

class PlyReader {
public:
    PlyReader(const ReadContext& context, const Bytes& bytes)
        : m_context(context), m_header(parseHeader(bytes)), m_body(context, bytes, m_header) {}

    Scene read() {
        const auto vertices = std::ranges::find(m_header.elements, "vertex", &Element::name);
        if (vertices == m_header.elements.end() || !vertices->find(X) || !vertices->find(Y))
            fail(Code::Malformed, tr(R"(The header lists no "vertex" element with x and y.)"));
        readVertices(*vertices);
        for (const Element& element : m_header.elements) {
            if (&element != &*vertices && element.count > 0)
                readShapes(element);
        }
        if (m_mesh.primitives.empty())
            addPointCloud();
        else if (const std::size_t unused = std::ranges::count(m_isUsed, 0); unused > 0)
            m_context.warn(Code::IgnoredData,
                           tr("Left out {} that no face or edge uses.", counted(unused, "vertex", "vertices")));
        m_body.reportLiberties();

        Scene scene;
        for (const std::string& path : m_header.textures) {
            Material material{.name = Path(path).stem().string(), .doubleSided = true};
            material.textures[Material::BaseColor].image = append(scene.images, {.path = path});
            append(scene.materials, std::move(material));
        }
        const std::string name = m_mesh.name = validUtf8(m_context.path.stem().string());
        scene.addNode(name, -1, append(scene.meshes, makeMesh(std::move(m_mesh))), Trs{m_origin});
        return scene;
    }

private:
    void readVertices(const Element& element) {
        if (element.count > std::numeric_limits<std::int32_t>::max())
            fail(Code::TooLarge,
                 tr("The file has {}, more than one mesh can hold.", counted(element.count, "vertex", "vertices")));
        const ColorReader color(element);
        m_positions.resize(element.count);
        Buffer<glm::vec3> normals(element.find(NormalX) ? element.count : 0);
        Buffer<glm::vec4> colors(color ? element.count : 0);
        Buffer<glm::vec2> uvs(element.find(U) && element.find(V) ? element.count : 0);
        const auto store = [&](const Record& record) {
            const auto& v = record.values;
            m_positions[record.index] = {v[X], v[Y], v[Z]};
            if (!normals.empty())
                normals[record.index] = unitOrZero(glm::dvec3(v[NormalX], v[NormalY], v[NormalZ]));
            if (color)
                colors[record.index] = color(record);
            if (!uvs.empty())
                uvs[record.index] = finiteOrZero(flippedUv({v[U], v[V]}));
        };
        const std::vector<Run>& runs = m_body.runs(element);
        forEachPiece(runs.size(), m_context.progress.part(0, 0.4),
                     [&](std::size_t i) { m_body.read(element, runs[i], store); });

        if (m_header.encoding == Encoding::Text || element.find(X)->type != Type::Float32)
            m_origin = localOrigin(boxOf(m_positions));
        m_vertices = {
            .positions = relativeTo(m_origin, m_positions), .normals = std::move(normals), .colors = std::move(colors)};
        if (!uvs.empty())
            m_vertices.uvs.emplace_back(std::move(uvs));
    }

    void readShapes(const Element& element) {
        const bool isSurface = element.name == "face" || element.name == "tristrips";
        if (isSurface && !element.find(VertexList))
            fail(Code::Malformed, tr(R"(The {} element has no "vertex_indices" list.)", quotedWord(element.name)));
        if (!isSurface && !((element.name == "edge" || element.name == "point") && element.find(FirstEnd))) {
            m_context.note(Code::IgnoredData, tr("The {} records were left out.", quotedWord(element.name)));
            return;
        }
        const std::vector<Run>& runs = m_body.runs(element);
        std::vector<CornerGroups> pieces(runs.size());
        forEachPiece(runs.size(), m_context.progress.part(0.4, 0.9), [&](std::size_t i) {
            pieces[i] = readCorners(m_body, element, runs[i], m_positions, m_header.textures.size());
        });

        std::map<CornerGroups::key_type, std::vector<const Corners*>, std::greater<>> groups;
        for (const CornerGroups& piece : pieces) {
            for (const auto& [key, corners] : piece)
                groups[key].push_back(&corners);
        }
        for (const auto& [key, corners] : groups)
            addPrimitive(key.first, key.second, corners);
    }

    void addPrimitive(Topology topology, int texture, const std::vector<const Corners*>& corners) {
        Primitive primitive = m_vertices;
        primitive.topology = topology;
        primitive.indices = joined(corners, &Corners::vertices);
        m_isUsed.resize(m_positions.size());
        for (const std::uint32_t vertex : primitive.indices)
            m_isUsed[vertex] = 1;
        const Array<glm::vec2> uvs = joined(corners, &Corners::uvs);
        const Array<glm::vec4> colors =
            primitive.colors.empty() ? joined(corners, &Corners::colors) : Array<glm::vec4>();
        if (uvs.empty() && colors.empty()) {
            primitive = withoutUnusedVertices(primitive);
        } else {
            primitive = unwelded(primitive);
            if (!uvs.empty())
                primitive.uvs = {uvs};
            if (!colors.empty())
                primitive.colors = colors;
        }
        primitive.material = primitive.uvs.empty() ? -1 : texture;
        mendNormals(primitive);
        m_mesh.primitives.push_back(welded(std::move(primitive)));
    }

    /// Scanners write NaN where they measured nothing.
    void addPointCloud() {
        Buffer<std::uint32_t> measured;
        measured.reserve(m_positions.size());
        for (std::uint32_t i = 0; i < m_positions.size(); ++i) {
            if (isFinite(m_positions[i]))
                measured.push_back(i);
        }
        Primitive cloud = m_vertices;
        if (const std::size_t others = m_positions.size() - measured.size(); others > 0) {
            m_context.warn(Code::IgnoredData,
                           tr("Left out {} without finite coordinates.", counted(others, "point", "points")));
            cloud = withVertices(cloud, measured);
        }
        cloud.topology = Topology::Points;
        cloud.indices = sequentialIndices(measured.size());
        mendNormals(cloud);
        m_mesh.primitives.push_back(std::move(cloud));
    }

    const ReadContext& m_context;
    Header m_header;
    Body m_body;
    Buffer<glm::dvec3> m_positions;
    std::vector<char> m_isUsed;
    glm::dvec3 m_origin{0};
    Primitive m_vertices; ///< All of the file's, without indices.
    MeshData m_mesh;
};

} // namespace

bool isPly(std::string_view start) {
    return start.starts_with("ply\nformat ") || start.starts_with("ply\r\nformat ");
}

Scene readPly(ReadContext& context) {
    return PlyReader(context, decodeText(context.bytes)).read();
}

} // namespace cgscene
