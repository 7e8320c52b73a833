#include "ply.h"

#include "formats/flat/vertices.h"
#include "formats/flat/weld.h"
#include "plybody.h"
#include "scene/triangulate.h"

#include <algorithm>

namespace cgscene {
namespace {

using namespace ply;

/// Turns an element's sRGB colours, in whatever number type, into linear ones.
class ColorReader {
public:
    explicit ColorReader(const Element& element)
        : m_given(element.find(Red) && element.find(Green) && element.find(Blue)), m_white(whiteOf(element.find(Red))),
          m_opaque(whiteOf(element.find(Alpha))) {
        for (std::size_t level = 0; m_given && level < m_levels.size(); ++level)
            m_levels[level] = srgbToLinear(float(level) / 255);
    }

    explicit operator bool() const { return m_given; }
    glm::vec4 operator()(const Record& record) const {
        const auto& v = record.values;
        // Some programs write 0 to 255 as real numbers.
        const double white = m_white == 1 && std::max({v[Red], v[Green], v[Blue]}) >= 2 ? 255 : m_white;
        const auto share = [](double value) { return value > 0 ? std::min(value, 1.0) : 0; };
        const auto linear = [&](double value) {
            return white == 255 ? m_levels[std::lrint(share(value / 255) * 255)]
                                : srgbToLinear(float(share(value / white)));
        };
        return {linear(v[Red]), linear(v[Green]), linear(v[Blue]), m_opaque > 0 ? share(v[Alpha] / m_opaque) : 1};
    }

private:
    static double whiteOf(const Property* property) {
        return !property ? 0 : property->type >= Type::Float32 ? 1 : property->type == Type::UInt16 ? 65535 : 255;
    }

    bool m_given;
    double m_white;
    double m_opaque;
    std::array<float, 256> m_levels{};
};

/// Points, lines or triangles with one texture, and what their faces give each corner.
struct Corners {
    Buffer<std::uint32_t> vertices;
    Buffer<glm::vec2> uvs;
    Buffer<glm::vec4> colors;
};

/// By topology and texture number.
using CornerGroups = std::map<std::pair<Topology, int>, Corners>;

/// Reads the records of a face, strip, edge or point element.
class ShapeReader {
public:
    ShapeReader(const Body& body, const Element& element, std::span<const glm::dvec3> positions,
                std::size_t textureCount, CornerGroups& groups)
        : m_body(body), m_element(element), m_positions(positions), m_textureCount(textureCount), m_groups(groups),
          m_color(element), m_hasUvs(element.find(UvList)), m_hasList(element.find(VertexList)),
          m_isStrip(element.name == "tristrips") {}

    void add(const Record& record) {
        const std::vector<double>& list = record.vertexList;
        if (!m_hasList) {
            addEnds(record);
        } else if (m_isStrip) {
            addStrips(record);
        } else if (list.size() > 3) {
            m_polygon.clear();
            for (const double index : list)
                m_polygon.push_back(m_positions[vertex(record, index)]);
            triangulate(m_polygon, m_triangles);
            addCorners(record, Topology::Triangles, m_triangles);
        } else if (!list.empty()) {
            static constexpr std::array<std::uint32_t, 3> inOrder{0, 1, 2};
            addCorners(record, Topology(list.size()), std::span(inOrder).first(list.size()));
        }
    }

private:
    std::uint32_t vertex(const Record& record, double index) const {
        if (!(index >= 0 && index < double(m_positions.size())) || double(std::uint32_t(index)) != index)
            failOnVertex(record, index);
        return std::uint32_t(index);
    }

    [[noreturn]] void failOnVertex(const Record& record, double index) const {
        m_body.failAt(record.place, Code::BadMesh,
                      tr("The {} numbered {} uses vertex {}, but the file has {}, numbered from 0.", m_element.name,
                         record.index, index, counted(m_positions.size(), "vertex", "vertices")));
    }

    Corners& group(const Record& record, Topology topology) {
        const double number = record.values[TextureNumber];
        const std::pair key(topology, number >= 0 && number < double(m_textureCount) ? int(number) : -1);
        if (!m_group || key != m_key)
            m_group = &m_groups[m_key = key];
        return *m_group;
    }

    void addColors(const Record& record, Corners& corners) const {
        if (m_color)
            corners.colors.resize(corners.vertices.size(), m_color(record));
    }

    void addCorners(const Record& record, Topology topology, std::span<const std::uint32_t> order) {
        Corners& corners = group(record, topology);
        for (const std::uint32_t corner : order)
            corners.vertices.push_back(vertex(record, record.vertexList[corner]));
        for (std::size_t i = 0; m_hasUvs && i < order.size(); ++i) {
            const std::size_t at = 2 * std::size_t(order[i]);
            const glm::vec2 uv =
                at + 1 < record.uvList.size() ? flippedUv({record.uvList[at], record.uvList[at + 1]}) : glm::vec2(0);
            corners.uvs.push_back(finiteOrZero(uv));
        }
        addColors(record, corners);
    }

    void addEnds(const Record& record) {
        const bool isEdge = m_element.find(SecondEnd);
        Corners& corners = group(record, isEdge ? Topology::Lines : Topology::Points);
        corners.vertices.push_back(vertex(record, record.values[FirstEnd]));
        if (isEdge)
            corners.vertices.push_back(vertex(record, record.values[SecondEnd]));
        addColors(record, corners);
    }

    /// An index of -1 starts a new strip, and a repeated one joins two.
    void addStrips(const Record& record) {
        const std::vector<double>& list = record.vertexList;
        for (std::uint32_t i = 0, start = 0; i < list.size(); ++i) {
            if (list[i] == -1) {
                start = i + 1;
            } else if (i >= start + 2 && list[i] != list[i - 1] && list[i] != list[i - 2] &&
                       list[i - 1] != list[i - 2]) {
                const std::uint32_t odd = (i - start) % 2;
                addCorners(record, Topology::Triangles, std::array{i - 2 + odd, i - 1 - odd, i});
            }
        }
    }

    const Body& m_body;
    const Element& m_element;
    std::span<const glm::dvec3> m_positions;
    std::size_t m_textureCount;
    CornerGroups& m_groups;
    ColorReader m_color;
    bool m_hasUvs;
    bool m_hasList;
    bool m_isStrip;
    CornerGroups::key_type m_key;
    Corners* m_group = nullptr;
    std::vector<glm::dvec3> m_polygon;
    std::vector<std::uint32_t> m_triangles;
};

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
                normals[record.index] = unitOrZero({v[NormalX], v[NormalY], v[NormalZ]});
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
            ShapeReader reader(m_body, element, m_positions, m_header.textures.size(), pieces[i]);
            m_body.read(element, runs[i], [&](const Record& record) { reader.add(record); });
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
            primitive = withVertices(primitive, primitive.indices);
            primitive.indices = sequentialIndices(primitive.positions.size());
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
