#include "geometry.h"

#include <algorithm>

namespace cgscene::collada {
namespace {

/// Where the components lie within an item. A <param> without a name stands for a number to skip.
std::vector<std::size_t> componentsOf(Element accessor, std::size_t stride, std::size_t most) {
    std::vector<std::size_t> places;
    std::size_t place = 0;
    for (const Element parameter : accessor.children("param")) {
        if (*parameter.attribute("name").value() && place < stride && places.size() < most)
            places.push_back(place);
        ++place;
    }
    for (place = places.empty() ? 0 : most; place < std::min(stride, most); ++place)
        places.push_back(place);
    return places;
}

/// The items of a source, each with as many numbers as `otherwise`, which also fills in the ones that they lack.
Array<float> itemsOf(const Document& document, Element source, std::span<const float> otherwise,
                     const std::string& meshName) {
    const Element accessor = source.child("technique_common").child("accessor");
    const Element own = source.child("float_array");
    const Element array = own ? own : document.find("float_array", attributeOf(accessor, "source"));
    const Array<float> numbers = worker::numbersIn<float>(array.child_value(), array);
    const std::size_t width = otherwise.size(), offset = accessor.attribute("offset").as_uint();
    const std::size_t stride = accessor ? std::max(accessor.attribute("stride").as_uint(), 1U) : width;
    const std::size_t count = accessor ? accessor.attribute("count").as_uint() : numbers.size() / width;
    const std::vector<std::size_t> components = componentsOf(accessor, stride, width);
    if (array.attribute("count").as_double() > numbers.size() ||
        (count > 0 && offset + (count - 1) * stride + components.back() >= numbers.size()))
        worker::failDamagedMesh(meshName, tr("\"{}\" has fewer numbers than it declares", attributeOf(source, "id")));
    if (count > 0 && stride == width && components.size() == width)
        return numbers.slice(offset, count * width);
    Buffer<float> items(count * width);
    for (std::size_t item = 0; item < count; ++item) {
        for (std::size_t i = 0; i < width; ++i)
            items[item * width + i] =
                i < components.size() ? numbers[offset + item * stride + components[i]] : otherwise[i];
    }
    return items;
}

} // namespace

Geometry::Geometry(const Document& document, Element geometry)
    : m_document(document), m_name(document.shownName(geometry)), m_vertices(geometry.child("mesh").child("vertices")) {
    for (const Element child : geometry.child("mesh").children()) {
        if (holdsFaces(child))
            m_parts.push_back(child);
        for (const Element input : child.children("input")) {
            if (attributeOf(input, "semantic") == "TEXCOORD")
                m_uvSets.push_back(input.attribute("set").as_int());
        }
    }
    std::ranges::sort(m_uvSets);
    m_uvSets.erase(std::unique(m_uvSets.begin(), m_uvSets.end()), m_uvSets.end());
    m_uvSets.resize(std::min(m_uvSets.size(), worker::mostUvSets));
    if (const Element input = m_vertices.find_child_by_attribute("input", "semantic", "POSITION"))
        m_positions = valuesOf(input, glm::vec3(0));
}

template <class T>
Array<T> Geometry::valuesOf(Element input, const T& otherwise) {
    const Element source = m_document.sourceOf(input);
    if (!source)
        worker::failDamagedMesh(m_name, tr("its source \"{}\" is not in the file", attributeOf(input, "source")));
    const auto [entry, isNew] = m_values.try_emplace({source, T::length()});
    if (isNew)
        entry->second = itemsOf(m_document, source, {&otherwise.x, std::size_t(T::length())}, m_name);
    return entry->second.template as<T>();
}

template <class T>
void Geometry::readField(worker::Field<T>& field, Element input, const worker::Entries& entries,
                         std::size_t cornerCount) {
    if (!field.values.empty())
        return;
    field.values = valuesOf(input, field.absent);
    field.entries = entries;
    if (!field.values.empty() && !entries.fit(cornerCount, field.values.size()))
        worker::failDamagedMesh(m_name,
                                tr("a face uses a value that \"{}\" does not have", attributeOf(input, "source")));
}

void Geometry::readInput(Part& part, Element input, const worker::Entries& entries) {
    const std::string_view semantic = attributeOf(input, "semantic");
    const auto set = std::ranges::find(m_uvSets, input.attribute("set").as_int());
    if (semantic == "VERTEX")
        part.corners.points = entries;
    else if (semantic == "NORMAL")
        readField(part.corners.normals, input, entries, part.cornerCount);
    else if (semantic == "COLOR")
        readField(part.corners.colors, input, entries, part.cornerCount);
    else if (semantic == "TEXCOORD" && set != m_uvSets.end())
        readField(part.corners.uvs[set - m_uvSets.begin()], input, entries, part.cornerCount);
}

Geometry::Part Geometry::readPart(Element element) {
    Faces faces = facesOf(element, m_positions, m_name);
    Part part{{}, faces.cornerCount(), faces.commonSize, std::move(faces.sizes)};
    if (part.cornerCount == 0)
        return {};
    const Array<std::int32_t> indices = std::move(faces.indices);
    part.corners.uvs.resize(m_uvSets.size());
    for (const Element input : element.children("input")) {
        const std::size_t offset = input.attribute("offset").as_uint();
        readInput(part, input, {indices.slice(offset, indices.size() - offset), faces.stride});
    }
    if (part.corners.points.places.empty())
        worker::failDamagedMesh(m_name, tr("a <{}> has no vertices", nameOf(element)));
    for (const Element input : m_vertices.children("input"))
        readInput(part, input, part.corners.points);
    return part;
}

} // namespace cgscene::collada
