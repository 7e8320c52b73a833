#include "ply.h"

#include "formats/flat/baked.h"

#include <algorithm>

namespace cgscene {
namespace {

class PlyWriter {
public:
    explicit PlyWriter(const WriteContext& context) : m_context(context), m_baked(context.evaluation, "PLY") {
        for (const Primitive& shape : m_baked.shapes) {
            m_hasNormals = m_hasNormals || !shape.normals.empty();
            m_hasColors = m_hasColors || !shape.colors.empty();
            m_hasUvs = m_hasUvs || !uvsOf(shape).empty();
            m_isCloud = m_isCloud && shape.topology == Topology::Points;
        }
        for (Primitive& shape : m_baked.shapes) {
            if (m_hasNormals)
                shape = withNormals(shape);
        }
        m_baked.requireRoom(m_baked.needsDoubles ? 48 : 36, 5);
        for (std::size_t part = 0; part < m_baked.parts.size(); ++part)
            m_firstVertices.push_back(m_firstVertices.back() + m_baked.shapeOf(part).positions.size());
    }

    void write() const {
        m_context.write(header().view());
        writeItems(
            m_context.write, m_context.progress.part(0, 0.6), m_baked.parts.size(),
            [&](std::size_t part) { return m_baked.shapeOf(part).positions.size(); },
            std::bind_front(&PlyWriter::writeVertices, this));
        writeElements(Topology::Triangles, m_context.progress.part(0.6, 0.9));
        writeElements(Topology::Lines, m_context.progress.part(0.9, 0.95));
        writeElements(Topology::Points, m_context.progress.part(0.95, 1));
    }

private:
    /// A file of vertices alone is a point cloud. Beside faces or edges, points have to be listed.
    std::size_t elementCount(std::size_t part, Topology topology) const {
        return m_baked.shapeOf(part).topology == topology && !m_isCloud ? m_baked.shapeOf(part).elementCount() : 0;
    }

    Output header() const {
        Output out;
        const auto properties = [&](bool wanted, std::string_view type, std::initializer_list<std::string_view> names) {
            for (const std::string_view name : names) {
                if (wanted)
                    out << "property " << type << ' ' << name << '\n';
            }
        };
        const auto element = [&](std::string_view name, Topology topology) {
            std::size_t count = 0;
            for (std::size_t part = 0; part < m_baked.parts.size(); ++part)
                count += elementCount(part, topology);
            if (count > 0)
                out << "element " << name << ' ' << count << '\n';
            return count > 0;
        };
        out << "ply\nformat binary_little_endian 1.0\ncomment Written by cgscene\n";
        out << "element vertex " << m_firstVertices.back() << '\n';
        properties(true, m_baked.needsDoubles ? "double" : "float", {"x", "y", "z"});
        properties(m_hasNormals, "float", {"nx", "ny", "nz"});
        properties(m_hasUvs, "float", {"s", "t"});
        properties(m_hasColors, "uchar", {"red", "green", "blue", "alpha"});
        properties(element("face", Topology::Triangles), "list uchar int", {"vertex_indices"});
        properties(element("edge", Topology::Lines), "int", {"vertex1", "vertex2"});
        properties(element("point", Topology::Points), "int", {"vertex1"});
        out << "end_header\n";
        return out;
    }

    void writeVertices(Output& out, std::size_t part, std::size_t begin, std::size_t end) const {
        const Placed placed(m_baked, part);
        for (auto vertex = std::uint32_t(begin); vertex < end; ++vertex) {
            if (m_baked.needsDoubles)
                out.binary(placed.position(vertex));
            else
                out.binary(glm::vec3(placed.position(vertex)));
            if (m_hasNormals)
                out.binary(placed.normal(vertex));
            if (m_hasUvs)
                out.binary(uvsOf(placed.shape).empty() ? glm::vec2(0) : flippedUv(placed.shape.uvs[0][vertex]));
            if (m_hasColors)
                out.binary(glm::u8vec4(displayColor(placed.shape, vertex) * 255.0F + 0.5F));
        }
    }

    void writeElements(Topology topology, const Progress& progress) const {
        writeItems(
            m_context.write, progress, m_baked.parts.size(),
            [&](std::size_t part) { return elementCount(part, topology); },
            [&](Output& out, std::size_t part, std::size_t begin, std::size_t end) {
                const Placed placed(m_baked, part);
                for (std::size_t element = begin; element < end; ++element) {
                    if (topology == Topology::Triangles)
                        out.binary(std::uint8_t(3));
                    for (int corner = 0; corner < int(topology); ++corner)
                        out.binary(std::uint32_t(m_firstVertices[part] + placed.vertex(element, corner)));
                }
            });
    }

    const WriteContext& m_context;
    Baked m_baked;
    std::vector<std::size_t> m_firstVertices{0};
    bool m_hasNormals = false;
    bool m_hasColors = false;
    bool m_hasUvs = false;
    bool m_isCloud = true;
};

} // namespace

void writePly(const WriteContext& context) {
    PlyWriter(context).write();
}

} // namespace cgscene
