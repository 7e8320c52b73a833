#include "facesets.h"

#include "worker/common/assembler.h"

#include <algorithm>

namespace cgscene::x3d {
namespace {

template <class T>
Buffer<T> listOf(Element element, const char* name) {
    return worker::numbersIn<T>(attributeOf(element, name), element);
}

Array<glm::vec4> colorsOf(Element node) {
    const Array<float> numbers = listOf<float>(node, "color");
    if (nameOf(node) != "Color")
        return numbers.as<glm::vec4>();
    Buffer<glm::vec4> colors;
    for (const glm::vec3& color : numbers.as<glm::vec3>())
        colors.emplace_back(color, 1);
    return colors;
}

/// A corner is a place in coordIndex, where a -1 ends each face, or in the index of a set of triangles.
class FaceSet {
public:
    FaceSet(const Document& document, Element element)
        : m_document(document), m_element(element), m_name(validUtf8(attributeOf(element, "DEF"))),
          m_hasTriangles(nameOf(element) == "IndexedTriangleSet"),
          m_points(listOf<std::int32_t>(element, m_hasTriangles ? "index" : "coordIndex")) {}

    std::vector<Primitive> read() const {
        worker::Assembler assembler(m_name,
                                    {.positions = valuesOf<glm::vec3>({"Coordinate", "CoordinateDouble"}, "point")});
        worker::Corners corners;
        corners.points = {m_points};
        corners.normals = fieldOf(valuesOf<glm::vec3>({"Normal"}, "vector"), "normalIndex",
                                  flagOf(m_element, "normalPerVertex", true));
        corners.colors = fieldOf(colorsOf(m_document.child(m_element, {"Color", "ColorRGBA"})), "colorIndex",
                                 m_hasTriangles || flagOf(m_element, "colorPerVertex", true));
        corners.uvs.push_back(fieldOf(valuesOf<glm::vec2>({"TextureCoordinate"}, "point"), "texCoordIndex", true));
        assembler.setCorners(std::move(corners));
        forEachFace([&](std::size_t, std::size_t first, std::size_t size) {
            if (size >= 3)
                assembler.addFace(first, size);
        });
        std::vector<Primitive> primitives;
        assembler.finish(-1, primitives);
        if (!primitives.empty() && !flagOf(m_element, "ccw", true)) {
            const Array<std::uint32_t>& indices = primitives.front().indices;
            primitives.front().indices =
                Buffer<std::uint32_t>(std::reverse_iterator(indices.end()), std::reverse_iterator(indices.begin()));
        }
        return primitives;
    }

private:
    template <class Visit>
    void forEachFace(Visit visit) const {
        for (std::size_t face = 0, first = 0; first < m_points.size(); ++face) {
            std::size_t end = first;
            while (end < m_points.size() && (m_hasTriangles ? end < first + 3 : m_points[end] >= 0))
                ++end;
            visit(face, first, end - first);
            first = m_hasTriangles ? end : end + 1;
        }
    }

    template <class T>
    Array<T> valuesOf(std::initializer_list<std::string_view> kinds, const char* name) const {
        return Array<float>(listOf<float>(m_document.child(m_element, kinds), name)).as<T>();
    }

    template <class T>
    worker::Field<T> fieldOf(Array<T> values, const char* indexName, bool byCorner) const {
        if (values.empty())
            return {};
        const Buffer<std::int32_t> given = listOf<std::int32_t>(m_element, indexName);
        Buffer<std::int32_t> places(m_points.size());
        forEachFace([&](std::size_t face, std::size_t first, std::size_t size) {
            for (std::size_t corner = first; corner < first + size; ++corner) {
                const std::size_t key = byCorner ? corner : face;
                if (given.empty())
                    places[corner] = byCorner ? m_points[corner] : face;
                else
                    places[corner] = key < given.size() ? given[key] : -1;
                if (std::size_t(places[corner]) >= values.size())
                    worker::failDamagedMesh(m_name, tr("face {} uses a value that it does not have", face));
            }
        });
        return {std::move(values), {std::move(places)}};
    }

    const Document& m_document;
    Element m_element;
    std::string m_name;
    bool m_hasTriangles;
    Array<std::int32_t> m_points;
};

} // namespace

bool isFaceSet(Element geometry) {
    return nameOf(geometry) == "IndexedFaceSet" || nameOf(geometry) == "IndexedTriangleSet";
}

std::vector<Primitive> readFaceSet(const Document& document, Element faceSet) {
    return FaceSet(document, faceSet).read();
}

} // namespace cgscene::x3d
