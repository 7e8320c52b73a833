#include "jsonedit.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cgscene::gltf {
namespace {

constexpr std::string_view whiteSpace = " \t\r\n";

/// Just past the string that starts at `at`.
std::size_t stringEnd(std::string_view json, std::size_t at) {
    // A data URI can be most of the file, so jump from quote to quote. An odd run of backslashes escapes one.
    do
        at = json.find('"', at + 1);
    while ((at - json.find_last_not_of('\\', at - 1)) % 2 == 0);
    return at + 1;
}

/// Just past the value that starts at `at`, which is inside an array or object.
std::size_t valueEnd(std::string_view json, std::size_t at) {
    if (json[at] != '"' && json[at] != '{' && json[at] != '[')
        return json.find_first_of(",]} \t\r\n", at);
    int depth = 0;
    do {
        const char c = json[at];
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        at = c == '"' ? stringEnd(json, at) : at + 1;
    } while (depth > 0);
    return at;
}

} // namespace

JsonEdit JsonEdit::borrowing(std::string_view json) {
    JsonEdit edit;
    edit.m_raw = json;
    return edit;
}

JsonEdit JsonEdit::owning(std::string json) {
    JsonEdit edit;
    edit.setRaw(std::move(json));
    return edit;
}

void JsonEdit::split() {
    const std::string_view json = m_raw;
    std::size_t at = isSplit() ? json.npos : json.find_first_not_of(whiteSpace);
    if (at == json.npos || (json[at] != '{' && json[at] != '['))
        return;
    m_opening = json[at++];
    const auto skip = [&](std::size_t from) { return json.find_first_not_of(whiteSpace, from); };
    while (json[skip(at)] != '}' && json[skip(at)] != ']') {
        at = json[skip(at)] == ',' ? skip(at) + 1 : at;
        const std::size_t begin = m_opening == '{' ? skip(skip(stringEnd(json, skip(at))) + 1) : skip(at);
        const std::size_t end = valueEnd(json, begin);
        m_children.push_back(borrowing(json.substr(begin, end - begin)));
        m_children.back().m_lead = json.substr(at, begin - at);
        at = end;
    }
    m_raw = json.substr(at, skip(at) - at);
}

std::vector<JsonEdit>& JsonEdit::children() {
    split();
    return m_children;
}

std::span<JsonEdit> JsonEdit::childrenOf(std::string_view key) {
    JsonEdit* member = find(key);
    return member ? std::span(member->children()) : std::span<JsonEdit>();
}

std::string_view JsonEdit::key() const {
    const std::size_t begin = m_lead.find('"');
    return begin == m_lead.npos ? std::string_view() : m_lead.substr(begin + 1, m_lead.rfind('"') - begin - 1);
}

JsonEdit* JsonEdit::find(std::string_view key) {
    const auto found = std::ranges::find(children(), key, &JsonEdit::key);
    return found == m_children.end() ? nullptr : &*found;
}

JsonEdit& JsonEdit::operator[](std::string_view key) {
    if (JsonEdit* member = find(key))
        return *member;
    if (m_opening != '{') {
        setRaw("{}");
        split();
    }
    JsonEdit& member = m_children.emplace_back();
    member.m_ownedLead = std::make_shared<const std::string>(JsonWriter().key(key).take());
    member.m_lead = *member.m_ownedLead;
    return member;
}

std::int64_t JsonEdit::integer(std::int64_t otherwise) const {
    double number = 0;
    const bool read =
        !isSplit() && std::from_chars(m_raw.data(), m_raw.data() + m_raw.size(), number).ec == std::errc();
    return read && std::abs(number) <= 1e15 ? std::int64_t(number) : otherwise;
}

std::int64_t JsonEdit::integerAt(std::string_view key, std::int64_t otherwise) {
    const JsonEdit* member = find(key);
    return member ? member->integer(otherwise) : otherwise;
}

void JsonEdit::setRaw(std::string json) {
    m_children.clear();
    m_opening = 0;
    m_ownedRaw = std::make_shared<const std::string>(std::move(json));
    m_raw = *m_ownedRaw;
}

int JsonEdit::append(std::string json) {
    split();
    if (m_opening != '[') {
        setRaw("[]");
        split();
    }
    m_children.push_back(owning(std::move(json)));
    return int(m_children.size()) - 1;
}

void JsonEdit::remove(std::string_view key) {
    std::erase_if(children(), [&](const JsonEdit& member) { return member.key() == key; });
}

std::string JsonEdit::text() const {
    std::string out;
    writeTo(out);
    return out;
}

void JsonEdit::writeTo(std::string& out) const {
    if (isSplit())
        out += m_opening;
    for (const JsonEdit& child : m_children) {
        if (&child != m_children.data())
            out += ',';
        child.writeTo(out += child.m_lead);
    }
    out += m_raw;
    if (isSplit())
        out += m_opening == '{' ? '}' : ']';
}

} // namespace cgscene::gltf
