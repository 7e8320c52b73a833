#include "meshes.h"

#include "worker/assimp/import.h"
#include "worker/assimp/materials.h"
#include "worker/common/assembler.h"
#include "worker/common/geometry.h"
#include "worker/common/smoothing.h"

#include <glm/gtc/constants.hpp>

#include <algorithm>

namespace cgscene::threeds {
namespace {

/// Their places in the file, by their names in lower case.
using MaterialNumbers = std::map<std::string, int>;

MaterialNumbers materialNumbers(const Outline& outline) {
    MaterialNumbers numbers;
    for (int number = 0; number < std::ssize(outline.materials); ++number) {
        for (Chunk& child : Chunk(outline.materials[number]).takeChildren()) {
            if (child.id == MaterialName)
                numbers.emplace(lowerCase(child.takeText()), number);
        }
    }
    return numbers;
}

class MeshReader {
public:
    MeshReader(const Object& object, const MaterialNumbers& numbers, worker::Job& job)
        : m_name(object.name), m_numbers(numbers), m_job(job) {
        for (Chunk& child : Chunk(object.mesh).takeChildren()) {
            if (child.id == PointList)
                m_triangles.positions = child.takeList<glm::vec3>();
            else if (child.id == UvList)
                m_uvs = child.takeList<glm::vec2>();
            else if (child.id == FaceList)
                readFaces(child);
        }
    }

    /// Their material is its place in the file, or -1.
    std::vector<Primitive> primitives() const {
        const worker::Entries points{m_triangles.indices.as<std::int32_t>()};
        if (!points.fit(m_triangles.indices.size(), m_triangles.positions.size()))
            worker::failDamagedMesh(m_name, tr("a face uses a vertex that it does not have"));
        worker::Corners corners{.points = points, .uvs = {{m_uvs, points}}};
        // A face that is in no smoothing group is flat.
        if (std::ranges::any_of(m_groups, [](std::uint32_t bits) { return bits != 0; }))
            corners.normals = {worker::cornerNormals(m_triangles, glm::pi<double>(), m_groups)};
        std::map<int, std::vector<int>> facesOfMaterials;
        for (int face = 0; face < std::ssize(m_materials); ++face)
            facesOfMaterials[m_materials[face]].push_back(face);

        worker::Assembler assembler(m_name, m_triangles);
        assembler.setCorners(std::move(corners));
        std::vector<Primitive> primitives;
        for (const auto& [material, faces] : facesOfMaterials) {
            assembler.expect(faces.size(), 3 * faces.size());
            for (const std::size_t face : faces)
                assembler.addFace(3 * face, 3);
            assembler.finish(material, primitives);
        }
        return primitives;
    }

private:
    void readFaces(Chunk chunk) {
        Buffer<std::uint32_t> indices;
        // The fourth number says which edges an editor shows.
        for (const glm::u16vec4& face : chunk.takeList<glm::u16vec4>())
            indices.insert(indices.end(), {face.x, face.y, face.z});
        m_triangles.indices = std::move(indices);
        m_materials.assign(m_triangles.elementCount(), -1);
        for (Chunk& child : chunk.takeChildren()) {
            if (child.id == SmoothingGroups)
                m_groups = child.takeList<std::uint32_t>(child.rest.size() / sizeof(std::uint32_t));
            else if (child.id == FacesOfMaterial)
                readFacesOfMaterial(child);
        }
        m_groups.resize(m_materials.size(), 0);
    }

    void readFacesOfMaterial(Chunk chunk) {
        const std::string name = chunk.takeText();
        const auto found = m_numbers.find(lowerCase(name));
        if (found == m_numbers.end()) {
            m_job.warn(Code::DanglingReference, tr("The material \"{}\" of \"{}\" is not in the file.", name, m_name));
            return;
        }
        for (const std::uint16_t face : chunk.takeList<std::uint16_t>()) {
            if (face < m_materials.size())
                m_materials[face] = found->second;
        }
    }

    const std::string& m_name;
    const MaterialNumbers& m_numbers;
    worker::Job& m_job;
    Primitive m_triangles;
    Array<glm::vec2> m_uvs;
    // For each face.
    std::vector<int> m_materials;
    Buffer<std::uint32_t> m_groups;
};

std::string chunkOf(std::uint16_t id, std::string_view content) {
    const std::uint32_t size = headerSize + content.size();
    return std::string(reinterpret_cast<const char*>(&id), sizeof id)
        .append(reinterpret_cast<const char*>(&size), sizeof size)
        .append(content);
}

/// A file of the materials alone, but for one face, without which Assimp refuses it.
Bytes materialLibrary(const Outline& outline) {
    std::string content;
    for (const Chunk& material : outline.materials)
        content += chunkOf(MaterialData, material.rest);
    const auto oneZeroed = [](std::size_t size) { return '\1' + std::string(1 + size, '\0'); };
    const std::string mesh =
        chunkOf(PointList, oneZeroed(sizeof(glm::vec3))) + chunkOf(FaceList, oneZeroed(sizeof(glm::u16vec4)));
    content += chunkOf(NamedObject, std::string("Face") + '\0' + chunkOf(TriangleMesh, mesh));
    return toBytes(chunkOf(Main, chunkOf(Editor, content)));
}

} // namespace

std::vector<std::vector<Primitive>> readMeshes(const Outline& outline, Scene& scene, worker::Job& job) {
    const worker::AiScenePtr library =
        outline.materials.empty() ? nullptr : worker::importWithAssimp(job, materialLibrary(outline));
    const MaterialNumbers numbers = materialNumbers(outline);
    std::vector<std::vector<Primitive>> meshes(outline.objects.size());
    worker::forEachShape(job, meshes.size(), [&](std::size_t object) {
        meshes[object] = MeshReader(outline.objects[object], numbers, job).primitives();
    });
    if (!library)
        return meshes;
    worker::AiMaterials materials(*library, {}, scene, job);
    for (std::vector<Primitive>& primitives : meshes) {
        for (Primitive& primitive : primitives)
            primitive.material = primitive.material < 0 ? -1 : materials.materialFor(primitive.material);
    }
    return meshes;
}

} // namespace cgscene::threeds
