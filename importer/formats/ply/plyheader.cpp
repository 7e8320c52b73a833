#include "plyheader.h"

#include <algorithm>

namespace cgscene::ply {
namespace {

template <class T>
using Spellings = std::initializer_list<std::pair<std::string_view, T>>;

const Spellings<Encoding> encodings = {{"ascii", Encoding::Text},
                                       {"binary_little_endian", Encoding::LittleEndian},
                                       {"binary_big_endian", Encoding::BigEndian}};

const Spellings<Type> types = {{"char", Type::Int8},       {"int8", Type::Int8},      {"uchar", Type::UInt8},
                               {"uint8", Type::UInt8},     {"short", Type::Int16},    {"int16", Type::Int16},
                               {"ushort", Type::UInt16},   {"uint16", Type::UInt16},  {"int", Type::Int32},
                               {"int32", Type::Int32},     {"uint", Type::UInt32},    {"uint32", Type::UInt32},
                               {"int64", Type::Int64},     {"uint64", Type::UInt64},  {"float", Type::Float32},
                               {"float32", Type::Float32}, {"double", Type::Float64}, {"float64", Type::Float64}};

const Spellings<Role> scalarRoles = {{"x", X},
                                     {"y", Y},
                                     {"z", Z},
                                     {"nx", NormalX},
                                     {"ny", NormalY},
                                     {"nz", NormalZ},
                                     {"normal_x", NormalX},
                                     {"normal_y", NormalY},
                                     {"normal_z", NormalZ},
                                     {"red", Red},
                                     {"green", Green},
                                     {"blue", Blue},
                                     {"alpha", Alpha},
                                     {"r", Red},
                                     {"g", Green},
                                     {"b", Blue},
                                     {"diffuse_red", Red},
                                     {"diffuse_green", Green},
                                     {"diffuse_blue", Blue},
                                     {"diffuse_alpha", Alpha},
                                     {"s", U},
                                     {"t", V},
                                     {"u", U},
                                     {"v", V},
                                     {"texture_u", U},
                                     {"texture_v", V},
                                     {"texture_s", U},
                                     {"texture_t", V},
                                     {"texnumber", TextureNumber},
                                     {"vertex1", FirstEnd},
                                     {"vertex2", SecondEnd}};

const Spellings<Role> listRoles = {{"vertex_indices", VertexList}, {"vertex_index", VertexList}, {"texcoord", UvList}};

template <class T>
std::optional<T> lookUp(const Spellings<T>& spellings, std::string_view word) {
    const auto found = std::ranges::find_if(spellings, [&](const auto& entry) { return isKeyword(word, entry.first); });
    return found == spellings.end() ? std::nullopt : std::optional(found->second);
}

/// Binary data may start with any byte, so the header ends with exactly the line break that its first line has.
std::size_t headerSize(std::string_view bytes) {
    const std::size_t firstBreak = bytes.find_first_of("\r\n");
    const bool returnsOnly =
        firstBreak < bytes.size() && bytes[firstBreak] == '\r' && bytes.substr(firstBreak, 2) != "\r\n";
    for (std::size_t start = 0, end = 0; (end = bytes.find(returnsOnly ? '\r' : '\n', start)) < bytes.size();
         start = end + 1) {
        const std::string_view line = bytes.substr(start, end - start);
        const std::string_view word = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
        if (isKeyword(word.substr(0, word.find_first_of(" \t\r")), "end_header"))
            return end + 1;
    }
    fail(Code::Truncated, tr(R"(The header has no "end_header" line: the file was cut short.)"));
}

class HeaderParser {
public:
    explicit HeaderParser(std::string_view text) : m_file(toBytes(std::string(text))), m_scanner(m_file.text()) {}

    Header parse() {
        // Other lines are comments, whether they say so or not.
        for (; m_scanner.findWord(); m_scanner.nextLine()) {
            const std::string_view keyword = m_scanner.word();
            if (isKeyword(keyword, "format"))
                m_encoding = expect(encodings, m_scanner.word(), tr("a PLY encoding"));
            else if (isKeyword(keyword, "element"))
                parseElement();
            else if (isKeyword(keyword, "property"))
                parseProperty(keyword.data());
            else if (isKeyword(keyword, "comment") && isKeyword(m_scanner.word(), "texturefile"))
                m_header.textures.push_back(validUtf8(m_scanner.rest()));
        }
        if (!m_encoding)
            fail(Code::Malformed, tr(R"(The header has no "format" line.)"), {}, 2);
        m_header.encoding = *m_encoding;
        return std::move(m_header);
    }

private:
    template <class T>
    T expect(const Spellings<T>& spellings, std::string_view word, std::string_view what) const {
        const std::optional<T> value = lookUp(spellings, word);
        if (!value)
            m_file.failExpecting(Code::Malformed, word.data(), what);
        return *value;
    }

    void parseElement() {
        const std::string name = lowerCase(validUtf8(m_scanner.word()));
        m_scanner.skipBlanks();
        const char* place = m_scanner.place();
        const std::int64_t count = m_scanner.integer().value_or(-1);
        if (count < 0 || !m_scanner.atWordEnd())
            m_file.failExpecting(Code::BadNumber, place, tr("the number of {} records", quotedWord(name)));
        m_header.elements.push_back({name, std::size_t(count)});
    }

    void parseProperty(const char* place) {
        if (m_header.elements.empty())
            m_file.failExpecting(Code::Malformed, place, quotedWord("element"));
        const auto typeOf = [&](std::string_view word) { return expect(types, word, tr("a PLY number type")); };
        Property property{};
        std::string_view word = m_scanner.word();
        if (isKeyword(word, "list")) {
            property.countType = typeOf(m_scanner.word());
            word = m_scanner.word();
        }
        property.type = typeOf(word);
        property.role = lookUp(property.countType ? listRoles : scalarRoles, m_scanner.word()).value_or(Unused);
        Element& element = m_header.elements.back();
        if (property.role != Unused &&
            (element.find(property.role) || (property.countType && element.name == "vertex")))
            property.role = Unused;
        element.properties.push_back(property);
    }

    TextFile m_file;
    Scanner m_scanner;
    Header m_header;
    std::optional<Encoding> m_encoding;
};

} // namespace

const Property* Element::find(Role role) const {
    const auto found = std::ranges::find(properties, role, &Property::role);
    return found == properties.end() ? nullptr : &*found;
}

Header parseHeader(const Bytes& bytes) {
    Scanner start(viewOf(bytes));
    if (!start.findWord() || !isKeyword(start.word(), "ply"))
        fail(Code::Malformed, tr(R"(This is not a PLY file: it does not start with "ply".)"), {}, 1);
    const std::size_t size = headerSize(viewOf(bytes));
    Header header = HeaderParser(viewOf(bytes).substr(0, size)).parse();
    header.size = size;
    return header;
}

} // namespace cgscene::ply
