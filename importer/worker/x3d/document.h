#pragma once

#include "worker/common/xml.h"
#include "worker/job.h"

namespace cgscene::x3d {

using worker::attributeOf;
using worker::attributeOr;
using worker::Element;
using worker::nameOf;

/// One X3D file in the XML encoding, with each USE tied to its DEF.
class Document {
public:
    /// `path` is relative to the model's folder.
    Document(const Bytes& file, const Path& path);

    Element scene() const { return m_xml->document_element().child("Scene"); }
    /// What an element stands for: itself, or what it USEs, which is null if that is not in the file.
    Element resolved(Element element) const;
    /// The first child that is of one of these kinds, resolved.
    Element child(Element parent, std::initializer_list<std::string_view> kinds) const;
    /// Null if nothing has that DEF.
    Element named(std::string_view name) const;
    /// The files that an element's `url` lists, relative to the model's folder. Network addresses come last.
    std::vector<std::string> urlsOf(Element element) const;

    double metresPerUnit = 1;
    double radiansPerUnit = 1;

private:
    worker::XmlPtr m_xml;
    Path m_folder;
    std::map<std::string_view, Element> m_definitions;
    std::map<Element, Element> m_uses;
};

inline bool flagOf(Element element, const char* name, bool otherwise) {
    return element.attribute(name).as_bool(otherwise);
}

inline Buffer<double> numbersOf(Element element, const char* name) {
    return worker::numbersIn(attributeOf(element, name), element);
}

} // namespace cgscene::x3d
