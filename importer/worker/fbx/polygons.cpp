#include "polygons.h"

#include "worker/common/assembler.h"
#include "worker/common/geometry.h"

#include <algorithm>

namespace cgscene::fbx {
namespace {

using worker::Entries;
using worker::Field;

Primitive pointsOf(const Object& geometry, std::string_view name) {
    const Array<float> coordinates = geometry.record->array<float>(name);
    if (coordinates.size() % 3 != 0)
        worker::failDamagedMesh(geometry.name, tr("its last vertex is incomplete"));
    return {.positions = coordinates.as<glm::vec3>()};
}

/// The file marks the last corner of a polygon or line by inverting the bits of its point.
struct Polygons {
    explicit Polygons(Buffer<std::int32_t> marked) {
        starts.reserve(marked.size() / 3 + 1);
        for (std::size_t corner = 0; corner < marked.size(); ++corner) {
            if (marked[corner] < 0) {
                marked[corner] = ~marked[corner];
                starts.push_back(corner + 1);
            }
        }
        points = std::move(marked);
    }
    std::size_t size() const { return starts.size() - 1; }

    Array<std::int32_t> points;
    Buffer<std::uint32_t> starts{0}; ///< The first corner of each, and the end of the last.
};

/// Nothing if the layer's indices are too few.
std::optional<Entries> entriesOf(std::string_view mapping, std::optional<Array<std::int32_t>> indices,
                                 const Polygons& polygons) {
    Entries entries;
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") {
        entries.places = polygons.points;
    } else if (mapping == "AllSame") {
        entries = {{0}, 0};
    } else if (mapping == "ByPolygon") {
        Buffer<std::int32_t> owners;
        for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon)
            owners.resize(polygons.starts[polygon + 1], polygon);
        entries.places = std::move(owners);
    }
    if (!indices)
        return entries;
    if (!entries.fit(polygons.points.size(), indices->size()))
        return std::nullopt;
    if (entries.places.empty())
        return Entries{*indices};
    Buffer<std::int32_t> places(entries.places.size());
    std::ranges::transform(entries.places, places.begin(), [&](std::int32_t entry) { return (*indices)[entry]; });
    return Entries{std::move(places), entries.stride};
}

class MeshReader {
public:
    MeshReader(const Object& mesh, worker::Job& job)
        : m_mesh(mesh), m_job(job), m_polygons(mesh.record->array<std::int32_t>("PolygonVertexIndex")) {}

    std::vector<Primitive> read(const Deform& deform) {
        if (m_polygons.points.empty())
            return {};
        if (m_polygons.starts.back() != m_polygons.points.size())
            worker::failDamagedMesh(m_mesh.name, tr("its last polygon is incomplete"));
        unpack(deform);
        worker::Assembler assembler(m_mesh.name, std::move(m_points));
        assembler.setCorners(std::move(m_corners));
        std::vector<Primitive> primitives;
        for (const auto& [slot, runs] : runsOfSlots()) {
            const Buffer<std::uint32_t>& starts = m_polygons.starts;
            assembler.expect(runs[0].end - runs[0].begin, starts[runs[0].end] - starts[runs[0].begin]);
            for (const Run& run : runs) {
                for (std::size_t polygon = run.begin; polygon < run.end; ++polygon)
                    assembler.addFace(starts[polygon], starts[polygon + 1] - starts[polygon]);
            }
            assembler.finish(slot, primitives);
        }
        return primitives;
    }

private:
    /// Polygons that follow each other.
    struct Run {
        std::size_t begin, end;
    };

    /// Each array is compressed by itself, so two can be unpacked at once.
    void unpack(const Deform& deform) {
        const std::vector<const Record*> uvLayers = uvLayersOf(m_mesh);
        m_corners.points = {m_polygons.points};
        m_corners.uvs.resize(uvLayers.size());
        worker::sideBySide(
            [&] {
                readLayer(m_corners.normals, m_mesh.record->child("LayerElementNormal"), "Normals", "NormalsIndex");
            },
            [&] {
                deform(m_points = pointsOf(m_mesh, "Vertices"));
                readLayer(m_corners.colors, m_mesh.record->child("LayerElementColor"), "Colors", "ColorIndex");
                for (std::size_t set = 0; set < uvLayers.size(); ++set)
                    readLayer(m_corners.uvs[set], *uvLayers[set], "UV", "UVIndex");
            });
    }

    template <class T>
    void readLayer(Field<T>& field, const Record& layer, std::string_view name, std::string_view indexName) const {
        const std::string_view mapping = layer.child("MappingInformationType").value().bytes;
        if (layer.child(name).value().count == 0 || mapping == "NoMappingInformation")
            return;
        const Array<float> numbers = layer.array<float>(name);
        std::optional<Array<std::int32_t>> indices;
        if (layer.child("ReferenceInformationType").value().bytes != "Direct" && layer.child(indexName))
            indices = layer.array<std::int32_t>(indexName);
        const std::optional<Entries> entries = entriesOf(mapping, std::move(indices), m_polygons);
        if (!entries || numbers.size() % T::length() != 0 ||
            !entries->fit(m_polygons.points.size(), numbers.size() / T::length())) {
            m_job.warn(Code::IgnoredData,
                       tr("The {} of the mesh \"{}\" do not match its polygons and are left out.", name, m_mesh.name));
            return;
        }
        field.values = numbers.as<T>();
        field.entries = *entries;
    }

    std::map<int, std::vector<Run>> runsOfSlots() const {
        const Record& layer = m_mesh.record->child("LayerElementMaterial");
        Buffer<std::int32_t> slots = layer.array<std::int32_t>("Materials");
        const bool byPolygon = layer.child("MappingInformationType").value().bytes == "ByPolygon";
        slots.resize(std::clamp<std::size_t>(slots.size(), 1, byPolygon ? m_polygons.size() : 1), 0);
        std::map<int, std::vector<Run>> runs;
        for (auto first = slots.begin(), last = first; first != slots.end(); first = last) {
            last = std::find_if(first, slots.end(), [&](int slot) { return slot != *first; });
            // The last slot also serves any polygons that the list leaves out.
            runs[*first].push_back(
                {std::size_t(first - slots.begin()), last == slots.end() ? m_polygons.size() : last - slots.begin()});
        }
        return runs;
    }

    const Object& m_mesh;
    worker::Job& m_job;
    const Polygons m_polygons;
    Primitive m_points;
    worker::Corners m_corners;
};

} // namespace

std::vector<Primitive> readPolygons(const Object& mesh, const Deform& deform, worker::Job& job) {
    return MeshReader(mesh, job).read(deform);
}

std::vector<Primitive> readLines(const Object& line) {
    const Polygons lines(line.record->array<std::int32_t>("PointsIndex"));
    worker::Assembler assembler(line.name, pointsOf(line, "Points"));
    assembler.setCorners({{lines.points}});
    for (std::size_t corner = 1; corner < lines.points.size(); ++corner) {
        if (!std::ranges::binary_search(lines.starts, corner))
            assembler.addFace(corner - 1, 2);
    }
    std::vector<Primitive> primitives;
    assembler.finish(0, primitives);
    return primitives;
}

std::vector<const Record*> uvLayersOf(const Object& geometry) {
    std::vector<const Record*> layers;
    for (const Record& layer : geometry.record->children) {
        if (layer.name == "LayerElementUV" && layer.child("UV").value().count > 0 && layers.size() < worker::mostUvSets)
            layers.push_back(&layer);
    }
    return layers;
}

} // namespace cgscene::fbx
