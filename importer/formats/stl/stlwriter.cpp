#include "stl.h"

#include "formats/flat/baked.h"

namespace cgscene {
namespace {

using Facet = std::array<std::uint32_t, 3>;

template <class WriteFacet>
void writeFacets(const WriteContext& context, const Baked& baked, const WriteFacet& writeFacet) {
    const auto facetCount = [&](std::size_t part) { return baked.shapeOf(part).elementCount(); };
    writeItems(context.write, context.progress, baked.parts.size(), facetCount,
               [&](Output& out, std::size_t part, std::size_t begin, std::size_t end) {
                   const Placed placed(baked, part);
                   for (std::size_t i = begin; i < end; ++i)
                       writeFacet(out, placed, Facet{placed.vertex(i, 0), placed.vertex(i, 1), placed.vertex(i, 2)});
               });
}

void writeBinary(const WriteContext& context, const Baked& baked) {
    baked.requireRoom(0, stl::facetBytes / 3 + 1);
    Output header;
    header << fmt::format("{:<{}}", "Written by cgscene", stl::titleBytes);
    context.write(header.binary(std::uint32_t(context.evaluation.triangleCount())).view());
    writeFacets(context, baked, [](Output& out, const Placed& placed, const Facet& facet) {
        const glm::dvec3 a = placed.position(facet[0]), b = placed.position(facet[1]), c = placed.position(facet[2]);
        out.binary(std::array<glm::vec3, 4>{faceNormal(a, b, c), a, b, c}).binary(std::uint16_t(0));
    });
}

void writeText(const WriteContext& context, const Baked& baked) {
    baked.requireRoom(0, 80);
    const std::string name = oneLine(context.stem);
    context.write("solid " + name + '\n');
    writeFacets(context, baked, [](Output& out, const Placed& placed, const Facet& facet) {
        out << "facet normal "
            << faceNormal(placed.position(facet[0]), placed.position(facet[1]), placed.position(facet[2]));
        out << "\n outer loop";
        for (const std::uint32_t vertex : facet)
            placed.printPosition(out << "\n  vertex ", vertex);
        out << "\n endloop\nendfacet\n";
    });
    context.write("endsolid " + name + '\n');
}

} // namespace

void writeStl(const WriteContext& context) {
    const Baked baked(context.evaluation, "STL");
    // Binary STL has only floats.
    if (baked.needsDoubles)
        writeText(context, baked);
    else
        writeBinary(context, baked);
}

} // namespace cgscene
