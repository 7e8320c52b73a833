#include "shapes.h"

#include "holes.h"
#include "worker/assimp/import.h"
#include "worker/assimp/primitives.h"
#include "worker/common/geometry.h"

#include <algorithm>
#include <cstring>

namespace cgscene::collada {
namespace {

bool isPrimitive(Element element) {
    constexpr std::array<std::string_view, 7> kinds{"triangles", "polylist",   "polygons", "lines",
                                                    "tristrips", "linestrips", "trifans"};
    return std::ranges::count(kinds, nameOf(element)) > 0;
}

void setAttribute(Element element, const char* name, const std::string& value) {
    (element.attribute(name) ? element.attribute(name) : element.append_attribute(name)) = value.c_str();
}

/// Assimp reserves room for a declared count before it reads anything, and never gets past a stray character in a list
/// of indices.
void checkLists(Element top) {
    for (Element element = top; element; element = worker::nextBelow(element, top)) {
        if (nameOf(element) == "p" || nameOf(element) == "v" || nameOf(element) == "vcount") {
            const char* text = element.child_value();
            if (text[std::strspn(text, "0123456789+- \t\r\n")] != '\0')
                fail(Code::BadMesh,
                     tr("A mesh is damaged: a <{}> holds something other than whole numbers.", nameOf(element)));
        }
        if (!element.attribute("count") || nameOf(element) == "accessor")
            continue;
        double characters = std::strlen(element.child_value());
        for (const Element child : element.children())
            characters += std::strlen(child.child_value());
        const std::string_view count = attributeOf(element, "count");
        if (count.find('-') != count.npos || !(element.attribute("count").as_double() <= characters + 1000))
            fail(Code::BadMesh,
                 tr("A mesh is damaged: a <{}> declares {} entries, more than it holds.", nameOf(element), count));
    }
}

/// The document that Assimp is given for some shapes. Each gets a geometry of its own, and one for each morph target,
/// in a form that Assimp reads correctly. It sees no morph controllers, which it cannot read, and only numbered
/// stand-ins for materials, since it mixes up meshes whose users bind different ones.
class CatalogueWriter {
public:
    explicit CatalogueWriter(const Document& document) : m_document(document) {}

    void add(Shape& shape, int number) {
        shape.symbols.clear();
        for (const Element primitive : shape.geometry.child("mesh").children()) {
            if (isPrimitive(primitive))
                shape.symbols.emplace_back(attributeOf(primitive, "material"));
        }
        shape.uvSets = uvSetsOf(shape.geometry);
        m_slotCount = std::max(m_slotCount, shape.symbols.size());

        const std::string id = addGeometry(shape.geometry, 0);
        m_nodes += fmt::format("<node id='{}'>", number);
        if (shape.skin) {
            Element controller = m_controllers.append_child("controller");
            setAttribute(controller, "id", id + "-skin");
            Element skin = controller.append_copy(shape.skin);
            setAttribute(skin, "source", '#' + id);
            // It is optional, but Assimp takes a missing one for zeros.
            if (!skin.child("bind_shape_matrix"))
                skin.prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
        }
        m_nodes += shape.skin ? fmt::format("<instance_controller url='#{}-skin'/>", id)
                              : fmt::format("<instance_geometry url='#{}'/>", id);
        // The slots of a morph target follow those of the base and of the targets before it.
        std::size_t firstSlot = 0;
        for (const std::string_view target :
             namesOfSource(m_document.input(shape.morph.child("targets"), "MORPH_TARGET"))) {
            firstSlot += shape.symbols.size();
            m_nodes += fmt::format("<instance_geometry url='#{}'/>",
                                   addGeometry(m_document.find("geometry", target), firstSlot));
        }
        m_nodes += "</node>";
    }

    std::string finish() const {
        checkLists(m_geometries);
        checkLists(m_controllers);
        std::string text =
            "<COLLADA version='1.4.1'><library_effects><effect id='e'/></library_effects><library_materials>";
        for (std::size_t slot = 0; slot < m_slotCount; ++slot)
            text += fmt::format("<material id='slot{0}' name='{0}'><instance_effect url='#e'/></material>", slot);
        text += "</library_materials>";
        worker::appendXml(text, m_geometries);
        worker::appendXml(text, m_controllers);
        return text +=
               "<library_visual_scenes><visual_scene id='-' name='-'>" + m_nodes +
               "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#-'/></scene></COLLADA>";
    }

private:
    static std::vector<int> uvSetsOf(Element geometry) {
        std::vector<int> sets;
        for (const Element input : worker::descendants(geometry, "input")) {
            if (attributeOf(input, "semantic") == "TEXCOORD")
                sets.push_back(input.attribute("set").as_int());
        }
        std::ranges::sort(sets);
        sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
        return sets;
    }

    std::string addGeometry(Element source, std::size_t slot) {
        std::string id = fmt::format("g{}", m_geometryCount++);
        Element geometry = m_geometries.append_child("geometry");
        setAttribute(geometry, "id", id);
        Element mesh = geometry.append_child("mesh");
        const std::vector<int> uvSets = uvSetsOf(source);
        for (const Element part : source.child("mesh").children()) {
            if (nameOf(part) == "source") {
                mesh.append_copy(part);
            } else if (nameOf(part) == "vertices" || isPrimitive(part)) {
                Element copy = mesh.append_copy(part);
                copy.remove_child("extra");
                mendInputs(copy, source, uvSets);
                if (!isPrimitive(part))
                    continue;
                setAttribute(copy, "material", fmt::format("slot{}", slot));
                m_slotCount = std::max(m_slotCount, ++slot);
                mendElements(copy, source);
            }
        }
        return id;
    }

    void mendInputs(Element owner, Element geometry, const std::vector<int>& uvSets) const {
        for (const Element input : owner.children("input")) {
            const std::string_view semantic = attributeOf(input, "semantic");
            // Assimp has room for the sets 0 to 7 only.
            if (semantic == "TEXCOORD")
                setAttribute(
                    input, "set",
                    std::to_string(std::ranges::find(uvSets, input.attribute("set").as_int()) - uvSets.begin()));
            const Element source = m_document.find("source", attributeOf(input, "source"));
            const bool isOwn =
                geometry.child("mesh").find_child_by_attribute("source", "id", source.attribute("id").value());
            if (source && !isOwn && semantic != "VERTEX")
                owner.parent().prepend_copy(source);
        }
    }

    /// Assimp refuses polygons with holes, and aborts if `count` is not the number of polygons.
    void mendElements(Element primitive, Element geometry) const {
        if (nameOf(primitive) != "polygons")
            return;
        if (primitive.child("ph"))
            bridgeHoles(primitive, m_document.input(geometry.child("mesh").child("vertices"), "POSITION"));
        const auto polygons = primitive.children("p");
        setAttribute(primitive, "count", std::to_string(std::distance(polygons.begin(), polygons.end())));
    }

    const Document& m_document;
    pugi::xml_document m_libraries;
    Element m_geometries = m_libraries.append_child("library_geometries");
    Element m_controllers = m_libraries.append_child("library_controllers");
    std::string m_nodes;
    std::size_t m_slotCount = 0;
    int m_geometryCount = 0;
};

std::size_t sizeOf(const Shape& shape) {
    std::size_t size = 0;
    for (const Element array : worker::descendants(shape.geometry, "float_array"))
        size += std::strlen(array.child_value());
    return 2 * size;
}

/// Assimp reads past an array that is shorter than its accessor says.
void checkSources(const Shape& shape, const Document& document) {
    for (const Element owner : {shape.geometry, shape.skin}) {
        for (const Element accessor : worker::descendants(owner, "accessor")) {
            const Element array = document.find("float_array", attributeOf(accessor, "source"));
            const double needed = accessor.attribute("offset").as_double() +
                                  accessor.attribute("count").as_double() * accessor.attribute("stride").as_double(1);
            const double held = array.attribute("count").as_double();
            if (array && (needed > held || held > std::strlen(array.child_value())))
                fail(Code::BadMesh, tr("The mesh \"{}\" is damaged: \"{}\" has fewer numbers than it declares.",
                                       document.shownName(shape.geometry), attributeOf(array, "id")));
        }
    }
}

void readMorph(Shape& shape, const Document& document) {
    const Element targets = shape.morph.child("targets");
    for (const std::string_view target : namesOfSource(document.input(targets, "MORPH_TARGET")))
        shape.targetNames.push_back(document.shownName(document.find("geometry", target)));
    for (const double weight : numbersOfSource(document.input(targets, "MORPH_WEIGHT")))
        shape.weights.push_back(weight);
}

MorphTarget targetOf(const Shape& shape, const aiMesh& base, const aiMesh* target, worker::Job& job) {
    if (!target || target->mNumVertices != base.mNumVertices) {
        job.warn(Code::IgnoredData, tr("A morph target of \"{}\" has other polygons than the mesh, and is left out.",
                                       attributeOf(shape.geometry, "id")));
        return worker::targetOf(base, base.mVertices, nullptr);
    }
    if (attributeOf(shape.morph, "method") != "RELATIVE")
        return worker::targetOf(base, target->mVertices, target->mNormals);
    std::vector<aiVector3D> moved(base.mNumVertices);
    std::transform(base.mVertices, base.mVertices + moved.size(), target->mVertices, moved.begin(), std::plus());
    return worker::targetOf(base, moved.data(), nullptr);
}

void take(Shape& shape, const aiScene& scene, std::span<const aiMesh* const> meshes, worker::Job& job) {
    std::map<std::size_t, const aiMesh*> bySlot;
    for (const aiMesh* mesh : meshes)
        bySlot[worker::materialNumber(scene, *mesh)] = mesh;
    for (std::size_t slot = 0; slot < shape.symbols.size(); ++slot) {
        const aiMesh* mesh = bySlot[slot];
        if (!mesh)
            continue;
        // Every part of a skinned mesh has all the skin's bones.
        worker::Binding binding{{}, int(mesh->mNumBones)};
        for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) {
            binding.jointsOfBones.push_back(binding.jointsOfBones.size());
            if (shape.jointNames.size() < mesh->mNumBones) {
                shape.jointNames.emplace_back(bone->mName.C_Str());
                shape.inverseBinds.emplace_back(worker::matrixOf(bone->mOffsetMatrix));
            }
        }
        for (Primitive& primitive : worker::primitivesOf(*mesh, slot, binding)) {
            for (std::size_t target = 1; target <= shape.targetNames.size(); ++target) {
                primitive.targets.push_back(targetOf(shape, *mesh, bySlot[slot + target * shape.symbols.size()], job));
                if (primitive.normals.empty())
                    primitive.targets.back().normals = {};
            }
            shape.primitives.push_back(worker::compacted(primitive));
        }
    }
}

} // namespace

Shape shapeOf(const Document& document, Element instance) {
    Shape shape;
    std::string_view url = attributeOf(instance, "url");
    // At most a skin over a morph. Some programs instantiate a controller as a geometry, or the reverse.
    for (int step = 0; step < 2; ++step) {
        const bool isGeometry = (step > 0 || nameOf(instance) == "instance_geometry") && document.find("geometry", url);
        const Element controller = isGeometry ? Element() : document.find("controller", url);
        if (controller.child("skin") && !shape.skin)
            url = attributeOf(shape.skin = controller.child("skin"), "source");
        else if (controller.child("morph") && !shape.morph)
            url = attributeOf(shape.morph = controller.child("morph"), "source");
    }
    shape.geometry = document.find("geometry", url);
    shape.morph = shape.morph ? shape.morph : document.impliedMorph(shape.geometry);
    return shape;
}

void decodeShapes(std::vector<Shape>& shapes, const Document& document, worker::Job& job) {
    worker::Catalogue catalogue{"dae"};
    for (Shape& shape : shapes) {
        checkSources(shape, document);
        readMorph(shape, document);
        catalogue.sizes.push_back(sizeOf(shape));
        if (!shape.geometry.child("mesh"))
            job.warn(Code::IgnoredData, tr("The geometry \"{}\" is left out. Convert it to polygons before exporting.",
                                           document.shownName(shape.geometry)));
    }
    catalogue.label = [&](int shape) { return tr("\"{}\"", document.shownName(shapes[shape].geometry)); };
    catalogue.write = [&](int begin, int end) {
        CatalogueWriter writer(document);
        for (int shape = begin; shape < end; ++shape)
            writer.add(shapes[shape], shape);
        return writer.finish();
    };
    catalogue.take = [&](int shape, const aiScene& scene, std::span<const aiMesh* const> meshes) {
        take(shapes[shape], scene, meshes, job);
    };
    worker::decodeCatalogue(job, catalogue);
}

} // namespace cgscene::collada
