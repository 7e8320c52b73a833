// The FBX file that Assimp is given: the shapes alone, unpacked, and in the forms that it reads correctly.

#include "shapes.h"

#include <algorithm>
#include <cstring>

namespace cgscene::fbx {
namespace {

using Indices = Buffer<std::int32_t>;

/// Binary FBX 7.5 without compression.
class RecordWriter {
public:
    RecordWriter() { put(std::uint32_t(7500)); }

    /// Starts a record that has children.
    template <class... Values>
    void open(std::string_view name, const Values&... values) {
        m_open.push_back(m_file.size());
        m_file.append(headerSize - 1, '\0');
        m_file += char(name.size());
        m_file += name;
        const std::size_t start = m_file.size();
        (putValue(values), ...);
        patch(m_open.back() + 8, sizeof...(values));
        patch(m_open.back() + 16, m_file.size() - start);
    }
    void close() {
        m_file.append(headerSize, '\0');
        end();
    }
    template <class... Values>
    void leaf(std::string_view name, const Values&... values) {
        open(name, values...);
        end();
    }
    std::string finish() { return std::move(m_file.append(2 * headerSize, '\0')); }

private:
    static constexpr std::size_t headerSize = 25;

    template <class T>
    void put(const T& number) {
        m_file.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
    void patch(std::size_t at, std::uint64_t number) { std::memcpy(&m_file[at], &number, sizeof number); }
    void end() {
        patch(m_open.back(), m_file.size());
        m_open.pop_back();
    }
    void putValue(std::int32_t number) { put('I'), put(number); }
    void putValue(std::int64_t number) { put('L'), put(number); }
    void putValue(std::string_view text) { put('S'), put(std::uint32_t(text.size())), m_file += text; }
    template <class T>
    void putValue(const Buffer<T>& array) {
        const std::size_t size = array.size() * sizeof(T);
        if (size > std::size_t(std::numeric_limits<std::int32_t>::max()))
            fail(Code::TooLarge, tr("An array of one FBX mesh takes more than 2 GB."));
        put(std::is_integral_v<T> ? 'i' : 'f');
        put(std::array{std::uint32_t(array.size()), 0U, std::uint32_t(size)});
        m_file.append(reinterpret_cast<const char*>(array.data()), size);
    }

    std::string m_file{"Kaydara FBX Binary  \0\x1a\0", 23};
    std::vector<std::size_t> m_open;
};

struct LayerKind {
    std::string_view type, data, indices;
    std::size_t width;
};

constexpr LayerKind normalLayer{"LayerElementNormal", "Normals", "NormalsIndex", 3};
constexpr LayerKind uvLayer{"LayerElementUV", "UV", "UVIndex", 2};
constexpr LayerKind colorLayer{"LayerElementColor", "Colors", "ColorIndex", 4};

template <class T>
Buffer<T> arrayOf(const Record& record, std::string_view name) {
    return record.child(name).value().elements<T>();
}

/// For each corner, which entry of a layer with this mapping is meant.
Indices entriesOfCorners(std::string_view mapping, const Indices& corners) {
    Indices entries(corners.size(), 0);
    const bool byPoint = mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint";
    for (std::size_t corner = 0, polygon = 0; corner < corners.size(); polygon += corners[corner++] < 0) {
        if (byPoint)
            entries[corner] = corners[corner] < 0 ? ~corners[corner] : corners[corner];
        else if (mapping != "AllSame")
            entries[corner] = mapping == "ByPolygon" ? polygon : corner;
    }
    return entries;
}

bool allBelow(const Indices& indices, std::size_t count, int least = 0) {
    return std::ranges::all_of(indices,
                               [&](std::int32_t index) { return index >= least && index < std::int64_t(count); });
}

class CatalogueWriter {
public:
    explicit CatalogueWriter(worker::Job& job) : m_job(job) {
        m_out.open("FBXHeaderExtension");
        m_out.leaf("FBXVersion", 7400);
        m_out.close();
        m_out.open("Objects");
    }

    void add(const Shape& shape, int number) {
        m_geometry = shape.geometry;
        const std::int64_t model = openObject("Model", number, "Mesh", 0);
        m_out.close();
        const Record& source = *shape.geometry->record;
        if (shape.geometry->subtype == "Line") {
            openObject("Geometry", number, "Line", model);
            m_out.leaf("Points", arrayOf<float>(source, "Points"));
            m_out.leaf("PointsIndex", arrayOf<std::int32_t>(source, "PointsIndex"));
            m_out.close();
        } else if (source.child("PolygonVertexIndex").value().count > 0) {
            const std::int64_t geometry = addMesh(source, model);
            addSkin(shape, geometry);
            addMorphs(shape, geometry);
        }
    }

    std::string finish() {
        m_out.close();
        m_out.open("Connections");
        for (const auto& [source, destination] : m_connections)
            m_out.leaf("C", "OO", source, destination);
        m_out.close();
        return m_out.finish();
    }

private:
    std::int64_t openObject(std::string_view type, int number, std::string_view subtype, std::int64_t destination) {
        const std::int64_t id = ++m_lastId;
        m_out.open(type, id, std::to_string(number) + '\0' + '\1' + std::string(type), subtype);
        m_connections.emplace_back(id, destination);
        return id;
    }

    [[noreturn]] void failDamaged(const std::string& how) const {
        fail(Code::BadMesh, tr("The mesh \"{}\" is damaged: {}.", m_geometry->name, how));
    }

    std::int64_t addMesh(const Record& source, std::int64_t model) {
        const Buffer<float> points = arrayOf<float>(source, "Vertices");
        const Indices corners = arrayOf<std::int32_t>(source, "PolygonVertexIndex");
        m_pointCount = points.size() / 3;
        if (points.size() % 3 != 0 || corners.empty() || corners.back() >= 0)
            failDamaged(tr("its last vertex or polygon is incomplete"));
        if (!allBelow(corners, m_pointCount, -int(m_pointCount)))
            failDamaged(tr("a polygon uses a vertex that it does not have"));
        const std::int64_t geometry = openObject("Geometry", 0, "Mesh", model);
        m_out.leaf("Vertices", points);
        m_out.leaf("PolygonVertexIndex", corners);

        m_layers.clear();
        addLayer(normalLayer, source.child(normalLayer.type), corners);
        addLayer(colorLayer, source.child(colorLayer.type), corners);
        for (const Record* layer : uvLayersOf(*m_geometry))
            addLayer(uvLayer, *layer, corners);
        const Indices slots = addSlots(source.child("LayerElementMaterial"), corners);
        m_out.open("Layer", 0);
        for (const auto& [type, index] : m_layers) {
            m_out.open("LayerElement");
            m_out.leaf("Type", type);
            m_out.leaf("TypedIndex", index);
            m_out.close();
        }
        m_out.close();
        m_out.close();
        for (const int slot : slots)
            connectSlot(slot, model);
        return geometry;
    }

    void connectSlot(int slot, std::int64_t model) {
        if (m_slotMaterials.contains(slot)) {
            m_connections.emplace_back(m_slotMaterials[slot], model);
            return;
        }
        m_slotMaterials[slot] = openObject("Material", slot, "", model);
        m_out.close();
    }

    void openLayer(std::string_view type, std::string_view mapping, bool indexed) {
        const int index = std::ranges::count(m_layers, type, &decltype(m_layers)::value_type::first);
        m_layers.emplace_back(type, index);
        m_out.open(type, index);
        m_out.leaf("MappingInformationType", mapping);
        m_out.leaf("ReferenceInformationType", indexed ? "IndexToDirect" : "Direct");
    }

    /// By corner, since Assimp drops layers by polygon, and indexed ones by vertex such as Blender 4's normals.
    void addLayer(const LayerKind& kind, const Record& layer, const Indices& corners) {
        const Buffer<float> data = arrayOf<float>(layer, kind.data);
        const std::string_view mapping = layer.child("MappingInformationType").value().bytes;
        if (data.empty() || mapping == "NoMappingInformation")
            return;
        const bool indexed =
            layer.child("ReferenceInformationType").value().bytes != "Direct" && layer.child(kind.indices);
        Indices entries = entriesOfCorners(mapping, corners);
        bool fits = data.size() % kind.width == 0;
        if (indexed) {
            const Indices given = arrayOf<std::int32_t>(layer, kind.indices);
            fits = fits && allBelow(entries, given.size());
            for (std::size_t i = 0; fits && i < entries.size(); ++i)
                entries[i] = given[entries[i]];
        }
        if (!fits || !allBelow(entries, data.size() / kind.width, -1)) {
            m_job.warn(Code::IgnoredData, tr("The {} of the mesh \"{}\" do not match its polygons and are left out.",
                                             kind.data, m_geometry->name));
            return;
        }
        openLayer(kind.type, "ByPolygonVertex", true);
        m_out.leaf(kind.data, data);
        m_out.leaf(kind.indices, entries);
        m_out.close();
    }

    /// Assimp gives all users of a geometry the first one's materials, so it only gets to see numbered stand-ins.
    Indices addSlots(const Record& layer, const Indices& corners) {
        Indices given = arrayOf<std::int32_t>(layer, "Materials");
        const std::size_t polygonCount = std::ranges::count_if(corners, [](int corner) { return corner < 0; });
        if (given.empty() || layer.child("MappingInformationType").value().bytes != "ByPolygon")
            given = Indices(1, given.empty() ? 0 : given.front());
        given.resize(polygonCount, int(given.back()));
        Indices slots = given;
        slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
        std::ranges::sort(slots);
        slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
        for (std::int32_t& slot : given)
            slot = std::ranges::lower_bound(slots, slot) - slots.begin();
        openLayer("LayerElementMaterial", "ByPolygon", true);
        m_out.leaf("Materials", given);
        m_out.close();
        return slots;
    }

    /// Assimp aborts on a deformer's index that is out of range.
    void addPointData(const Record& deformer, std::string_view name, std::size_t width) {
        const Indices points = arrayOf<std::int32_t>(deformer, "Indexes");
        const Buffer<float> data = arrayOf<float>(deformer, name);
        if (!allBelow(points, m_pointCount) || data.size() != points.size() * width)
            failDamaged(tr("its weights or blend shapes do not match its vertices"));
        m_out.leaf("Indexes", points);
        m_out.leaf(name, data);
    }

    void addSkin(const Shape& shape, std::int64_t geometry) {
        if (shape.clusters.empty())
            return;
        const std::int64_t skin = openObject("Deformer", 0, "Skin", geometry);
        m_out.close();
        const Buffer<float> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        for (int number = 0; number < std::ssize(shape.clusters); ++number) {
            const std::int64_t cluster = openObject("Deformer", number, "Cluster", skin);
            addPointData(*shape.clusters[number]->record, "Weights", 1);
            m_out.leaf("Transform", identity);
            m_out.leaf("TransformLink", identity);
            m_out.close();
            openObject("Model", number, "LimbNode", cluster);
            m_out.close();
        }
    }

    void addMorphs(const Shape& shape, std::int64_t geometry) {
        if (shape.morphChannels.empty())
            return;
        const std::int64_t blend = openObject("Deformer", 0, "BlendShape", geometry);
        m_out.close();
        for (const Object* source : shape.morphChannels) {
            const std::int64_t channel = openObject("Deformer", 0, "BlendShapeChannel", blend);
            m_out.close();
            const Record& full = *source->sourcesOf("Geometry", "Shape").back()->record;
            openObject("Geometry", 0, "Shape", channel);
            addPointData(full, "Vertices", 3);
            // They are optional, but Assimp drops a shape without them.
            Buffer<float> normals = arrayOf<float>(full, "Normals");
            normals.resize(full.child("Vertices").value().count, 0);
            m_out.leaf("Normals", normals);
            m_out.close();
        }
    }

    worker::Job& m_job;
    RecordWriter m_out;
    std::int64_t m_lastId = 0;
    std::vector<std::pair<std::int64_t, std::int64_t>> m_connections;
    std::map<int, std::int64_t> m_slotMaterials;
    // Of the shape that is being added.
    const Object* m_geometry = nullptr;
    std::size_t m_pointCount = 0;
    std::vector<std::pair<std::string_view, int>> m_layers;
};

} // namespace

std::string writeCatalogue(std::span<const Shape> shapes, int firstNumber, worker::Job& job) {
    CatalogueWriter writer(job);
    for (const Shape& shape : shapes)
        writer.add(shape, firstNumber++);
    return writer.finish();
}

} // namespace cgscene::fbx
