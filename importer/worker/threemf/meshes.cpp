#include "meshes.h"

#include "worker/common/geometry.h"

#include <charconv>

namespace cgscene::threemf {
namespace {

using worker::attributeOf;
using worker::attributeOr;

/// "#RRGGBB" or "#RRGGBBAA".
glm::vec4 colorOf(std::string_view text) {
    glm::vec4 color(1);
    for (std::size_t channel = 0; channel < 4 && 2 * channel + 3 <= text.size(); ++channel) {
        int value = 255;
        std::from_chars(&text[1 + 2 * channel], &text[1 + 2 * channel] + 2, value, 16);
        color[channel] = std::max(value, 0) / 255.F;
    }
    return worker::linearFromSrgb(color);
}

Wrap wrapOf(std::string_view style) {
    return style == "mirror" ? Wrap::Mirror : style == "clamp" || style == "none" ? Wrap::Clamp : Wrap::Repeat;
}

Element resourceOf(const Resources& resources, int id) {
    const auto found = resources.find(id);
    return found == resources.end() ? Element() : found->second;
}

} // namespace

std::string_view localName(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

class Meshes::Builder {
public:
    Builder(Meshes& owner, Element object, const Resources& resources)
        : m_owner(owner), m_object(object), m_resources(resources),
          m_name(validUtf8(attributeOf(object, object.attribute("name") ? "name" : "id"))) {}

    MeshData build() {
        Buffer<glm::vec3> points;
        for (const Element vertex : m_object.child("mesh").child("vertices").children("vertex")) {
            constexpr double missing = std::numeric_limits<double>::quiet_NaN();
            points.push_back(glm::dvec3(attributeOr(vertex, "x", missing), attributeOr(vertex, "y", missing),
                                        attributeOr(vertex, "z", missing)) +
                             0.0);
        }
        m_points = std::move(points);
        const int ownGroup = m_object.attribute("pid").as_int(-1), ownIndex = m_object.attribute("pindex").as_int();
        for (const Element triangle : m_object.child("mesh").child("triangles").children("triangle"))
            add(triangle, ownGroup, ownIndex);

        MeshData data{.name = m_name};
        for (auto& [key, part] : m_parts) {
            Primitive primitive{.material = key.first, .indices = std::move(part.indices), .positions = m_points};
            if (!part.corners.empty()) {
                primitive.indices = sequentialIndices(part.corners.size());
                primitive.positions = std::move(part.corners);
                primitive.colors = std::move(part.colors);
            }
            if (!part.uvs.empty())
                primitive.uvs.emplace_back(std::move(part.uvs));
            data.primitives.push_back(worker::compacted(primitive));
        }
        return data;
    }

private:
    /// Triangles of one material: indices of the points, or corners of their own if these have attributes.
    struct Part {
        Buffer<std::uint32_t> indices;
        Buffer<glm::vec3> corners;
        Buffer<glm::vec4> colors;
        Buffer<glm::vec2> uvs;
    };

    template <class Items>
    const auto& item(const Items& items, int index, std::string_view kind) const {
        if (index < 0 || index >= std::ssize(items))
            fail(Code::BadMesh,
                 tr("A triangle of \"{}\" uses {} {}, of which there are {}.", m_name, kind, index, items.size()));
        return items[index];
    }

    void add(Element triangle, int ownGroup, int ownIndex) {
        const pugi::xml_attribute first = triangle.attribute("p1");
        const int groupId = first ? triangle.attribute("pid").as_int(ownGroup) : ownGroup;
        const Group& group = m_owner.groupOf(resourceOf(m_resources, groupId), m_resources);
        const int index = first.as_int(ownIndex);
        const Element look = group.bases.empty() ? group.texture : item(group.bases, index, tr("material"));
        Part& part = m_parts[{look ? m_owner.materialFor(look) : -1, group.colors.empty()}];
        for (const auto& [point, property] : {std::pair{"v1", "p1"}, {"v2", "p2"}, {"v3", "p3"}}) {
            const int number = triangle.attribute(point).as_int(-1);
            const glm::vec3& position = item(m_points, number, "vertex");
            if (group.colors.empty() && !group.texture) {
                part.indices.push_back(number);
                continue;
            }
            part.corners.push_back(position);
            if (group.texture)
                part.uvs.push_back(item(group.uvs, triangle.attribute(property).as_int(index), "texture coordinate"));
            else
                part.colors.push_back(item(group.colors, triangle.attribute(property).as_int(index), "colour"));
        }
    }

    Meshes& m_owner;
    Element m_object;
    const Resources& m_resources;
    std::string m_name;
    Array<glm::vec3> m_points;
    std::map<std::pair<int, bool>, Part> m_parts;
};

int Meshes::meshFor(Element object, const Resources& resources) {
    const auto [entry, isNew] = m_meshes.try_emplace(object);
    if (isNew)
        entry->second = worker::addMesh(m_scene, Builder(*this, object, resources).build());
    return entry->second;
}

const Meshes::Group& Meshes::groupOf(Element element, const Resources& resources) {
    const auto [entry, isNew] = m_groups.try_emplace(element);
    Group& group = entry->second;
    if (!isNew || !element)
        return group;
    for (const Element member : element.children()) {
        const std::string_view kind = localName(member.name());
        if (kind == "base")
            group.bases.push_back(member);
        else if (kind == "color")
            group.colors.push_back(colorOf(attributeOf(member, "color")));
        else if (kind == "tex2coord")
            group.uvs.emplace_back(attributeOr(member, "u", 0.0), 1 - attributeOr(member, "v", 0.0));
    }
    if (!group.uvs.empty())
        group.texture = resourceOf(resources, element.attribute("texid").as_int(-1));
    if (group.bases.empty() && group.colors.empty() && !group.texture)
        m_job.warn(Code::IgnoredData, tr("Colours given as <{}> are left out.", localName(element.name())));
    return group;
}

int Meshes::materialFor(Element source) {
    const auto [entry, isNew] = m_materials.try_emplace(source);
    if (!isNew)
        return entry->second;
    Material material{.name = validUtf8(attributeOf(source, "name")),
                      .baseColor = colorOf(attributeOf(source, "displaycolor"))};
    if (const std::string_view path = attributeOf(source, "path"); !path.empty()) {
        material.name = validUtf8(Path(path).stem().string());
        const Image image{.name = material.name, .encoded = m_archive.read(path)};
        material.textures[Material::BaseColor] = {
            .image = m_looks.addImage(image.missing() ? worker::imageAt(Path(path).filename().string()) : image),
            .wrapU = wrapOf(attributeOf(source, "tilestyleu")),
            .wrapV = wrapOf(attributeOf(source, "tilestylev"))};
    }
    return entry->second = m_looks.addMaterial(std::move(material));
}

} // namespace cgscene::threemf
