#include "objparser.h"

#include "objvertices.h"
#include "scene/triangulate.h"

#include <algorithm>
#include <utility>

namespace cgscene::obj {
namespace {

using Kind = Statement::Kind;

/// Statements that change nothing in how polygons look.
bool isHarmless(std::string_view keyword) {
    static constexpr std::array<std::string_view, 9> keywords{
        "mg", "vp", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap"};
    return std::ranges::any_of(keywords, [&](std::string_view known) { return isKeyword(keyword, known); });
}

/// Reads everything but the vertices in a piece of the file.
class ElementParser {
public:
    ElementParser(const TextFile& file, const VertexPass& pass, const VertexPass::Rest& rest)
        : m_file(file), m_pass(pass), m_scanner(rest.text), m_seen(rest.before),
          m_textSize(rest.text.size()), m_totals{std::ssize(pass.vertices.positions), std::ssize(pass.vertices.uvs),
                                                 std::ssize(pass.vertices.normals)} {}

    void parse() {
        for (; m_scanner.findWord(); m_scanner.nextLine()) {
            const std::string_view keyword = m_scanner.word();
            if (isKeyword(keyword, "f"))
                parseFace();
            else if (const int list = listOf(keyword); list >= 0)
                ++m_seen[list];
            else
                parseOther(keyword);
        }
    }

    Piece piece;
    std::string_view unknownKeyword; ///< The first one.
    const char* thinFace = nullptr;  ///< The first with fewer than three corners.

private:
    void parseOther(std::string_view keyword) {
        static constexpr std::array<std::pair<std::string_view, Kind>, 5> named{{{"o", Kind::Object},
                                                                                 {"g", Kind::Group},
                                                                                 {"usemtl", Kind::Material},
                                                                                 {"mtllib", Kind::Library},
                                                                                 {"s", Kind::Smoothing}}};
        const auto found =
            std::ranges::find_if(named, [&](const auto& entry) { return isKeyword(keyword, entry.first); });
        if (found != named.end()) {
            piece.statements.push_back({found->second, m_scanner.rest(), piece.corners.size()});
        } else if (isKeyword(keyword, "l") || isKeyword(keyword, "p")) {
            parseCorners(1);
            addPointsOrLines(isKeyword(keyword, "l"));
        } else if (keyword.empty() || m_scanner.rest().find('\0') != std::string_view::npos) {
            m_file.failExpecting(Code::Malformed, std::find(keyword.data(), m_scanner.place(), '\0'),
                                 tr("an OBJ statement"));
        } else if (unknownKeyword.empty() && !isHarmless(keyword)) {
            unknownKeyword = keyword;
        }
    }

    void parseFace() {
        const char* place = m_scanner.place();
        parseCorners(0);
        const bool isWhole = m_polygon.size() >= 3 && (m_polygon.back().uv == absent) == (m_polygon[0].uv == absent) &&
                             (m_polygon.back().normal == absent) == (m_polygon[0].normal == absent);
        if (!isWhole && m_scanner.atEnd())
            m_file.failExpecting(Code::Truncated, m_scanner.place(), tr("the rest of a face"));
        if (m_polygon.size() < 3) {
            thinFace = earlier(thinFace, place);
            addPointsOrLines(m_polygon.size() == 2);
            return;
        }
        begin(Kind::Triangles);
        if (m_polygon.size() == 3) {
            for (const Corner& corner : m_polygon)
                piece.corners.push_back(corner);
            return;
        }
        m_points.clear();
        for (const Corner& corner : m_polygon)
            m_points.push_back(m_pass.vertices.positions[corner.position]);
        triangulate(m_points, m_triangles);
        for (const std::uint32_t corner : m_triangles)
            piece.corners.push_back(m_polygon[corner]);
    }

    void addPointsOrLines(bool lines) {
        begin(lines ? Kind::Lines : Kind::Points);
        for (std::size_t i = lines; i < m_polygon.size(); ++i)
            piece.corners.insert(piece.corners.end(), m_polygon.begin() + i - lines, m_polygon.begin() + i + 1);
    }

    void begin(Kind kind) {
        if (std::exchange(m_kind, kind) == kind)
            return;
        piece.statements.push_back({kind, {}, piece.corners.size()});
        piece.corners.reserve(m_textSize / 6);
    }

    void parseCorners(std::size_t least) {
        m_polygon.clear();
        while (m_scanner.lineGoesOn() || m_polygon.size() < least) {
            const char* place = m_scanner.place();
            Corner corner{index(0, place)};
            if (m_scanner.take('/')) {
                corner.uv = index(1, place);
                if (m_scanner.take('/'))
                    corner.normal = index(2, place);
            }
            if (corner.position == absent || !m_scanner.atWordEnd())
                m_file.failExpecting(Code::BadNumber, place, tr("a vertex number"));
            if (!m_pass.badPositions.empty())
                requireReadable(corner.position);
            m_polygon.push_back(corner);
        }
    }

    /// Negative numbers count back from the last vertex so far.
    std::uint32_t index(int list, const char* place) {
        const std::optional<std::int64_t> number = m_scanner.integer();
        if (!number)
            return absent;
        const std::int64_t result = *number < 0 ? m_seen[list] + *number : *number - 1;
        return result >= 0 && result < m_totals[list] ? std::uint32_t(result) : indexOutside(list, *number, place);
    }

    std::uint32_t indexOutside(int list, std::int64_t number, const char* place) const {
        // Some programs fill the places of what they do not write with 0, or with the position's number.
        if (list > 0 && (number == 0 || m_totals[list] == 0))
            return absent;
        const std::array nouns{tr("vertex"), tr("texture coordinate"), tr("normal")};
        fail(Code::BadMesh,
             tr("An element uses {} {}, but the file has {}, numbered from 1.", nouns[list], number,
                number < 0 ? m_seen[list] : m_totals[list]),
             {}, m_file.lineAt(place));
    }

    void requireReadable(std::uint32_t position) const {
        if (std::isnan(m_pass.vertices.positions[position].x))
            m_file.failExpecting(Code::BadNumber, m_pass.badPositions.at(position), tr("a coordinate"));
    }

    const TextFile& m_file;
    const VertexPass& m_pass;
    Scanner m_scanner;
    Counts m_seen;
    std::size_t m_textSize;
    Counts m_totals;
    std::optional<Kind> m_kind;
    std::vector<Corner> m_polygon;
    std::vector<glm::dvec3> m_points;
    std::vector<std::uint32_t> m_triangles;
};

void warnOfUnknown(const ReadContext& context, const TextFile& file, std::string_view keyword) {
    const bool isFreeForm = keyword == "cstype" || keyword == "curv" || keyword == "surf" || keyword == "deg";
    context.warn(Code::IgnoredData,
                 isFreeForm ? tr("Free-form curves and surfaces were left out. Export them as polygons.")
                            : tr("Lines that are not OBJ statements were left out; the first starts with {}.",
                                 quotedWord(keyword)),
                 {}, file.lineAt(keyword.data()));
}

} // namespace

Parsed parse(const ReadContext& context, const TextFile& file) {
    VertexPass pass(context, file, file.pieces());
    std::vector<std::unique_ptr<ElementParser>> parsers(pass.rests.size());
    forEachPiece(parsers.size(), context.progress.part(0.45, 0.75), [&](std::size_t i) {
        parsers[i] = std::make_unique<ElementParser>(file, pass, pass.rests[i]);
        parsers[i]->parse();
    });

    Parsed parsed{std::move(pass.vertices)};
    std::string_view unknownKeyword;
    const char* thinFace = nullptr;
    for (const auto& parser : parsers) {
        parsed.pieces.push_back(std::move(parser->piece));
        unknownKeyword = unknownKeyword.empty() ? parser->unknownKeyword : unknownKeyword;
        thinFace = earlier(thinFace, parser->thinFace);
    }
    if (!unknownKeyword.empty())
        warnOfUnknown(context, file, unknownKeyword);
    if (thinFace)
        context.warn(Code::NonstandardSyntax, tr("Faces with fewer than three corners were read as lines or points."),
                     {}, file.lineAt(thinFace));
    if (!pass.badPositions.empty()) {
        const char* first = pass.badPositions.begin()->second;
        if (pass.badPositions.size() == parsed.vertices.positions.size())
            file.failExpecting(Code::BadNumber, first, tr("a coordinate"));
        context.warn(Code::BadNumber,
                     tr("Left out {} with unreadable coordinates, which no face uses.",
                        counted(pass.badPositions.size(), "vertex", "vertices")),
                     {}, file.lineAt(first));
    }
    return parsed;
}

} // namespace cgscene::obj
