#include "objvertices.h"

#include "formats/flat/vertices.h"

#include <algorithm>
#include <charconv>

namespace cgscene::obj {
namespace {

constexpr glm::vec4 noColor(1, 1, 1, 0);

/// Reads the vertex statements in a piece of the file.
class VertexPiece {
public:
    void parse(const TextFile& file, std::string_view text) {
        // Room for a piece of short lines; what stays untouched costs nothing.
        const std::size_t likely = text.size() / 24;
        Scanner scanner(text);
        for (; !scanner.atEnd(); scanner.nextLine()) {
            const std::string_view keyword = scanner.word();
            const int list = listOf(keyword);
            if (list == 0) {
                vertices.positions.reserve(likely);
                parsePosition(file, scanner);
            } else if (list == 1) {
                vertices.uvs.reserve(likely);
                const auto uv = numbers<2>(scanner, 1);
                vertices.uvs.push_back(flippedUv(uv));
            } else if (list == 2) {
                vertices.normals.reserve(likely);
                vertices.normals.push_back(unitOrZero(numbers<3>(scanner, 3)));
            } else if (keyword == "#MRGB") {
                parsePolypaint(scanner.word());
            } else if (rest.text.empty() && !keyword.starts_with('#') && (!keyword.empty() || scanner.lineGoesOn())) {
                rest = {{keyword.data(), text.end()}, counts()};
            }
        }
        decimalComma = scanner.decimalComma();
    }

    Counts counts() const {
        return {std::ssize(vertices.positions), std::ssize(vertices.uvs), std::ssize(vertices.normals)};
    }

    Vertices vertices; ///< Its colours are as the file spells them, and end with the last one given.
    std::vector<glm::vec4> polypaint;
    VertexPass::Rest rest;
    std::vector<std::pair<std::uint32_t, const char*>> badPositions;
    const char* badAttribute = nullptr;
    const char* decimalComma = nullptr;
    float brightest = 0;

private:
    void parsePosition(const TextFile& file, Scanner& scanner) {
        glm::dvec3 position;
        for (int axis = 0; axis < 3; ++axis) {
            const char* place = scanner.place();
            position[axis] = scanner.number().value_or(NAN);
            if (std::isfinite(position[axis]))
                continue;
            if (scanner.atEnd())
                file.failExpecting(Code::BadNumber, place, tr("a coordinate"));
            badPositions.emplace_back(vertices.positions.size(), place);
            vertices.positions.push_back(glm::dvec3(NAN));
            return;
        }
        vertices.positions.push_back(position);

        // One more number is a weight for curves; three or more start with a colour.
        glm::vec3 color;
        for (int channel = 0; channel < 3; ++channel) {
            if (!scanner.lineGoesOn())
                return;
            color[channel] = float(finiteNumber(scanner));
        }
        brightest = std::max({brightest, color.r, color.g, color.b});
        vertices.colors.resize(vertices.positions.size(), noColor);
        vertices.colors.back() = {color, 1};
    }

    double finiteNumber(Scanner& scanner) {
        const char* place = scanner.place();
        const double value = scanner.number().value_or(NAN);
        if (std::abs(value) <= std::numeric_limits<float>::max())
            return value;
        badAttribute = earlier(badAttribute, place);
        return 0;
    }

    template <int Length>
    glm::vec<Length, double> numbers(Scanner& scanner, int required) {
        glm::vec<Length, double> values(0);
        for (int i = 0; i < Length && (i < required || scanner.lineGoesOn()); ++i)
            values[i] = finiteNumber(scanner);
        return values;
    }

    /// ZBrush lists vertex colours in comments, as mask, red, green and blue in hexadecimal.
    void parsePolypaint(std::string_view digits) {
        for (; digits.size() >= 8; digits.remove_prefix(8)) {
            std::uint32_t bits = 0xffffff;
            std::from_chars(digits.data(), digits.data() + 8, bits, 16);
            polypaint.emplace_back(glm::vec3(bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.0F, 1);
        }
    }
};

glm::vec4 linearColor(const glm::vec4& color, float white) {
    const glm::vec3 shares = glm::clamp(glm::vec3(color) / white, 0.0F, 1.0F);
    return color.a == 0 ? noColor
                        : glm::vec4(srgbToLinear(shares.r), srgbToLinear(shares.g), srgbToLinear(shares.b), 1);
}

Vertices joined(std::vector<VertexPiece>& pieces, const std::vector<Counts>& starts, const Progress& progress) {
    Vertices all;
    all.positions.resize(starts.back()[0]);
    all.uvs.resize(starts.back()[1]);
    all.normals.resize(starts.back()[2]);
    float white = 1;
    for (const VertexPiece& piece : pieces) {
        white = piece.brightest >= 2 ? 255 : white;
        if (!piece.vertices.colors.empty() || !piece.polypaint.empty())
            all.colors.resize(all.positions.size(), noColor);
    }
    std::size_t painted = 0;
    for (const VertexPiece& piece : pieces) {
        for (std::size_t i = 0; i < piece.polypaint.size() && painted < all.colors.size(); ++i)
            all.colors[painted++] = linearColor(piece.polypaint[i], 1);
    }
    forEachPiece(pieces.size(), progress, [&](std::size_t i) {
        const Vertices own = std::move(pieces[i].vertices);
        std::ranges::copy(own.positions, all.positions.begin() + starts[i][0]);
        std::ranges::copy(own.uvs, all.uvs.begin() + starts[i][1]);
        std::ranges::copy(own.normals, all.normals.begin() + starts[i][2]);
        for (std::size_t vertex = 0; vertex < own.colors.size(); ++vertex)
            all.colors[starts[i][0] + vertex] = linearColor(own.colors[vertex], white);
    });
    return all;
}

} // namespace

VertexPass::VertexPass(const ReadContext& context, const TextFile& file, std::span<const std::string_view> texts) {
    std::vector<VertexPiece> pieces(texts.size());
    forEachPiece(pieces.size(), context.progress.part(0, 0.4), [&](std::size_t i) { pieces[i].parse(file, texts[i]); });

    std::vector<Counts> starts(1);
    const char *decimalComma = nullptr, *badAttribute = nullptr;
    for (const VertexPiece& piece : pieces) {
        const Counts start = starts.back();
        const auto after = [&](const Counts& own) {
            return Counts{start[0] + own[0], start[1] + own[1], start[2] + own[2]};
        };
        starts.push_back(after(piece.counts()));
        rests.push_back({piece.rest.text, after(piece.rest.before)});
        for (const auto& [index, place] : piece.badPositions)
            badPositions.emplace_hint(badPositions.end(), start[0] + index, place);
        decimalComma = earlier(decimalComma, piece.decimalComma);
        badAttribute = earlier(badAttribute, piece.badAttribute);
    }
    vertices = joined(pieces, starts, context.progress.part(0.4, 0.45));

    file.warnOfDecimalComma(context, decimalComma);
    if (badAttribute)
        context.warn(
            Code::BadNumber,
            tr("Normals, texture coordinates or colours have missing or unreadable numbers, which were taken as 0."),
            {}, file.lineAt(badAttribute));
}

} // namespace cgscene::obj
