#include "faces.h"

#include "holes.h"
#include "worker/common/assembler.h"

#include <algorithm>
#include <numeric>

namespace cgscene::collada {
namespace {

using List = Buffer<std::int32_t>;

class FaceReader {
public:
    FaceReader(Element element, std::span<const glm::vec3> positions, const std::string& meshName)
        : m_element(element), m_kind(nameOf(element)), m_positions(positions), m_meshName(meshName) {
        for (const Element input : element.children("input")) {
            const std::size_t offset = input.attribute("offset").as_uint();
            m_faces.stride = std::max(m_faces.stride, offset + 1);
            m_pointOffset = attributeOf(input, "semantic") == "VERTEX" ? offset : m_pointOffset;
        }
        if (m_kind != "polylist" && m_kind != "polygons")
            m_faces.commonSize = m_kind.starts_with("line") ? 2 : 3;
    }

    Faces read() {
        for (const Element child : m_element.children()) {
            if (nameOf(child) == "vcount")
                m_faces.sizes = worker::numbersIn<std::int32_t>(child.child_value(), child);
            else if (nameOf(child) == "p")
                addList(cornersIn(child));
            else if (nameOf(child) == "ph")
                addWithHoles(child);
        }
        checkCounts();
        return std::move(m_faces);
    }

private:
    [[noreturn]] void failIncomplete() const {
        worker::failDamagedMesh(m_meshName, tr("the indices of a <{}> do not match its faces", m_kind));
    }

    List cornersIn(Element list) const {
        List indices = worker::numbersIn<std::int32_t>(list.child_value(), list);
        if (indices.size() % m_faces.stride != 0)
            failIncomplete();
        return indices;
    }

    void addCorners(const List& list, std::initializer_list<std::size_t> corners) {
        for (const std::size_t corner : corners) {
            const auto first = list.begin() + corner * m_faces.stride;
            m_faces.indices.insert(m_faces.indices.end(), first, first + m_faces.stride);
        }
    }

    void addList(List list) {
        const std::size_t count = list.size() / m_faces.stride;
        if (m_kind == "linestrips") {
            for (std::size_t i = 1; i < count; ++i)
                addCorners(list, {i - 1, i});
        } else if (m_kind == "trifans") {
            for (std::size_t i = 2; i < count; ++i)
                addCorners(list, {0, i - 1, i});
        } else if (m_kind == "tristrips") {
            for (std::size_t i = 2; i < count; ++i)
                addCorners(list, {i - 2 + i % 2, i - 1 - i % 2, i});
        } else if (m_faces.indices.empty()) {
            m_faces.indices = std::move(list);
        } else {
            m_faces.indices.insert(m_faces.indices.end(), list.begin(), list.end());
        }
        if (m_kind == "polygons")
            m_faces.sizes.push_back(count);
    }

    void addWithHoles(Element polygon) {
        List list;
        const auto ringOf = [&](Element corners) {
            const List own = cornersIn(corners);
            Ring ring;
            for (std::size_t first = 0; first < own.size(); first += m_faces.stride) {
                // The assembler refuses a point that is not there.
                const std::size_t point = own[first + m_pointOffset];
                ring.push_back({point < m_positions.size() ? m_positions[point] : glm::vec3(0),
                                (list.size() + first) / m_faces.stride});
            }
            list.insert(list.end(), own.begin(), own.end());
            return ring;
        };
        std::vector<Ring> holes;
        for (const Element hole : polygon.children("h"))
            holes.push_back(ringOf(hole));
        const Ring outline = bridged(ringOf(polygon.child("p")), std::move(holes));
        for (const RingCorner& corner : outline)
            addCorners(list, {corner.number});
        m_faces.sizes.push_back(outline.size());
    }

    void checkCounts() const {
        const std::size_t corners = m_faces.cornerCount(), size = m_faces.commonSize;
        const bool isWhole = size > 0 ? corners % size == 0
                                      : std::ranges::none_of(m_faces.sizes, [](int each) { return each < 0; }) &&
                                            std::reduce(m_faces.sizes.begin(), m_faces.sizes.end(), 0.0) == corners;
        if (!isWhole)
            failIncomplete();
        // Programs miscount the other kinds, as SketchUp does its lines.
        const double declared = m_element.attribute("count").as_double();
        if ((m_kind == "triangles" || m_kind == "polylist") &&
            (declared < 0 || declared > (size > 0 ? corners / size : m_faces.sizes.size())))
            worker::failDamagedMesh(m_meshName, tr("a <{}> declares {} faces, more than it holds", m_kind,
                                                   attributeOf(m_element, "count")));
    }

    Element m_element;
    std::string_view m_kind;
    std::span<const glm::vec3> m_positions;
    const std::string& m_meshName;
    std::size_t m_pointOffset = 0;
    Faces m_faces;
};

} // namespace

bool holdsFaces(Element element) {
    constexpr std::array<std::string_view, 7> kinds{"triangles", "polylist",   "polygons", "lines",
                                                    "tristrips", "linestrips", "trifans"};
    return std::ranges::count(kinds, nameOf(element)) > 0;
}

Faces facesOf(Element element, std::span<const glm::vec3> positions, const std::string& meshName) {
    return FaceReader(element, positions, meshName).read();
}

} // namespace cgscene::collada
