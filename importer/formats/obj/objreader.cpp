#include "obj.h"

#include "formats/flat/vertices.h"
#include "mtl.h"
#include "objmesh.h"

#include <algorithm>
#include <unordered_map>

namespace cgscene {
namespace {

using namespace obj;

struct Group {
    std::string_view name;
    std::vector<Run> runs;
};

/// What an `o` statement starts. The first one holds what comes before any, and has no name.
struct Object {
    std::string_view name;
    std::vector<Group> groups; ///< Only those with elements.
};

/// Follows the statements in order, and sorts the elements between them into objects and groups.
class Outline {
public:
    explicit Outline(std::vector<Piece>& pieces) {
        for (Piece& piece : pieces) {
            std::size_t first = 0;
            for (const Statement& statement : piece.statements) {
                add(std::span(piece.corners).subspan(first, statement.firstCorner - first));
                apply(statement);
                first = statement.firstCorner;
            }
            add(std::span(piece.corners).subspan(first));
        }
    }

    void add(std::span<Corner> corners) {
        if (corners.empty())
            return;
        std::vector<Group>& groups = objects.back().groups;
        const auto [entry, isNew] = m_groupNumbers.try_emplace(m_group, groups.size());
        if (isNew)
            groups.push_back({m_group});
        if (m_materialName && m_material < 0) {
            m_material = m_materialNumbers.try_emplace(*m_materialName, int(materials.size())).first->second;
            if (m_material == std::ssize(materials))
                materials.push_back(*m_materialName);
        }
        groups[entry->second].runs.push_back({m_topology, m_material, m_smoothing, corners});
        isEmpty = false;
    }

    std::vector<Object> objects{1};
    std::vector<std::string_view> materials; ///< The ones that elements use.
    std::vector<std::string_view> libraries;
    bool isEmpty = true;

private:
    void apply(const Statement& statement) {
        const std::string_view text = statement.text;
        switch (statement.kind) {
        case Statement::Kind::Object:
            objects.push_back({text});
            m_group = {};
            m_groupNumbers = decltype(m_groupNumbers)();
            break;
        case Statement::Kind::Group:
            m_group = text == "default" ? std::string_view() : text;
            break;
        case Statement::Kind::Material:
            // Blender's words for none.
            m_materialName = text == "(null)" ? std::nullopt : std::optional(unquoted(text));
            m_material = -1;
            break;
        case Statement::Kind::Library:
            libraries.push_back(text);
            break;
        case Statement::Kind::Smoothing:
            m_smoothing = std::uint32_t(Scanner(text).integer().value_or(isKeyword(text, "on")));
            break;
        case Statement::Kind::Points:
            m_topology = Topology::Points;
            break;
        case Statement::Kind::Lines:
            m_topology = Topology::Lines;
            break;
        case Statement::Kind::Triangles:
            m_topology = Topology::Triangles;
            break;
        }
    }

    std::string_view m_group;
    std::unordered_map<std::string_view, std::size_t> m_groupNumbers;
    std::unordered_map<std::string_view, int> m_materialNumbers;
    std::optional<std::string_view> m_materialName;
    int m_material = -1;
    std::uint32_t m_smoothing = 0;
    Topology m_topology = Topology::Points;
};

/// A file of vertices alone is a point cloud, with a normal for each point if it has as many.
Buffer<Corner> pointCloud(const Vertices& vertices) {
    Buffer<Corner> points;
    const bool hasNormals = vertices.normals.size() == vertices.positions.size();
    for (std::uint32_t i = 0; i < vertices.positions.size(); ++i) {
        if (isFinite(vertices.positions[i]))
            points.push_back({i, absent, hasNormals ? i : absent});
    }
    return points;
}

/// An object with several groups gets them as children. Groups outside any object are roots.
/// Returns the runs of each mesh that the nodes refer to.
std::vector<std::span<const Run>> addNodes(Scene& scene, const std::vector<Object>& objects,
                                           const std::string& fileName) {
    std::vector<std::span<const Run>> meshes;
    for (const Object& object : objects) {
        const std::string objectName = object.name.empty() ? fileName : validUtf8(unquoted(object.name));
        const bool isNamed = !object.name.empty();
        const int parent = isNamed && object.groups.size() > 1 ? scene.addNode(objectName) : -1;
        for (const Group& group : object.groups) {
            const bool standsForObject = group.name.empty() || (isNamed && parent < 0);
            scene.addNode(standsForObject ? objectName : validUtf8(unquoted(group.name)), parent, int(meshes.size()));
            meshes.emplace_back(group.runs);
        }
    }
    return meshes;
}

void addMeshes(Scene& scene, const ReadContext& context, const Vertices& vertices,
               const std::vector<std::span<const Run>>& runs) {
    std::vector<int> nodes;
    for (int node = 0; node < scene.nodeCount(); ++node) {
        if (scene.meshIndices[node] >= 0)
            nodes.push_back(node);
    }
    std::vector<char> used(vertices.positions.size());
    std::vector<MeshPtr>& meshes = scene.meshes.edit();
    Buffer<Transform>& locals = scene.locals.edit();
    meshes.resize(runs.size());
    forEachPiece(runs.size(), context.progress.part(0.75, 1), [&](std::size_t i) {
        auto [mesh, origin] = buildMesh(scene.names[nodes[i]], vertices, runs[i], used);
        meshes[i] = std::move(mesh);
        locals[nodes[i]] = Trs{origin};
    });

    // The format has no end mark, so this is all that shows a cut between two lines.
    std::size_t unused = 0;
    for (std::size_t i = 0; i < used.size(); ++i)
        unused += !used[i] && isFinite(vertices.positions[i]);
    if (unused > 0)
        context.warn(Code::IgnoredData,
                     tr("Left out {} that no face, line or point uses. If parts are missing, the file was cut short.",
                        counted(unused, "vertex", "vertices")));
}

} // namespace

Scene readObj(ReadContext& context) {
    const TextFile file(decodeText(context.bytes), TextFile::Backslash::JoinsLines);
    Parsed parsed = parse(context, file);
    if (parsed.vertices.positions.empty())
        fail(Code::Malformed, tr("The file has no vertices: it is empty, was cut short, or is not an OBJ model."));
    file.noteOpenEnd(context);

    Outline outline(parsed.pieces);
    Buffer<Corner> cloud;
    if (outline.isEmpty) {
        context.warn(Code::NonstandardSyntax, tr("The file has no faces, so its vertices are shown as points. If it "
                                                 "should have some, it was cut short."));
        outline.add(cloud = pointCloud(parsed.vertices));
    }
    Scene scene;
    addMeshes(scene, context, parsed.vertices,
              addNodes(scene, outline.objects, validUtf8(context.path.stem().string())));
    readMaterials(context, outline.libraries, outline.materials, scene);
    return scene;
}

} // namespace cgscene
