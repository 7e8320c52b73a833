#include "meshes.h"
#include "scene/capacity.h"
#include "scene/edits.h"
#include "worker/common/customproperties.h"
#include "worker/common/placement.h"
#include "worker/readers.h"

#include <sstream>

namespace cgscene::threemf {
namespace {

using worker::attributeOf;

std::string metadataOf(Element owner) {
    worker::CustomProperties properties;
    for (const Element entry : owner.children("metadata"))
        properties[entry.attribute("name").value()] = std::string(entry.child_value());
    return worker::toJson(properties);
}

double metresPerUnit(Element model) {
    static const std::map<std::string, double> units = {{"", 1e-3},           {"micron", 1e-6}, {"millimeter", 1e-3},
                                                        {"centimeter", 0.01}, {"inch", 0.0254}, {"foot", 0.3048},
                                                        {"meter", 1}};
    const auto unit = units.find(lowerCase(attributeOf(model, "unit")));
    if (unit == units.end())
        fail(Code::Malformed, tr("\"{}\" is not a unit of 3MF.", attributeOf(model, "unit")));
    return unit->second;
}

void checkExtensions(Element model) {
    std::istringstream prefixes(model.attribute("requiredextensions").value());
    for (std::string prefix; prefixes >> prefix;) {
        const std::string_view uri = attributeOf(model, ("xmlns:" + prefix).c_str());
        if (uri.find("/production/") == uri.npos && uri.find("/material/") == uri.npos)
            fail(Code::UnsupportedExtension,
                 tr("The file needs the 3MF extension {}, which is not supported.", uri.empty() ? prefix : uri));
    }
}

/// Each build item and each component is one part, named after the object that it places.
class Reader {
public:
    explicit Reader(worker::Job& job)
        : m_job(job), m_archive(job.bytes, job.fileName), m_meshes(m_archive, m_parts, job) {}

    Scene read() {
        const File& main = fileAt(mainPath());
        const Element model = main.xml->document_element();
        m_job.progress.reach(0.3);
        m_parts.properties = metadataOf(model);
        for (const Element item : model.child("build").children("item"))
            m_links.push_back({-1, addPart(item, main)});
        const int itemCount = m_parts.nodeCount();
        for (int part = 0; part < m_parts.nodeCount(); ++part) {
            linkComponents(part, m_objects[part]);
            m_job.progress.reach(0.3 + 0.6 * std::min(part, itemCount) / itemCount);
        }
        Scene scene = worker::expanded(m_parts, m_links);
        worker::convertSpace(scene, m_job, metresPerUnit(model), zUpToYUp());
        return scene;
    }

private:
    struct File {
        worker::XmlPtr xml;
        Resources resources;
    };
    struct Object {
        Element element;
        const File* file;
    };

    std::string mainPath() const {
        if (const Bytes relations = m_archive.read("_rels/.rels"); !relations.empty()) {
            const auto xml = worker::parseXml(relations, m_job.fileName);
            for (const Element relation : xml->document_element().children()) {
                if (attributeOf(relation, "Type").ends_with("/3dmodel"))
                    return relation.attribute("Target").value();
            }
        }
        return "/3D/3dmodel.model";
    }

    const File& fileAt(const std::string& path) {
        File& file = m_files[lowerCase(path)];
        if (file.xml)
            return file;
        const Bytes text = m_archive.read(path);
        if (text.empty())
            fail(Code::MissingFile, tr("The archive {} lacks {}.", m_job.fileName, path));
        file.xml = worker::parseXml(text, tr("{} in {}", path, m_job.fileName));
        checkExtensions(file.xml->document_element());
        for (const Element resource : file.xml->document_element().child("resources").children())
            file.resources.emplace(resource.attribute("id").as_int(-2), resource);
        return file;
    }

    int addPart(Element reference, const File& from) {
        const pugi::xml_attribute path =
            reference.find_attribute([](pugi::xml_attribute a) { return localName(a.name()) == "path"; });
        const File& file = path ? fileAt(path.value()) : from;
        const auto found = file.resources.find(reference.attribute("objectid").as_int(-1));
        if (found == file.resources.end() || localName(found->second.name()) != "object") {
            const Element owner = reference.parent().parent();
            fail(Code::MissingNode, tr("{} places object {}, which is not in the file.",
                                       owner.attribute("id") ? tr("\"{}\"", nameOf(owner)) : tr("The build"),
                                       attributeOf(reference, "objectid")));
        }
        const Element object = found->second;
        m_objects.push_back({object, &file});
        const int part = m_parts.addNode(nameOf(object), -1, m_meshes.meshFor(object, file.resources),
                                         worker::attributeOr(reference, "transform", Affine(1)));
        if (std::string properties = metadataOf(object.child("metadatagroup")); !properties.empty())
            m_parts.attachments.edit()[part].properties = std::move(properties);
        return part;
    }

    static std::string nameOf(Element object) {
        return object.attribute("name") ? validUtf8(attributeOf(object, "name"))
                                        : tr("Object {}", attributeOf(object, "id"));
    }

    void linkComponents(int part, Object object) {
        const auto [entry, isNew] = m_components.try_emplace(object.element);
        for (Element component = object.element.child("components").child("component"); isNew && component;
             component = component.next_sibling("component"))
            entry->second.push_back(addPart(component, *object.file));
        for (const int component : entry->second)
            m_links.push_back({part, component});
        // Every link is reached from the build, and so becomes at least one node.
        if (std::ssize(m_links) > capacity::nodes)
            fail(Code::TooLarge, tr("With its components expanded the scene would have more than {}.",
                                    counted(capacity::nodes, "node", "nodes")));
    }

    worker::Job& m_job;
    const worker::Archive m_archive;
    Scene m_parts;
    Meshes m_meshes;
    std::map<std::string, File> m_files;
    std::vector<Object> m_objects; ///< What each part places.
    std::map<Element, std::vector<int>> m_components;
    std::vector<Link> m_links;
};

} // namespace
} // namespace cgscene::threemf

cgscene::Scene cgscene::worker::read3mf(Job& job) {
    return threemf::Reader(job).read();
}
