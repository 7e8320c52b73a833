#include "obj.h"

#include "formats/flat/baked.h"
#include "formats/flat/weld.h"
#include "mtl.h"
#include "scene/parallel.h"

#include <algorithm>

namespace cgscene {
namespace {

/// The numbers of the next position, texture coordinate and normal.
struct Numbers {
    std::size_t position = 1;
    std::size_t uv = 1;
    std::size_t normal = 1;
};

class ObjWriter {
public:
    explicit ObjWriter(const WriteContext& context)
        : m_context(context), m_scene(context.evaluation.scene()), m_baked(context.evaluation, "OBJ"),
          m_points(m_baked.shapes.size()) {
        m_baked.requireRoom(80, 20);
        // A position is written once, whatever normals and seams meet there, so that the surface stays connected.
        parallelFor(m_points.size(), 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                m_points[i] =
                    findDuplicates({.positions = m_baked.shapes[i].positions, .colors = m_baked.shapes[i].colors});
        });
        Numbers next;
        for (const Part& part : m_baked.parts) {
            m_firsts.push_back(next);
            next.position += m_points[part.shape].firsts.size();
            next.uv += uvsOf(m_baked.shapes[part.shape]).size();
            next.normal += m_baked.shapes[part.shape].normals.size();
        }
        nameMaterials();
    }

    void write() const {
        m_context.write("# Written by cgscene\n");
        if (!m_materialNames.empty()) {
            const Bytes library = obj::encodeMaterials(m_context, m_materialNames);
            m_context.write("mtllib " + m_context.addSideFile(oneLine(m_context.stem) + ".mtl", library) + '\n');
        }
        const auto lineCount = [&](std::size_t part) {
            const Primitive& shape = m_baked.shapeOf(part);
            return m_points[m_baked.parts[part].shape].firsts.size() + uvsOf(shape).size() + shape.normals.size() +
                   shape.elementCount();
        };
        writeItems(m_context.write, m_context.progress, m_baked.parts.size(), lineCount,
                   std::bind_front(&ObjWriter::writeLines, this));
    }

private:
    std::size_t materialOf(const Primitive& shape) const {
        return shape.material < 0 ? m_scene.materials.size() : shape.material;
    }

    /// A material holds until the next one, so beside parts that have one, the others need a plain one.
    void nameMaterials() {
        if (std::ranges::all_of(m_baked.shapes, [](const Primitive& shape) { return shape.material < 0; }))
            return;
        m_materialNames.resize(m_scene.materials.size() + 1);
        UniqueNames names;
        for (const Primitive& shape : m_baked.shapes) {
            std::string& name = m_materialNames[materialOf(shape)];
            if (!name.empty())
                continue;
            const std::string wished = shape.material < 0 ? "Default" : oneLine(m_scene.materials[shape.material].name);
            name = names.claim(wished.empty() ? "Material" : wished);
        }
    }

    void writeLines(Output& out, std::size_t part, std::size_t begin, std::size_t end) const {
        const Placed placed(m_baked, part);
        const Primitive& shape = placed.shape;
        const Welding& points = m_points[m_baked.parts[part].shape];
        const std::span<const glm::vec2> uvs = uvsOf(shape);
        const int node = m_baked.parts[part].node;
        if (begin == 0 && (part == 0 || m_baked.parts[part - 1].node != node)) {
            const std::string name = oneLine(m_scene.names[node]);
            out << "o " << (name.empty() ? fmt::format("Node_{}", node) : name) << '\n';
        }

        // Calls `writeLine` for those of the next `count` lines that are asked for.
        auto section = [&, first = std::size_t(0)](std::size_t count, const auto& writeLine) mutable {
            for (std::size_t line = std::max(begin, first); line < std::min(end, first + count); ++line) {
                writeLine(line - first);
                out << '\n';
            }
            first += count;
        };
        section(points.firsts.size(), [&](std::size_t i) {
            placed.printPosition(out << "v ", points.firsts[i]);
            if (!shape.colors.empty())
                out << ' ' << glm::round(glm::dvec3(displayColor(shape, points.firsts[i])) * 1e4) / 1e4;
        });
        section(uvs.size(), [&](std::size_t i) { out << "vt " << flippedUv(uvs[i]); });
        section(shape.normals.size(), [&](std::size_t i) { out << "vn " << placed.normal(i); });
        section(shape.elementCount(), [&](std::size_t element) {
            if (element == 0 && !m_materialNames.empty())
                out << "usemtl " << m_materialNames[materialOf(shape)] << '\n';
            writeElement(out, placed, element, points, m_firsts[part]);
        });
    }

    static void writeElement(Output& out, const Placed& placed, std::size_t element, const Welding& points,
                             const Numbers& first) {
        const Topology topology = placed.shape.topology;
        const bool isFace = topology == Topology::Triangles;
        const bool hasUv = topology != Topology::Points && !uvsOf(placed.shape).empty();
        out << (isFace ? 'f' : topology == Topology::Lines ? 'l' : 'p');
        for (int corner = 0; corner < int(topology); ++corner) {
            const std::uint32_t vertex = placed.vertex(element, corner);
            out << ' ' << first.position + points.numbers[vertex];
            if (hasUv)
                out << '/' << first.uv + vertex;
            if (isFace && !placed.shape.normals.empty())
                out << (hasUv ? "/" : "//") << first.normal + vertex;
        }
    }

    const WriteContext& m_context;
    const Scene& m_scene;
    Baked m_baked;
    std::vector<Welding> m_points; ///< For each shape.
    std::vector<Numbers> m_firsts; ///< For each part.
    std::vector<std::string> m_materialNames;
};

} // namespace

void writeObj(const WriteContext& context) {
    ObjWriter(context).write();
}

} // namespace cgscene
