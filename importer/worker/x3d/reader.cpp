#include "shapes.h"
#include "transforms.h"
#include "worker/common/customproperties.h"
#include "worker/common/placement.h"
#include "worker/readers.h"

#include <algorithm>

namespace cgscene::x3d {
namespace {

bool isNode(Element element) {
    constexpr std::array<std::string_view, 24> kinds{
        "Anchor",    "Billboard",        "CADAssembly", "CADFace",        "CADLayer",   "CADPart",
        "Collision", "DirectionalLight", "Group",       "HAnimHumanoid",  "HAnimJoint", "HAnimSegment",
        "HAnimSite", "Inline",           "LOD",         "OrthoViewpoint", "PointLight", "Shape",
        "SpotLight", "StaticGroup",      "Switch",      "Transform",      "Viewpoint",  "ViewpointGroup"};
    return std::ranges::count(kinds, nameOf(element)) > 0;
}

/// A Switch shows the chosen child, and a LOD is read at its finest.
std::vector<Element> shownChildren(Element owner) {
    std::vector<Element> children;
    for (const Element child : owner.children()) {
        const std::string_view field = attributeOf(child, "containerField");
        // A humanoid lists its joints and segments a second time, and a Collision may have a stand-in.
        if ((isNode(child) || nameOf(child) == "ProtoInstance") && field != "proxy" && field != "joints" &&
            field != "segments" && field != "sites")
            children.push_back(child);
    }
    if (nameOf(owner) != "Switch" && nameOf(owner) != "LOD")
        return children;
    const std::size_t chosen = nameOf(owner) == "LOD" ? 0 : owner.attribute("whichChoice").as_int(-1);
    return chosen < children.size() ? std::vector{children[chosen]} : std::vector<Element>();
}

std::string metadataOf(Element owner) {
    worker::CustomProperties properties;
    for (const Element top : owner.children()) {
        for (Element entry = nameOf(top).starts_with("Metadata") ? top : Element(); entry;
             entry = worker::nextBelow(entry, top)) {
            const std::string name = entry.attribute("name").value();
            const std::string_view text = attributeOf(entry, "value");
            if (nameOf(entry) == "MetadataString")
                properties[name] =
                    std::string(text.size() > 1 && text.starts_with('"') ? text.substr(1, text.size() - 2) : text);
            else if (nameOf(entry) == "MetadataBoolean")
                properties[name] = flagOf(entry, "value", false);
            else if (const Buffer<double> numbers =
                         nameOf(entry).starts_with("Metadata") ? numbersOf(entry, "value") : Buffer<double>();
                     !numbers.empty())
                properties[name] = numbers.size() == 1 ? worker::PropertyValue(numbers.front())
                                                       : std::vector(numbers.begin(), numbers.end());
        }
    }
    return worker::toJson(properties);
}

Lens lensOf(const Document& document, Element viewpoint) {
    Lens lens{.name = validUtf8(attributeOf(viewpoint, "description")),
              .orthographic = nameOf(viewpoint) == "OrthoViewpoint"};
    if (lens.orthographic) {
        const glm::dvec4 window = attributeOr(viewpoint, "fieldOfView", glm::dvec4(-1, -1, 1, 1));
        lens.halfHeight = (window.w - window.y) / 2;
    } else {
        lens.fovY = attributeOr(viewpoint, "fieldOfView", glm::radians(45.0) / document.radiansPerUnit) *
                    document.radiansPerUnit;
    }
    return lens;
}

Light lightOf(const Document& document, Element source) {
    const auto angle = [&](const char* name, double radians) {
        return attributeOr(source, name, radians / document.radiansPerUnit) * document.radiansPerUnit;
    };
    return {.name = validUtf8(attributeOf(source, "DEF")),
            .kind = nameOf(source) == "DirectionalLight" ? Light::Kind::Directional
                    : nameOf(source) == "SpotLight"      ? Light::Kind::Spot
                                                         : Light::Kind::Point,
            .color = attributeOr(source, "color", glm::dvec3(1)),
            .intensity = flagOf(source, "on", true) ? attributeOr(source, "intensity", 1.0) : 0,
            .innerAngle = angle("beamWidth", glm::radians(45.0)),
            .outerAngle = angle("cutOffAngle", glm::radians(90.0))};
}

/// Each grouping node, viewpoint and light is one part, which USE and Inline may place again. A group's Shapes are
/// its mesh.
class Reader {
public:
    explicit Reader(worker::Job& job) : m_job(job), m_shapes(m_parts, job) {}

    Scene read() {
        const Document& main = m_documents.try_emplace(m_job.fileName, m_job.bytes, m_job.fileName).first->second;
        m_job.progress.reach(0.1);
        linkChildren(-1, main, main.scene());
        for (int part = 0; part < m_parts.nodeCount(); ++part)
            readPart(part, m_sources[part]);
        m_shapes.decode();
        for (const auto& [part, shapes] : m_shapesOfParts)
            m_parts.meshIndices.edit()[part] = m_shapes.meshFor(*m_sources[part].document, shapes);
        for (const auto& [path, document] : m_documents)
            readRoutes(m_parts, document, m_partsOfElements, m_job);
        Scene scene = worker::expanded(m_parts, m_links);
        worker::convertSpace(scene, m_job, main.metresPerUnit, glm::dmat3(1));
        return scene;
    }

private:
    struct Source {
        const Document* document;
        Element element;
    };

    int partFor(const Document& document, Element element) {
        const auto [entry, isNew] = m_partsOfElements.try_emplace(element, m_parts.nodeCount());
        if (isNew) {
            const char* key = element.attribute("DEF") ? "DEF" : element.attribute("name") ? "name" : "description";
            m_parts.addNode(validUtf8(attributeOf(element, key)), -1, -1, localOf(document, element));
            m_sources.push_back({&document, element});
        }
        return entry->second;
    }

    void linkChildren(int part, const Document& document, Element owner) {
        for (const Element given : shownChildren(owner)) {
            const Element child = document.resolved(given);
            if (!child)
                fail(nameOf(given) == "Shape" ? Code::MissingMesh : Code::MissingNode,
                     tr("A child of {} is \"{}\", which is not in the file.",
                        part < 0 ? tr("the scene") : m_parts.nodeLabel(part), attributeOf(given, "USE")));
            if (!isNode(child))
                m_job.warn(Code::IgnoredData,
                           tr("Instances of the prototype \"{}\" are left out.", attributeOf(child, "name")));
            else if (nameOf(child) == "Shape" && owner != document.scene())
                addShape(part, document, child);
            else
                m_links.push_back({part, partFor(document, child)});
        }
    }

    void addShape(int part, const Document& document, Element shape) {
        m_shapes.announce(document, shape);
        m_shapesOfParts[part].push_back(shape);
    }

    void readPart(int part, Source source) {
        const auto [document, element] = source;
        const std::string_view kind = nameOf(element);
        if (kind == "Shape")
            addShape(part, *document, element);
        else if (kind == "Inline")
            readInline(part, *document, element);
        else if (kind.ends_with("Viewpoint"))
            m_parts.attachments.edit()[part].lens = append(m_parts.lenses, lensOf(*document, element));
        else if (kind.ends_with("Light"))
            m_parts.attachments.edit()[part].light = append(m_parts.lights, lightOf(*document, element));
        else
            linkChildren(part, *document, element);
        if (std::string properties = metadataOf(element); !properties.empty())
            m_parts.attachments.edit()[part].properties = std::move(properties);
    }

    /// The first of its addresses that leads to a file.
    void readInline(int part, const Document& outer, Element element) {
        Diagnostics faults;
        for (const std::string& url :
             flagOf(element, "load", true) ? outer.urlsOf(element) : std::vector<std::string>()) {
            Bytes file;
            try {
                file = m_documents.contains(url) ? Bytes() : m_job.readReferenced(url);
            } catch (const Failure& failure) {
                faults = faults.empty() ? failure.diagnostics : faults;
                continue;
            }
            const Document& inner = m_documents.try_emplace(url, file, url).first->second;
            m_parts.locals.edit()[part] = Trs{.scale = glm::dvec3(inner.metresPerUnit / outer.metresPerUnit)};
            linkChildren(part, inner, inner.scene());
            return;
        }
        failOnErrors(std::move(faults));
    }

    worker::Job& m_job;
    std::map<std::string, Document> m_documents;
    Scene m_parts;
    Shapes m_shapes;
    std::vector<Source> m_sources; ///< For each part.
    std::map<Element, int> m_partsOfElements;
    std::map<int, std::vector<Element>> m_shapesOfParts;
    std::vector<Link> m_links;
};

} // namespace
} // namespace cgscene::x3d

cgscene::Scene cgscene::worker::readX3d(Job& job) {
    return x3d::Reader(job).read();
}
