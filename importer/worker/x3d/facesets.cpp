#include "facesets.h"

#include "worker/common/geometry.h"
#include "worker/common/looks.h"

#include <algorithm>

namespace cgscene::x3d {
namespace {

/// Values of one kind, and how a corner finds its own among them.
class Field {
public:
    Field(Element faceSet, Element holder, const char* name, std::size_t width, const char* indexName, bool byCorner)
        : m_faceSet(faceSet), m_values(numbersOf(holder, name)), m_indices(numbersOf(faceSet, indexName)),
          m_width(width), m_byCorner(byCorner) {}

    bool empty() const { return m_values.empty(); }

    /// `corner` is a place in coordIndex, and `point` what stands there.
    glm::vec4 at(std::size_t corner, std::size_t face, double point) const {
        const std::size_t place = m_byCorner ? corner : face;
        const double index = m_indices.empty()          ? (m_byCorner ? point : face)
                             : place < m_indices.size() ? m_indices[place]
                                                        : -1;
        if (!(index >= 0 && (index + 1) * m_width <= m_values.size()))
            fail(Code::BadMesh, tr("Face {} of the IndexedFaceSet \"{}\" uses a value that it does not have.", face,
                                   attributeOf(m_faceSet, "DEF")));
        glm::vec4 value(0, 0, 0, 1);
        for (std::size_t i = 0; i < m_width; ++i)
            value[i] = m_values[std::size_t(index) * m_width + i] + 0.0;
        return value;
    }

private:
    Element m_faceSet;
    std::vector<double> m_values;
    std::vector<double> m_indices;
    std::size_t m_width;
    bool m_byCorner;
};

} // namespace

Primitive readFaceSet(const Document& document, Element faceSet) {
    const Element colorNode = document.child(faceSet, {"Color", "ColorRGBA"});
    const Field points(faceSet, document.child(faceSet, {"Coordinate", "CoordinateDouble"}), "point", 3, "coordIndex",
                       true);
    const Field normals(faceSet, document.child(faceSet, {"Normal"}), "vector", 3, "normalIndex",
                        flagOf(faceSet, "normalPerVertex", true));
    const Field colors(faceSet, colorNode, "color", nameOf(colorNode) == "Color" ? 3 : 4, "colorIndex",
                       flagOf(faceSet, "colorPerVertex", true));
    const Field uvs(faceSet, document.child(faceSet, {"TextureCoordinate"}), "point", 2, "texCoordIndex", true);

    std::vector<double> corners = numbersOf(faceSet, "coordIndex");
    corners.push_back(-1);
    Buffer<glm::vec3> cornerPositions, cornerNormals;
    Buffer<glm::vec4> cornerColors;
    Buffer<glm::vec2> cornerUvs;
    Buffer<std::uint32_t> indices;
    std::vector<std::uint32_t> polygon;
    const bool counterClockwise = flagOf(faceSet, "ccw", true);
    for (std::size_t corner = 0, face = 0; corner < corners.size(); ++corner) {
        if (corners[corner] < 0) {
            if (!counterClockwise)
                std::ranges::reverse(polygon);
            if (polygon.size() >= 3)
                worker::appendPolygon(indices, polygon, cornerPositions);
            polygon.clear();
            ++face;
            continue;
        }
        const auto valueOf = [&](const Field& field) { return field.at(corner, face, corners[corner]); };
        polygon.push_back(cornerPositions.size());
        cornerPositions.push_back(valueOf(points));
        if (!normals.empty())
            cornerNormals.push_back(valueOf(normals));
        if (!colors.empty())
            cornerColors.push_back(worker::linearFromSrgb(glm::clamp(valueOf(colors), 0.F, 1.F)));
        if (!uvs.empty())
            cornerUvs.push_back(glm::vec2(0, 1) + glm::vec2(valueOf(uvs)) * glm::vec2(1, -1));
    }
    Primitive primitive{.indices = std::move(indices),
                        .positions = std::move(cornerPositions),
                        .normals = std::move(cornerNormals),
                        .colors = std::move(cornerColors)};
    if (!cornerUvs.empty())
        primitive.uvs.emplace_back(std::move(cornerUvs));
    return primitive;
}

} // namespace cgscene::x3d
