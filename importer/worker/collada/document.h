#pragma once

#include "worker/common/archive.h"
#include "worker/common/xml.h"
#include "worker/job.h"

#include <unordered_map>

namespace cgscene::collada {

using worker::attributeOf;
using worker::Element;
using worker::nameOf;
using worker::textOr;

/// A COLLADA file, zipped or not, with its elements found by id.
class Document {
public:
    explicit Document(worker::Job& job);

    Element root() const { return m_xml->document_element(); }
    /// Every <node>, in the file's order.
    const std::vector<Element>& nodes() const { return m_nodes; }
    /// The element of a kind that "#id" or "id" refers to; null if there is none. Some programs give one id to
    /// elements of several kinds.
    Element find(std::string_view kind, std::string_view url) const;
    /// Null if it is not in the file.
    Element sourceOf(Element input) const;
    /// The source of the <input> with that semantic.
    Element input(Element owner, const char* semantic) const;
    /// The <morph> of a geometry, for Blender's files, where nothing instantiates it. Null if there is none.
    Element impliedMorph(Element geometry) const;
    /// Its name, else its id.
    std::string shownName(Element element) const;
    std::string_view authoringTool() const;
    /// A file beside the document in its archive; empty if there is none.
    Bytes packedFile(std::string_view reference) const;

private:
    using Key = std::pair<std::string_view, std::string_view>;
    struct HashOfId {
        std::size_t operator()(const Key& key) const { return std::hash<std::string_view>()(key.second); }
    };

    void indexElements();
    Bytes unpack(const worker::Job& job);

    std::optional<worker::Archive> m_archive;
    Path m_folderInArchive;
    worker::XmlPtr m_xml;
    std::vector<Element> m_nodes;
    std::unordered_map<Key, Element, HashOfId> m_byKindAndId;
    std::map<Element, Element> m_impliedMorphs;
};

Buffer<double> numbersOfSource(Element source);
std::vector<std::string_view> namesOfSource(Element source);

} // namespace cgscene::collada
