#include "plyshapes.h"

#include "formats/flat/vertices.h"
#include "plycolors.h"
#include "scene/triangulate.h"

namespace cgscene::ply {
namespace {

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

} // namespace

CornerGroups readCorners(Body& body, const Element& element, const Run& run, std::span<const glm::dvec3> positions,
                         std::size_t textureCount) {
    CornerGroups groups;
    ShapeReader reader(body, element, positions, textureCount, groups);
    body.read(element, run, [&](const Record& record) { reader.add(record); });
    return groups;
}

} // namespace cgscene::ply
