#include "stl.h"

#include "formats/flat/textfile.h"
#include "formats/flat/vertices.h"
#include "formats/flat/weld.h"
#include "scene/triangulate.h"

#include <QtEndian>

#include <algorithm>

namespace cgscene {
namespace {

using namespace stl;

/// Facet normals are left out: they say no more than the order of the corners, and are often wrong.
template <class CornerAt>
Primitive weldedTriangles(std::size_t cornerCount, const CornerAt& cornerAt, const Progress& progress) {
    constexpr std::size_t step = 1 << 20;
    Welder<glm::vec3> welder(cornerCount / 5);
    Buffer<std::uint32_t> indices(cornerCount);
    for (std::size_t first = 0; first < cornerCount; first += step) {
        progress.reach(double(first) / double(cornerCount));
        // Adding zero turns -0 into 0.
        welder.add(
            std::min(step, cornerCount - first), [&](std::size_t i) { return cornerAt(first + i) + 0.0F; },
            &indices[first]);
    }
    return {.indices = std::move(indices), .positions = std::move(welder.keys())};
}

void addSolid(Scene& scene, const std::string& name, Primitive primitive, const glm::dvec3& origin = glm::dvec3(0)) {
    scene.addNode(name, -1, append(scene.meshes, makeMesh({name, {std::move(primitive)}})), Trs{origin});
}

std::string defaultName(const ReadContext& context) {
    return validUtf8(context.path.stem().string());
}

/// Two conventions put a 15-bit colour in a facet's spare bytes. Magics marks its files with a default colour, puts
/// red in the low bits and clears the top bit; VisCAM and SolidView put blue there and set it.
void addFacetColors(Primitive& primitive, std::string_view bytes) {
    constexpr std::string_view mark = "COLOR=";
    const std::size_t markAt = bytes.substr(0, titleBytes - 4).find(mark);
    const bool magics = markAt != std::string_view::npos;
    const auto spare = [&](std::size_t facet) {
        return qFromLittleEndian<std::uint16_t>(&bytes[headerBytes + (facet + 1) * facetBytes - 2]);
    };
    const auto isColored = [&](std::size_t facet) { return (spare(facet) >> 15 == 0) == magics; };

    // All bits the same on every facet is padding and no colour.
    bool any = false;
    for (std::size_t facet = 0; facet < primitive.elementCount() && !any; ++facet)
        any = isColored(facet) && spare(facet) != 0 && spare(facet) != 0xffff;
    if (!any)
        return;

    glm::vec4 plain(0.8F, 0.8F, 0.8F, 1);
    for (int channel = 0; magics && channel < 3; ++channel)
        plain[channel] = srgbToLinear(std::uint8_t(bytes[markAt + mark.size() + channel]) / 255.0F);
    std::array<float, 32> levels{};
    for (std::size_t level = 0; level < levels.size(); ++level)
        levels[level] = srgbToLinear(float(level) / 31);
    Buffer<glm::vec4> colors(primitive.indices.size());
    for (std::size_t facet = 0; facet < primitive.elementCount(); ++facet) {
        const auto level = [&](int shift) { return levels[spare(facet) >> shift & 31]; };
        const glm::vec4 own(level(magics ? 0 : 10), level(5), level(magics ? 10 : 0), 1);
        std::fill_n(&colors[3 * facet], 3, isColored(facet) ? own : plain);
    }
    primitive = unwelded(primitive);
    primitive.colors = std::move(colors);
    primitive = welded(std::move(primitive));
}

std::size_t declaredFacets(std::string_view bytes) {
    return qFromLittleEndian<std::uint32_t>(&bytes[titleBytes]);
}

std::size_t facetCount(const ReadContext& context) {
    const std::string_view bytes = viewOf(context.bytes);
    if (bytes.size() < headerBytes)
        fail(Code::Truncated,
             tr("The file has only {}, too few for an STL file.", counted(bytes.size(), "byte", "bytes")));
    const std::size_t declared = declaredFacets(bytes), present = (bytes.size() - headerBytes) / facetBytes;
    const std::string promise = counted(declared, "triangle", "triangles");
    if (present < declared)
        fail(Code::Truncated,
             tr("The header promises {} but the file holds {}: it was cut short, or is not an STL file.", promise,
                present));
    // Programs that write to a pipe cannot go back to fill in the count.
    if (declared == 0 && present > 0 && bytes.size() == headerBytes + present * facetBytes) {
        context.warn(Code::NonstandardSyntax,
                     tr("The header gives no triangle count; the {} in the file were read.", present));
        return present;
    }
    if (const std::size_t extra = bytes.size() - headerBytes - declared * facetBytes; extra > 0)
        context.warn(Code::TrailingData, tr("Left out {} after the {} that the header promises.",
                                            counted(extra, "byte", "bytes"), promise));
    return declared;
}

Scene readBinary(const ReadContext& context) {
    const std::size_t count = facetCount(context);
    const auto cornerAt = [facets = context.bytes.data() + headerBytes](std::size_t corner) {
        const char* at = facets + corner / 3 * facetBytes + (corner % 3 + 1) * sizeof(glm::vec3);
        return glm::vec3(qFromLittleEndian<float>(at), qFromLittleEndian<float>(at + 4),
                         qFromLittleEndian<float>(at + 8));
    };
    Primitive primitive = weldedTriangles(3 * count, cornerAt, context.progress);
    addFacetColors(primitive, viewOf(context.bytes));
    Scene scene;
    if (count > 0)
        addSolid(scene, defaultName(context), std::move(primitive));
    return scene;
}

/// Parses a run of whole facets, and the lines that open and close solids between them.
class TextPiece {
public:
    struct Solid {
        std::string_view name;
        std::size_t firstCorner;
    };

    TextPiece(const TextFile& file, std::string_view text) : m_file(file), m_scanner(text) {}

    void parse() {
        while (m_scanner.findWord()) {
            const std::string_view word = m_scanner.word();
            closed = isKeyword(word, "endsolid") || (isKeyword(word, "end") && isKeyword(m_scanner.word(), "solid"));
            if (isKeyword(word, "facet"))
                parseFacet();
            else if (isKeyword(word, "solid"))
                solids.push_back({m_scanner.rest(), corners.size()});
            else if (closed || isKeyword(word, "color"))
                m_scanner.nextLine();
            else
                m_file.failExpecting(Code::Malformed, word.data(), R"("facet" or "endsolid")");
        }
    }
    const char* decimalComma() const { return m_scanner.decimalComma(); }

    Buffer<glm::dvec3> corners;
    std::vector<Solid> solids;
    std::optional<bool> closed; ///< Whether its last statement ends a solid.

private:
    std::string_view nextWord() {
        m_scanner.findWord();
        return m_scanner.word();
    }

    void expect(std::string_view word, std::string_view keyword) const {
        if (!isKeyword(word, keyword))
            m_file.failExpecting(Code::Malformed, word.data(), quotedWord(keyword));
    }

    /// Some programs write "end loop" and "end facet".
    void expectEnd(std::string_view word, std::string_view keyword) {
        if (isKeyword(word, "end"))
            expect(nextWord(), keyword.substr(3));
        else
            expect(word, keyword);
    }

    void parseFacet() {
        std::string_view word = nextWord();
        if (isKeyword(word, "normal")) {
            for (int skipped = 0; skipped < 4 && !isKeyword(word, "outer"); ++skipped)
                word = nextWord();
        }
        expect(word, "outer");
        expect(nextWord(), "loop");
        m_loop.clear();
        for (word = nextWord(); m_loop.size() < 3 || isKeyword(word, "vertex"); word = nextWord()) {
            expect(word, "vertex");
            m_loop.push_back({coordinate(), coordinate(), coordinate()});
        }
        expectEnd(word, "endloop");
        expectEnd(nextWord(), "endfacet");
        triangulate(m_loop, m_triangles);
        for (const std::uint32_t corner : m_triangles)
            corners.push_back(m_loop[corner]);
    }

    double coordinate() {
        m_scanner.findWord();
        const char* place = m_scanner.place();
        const std::optional<double> value = m_scanner.number();
        if (!value || !std::isfinite(*value))
            m_file.failExpecting(Code::BadNumber, place, tr("a coordinate"));
        return *value;
    }

    const TextFile& m_file;
    Scanner m_scanner;
    std::vector<glm::dvec3> m_loop;
    std::vector<std::uint32_t> m_triangles;
};

Scene sceneOfSolids(const ReadContext& context, std::vector<TextPiece>& pieces) {
    std::vector<TextPiece::Solid> solids;
    std::vector<std::size_t> starts{0};
    for (const TextPiece& piece : pieces) {
        for (const auto& [name, firstCorner] : piece.solids)
            solids.push_back({name, starts.back() + firstCorner});
        starts.push_back(starts.back() + piece.corners.size());
    }
    solids.push_back({{}, starts.back()});
    Buffer<glm::dvec3> corners(starts.back());
    forEachPiece(pieces.size(), {}, [&](std::size_t i) {
        std::ranges::copy(std::exchange(pieces[i].corners, {}), corners.begin() + starts[i]);
    });

    Scene scene;
    for (std::size_t i = 0; i + 1 < solids.size(); ++i) {
        const std::span own(corners.data() + solids[i].firstCorner, corners.data() + solids[i + 1].firstCorner);
        const std::string name = solids[i].name.empty() ? defaultName(context) : validUtf8(solids[i].name);
        const glm::dvec3 origin = localOrigin(boxOf(own));
        const auto cornerAt = [&](std::size_t corner) { return glm::vec3(own[corner] - origin); };
        if (own.empty())
            scene.addNode(name);
        else
            addSolid(scene, name, weldedTriangles(own.size(), cornerAt, {{}, context.progress.cancelled}), origin);
    }
    return scene;
}

Scene readText(const ReadContext& context, const TextFile& file) {
    std::vector<TextPiece> pieces;
    for (const std::string_view text : file.pieces("endfacet"))
        pieces.emplace_back(file, text);
    forEachPiece(pieces.size(), context.progress, [&](std::size_t i) { pieces[i].parse(); });

    const char* decimalComma = nullptr;
    bool closed = false;
    for (const TextPiece& piece : pieces) {
        decimalComma = earlier(decimalComma, piece.decimalComma());
        closed = piece.closed.value_or(closed);
    }
    file.warnOfDecimalComma(context, decimalComma);
    Scene scene = sceneOfSolids(context, pieces);
    if (!closed && scene.meshes.empty())
        file.failExpecting(Code::Truncated, file.text().end(), quotedWord("facet"));
    if (!closed)
        context.warn(Code::Truncated, tr(R"(The file ends without "endsolid", so it may have been cut short.)"), {},
                     file.lineAt(file.text().end()));
    return scene;
}

/// Many binary files start with "solid" too, but their triangle count or first facets hold zero bytes.
bool isText(std::string_view text) {
    Scanner scanner(text);
    return scanner.findWord() && isKeyword(scanner.word(), "solid") &&
           text.substr(0, headerBytes + 4 * facetBytes).find('\0') == std::string_view::npos;
}

} // namespace

bool isTextStl(std::string_view start) {
    return start.starts_with("solid") && start.find("facet normal") != std::string_view::npos &&
           start.find("outer loop") != std::string_view::npos;
}

Scene readStl(ReadContext& context) {
    const std::string_view bytes = viewOf(context.bytes);
    if (bytes.size() >= headerBytes && bytes.size() == headerBytes + declaredFacets(bytes) * facetBytes)
        return readBinary(context);
    const Bytes text = decodeText(context.bytes);
    return isText(viewOf(text)) ? readText(context, TextFile(text)) : readBinary(context);
}

} // namespace cgscene
