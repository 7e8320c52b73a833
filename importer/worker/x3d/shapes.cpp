#include "shapes.h"

#include "defaultuvs.h"
#include "facesets.h"
#include "worker/assimp/import.h"
#include "worker/assimp/primitives.h"
#include "worker/common/geometry.h"
#include "worker/common/smoothing.h"

#include <algorithm>

namespace cgscene::x3d {
namespace {

bool isOneOf(Element element, std::initializer_list<std::string_view> kinds) {
    return std::ranges::count(kinds, nameOf(element)) > 0;
}

Element geometryOf(Element shape) {
    return shape.find_child([](Element child) {
        return child.type() == pugi::node_element && !isOneOf(child, {"Appearance", "IS"}) &&
               !nameOf(child).starts_with("Metadata");
    });
}

bool isDrawable(Element geometry) {
    return isOneOf(geometry, {"Arc2D",
                              "ArcClose2D",
                              "Box",
                              "Circle2D",
                              "Cone",
                              "Cylinder",
                              "Disk2D",
                              "ElevationGrid",
                              "Extrusion",
                              "IndexedFaceSet",
                              "IndexedLineSet",
                              "IndexedTriangleFanSet",
                              "IndexedTriangleSet",
                              "IndexedTriangleStripSet",
                              "LineSet",
                              "PointSet",
                              "Polyline2D",
                              "Polypoint2D",
                              "Rectangle2D",
                              "Sphere",
                              "TriangleFanSet",
                              "TriangleSet",
                              "TriangleSet2D",
                              "TriangleStripSet"});
}

/// Without DEF and USE, and with single spaces between numbers: Assimp takes a comma for part of one.
void appendPlainCopy(Element parent, Element source) {
    Element copy = parent.append_child(source.name());
    for (const pugi::xml_attribute attribute : source.attributes()) {
        std::string value = attribute.value();
        std::ranges::replace(value, ',', ' ');
        if (std::string_view(attribute.name()) != "DEF")
            copy.append_attribute(attribute.name()) = value.c_str();
    }
}

double creaseAngleOf(Element geometry, double radiansPerUnit) {
    if (isOneOf(geometry, {"Sphere", "Cone", "Cylinder"}))
        return 0.8;
    // Sets of triangles have no crease angle: they are smooth all over or not at all.
    if (nameOf(geometry).find("Triangle") != std::string_view::npos)
        return flagOf(geometry, "normalPerVertex", true) && nameOf(geometry) != "TriangleSet" ? glm::pi<double>() : 0;
    return attributeOr(geometry, "creaseAngle", 0.0) * radiansPerUnit;
}

Element colorTextureOf(const Document& document, Element appearance) {
    const Element own = document.child(appearance, {"ImageTexture"});
    return own ? own
               : document.child(
                     document.child(appearance, {"Material", "PhysicalMaterial", "UnlitMaterial", "MultiTexture"}),
                     {"ImageTexture"});
}

} // namespace

void Shapes::announce(const Document& document, Element shape) {
    const Element given = geometryOf(shape), geometry = document.resolved(given);
    if (given && !geometry)
        fail(Code::MissingMesh, tr("The geometry of the Shape \"{}\" is \"{}\", which is not in the file.",
                                   attributeOf(shape, "DEF"), attributeOf(given, "USE")));
    if (!isDrawable(geometry)) {
        if (geometry)
            m_job.warn(Code::IgnoredData, tr("Geometry of the kind {} is left out.", nameOf(geometry)));
        return;
    }
    const auto [entry, isNew] = m_geometryIndices.try_emplace(geometry, m_geometries.size());
    if (isNew)
        m_geometries.push_back({&document, geometry});
    m_geometries[entry->second].textured |= bool(colorTextureOf(document, document.child(shape, {"Appearance"})));
}

void Shapes::finish(Geometry& geometry, Primitive primitive) const {
    const double creaseAngle = creaseAngleOf(geometry.element, geometry.document->radiansPerUnit);
    if (primitive.normals.empty() && creaseAngle > 0)
        primitive = worker::smoothed(primitive, creaseAngle);
    if (primitive.uvs.empty() && geometry.textured && primitive.topology == Topology::Triangles)
        primitive = withDefaultUvs(primitive, nameOf(geometry.element));
    geometry.primitives.push_back(std::move(primitive));
}

void Shapes::decode() {
    std::vector<Geometry*> faceSets, others;
    for (Geometry& geometry : m_geometries)
        (isFaceSet(geometry.element) ? faceSets : others).push_back(&geometry);
    worker::forEachShape(m_job, faceSets.size(), [&](std::size_t index) {
        for (const Primitive& primitive : readFaceSet(*faceSets[index]->document, faceSets[index]->element))
            finish(*faceSets[index], primitive);
    });
    decodeWithAssimp(others);
}

void Shapes::decodeWithAssimp(const std::vector<Geometry*>& others) const {
    worker::Catalogue catalogue{"x3d", int(others.size())};
    catalogue.label = [&](int index) {
        return tr("{} \"{}\"", nameOf(others[index]->element), attributeOf(others[index]->element, "DEF"));
    };
    catalogue.write = [&](int begin, int end) {
        pugi::xml_document xml;
        Element scene = xml.append_child("X3D").append_child("Scene");
        for (int index = begin; index < end; ++index) {
            Element group = scene.append_child("Transform");
            group.append_attribute("DEF") = index;
            Element shape = group.append_child("Shape");
            appendPlainCopy(shape, others[index]->element);
            for (const Element child : others[index]->element.children()) {
                if (const Element source = others[index]->document->resolved(child);
                    source && !nameOf(source).starts_with("Metadata"))
                    appendPlainCopy(shape.first_child(), source);
            }
        }
        std::string text;
        worker::appendXml(text, xml);
        return text;
    };
    catalogue.take = [&](int index, const aiMesh& mesh) {
        for (const Primitive& primitive : worker::primitivesOf(mesh, -1))
            finish(*others[index], primitive);
    };
    worker::decodeCatalogue(m_job, catalogue);
}

int Shapes::meshFor(const Document& document, const std::vector<Element>& shapes) {
    MeshData data{.name = validUtf8(attributeOf(shapes.front(), "DEF"))};
    std::vector<int> key;
    for (const Element shape : shapes) {
        const auto found = m_geometryIndices.find(document.resolved(geometryOf(shape)));
        if (found == m_geometryIndices.end())
            continue;
        key.push_back(found->second);
        for (const Primitive& primitive : m_geometries[found->second].primitives) {
            key.push_back(materialFor(document, document.child(shape, {"Appearance"}),
                                      !flagOf(found->first, "solid", true), !primitive.colors.empty()));
            data.primitives.emplace_back(primitive).material = key.back();
        }
    }
    const auto [entry, isNew] = m_meshes.try_emplace(key);
    if (isNew)
        entry->second = worker::addMesh(m_scene, std::move(data));
    return entry->second;
}

Texture Shapes::textureOf(const Document& document, Element appearance, Element source) {
    const std::vector<std::string> urls = document.urlsOf(source);
    if (urls.empty())
        return {};
    Texture texture{.image = m_looks.addImage(worker::imageAt(urls.front())),
                    .wrapU = flagOf(source, "repeatS", true) ? Wrap::Repeat : Wrap::Clamp,
                    .wrapV = flagOf(source, "repeatT", true) ? Wrap::Repeat : Wrap::Clamp};
    // X3D offsets first and scales last, which is our order unless an unequal scale meets a turn.
    const Element placement = document.child(appearance, {"TextureTransform"});
    const glm::dvec2 centre = attributeOr(placement, "center", glm::dvec2(0)),
                     scale = attributeOr(placement, "scale", glm::dvec2(1));
    const double angle = attributeOr(placement, "rotation", 0.0) * document.radiansPerUnit;
    const glm::dvec2 moved = attributeOr(placement, "translation", glm::dvec2(0)) + centre;
    const glm::dvec2 turned = moved * std::cos(angle) + glm::dvec2(-moved.y, moved.x) * std::sin(angle);
    worker::placeFromBottomLeft(texture, scale * turned - centre, scale, angle);
    return texture;
}

int Shapes::materialFor(const Document& document, Element appearance, bool doubleSided, bool hasColors) {
    const Element source =
        document.child(appearance, {"Material", "PhysicalMaterial", "UnlitMaterial", "TwoSidedMaterial"});
    const Element image = colorTextureOf(document, appearance);
    const auto [entry, isNew] = m_materials.try_emplace(
        {source, image, document.child(appearance, {"TextureTransform"}), doubleSided, hasColors}, -1);
    if (!isNew || (!source && !image && !doubleSided))
        return entry->second;

    const auto color = [&](const char* name, double grey) {
        return worker::linearFromSrgb(glm::vec4(attributeOr(source, name, glm::dvec3(grey)), 1));
    };
    Material material{.name = validUtf8(attributeOf(source.attribute("DEF") ? source : appearance, "DEF")),
                      .doubleSided = doubleSided};
    material.textures[Material::BaseColor] = textureOf(document, appearance, image);
    material.unlit = nameOf(source) == "UnlitMaterial";
    material.emissive = material.unlit ? glm::vec4(0) : color("emissiveColor", 0);
    if (nameOf(source) == "PhysicalMaterial") {
        material.baseColor = glm::vec4(attributeOr(source, "baseColor", glm::dvec3(1)), 1);
        material.metallic = attributeOr(source, "metallic", 1.0);
        material.roughness = attributeOr(source, "roughness", 1.0);
    } else {
        // A texture or vertex colours take the place of the diffuse colour.
        if (!material.textures[Material::BaseColor] && !hasColors)
            material.baseColor = material.unlit ? color("emissiveColor", 1) : color("diffuseColor", 0.8);
        material.roughness =
            std::max(worker::roughnessFromShininess(128 * attributeOr(source, "shininess", 0.2)), 0.2F);
    }
    material.baseColor.a = 1 - attributeOr(source, "transparency", 0.0);
    return entry->second = m_looks.addMaterial(std::move(material));
}

} // namespace cgscene::x3d
