#include "xml.h"

#include "formats/files.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace cgscene::worker {
namespace {

bool isSeparator(char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == ',';
}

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

template <class Take>
void forEachNumber(std::string_view text, Element where, Take take) {
    const char* end = text.data() + text.size();
    for (const char* next = text.data(); (next = std::find_if_not(next, end, isSeparator)) != end;) {
        double number = 0;
        const char* digits = next + (*next == '+');
        const char* stop = fast_float::from_chars(digits, end, number).ptr;
        if (stop == digits || (stop != end && !isSeparator(*stop)))
            fail(Code::BadNumber, tr("The element {} holds \"{}\" where a number belongs.", placeOf(where),
                                     std::string_view(next, std::find_if(next, end, isSeparator)).substr(0, 24)));
        take(number);
        next = stop;
    }
}

struct TextWriter : pugi::xml_writer {
    explicit TextWriter(std::string& target) : text(target) {}
    void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }

    std::string& text;
};

} // namespace

std::unique_ptr<pugi::xml_document> parseXml(const Bytes& file, std::string_view fileName) {
    auto document = std::make_unique<pugi::xml_document>();
    const pugi::xml_parse_result result =
        document->load_buffer(file.data(), file.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (result)
        return document;
    if (result.status == pugi::status_out_of_memory)
        throw std::bad_alloc();
    const Bytes decoded = decodeText(file);
    const std::string_view text = viewOf(decoded);
    const std::size_t offset = std::min<std::size_t>(result.offset, text.size());
    const int line = 1 + std::ranges::count(text.substr(0, offset), '\n');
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

std::vector<double> numbersIn(std::string_view text, Element where) {
    std::vector<double> numbers;
    forEachNumber(text, where, [&](double number) { numbers.push_back(number); });
    return numbers;
}

void readNumbers(std::string_view text, Element where, std::span<double> numbers) {
    std::size_t count = 0;
    forEachNumber(text, where, [&](double number) {
        if (count < numbers.size())
            numbers[count] = number;
        ++count;
    });
    if (count != 0 && count != numbers.size())
        fail(Code::BadNumber, tr("The element {} holds \"{}\" where there should be {}.", placeOf(where),
                                 text.substr(0, 60), counted(numbers.size(), "number", "numbers")));
}

} // namespace cgscene::worker
