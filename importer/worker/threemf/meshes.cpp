#include "meshes.h"

#include "worker/common/assembler.h"
#include "worker/common/geometry.h"

#include <charconv>

namespace cgscene::threemf {
namespace {

using worker::attributeOf;
using worker::attributeOr;

/// "#RRGGBB" or "#RRGGBBAA", in sRGB.
glm::vec4 colorOf(std::string_view text) {
    glm::vec4 color(1);
    for (std::size_t channel = 0; channel < 4 && 2 * channel + 3 <= text.size(); ++channel) {
        int value = 255;
        std::from_chars(&text[1 + 2 * channel], &text[1 + 2 * channel] + 2, value, 16);
        color[channel] = std::max(value, 0) / 255.F;
    }
    return color;
}

Wrap wrapOf(std::string_view style) {
    return style == "mirror" ? Wrap::Mirror : style == "clamp" || style == "none" ? Wrap::Clamp : Wrap::Repeat;
}

Element resourceOf(const Resources& resources, int id) {
    const auto found = resources.find(id);
    return found == resources.end() ? Element() : found->second;
}

struct Triangle {
    explicit Triangle(Element element) {
        for (auto attribute = element.first_attribute(); attribute; attribute = attribute.next_attribute()) {
            const char* name = attribute.name();
            const bool ofCorner = name[0] != '\0' && name[1] >= '1' && name[1] <= '3' && name[2] == '\0';
            if (ofCorner && name[0] == 'v')
                points[name[1] - '1'] = attribute.as_int();
            else if (ofCorner && name[0] == 'p')
                members[name[1] - '1'] = attribute.as_int();
            else if (name == std::string_view("pid"))
                group = attribute.as_int();
        }
    }

    std::array<int, 3> points{-1, -1, -1};
    std::optional<int> group;
    std::array<std::optional<int>, 3> members;
};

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
        const auto readTriangles = [&] {
            for (const Element triangle : m_object.child("mesh").child("triangles").children("triangle"))
                add(triangle);
        };
        worker::sideBySide([&] { points = readPoints(); }, readTriangles);

        MeshData data{.name = m_name};
        worker::Assembler assembler(m_name, {.positions = std::move(points)});
        for (auto& [key, part] : m_parts) {
            const std::size_t faceCount = part.points.size() / 3;
            worker::Corners corners;
            corners.points = {std::move(part.points)};
            corners.colors.values = std::move(part.colors);
            corners.uvs.push_back({std::move(part.uvs)});
            assembler.setCorners(std::move(corners));
            assembler.addFaces(faceCount, 3);
            assembler.finish(key.first, data.primitives);
        }
        return data;
    }

private:
    /// The corners of the triangles of one material.
    struct Part {
        Buffer<std::int32_t> points;
        Buffer<glm::vec4> colors;
        Buffer<glm::vec2> uvs;
    };
    /// A group and a member of it, with the part that their triangles go to.
    struct Look {
        int groupId = 0, index = 0;
        const Group* group = nullptr;
        Part* part = nullptr;
    };

    Buffer<glm::vec3> readPoints() const {
        Buffer<glm::vec3> points;
        for (const Element vertex : m_object.child("mesh").child("vertices").children("vertex")) {
            glm::dvec3 point(std::numeric_limits<double>::quiet_NaN());
            for (auto attribute = vertex.first_attribute(); attribute; attribute = attribute.next_attribute()) {
                if (const char* name = attribute.name(); name[0] >= 'x' && name[0] <= 'z' && name[1] == '\0')
                    worker::readNumbers(attribute.value(), vertex, {&point[name[0] - 'x'], 1});
            }
            points.emplace_back(point);
        }
        return points;
    }

    template <class Items>
    const auto& item(const Items& items, int index, std::string_view kind) const {
        if (index < 0 || index >= std::ssize(items))
            fail(Code::BadMesh,
                 tr("A triangle of \"{}\" uses {} {}, of which there are {}.", m_name, kind, index, items.size()));
        return items[index];
    }

    void choose(int groupId, int index) {
        if (m_look.part && m_look.groupId == groupId && m_look.index == index)
            return;
        const Group& group = m_owner.groupOf(resourceOf(m_resources, groupId), m_resources);
        const Element source = group.bases.empty() ? group.texture : item(group.bases, index, "material");
        m_look = {groupId, index, &group, &m_parts[{source ? m_owner.materialFor(source) : -1, group.colors.empty()}]};
    }

    void add(Element element) {
        const Triangle triangle(element);
        const std::optional<int> first = triangle.members[0];
        choose(first ? triangle.group.value_or(m_ownGroup) : m_ownGroup, first.value_or(m_ownIndex));
        const Group& group = *m_look.group;
        for (int corner = 0; corner < 3; ++corner) {
            const int member = triangle.members[corner].value_or(m_look.index);
            m_look.part->points.push_back(triangle.points[corner]);
            if (group.texture)
                m_look.part->uvs.push_back(item(group.uvs, member, "texture coordinate"));
            else if (!group.colors.empty())
                m_look.part->colors.push_back(item(group.colors, member, "colour"));
        }
    }

    Meshes& m_owner;
    Element m_object;
    const Resources& m_resources;
    std::string m_name;
    int m_ownGroup = m_object.attribute("pid").as_int(-1);
    int m_ownIndex = m_object.attribute("pindex").as_int();
    Look m_look; ///< Of the latest triangle.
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
            group.uvs.emplace_back(attributeOr(member, "u", 0.0), attributeOr(member, "v", 0.0));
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
                      .baseColor = worker::linearFromSrgb(colorOf(attributeOf(source, "displaycolor")))};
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
