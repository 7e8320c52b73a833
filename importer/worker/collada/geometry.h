#pragma once

#include "document.h"
#include "faces.h"
#include "worker/common/assembler.h"

namespace cgscene::collada {

/// The <mesh> of a <geometry>. Throws `bad-mesh` or `bad-number`.
class Geometry {
public:
    /// One of its lists of faces. The indices have gone into `corners`.
    struct Part {
        worker::Corners corners;
        std::size_t cornerCount = 0;
        std::size_t commonSize = 0;
        Buffer<std::int32_t> sizes;
    };

    Geometry(const Document& document, Element geometry);

    const std::string& name() const { return m_name; }
    const Array<glm::vec3>& positions() const { return m_positions; }
    /// The `set` numbers of its texture coordinates, in the order in which the corners have them.
    const std::vector<int>& uvSets() const { return m_uvSets; }
    /// The elements that hold faces.
    const std::vector<Element>& parts() const { return m_parts; }
    Part readPart(Element part);

private:
    template <class T>
    Array<T> valuesOf(Element input, const T& otherwise);
    template <class T>
    void readField(worker::Field<T>& field, Element input, const worker::Entries& entries, std::size_t cornerCount);
    void readInput(Part& part, Element input, const worker::Entries& entries);

    const Document& m_document;
    std::string m_name;
    Element m_vertices;
    std::vector<Element> m_parts;
    std::vector<int> m_uvSets;
    std::map<std::pair<Element, int>, Array<float>> m_values; ///< By source and number of components.
    Array<glm::vec3> m_positions;
};

} // namespace cgscene::collada
