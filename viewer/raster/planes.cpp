// Turns the elements that show into records: planes over the tile's pixels for each value that their shader reads.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/planes.cpp"
#include <hwy/foreach_target.h>

#include "simd-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// One value at each corner, or the a, b and c of a plane.
using Triple = Vectors;
using Corners = std::array<Vectors, 3>;

/// What all the records of a draw have in common.
struct DrawSetup {
    const Draw& draw;
    const Shader& shader;
    glm::mat3 normals; ///< To the camera's axes, or to the world's where those are shown.
    glm::mat3 tangents;
    glm::vec3 color;
    float inverseSize; ///< Brings edges of any scale to where their products fit floats.
};

HWY_INLINE DrawSetup setUp(const Tile& tile, const Draw& draw) {
    const Shader& shader = *draw.surface->shader;
    const glm::mat3 turn = shader.lighting == Shader::Lighting::Normals ? draw.axes : tile.toCameraAxes * draw.axes;
    const glm::mat3 cofactors(glm::cross(turn[1], turn[2]), glm::cross(turn[2], turn[0]), glm::cross(turn[0], turn[1]));
    const glm::vec3& extent = draw.model->bounds.extent;
    DrawSetup setup{draw,
                    shader,
                    cofactors * (draw.mirrored ? -1e6F : 1e6F),
                    turn,
                    draw.surface->color,
                    1 / (extent.x + extent.y + extent.z + 1e-30F)};
    if (draw.surface->tint == Surface::Tint::Palette)
        setup.color = paletteColor(tile.tintsByNode ? draw.instance->node : draw.instance->ordinal);
    return setup;
}

HWY_INLINE Vectors operator*(const glm::mat3& matrix, const Vectors& v) {
    return splat(matrix[0]) * v.x + splat(matrix[1]) * v.y + splat(matrix[2]) * v.z;
}

/// Elements that show, each with one of its pixels.
struct Shown {
    static constexpr int batch = 256;

    int count = 0;
    std::uint32_t elements[batch + 2 * lanes];
    std::uint32_t pixels[batch + 2 * lanes];
    std::uint32_t vertices[3][batch + 2 * lanes];
};

/// The records of a vector of elements.
class RecordWriter {
public:
    HWY_INLINE RecordWriter(const Tile& tile, const DrawSetup& setup, const Shown& shown, int first, float* records)
        : m_vertices{shown.vertices[0] + first, shown.vertices[1] + first, shown.vertices[2] + first}, m_setup(setup),
          m_primitive(*setup.draw.primitive), m_records(records) {
        const Ints highest = max3(load(m_vertices[0]), load(m_vertices[1]), load(m_vertices[2]));
        m_hasLast = bitsOf(highest == splat(int(m_primitive.positions.size() - 1))) != 0;
        m_positions = corners(m_primitive.positions);
        findWeights(tile, load(shown.pixels + first));
    }

    HWY_INLINE void write() const {
        const RecordLayout& layout = m_setup.shader.layout;
        writeNormals();
        if (layout.weight)
            put(layout.weight, m_total, splat(0.0F));
        if (layout.uvs)
            writeUvs();
        if (layout.color)
            writeColors();
        if (layout.edges)
            writeEdges();
    }

private:
    template <class Item>
    HWY_INLINE Quads at(const Array<Item>& values, int corner) const {
        return loadItems(values.data(), m_vertices[corner], m_hasLast);
    }
    HWY_INLINE Corners corners(const Array<glm::vec3>& values) const {
        return {at(values, 0).xyz(), at(values, 1).xyz(), at(values, 2).xyz()};
    }

    /// x, y and w in clip space, with x and y measured from a sample.
    HWY_INLINE Vectors homogeneous(int corner, Floats sampleX, Floats sampleY) const {
        const glm::mat4& clip = m_setup.draw.clip;
        const Vectors position = m_positions[corner] - splat(m_setup.draw.model->pivot);
        const Floats w = transformRow(clip, 3, position);
        return {NegMulAdd(sampleX, w, transformRow(clip, 0, position)),
                NegMulAdd(sampleY, w, transformRow(clip, 1, position)), w};
    }

    /// Each corner's weight as a plane, after Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous
    /// Coordinates", 1997. That needs no clipping, and is well conditioned around a sample that the element covers.
    HWY_INLINE void findWeights(const Tile& tile, Ints pixels) {
        const Floats zero = splat(0.0F), one = splat(1.0F);
        const Floats column = columnsOf(pixels), row = rowsOf(pixels);
        const Floats sampleX = column + splat(float(tile.origin.x) / subpixels);
        const Floats sampleY = row + splat(float(tile.origin.y) / subpixels);
        const Vectors a = homogeneous(0, sampleX, sampleY), b = homogeneous(1, sampleX, sampleY);
        Corners weights{Triple{zero, zero, one}, Triple{zero, zero, zero}, Triple{zero, zero, zero}};
        if (m_primitive.topology == Topology::Triangles) {
            const Vectors c = homogeneous(2, sampleX, sampleY);
            weights = {cross(b, c), cross(c, a), cross(a, b)};
        } else if (m_primitive.topology == Topology::Lines) {
            const Vectors across = normalized({MulSub(a.y, b.z, b.y * a.z), MulSub(b.x, a.z, a.x * b.z), zero});
            weights = {cross(b, across), cross(across, a), weights[2]};
        }
        const Floats sum = weights[0].z + weights[1].z + weights[2].z;
        const auto usable = Abs(sum) > splat(1e-36F);
        const Floats scale = IfThenElseZero(usable, one / sum);
        m_isBack = (m_setup.draw.mirrored ? Neg(sum) : sum) > zero;
        // Snapping can give a triangle a sample that lies just outside it, where a sliver's weights would be wild.
        const auto fromTileCorner = [&](const Triple& weight) HWY_ATTR {
            const Triple plane = weight * scale;
            const Floats atSample = IfThenElse(usable, saturate(plane.z), one);
            return Triple{plane.x, plane.y, NegMulAdd(plane.x, column, NegMulAdd(plane.y, row, atSample))};
        };
        m_second = fromTileCorner(weights[1]);
        m_third = fromTileCorner(weights[2]);
        m_total = fromTileCorner(weights[0]) + m_second + m_third;
    }

    HWY_INLINE void put(int place, const Triple& plane, Floats spare) const {
        storeQuads({plane.x, plane.y, plane.z, spare}, m_records + place, m_setup.shader.layout.size);
    }
    /// Interpolates differences, so that large texture coordinates keep their precision.
    HWY_INLINE void putValues(int place, Floats a, Floats b, Floats c, Floats spare) const {
        put(place, m_total * a + m_second * (b - a) + m_third * (c - a), spare);
    }
    HWY_INLINE void putVectors(int place, const Corners& v, const Vectors& spares) const {
        putValues(place, v[0].x, v[1].x, v[2].x, spares.x);
        putValues(place + RecordLayout::planeSize, v[0].y, v[1].y, v[2].y, spares.y);
        putValues(place + 2 * RecordLayout::planeSize, v[0].z, v[1].z, v[2].z, spares.z);
    }

    HWY_INLINE Vectors edgeTo(int corner) const {
        return (m_positions[corner] - m_positions[0]) * splat(m_setup.inverseSize);
    }
    HWY_INLINE Vectors faceNormal() const { return normalized(cross(edgeTo(1), edgeTo(2))); }
    /// 1, or -1 where the back of a face is seen.
    HWY_INLINE Floats facing() const {
        const bool hasBack = m_setup.draw.surface->doubleSided && m_primitive.topology == Topology::Triangles;
        return IfThenElse(m_isBack, splat(hasBack ? -1.0F : 1.0F), splat(1.0F));
    }

    HWY_INLINE void writeNormals() const {
        Corners normals;
        if (m_primitive.normals.empty()) {
            normals.fill(m_setup.normals * faceNormal());
        } else {
            normals = corners(m_primitive.normals);
            // Some exporters write zeros for normals that they do not have.
            const auto blank = Not(dot(normals[0], normals[0]) > splat(0.0F));
            if (HWY_UNLIKELY(bitsOf(blank))) {
                for (Vectors& normal : normals)
                    normal = choose(blank, faceNormal(), normal);
            }
            normals = {m_setup.normals * normals[0], m_setup.normals * normals[1], m_setup.normals * normals[2]};
        }
        Vectors color = splat(m_setup.color);
        if (m_setup.draw.surface->doubleSided) {
            normals = {normals[0] * facing(), normals[1] * facing(), normals[2] * facing()};
            if (m_setup.draw.surface->tint == Surface::Tint::Facing)
                color = choose(m_isBack, splat(glm::vec3(0.9F, 0.02F, 0.02F)), color);
        }
        putVectors(0, normals, color);
    }

    /// u and v are x and y.
    HWY_INLINE Corners uvsOf(const UvChannel& channel) const {
        Corners result;
        const Array<glm::vec2>& uvs = m_primitive.uvs[channel.uvSet];
        for (int corner = 0; corner < 3; ++corner) {
            const Quads uv = uvs.empty() ? Quads{} : at(uvs, corner);
            result[corner] = glm::mat3(channel.transform) * Vectors{uv.x, uv.y, splat(1.0F)};
        }
        return result;
    }

    HWY_NOINLINE void writeUvs() const {
        const Shader& shader = m_setup.shader;
        for (int channel = 0; channel < int(shader.channels.size()); ++channel) {
            const Corners uvs = uvsOf(shader.channels[channel]);
            const int place = shader.layout.uvs + 2 * channel * RecordLayout::planeSize;
            putValues(place, uvs[0].x, uvs[1].x, uvs[2].x, splat(0.0F));
            putValues(place + RecordLayout::planeSize, uvs[0].y, uvs[1].y, uvs[2].y, splat(0.0F));
            if (shader.layout.tangent && channel == shader.maps[Material::Normal].channel)
                writeTangents(uvs);
        }
    }

    /// On the back of a face, the whole frame is reversed with the normal.
    HWY_INLINE void writeTangents(const Corners& uvs) const {
        Corners tangents;
        Floats handedness;
        if (m_primitive.tangents.empty()) {
            const Vectors toSecond = uvs[1] - uvs[0], toThird = uvs[2] - uvs[0];
            // v runs down the image, and a normal map's green points up it.
            const Floats uvArea = MulSub(toSecond.x, toThird.y, toThird.x * toSecond.y);
            handedness = CopySign(splat(1.0F), Neg(uvArea));
            tangents.fill(normalized(edgeTo(2) * toSecond.y - edgeTo(1) * toThird.y) * handedness);
        } else {
            for (int corner = 0; corner < 3; ++corner) {
                const Quads tangent = at(m_primitive.tangents, corner);
                tangents[corner] = tangent.xyz();
                handedness = CopySign(splat(1.0F), tangent.w);
            }
        }
        for (Vectors& tangent : tangents)
            tangent = m_setup.tangents * tangent * facing();
        handedness *= m_setup.draw.mirrored ? Neg(facing()) : facing();
        putVectors(m_setup.shader.layout.tangent, tangents, {handedness, handedness, handedness});
    }

    HWY_NOINLINE void writeColors() const {
        const Quads a = at(m_primitive.colors, 0), b = at(m_primitive.colors, 1), c = at(m_primitive.colors, 2);
        const int place = m_setup.shader.layout.color;
        putVectors(place, {a.xyz(), b.xyz(), c.xyz()}, splat(glm::vec3(0)));
        putValues(place + 3 * RecordLayout::planeSize, a.w, b.w, c.w, splat(0.0F));
    }

    HWY_NOINLINE void writeEdges() const {
        int place = m_setup.shader.layout.edges;
        for (const Triple& weight : {m_total - m_second - m_third, m_second, m_third}) {
            const Floats slope = MulAdd(weight.x, weight.x, MulAdd(weight.y, weight.y, splat(1e-30F)));
            put(place, weight * roughInverseRoot(slope), splat(0.0F));
            place += RecordLayout::planeSize;
        }
    }

    Corners m_positions;
    Triple m_total, m_second, m_third;
    hn::Mask<decltype(floatTag)> m_isBack;
    const std::uint32_t* m_vertices[3];
    const DrawSetup& m_setup;
    const Primitive& m_primitive;
    float* m_records;
    bool m_hasLast = false;
};

/// A loop of its own, so that its reads, which mostly miss the cache, are under way together.
HWY_INLINE void findVertices(const Draw& draw, Shown& shown) {
    const Primitive& primitive = *draw.primitive;
    const std::uint32_t* indices = draw.tree->clustering->indices.data();
    const glm::vec3* normals = (primitive.normals.empty() ? primitive.positions : primitive.normals).data();
    const auto size = std::size_t(primitive.topology);
    const std::size_t second = size > 1 ? 1 : 0, third = size > 2 ? 2 : 0;
    for (int i = 0, count = int(hwy::RoundUpTo(shown.count, lanes)); i < count; ++i) {
        const std::uint32_t* element = indices + size * shown.elements[i];
        const std::uint32_t a = element[0], b = element[second], c = element[third];
        shown.vertices[0][i] = a;
        shown.vertices[1][i] = b;
        shown.vertices[2][i] = c;
        hwy::Prefetch(normals + a);
        hwy::Prefetch(normals + b);
    }
}

HWY_NOINLINE void writeRecords(Tile& tile, const DrawSetup& setup, Shown& shown) {
    const std::size_t size = setup.shader.layout.size;
    const std::size_t needed = tile.recordsEnd + (shown.count + lanes) * size;
    if (tile.records.size() < needed)
        tile.records.resize(2 * needed);
    store(splat(int(shown.elements[0])), shown.elements + shown.count);
    store(splat(int(shown.pixels[0])), shown.pixels + shown.count);
    findVertices(setup.draw, shown);
    for (int i = 0; i < shown.count; i += lanes)
        RecordWriter(tile, setup, shown, i, &tile.records[tile.recordsEnd + i * size]).write();
    tile.recordsEnd += shown.count * size;
    shown.count = 0;
}

void build(Tile& tile, const Draw& draw, std::uint32_t begin, std::uint32_t end) {
    Shown shown;
    const int size = draw.surface->shader->layout.size;
    for (std::uint32_t entry = begin; entry < end;) {
        std::uint32_t entries[Shown::batch + lanes];
        for (; entry < end && shown.count < Shown::batch; entry += lanes) {
            const Ints slots = load(&tile.slots[entry]), numbers = laneNumbers() + splat(int(entry));
            const Packer pack(bitsOf(And(slots > splat(0), numbers < splat(int(end)))));
            store(pack(slots) - splat(1), shown.pixels + shown.count);
            store(pack(load(&tile.elements[entry])), shown.elements + shown.count);
            store(pack.order() + splat(int(entry)), entries + shown.count);
            shown.count += pack.count();
        }
        if (shown.count == 0)
            return;
        for (int i = 0; i < shown.count; ++i)
            tile.slots[entries[i]] = tile.recordsEnd + i * size;
        writeRecords(tile, setUp(tile, draw), shown);
    }
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(build);

void buildRecords(Tile& tile, const Draw& draw, std::uint32_t begin, std::uint32_t end) {
    HWY_DYNAMIC_DISPATCH(build)(tile, draw, begin, end);
}

} // namespace cgscene::raster
#endif
