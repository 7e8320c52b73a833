#include "document.h"

#include "worker/common/geometry.h"
#include "worker/common/looks.h"

#include <algorithm>

namespace cgscene::collada {
namespace {

/// Exporters that follow the system's locale write "1,5 0,25". COLLADA separates numbers with spaces alone.
bool mendDecimalCommas(std::string_view text) {
    if (text.find(',') == std::string_view::npos || text.find_first_not_of("0123456789,+-eE \t\r\n") != text.npos)
        return false;
    // The document lies in bytes that are its own to change.
    std::ranges::replace(std::span(const_cast<char*>(text.data()), text.size()), ',', '.');
    return true;
}

} // namespace

Document::Document(worker::Job& job) {
    m_xml = worker::parseXml(viewOf(job.bytes).starts_with("PK") ? unpack(job) : job.bytes, job.fileName);
    if (nameOf(root()) != "COLLADA")
        fail(Code::UnsupportedFormat, tr("{} is XML, but not COLLADA.", job.fileName));
    bool hadCommas = mendDecimalCommas(attributeOf(root().child("asset").child("unit"), "meter"));
    worker::sideBySide([&] { indexElements(); },
                       [&] {
                           for (Element each = root(); each; each = worker::nextBelow(each, root()))
                               hadCommas |= each.type() == pugi::node_pcdata && mendDecimalCommas(each.value());
                       });
    for (const Element controller : root().child("library_controllers").children()) {
        if (const Element morph = controller.child("morph"); morph && authoringTool().starts_with("Blender"))
            m_impliedMorphs[find("geometry", attributeOf(morph, "source"))] = morph;
    }
    if (hadCommas)
        job.warn(Code::NonstandardSyntax, tr("The file's numbers have decimal commas, which were read as points."));
}

void Document::indexElements() {
    std::vector<std::pair<Key, Element>> identified;
    for (Element element = root(); element; element = worker::nextBelow(element, root())) {
        const std::string_view kind = nameOf(element);
        if (const pugi::xml_attribute id = element.attribute("id"))
            identified.emplace_back(Key(kind, id.value()), element);
        if (kind == "node")
            m_nodes.push_back(element);
    }
    m_byKindAndId.reserve(identified.size());
    m_byKindAndId.insert(identified.begin(), identified.end());
}

Bytes Document::unpack(const worker::Job& job) {
    const worker::Archive& archive = m_archive.emplace(job.bytes, job.fileName);
    std::string name;
    if (const Bytes manifest = archive.read("manifest.xml"); !manifest.empty())
        name = worker::firstDescendant(*worker::parseXml(manifest, "manifest.xml"), "dae_root").child_value();
    for (auto entry = archive.entries().begin(); name.empty() && entry != archive.entries().end(); ++entry)
        name = extensionOf(entry->first) == "dae" ? entry->first : "";
    name = name.substr(0, name.find('#'));
    Bytes document = archive.read(name);
    if (document.empty())
        fail(Code::MissingFile, tr("The archive {} holds no COLLADA document.", job.fileName));
    m_folderInArchive = Path(name).parent_path();
    return document;
}

Element Document::find(std::string_view kind, std::string_view url) const {
    const auto found = m_byKindAndId.find({kind, url.substr(url.starts_with('#'))});
    return found == m_byKindAndId.end() ? Element() : found->second;
}

Element Document::sourceOf(Element input) const {
    const std::string_view url = attributeOf(input, "source");
    const Element source = input ? find("source", url) : Element(), owner = input.parent().parent();
    if (!source || source.parent() == owner)
        return source;
    // Some programs use the same ids in every mesh.
    const Element own = owner.find_child_by_attribute("source", "id", source.attribute("id").value());
    return own ? own : source;
}

Element Document::input(Element owner, const char* semantic) const {
    return sourceOf(owner.find_child_by_attribute("input", "semantic", semantic));
}

Element Document::impliedMorph(Element geometry) const {
    const auto found = m_impliedMorphs.find(geometry);
    return found == m_impliedMorphs.end() ? Element() : found->second;
}

std::string Document::shownName(Element element) const {
    // Our own ids are only numbers, for things that had no name.
    const bool useId = !element.attribute("name") && !worker::isOurs(authoringTool());
    return validUtf8(attributeOf(element, useId ? "id" : "name"));
}

std::string_view Document::authoringTool() const {
    return root().child("asset").child("contributor").child_value("authoring_tool");
}

Bytes Document::packedFile(std::string_view reference) const {
    return m_archive ? m_archive->read((m_folderInArchive / reference).string()) : Bytes();
}

Buffer<double> numbersOfSource(Element source) {
    return worker::numbersIn(source.child_value("float_array"), source);
}

std::vector<std::string_view> namesOfSource(Element source) {
    const std::string_view text = source.child_value(source.child("Name_array") ? "Name_array" : "IDREF_array");
    const auto isBlank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
    std::vector<std::string_view> names;
    for (auto start = text.begin(); (start = std::find_if_not(start, text.end(), isBlank)) != text.end();
         start += names.back().size())
        names.emplace_back(start, std::find_if(start, text.end(), isBlank));
    return names;
}

} // namespace cgscene::collada
