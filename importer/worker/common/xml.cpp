#include "xml.h"

#include "formats/files.h"
#include "formats/numberlist.h"

#include <algorithm>

namespace cgscene::worker {
namespace {

/// `<matrix> in "Table"`, after the nearest element that has a name.
std::string placeOf(Element element) {
    for (Element owner = element; owner; owner = owner.parent()) {
        for (const char* key : {"name", "id", "DEF"}) {
            if (owner.attribute(key))
                return tr("<{}> in \"{}\"", element.name(), attributeOf(owner, key));
        }
    }
    return tr("<{}>", element.name());
}

struct TextWriter : pugi::xml_writer {
    explicit TextWriter(std::string& target) : text(target) {}
    void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }

    std::string& text;
};

} // namespace

XmlPtr parseXml(const Bytes& file, std::string_view fileName) {
    struct Parsed {
        Bytes text;
        pugi::xml_document document;
    };
    const auto parsed = std::make_shared<Parsed>();
    parsed->text = decodeText(file);
    const std::string_view text = viewOf(parsed->text);
    // Parsing overwrites some of them.
    Buffer<std::size_t> lineEnds;
    for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1))
        lineEnds.push_back(end);
    const pugi::xml_parse_result result = parsed->document.load_buffer_inplace(
        const_cast<char*>(text.data()), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (result)
        return {parsed, &parsed->document};
    if (result.status == pugi::status_out_of_memory)
        throw std::bad_alloc();
    const std::size_t offset = std::min<std::size_t>(result.offset, text.size());
    const int line = 1 + (std::ranges::lower_bound(lineEnds, offset) - lineEnds.begin());
    if (result.status != pugi::status_no_document_element && text.find('<', offset + 1) == std::string_view::npos)
        fail(Code::Truncated, tr("{} ends in the middle of its XML. It may have been copied incompletely.", fileName),
             {}, line);
    fail(Code::Malformed, tr("{} is not well-formed XML at line {}: {}.", fileName, line, result.description()), {},
         line);
}

void appendXml(std::string& text, Element element) {
    TextWriter writer(text);
    element.print(writer, "", pugi::format_raw);
}

Element nextBelow(Element element, Element top, bool enter) {
    if (enter && element.first_child())
        return element.first_child();
    while (element != top && !element.next_sibling())
        element = element.parent();
    return element == top ? Element() : element.next_sibling();
}

std::vector<Element> descendants(Element top, std::string_view name) {
    std::vector<Element> found;
    for (Element element = top.first_child(); element; element = nextBelow(element, top)) {
        if (nameOf(element) == name)
            found.push_back(element);
    }
    return found;
}

Element firstDescendant(Element top, std::string_view name) {
    return top.find_node([&](Element element) { return nameOf(element) == name; });
}

template <class T>
Buffer<T> numbersIn(std::string_view text, Element where) {
    NumberList<T> list = readNumberList<T>(text);
    if (!list.fault.empty())
        fail(Code::BadNumber, tr("The element {} holds \"{}\" where {} belong.", placeOf(where), list.fault,
                                 std::is_integral_v<T> ? tr("whole numbers") : tr("numbers")));
    return std::move(list.numbers);
}

template Buffer<float> numbersIn(std::string_view, Element);
template Buffer<double> numbersIn(std::string_view, Element);
template Buffer<std::int32_t> numbersIn(std::string_view, Element);

void readNumbers(std::string_view text, Element where, std::span<double> numbers) {
    const char* end = text.data() + text.size();
    if (text.empty() || (numbers.size() == 1 && parseNumber(text.data(), end, numbers.front()) == end))
        return;
    const Buffer<double> given = numbersIn(text, where);
    if (!given.empty() && given.size() != numbers.size())
        fail(Code::BadNumber, tr("The element {} holds \"{}\" where there should be {}.", placeOf(where),
                                 text.substr(0, 60), counted(numbers.size(), "number", "numbers")));
    std::ranges::copy(given, numbers.begin());
}

} // namespace cgscene::worker
