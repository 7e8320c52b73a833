#include "document.h"

#include <algorithm>

namespace cgscene::x3d {

Document::Document(const Bytes& file, const Path& path)
    : m_xml(worker::parseXml(file, path.string())), m_folder(path.parent_path()) {
    if (!scene())
        fail(Code::UnsupportedFormat, tr("{} is XML, but holds no X3D scene.", path.string()));
    for (const Element unit : m_xml->document_element().child("head").children("unit")) {
        if (attributeOf(unit, "category") == "length")
            metresPerUnit = attributeOr(unit, "conversionFactor", 1.0);
        else if (attributeOf(unit, "category") == "angle")
            radiansPerUnit = attributeOr(unit, "conversionFactor", 1.0);
    }
    // A name may be defined again, and a USE means the latest one before it. Prototypes have names of their own.
    for (Element element = scene(); element;
         element = worker::nextBelow(element, scene(), nameOf(element) != "ProtoDeclare")) {
        if (element.attribute("USE"))
            m_uses[element] = named(attributeOf(element, "USE"));
        else if (element.attribute("DEF"))
            m_definitions[attributeOf(element, "DEF")] = element;
    }
    for (auto& [use, definition] : m_uses)
        definition = definition ? definition : named(attributeOf(use, "USE"));
}

Element Document::resolved(Element element) const {
    const auto use = m_uses.find(element);
    return use == m_uses.end() ? element : use->second;
}

Element Document::child(Element parent, std::initializer_list<std::string_view> kinds) const {
    return resolved(parent.find_child([&](Element child) { return std::ranges::count(kinds, nameOf(child)) > 0; }));
}

Element Document::named(std::string_view name) const {
    const auto found = m_definitions.find(name);
    return found == m_definitions.end() ? Element() : found->second;
}

std::vector<std::string> Document::urlsOf(Element element) const {
    std::string_view list = attributeOf(element, "url");
    std::vector<std::string> urls;
    if (!list.empty() && list.find('"') == list.npos)
        urls.emplace_back(list);
    for (std::size_t open; (open = list.find('"')) != list.npos;) {
        urls.emplace_back(list.substr(open + 1, list.find('"', open + 1) - open - 1));
        list.remove_prefix(std::min(list.size(), open + urls.back().size() + 2));
    }
    const auto remote =
        std::ranges::stable_partition(urls, [](const std::string& url) { return !url.starts_with("http"); });
    for (std::string& url : std::span(urls.begin(), remote.begin()))
        url = (m_folder / url).lexically_normal();
    return urls;
}

} // namespace cgscene::x3d
