#pragma once

#include "scene/array.h"
#include "scene/diagnostic.h"

#include <glm/vec2.hpp>
#include <pugixml.hpp>

namespace cgscene::worker {

using Element = pugi::xml_node;
using XmlPtr = std::shared_ptr<const pugi::xml_document>;

/// In any encoding that XML can declare. Throws `truncated` or `malformed` with the line. It is parsed in place,
/// which spoils `file` for any other use.
XmlPtr parseXml(const Bytes& file, std::string_view fileName);

void appendXml(std::string& text, Element element);

inline std::string_view nameOf(Element element) {
    return element.name();
}

inline std::string_view attributeOf(Element element, const char* name) {
    return element.attribute(name).value();
}

/// The element after this one in the document's order, not leaving `top`; `enter` says whether to go below it.
Element nextBelow(Element element, Element top, bool enter = true);

/// The elements of that name at any depth below `top`.
std::vector<Element> descendants(Element top, std::string_view name);
Element firstDescendant(Element top, std::string_view name);

/// As double, float or int32, separated by white space or commas. Throws `bad-number`, naming the element.
template <class T = double>
Buffer<T> numbersIn(std::string_view text, Element where);

/// Exactly as many numbers as `numbers` has room for; none at all leaves it as it is.
void readNumbers(std::string_view text, Element where, std::span<double> numbers);

template <class Value>
Value numbersOr(std::string_view text, Element where, Value otherwise) {
    constexpr std::size_t bytes = sizeof(Value);
    readNumbers(text, where, {reinterpret_cast<double*>(&otherwise), bytes / sizeof(double)});
    return otherwise;
}

/// A double, or a glm vector or matrix of doubles.
template <class Value>
Value attributeOr(Element element, const char* name, Value otherwise) {
    return numbersOr(attributeOf(element, name), element, otherwise);
}

template <class Value>
Value textOr(Element element, Value otherwise) {
    return numbersOr(element.child_value(), element, otherwise);
}

} // namespace cgscene::worker
