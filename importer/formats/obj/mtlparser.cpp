#include "mtlparser.h"

#include "formats/flat/textfile.h"
#include "formats/flat/vertices.h"
#include "mtl.h"

#include <algorithm>

namespace cgscene::obj {
namespace {

class LibraryParser {
public:
    LibraryParser(const ReadContext& context, const Path& path)
        : m_context(context), m_name(validUtf8(path.filename().string())), m_file(decodeText(readFile(path))),
          m_scanner(m_file.text()) {}

    void parse(Descriptions& descriptions) {
        Description unused, *current = &unused;
        for (; m_scanner.findWord(); m_scanner.nextLine()) {
            const std::string keyword = lowerCase(m_scanner.word());
            if (keyword == "newmtl") {
                const auto [entry, isNew] = descriptions.try_emplace(std::string(unquoted(m_scanner.rest())));
                current = isNew ? &entry->second : &unused;
            } else if (keyword.empty()) {
                complain();
            } else {
                parseStatement(keyword, *current);
            }
        }
        if (m_fault)
            m_context.warn(Code::BadNumber,
                           tr("Values that cannot be read in {} were left out; the first is on its line {}.", m_name,
                              m_file.lineAt(m_fault)));
        if (const char* comma = m_scanner.decimalComma())
            m_context.warn(Code::NonstandardSyntax,
                           tr("Commas in the numbers of {} were read as decimal points; the first is on its line {}.",
                              m_name, m_file.lineAt(comma)));
    }

private:
    /// Statements that a `Material` has no place for, such as `Ka` and `aniso`, are passed over.
    void parseStatement(const std::string& keyword, Description& material) {
        using enum Description::MapKind;
        static const std::map<std::string_view, std::optional<float> Description::*> scalars{
            {"d", &Description::opacity},
            {"tr", &Description::transparency},
            {"ns", &Description::exponent},
            {"pr", &Description::roughness},
            {"pm", &Description::metalness}};
        static const std::map<std::string_view, Description::MapKind> maps{
            {"map_kd", Diffuse},   {"map_d", Opacity},   {"map_ke", Emission}, {"map_emissive", Emission},
            {"norm", Normal},      {"map_kn", Normal},   {"map_bump", Bump},   {"bump", Bump},
            {"map_pr", Roughness}, {"map_pm", Metalness}};
        if (keyword == "kd" || keyword == "ke")
            (keyword == "kd" ? material.diffuse : material.emission) = color();
        else if (const auto scalar = scalars.find(keyword); scalar != scalars.end())
            material.*scalar->second = requiredNumber();
        else if (const auto map = maps.find(keyword); map != maps.end())
            material.maps[map->second] = parseMap();
    }

    void complain() { m_fault = earlier(m_fault, m_scanner.place()); }

    std::optional<float> number() {
        const std::optional<double> value = m_scanner.number();
        return value && std::abs(*value) < 1e30 ? std::optional<float>(*value) : std::nullopt;
    }

    std::optional<float> requiredNumber() {
        if (Scanner(m_scanner).word() == "-halo")
            m_scanner.word();
        const std::optional<float> value = number();
        if (!value)
            complain();
        return value;
    }

    /// One number stands for grey.
    std::optional<glm::vec3> color() {
        const std::optional<float> red = requiredNumber();
        if (!red)
            return {};
        const std::optional<float> green = m_scanner.lineGoesOn() ? requiredNumber() : red;
        const std::optional<float> blue = m_scanner.lineGoesOn() ? requiredNumber() : green;
        return green && blue ? std::optional(glm::max(glm::vec3(*red, *green, *blue), 0.0F)) : std::nullopt;
    }

    /// One to three numbers, of which the third is for solid textures.
    glm::vec2 pair(float otherwise) {
        const glm::vec2 values{number().value_or(otherwise), number().value_or(otherwise)};
        number();
        return values;
    }

    bool parseOption(const std::string& option, Map& map) {
        static constexpr std::array<std::string_view, 7> others{"-blendu", "-blendv", "-boost",     "-cc",
                                                                "-texres", "-type",   "-colorspace"};
        if (option == "-s") {
            map.options.scale = pair(1);
        } else if (option == "-o") {
            map.options.offset = pair(0);
        } else if (option == "-bm") {
            map.options.strength = number().value_or(1);
        } else if (option == "-clamp") {
            map.options.wrapU = map.options.wrapV = isKeyword(m_scanner.word(), "on") ? Wrap::Clamp : Wrap::Repeat;
        } else if (option == "-imfchan") {
            map.channel = lowerCase(m_scanner.word())[0];
        } else if (option == "-t" || option == "-mm") {
            pair(0);
        } else if (std::ranges::count(others, option) > 0) {
            m_scanner.word();
        } else {
            return false;
        }
        return true;
    }

    Map parseMap() {
        Map map;
        Scanner before = m_scanner;
        while (parseOption(lowerCase(m_scanner.word()), map))
            before = m_scanner;
        map.path = validUtf8(unquoted(before.rest()));
        map.options.offset = flippedOffset(map.options);
        return map;
    }

    const ReadContext& m_context;
    std::string m_name;
    TextFile m_file;
    Scanner m_scanner;
    const char* m_fault = nullptr;
};

} // namespace

void parseLibrary(const ReadContext& context, const Path& path, Descriptions& descriptions) {
    LibraryParser(context, path).parse(descriptions);
}

} // namespace cgscene::obj
