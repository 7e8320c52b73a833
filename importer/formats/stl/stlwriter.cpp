#include "stl.h"

#include "formats/flat/baked.h"

namespace cgscene {
namespace {

template <class WriteFacet>
void writeFacets(const WriteContext& context, const Baked& baked, const WriteFacet& writeFacet) {
    const auto facetCount = [&](std::size_t part) { return baked.shapeOf(part).elementCount(); };
    writeItems(context.write, context.progress, baked.parts.size(), facetCount,
               [&](Output& out, std::size_t part, std::size_t begin, std::size_t end) {
                   const Placed placed(baked, part);
                   for (std::size_t facet = begin; facet < end; ++facet) {
                       const auto corner = [&](int i) { return placed.position(placed.vertex(facet, i)); };
                       const std::array corners{corner(0), corner(1), corner(2)};
                       writeFacet(out, faceNormal(corners[0], corners[1], corners[2]), corners);
                   }
               });
}

void writeBinary(const WriteContext& context, const Baked& baked) {
    baked.requireRoom(0, stl::facetBytes / 3 + 1);
    Output header;
    header << fmt::format("{:<{}}", "Written by cgscene", stl::titleBytes);
    context.write(header.binary(std::uint32_t(context.evaluation.triangleCount())).view());
    writeFacets(context, baked, [](Output& out, const glm::vec3& normal, const std::array<glm::dvec3, 3>& corners) {
        out.binary(std::array<glm::vec3, 4>{normal, corners[0], corners[1], corners[2]}).binary(std::uint16_t(0));
    });
}

void writeText(const WriteContext& context, const Baked& baked) {
    baked.requireRoom(0, 80);
    const std::string name = oneLine(context.stem);
    context.write("solid " + name + '\n');
    writeFacets(context, baked, [](Output& out, const glm::vec3& normal, const std::array<glm::dvec3, 3>& corners) {
        out << "facet normal " << normal << "\n outer loop\n";
        for (const glm::dvec3& corner : corners)
            out << "  vertex " << toMicrometres(corner) << '\n';
        out << " endloop\nendfacet\n";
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
