#pragma once

#include "scene/edits.h"
#include "scene/pose.h"
#include "support/paths.h"
#include "support/scenes.h"

#include <QTest>

#include <algorithm>

/// Declares `result` and `scene` for a file that must open.
#define OPEN(path)                                                                                                     \
    const Imported result = cgscene::test::load(path);                                                                 \
    QVERIFY2(result.evaluation, cgscene::test::describe(result.diagnostics));                                          \
    [[maybe_unused]] const Scene& scene = result.evaluation->scene()

namespace cgscene::test {

/// Whether the file is refused with that code, in words that include these.
inline bool isRefused(const Imported& result, Code code, std::string_view words = {}) {
    const Diagnostic* fault = find(result.diagnostics, code);
    const bool refused = !result.evaluation && fault && fault->message.find(words) != std::string::npos;
    if (!refused)
        qWarning("%s", describe(result.diagnostics).constData());
    return refused;
}

inline EvaluationPtr at(const Imported& result, double seconds) {
    return evaluate(posed(result.evaluation->scene(), seconds, std::array{0}));
}

inline const Primitive& primitiveOf(const Scene& scene, std::string_view node, int index = 0) {
    return scene.meshes[scene.meshIndices[findNode(scene, node)]]->primitives().at(index);
}

inline std::vector<float> xOfCorners(const Primitive& primitive) {
    std::vector<float> values;
    for (const std::uint32_t vertex : primitive.indices)
        values.push_back(primitive.positions[vertex].x);
    return values;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// A COLLADA file with the triangle "tri", these further libraries, and these nodes in its scene.
inline std::string collada(const std::string& libraries, const std::string& nodes) {
    return R"(<COLLADA version="1.4.1"><library_geometries><geometry id="tri"><mesh>
        <source id="p"><float_array id="pa" count="9">
        0 0 0 1 0 0 0 1 0</float_array><technique_common><accessor source="#pa" count="3" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
        </accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="1" material="skin"><input semantic="VERTEX" source="#v" offset="0"/><p> 0 1 2</p></triangles>
        </mesh></geometry></library_geometries>)" +
           libraries + R"(<library_visual_scenes><visual_scene id="s">)" + nodes +
           R"(</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

/// A small COLLADA file whose instances expand to 2 to the power of `levels` + 1 nodes.
inline std::string doublings(int levels) {
    std::string library = "<library_nodes>";
    for (int level = 0; level < levels; ++level)
        library += fmt::format("<node id='n{0}'><instance_node url='#n{1}'/><instance_node url='#n{1}'/></node>", level,
                               level + 1);
    return collada(library + fmt::format("<node id='n{}'/></library_nodes>", levels),
                   "<node><instance_node url='#n0'/></node>");
}

} // namespace cgscene::test
