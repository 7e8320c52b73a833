#include "collada.h"

#include "libraries.h"
#include "scene/hierarchy.h"

#include <set>

namespace cgscene {
namespace collada {

Output& operator<<(Output& out, const Identity& identity) {
    out << " id=\"" << identity.kind << identity.index << '"';
    if (identity.name.empty())
        return out;
    out << " name=\"";
    for (const char c : identity.name) {
        if (std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos)
            out << "&#" << int(c) << ';';
        else
            out << (static_cast<unsigned char>(c) < ' ' ? ' '
                                                        : c); // XML has no way to spell the other control characters.
    }
    return out << '"';
}

} // namespace collada

namespace {

using namespace collada;

/// The dates are required. Fixed ones give the same file for the same scene.
constexpr std::string_view opening = R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><contributor><authoring_tool>cgscene</authoring_tool></contributor>
<created>1970-01-01T00:00:00Z</created><modified>1970-01-01T00:00:00Z</modified>
<unit name="meter" meter="1"/><up_axis>Y_UP</up_axis></asset>
)";

void addCamera(Output& out, int index, const Lens& lens) {
    constexpr double farthest = 1e5;
    const std::string_view projection = lens.orthographic ? "orthographic" : "perspective";
    out << "<camera" << Identity{"camera", index, lens.name} << "><optics><technique_common><" << projection << '>';
    element(out, lens.orthographic ? "ymag" : "yfov", lens.orthographic ? lens.halfHeight : glm::degrees(lens.fovY));
    if (lens.aspect > 0)
        element(out, "aspect_ratio", lens.aspect);
    element(out, "znear", lens.nearDistance);
    element(out, "zfar", lens.farDistance > 0 ? lens.farDistance : farthest);
    out << "</" << projection << "></technique_common></optics></camera>\n";
}

void addLight(Output& out, int index, const Light& light) {
    constexpr std::array<std::string_view, 3> kinds{"directional", "point", "spot"};
    const std::string_view kind = kinds[std::size_t(light.kind)];
    out << "<light" << Identity{"light", index, light.name} << "><technique_common><" << kind << '>';
    element(out, "color", light.color * float(light.intensity));
    if (light.kind != Light::Kind::Directional) {
        element(out, "constant_attenuation", 0);
        element(out, "linear_attenuation", 0);
        element(out, "quadratic_attenuation", 1);
    }
    if (light.kind == Light::Kind::Spot)
        element(out, "falloff_angle", glm::degrees(2 * light.outerAngle));
    out << "</" << kind << "></technique_common></light>\n";
}

template <class T>
void addLibrary(Output& out, std::string_view name, const Table<T>& table, void (*add)(Output&, int, const T&)) {
    if (table.empty())
        return;
    out << "<library_" << name << ">\n";
    for (int index = 0; index < table.size(); ++index)
        add(out, index, table[index]);
    out << "</library_" << name << ">\n";
}

class DocumentWriter {
public:
    explicit DocumentWriter(const WriteContext& context)
        : m_context(context), m_scene(context.evaluation.scene()), m_instances(m_scene.meshes.size()) {
        for (const int mesh : m_scene.meshIndices) {
            if (mesh >= 0 && m_instances[mesh].empty() && !m_scene.meshes[mesh]->primitives().empty())
                useMesh(mesh);
        }
    }

    void write() const {
        Output out;
        out << opening;
        addLibrary(out, "cameras", m_scene.lenses, addCamera);
        addLibrary(out, "lights", m_scene.lights, addLight);
        addMaterials(out, m_context, std::vector(m_materials.begin(), m_materials.end()));
        m_context.write(out.view());
        writeGeometries(m_context, m_meshes, m_context.progress.part(0, 0.8));

        out.clear();
        out << "<library_visual_scenes><visual_scene" << Identity{"scene", 0, m_scene.name} << ">\n";
        m_context.write(out.view());
        writeNodes();
        m_context.write("</visual_scene></library_visual_scenes>\n<scene><instance_visual_scene "
                        "url=\"#scene0\"/></scene>\n</COLLADA>\n");
    }

private:
    void useMesh(int mesh) {
        std::set<int> materials;
        for (const Primitive& primitive : m_scene.meshes[mesh]->primitives())
            materials.insert(primitive.material);
        materials.erase(-1);
        Output out;
        out << "<instance_geometry url=\"#mesh" << mesh << "\">";
        if (!materials.empty()) {
            out << "<bind_material><technique_common>";
            for (const int material : materials)
                addMaterialBinding(out, m_scene, material);
            out << "</technique_common></bind_material>";
        }
        m_instances[mesh] = (out << "</instance_geometry>").view();
        m_meshes.push_back(mesh);
        m_materials.merge(materials);
    }

    /// Depth first, and without indentation, which would grow with the square of the depth.
    void writeNodes() const {
        const std::vector<int> order = ChildLists(*m_scene.parents).subtree(-1);
        writeItems(
            m_context.write, m_context.progress.part(0.8, 1), 1, [&](std::size_t) { return order.size(); },
            [&](Output& out, std::size_t, std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) {
                    openNode(out, order[i]);
                    const int nextParent = i + 1 < order.size() ? m_scene.parents[order[i + 1]] : -1;
                    for (int node = order[i]; node != nextParent; node = m_scene.parents[node])
                        out << "</node>";
                    out << '\n';
                }
            });
    }

    void openNode(Output& out, int node) const {
        const glm::dmat3x4 rows = glm::transpose(m_scene.locals[node].affine());
        out << "<node" << Identity{"node", node, m_scene.names[node]} << R"(><matrix sid="transform">)";
        out << rows[0] << ' ' << rows[1] << ' ' << rows[2] << " 0 0 0 1</matrix>";
        const Attachments& attachments = m_scene.attachmentsOf(node);
        if (attachments.lens >= 0)
            out << "<instance_camera url=\"#camera" << attachments.lens << "\"/>";
        if (m_scene.meshIndices[node] >= 0)
            out << m_instances[m_scene.meshIndices[node]];
        if (attachments.light >= 0)
            out << "<instance_light url=\"#light" << attachments.light << "\"/>";
    }

    const WriteContext& m_context;
    const Scene& m_scene;
    std::vector<std::string> m_instances; ///< For each mesh, the element that places it; empty if it is not written.
    std::vector<int> m_meshes;
    std::set<int> m_materials;
};

} // namespace

void writeCollada(const WriteContext& context) {
    DocumentWriter(context).write();
}

} // namespace cgscene
