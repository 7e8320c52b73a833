// Gives a batch of fragments their colours. Each feature is a short loop of its own over the batch, which costs nothing
// where a material does not use it, and lets the processor overlap the vectors.
#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/shading.cpp"
#include <hwy/foreach_target.h>

#include "color-inl.h"
#include "lighting-inl.h"
#include "sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

template <class T>
using PerVector = std::array<T, ShadingBatch::size / lanes + 1>;

class BatchShader {
public:
    BatchShader(const Tile& tile, const Shader& shader, const ShadingBatch& batch, Channels channels)
        : m_tile(tile), m_shader(shader), m_batch(batch), m_count((batch.count + lanes - 1) / lanes),
          m_wantsColor(channels != Channels::Alpha), m_wantsAlpha(channels != Channels::Color && shader.usesAlpha) {
        for (int i = 0; i < m_count; ++i) {
            const Ints pixels = load(batch.pixels + i * lanes);
            m_x[i] = columnsOf(pixels);
            m_y[i] = rowsOf(pixels);
            m_alpha[i] = splat(m_wantsAlpha ? shader.alpha : 1);
        }
    }

    void run(glm::u8vec4* out) {
        if (m_wantsColor)
            findNormals();
        if (m_shader.lighting == Shader::Lighting::Normals)
            return writeNormals(out);
        if (m_shader.maps[Material::BaseColor])
            applyColorMap();
        if (m_shader.layout.color)
            applyVertexColors();
        if (m_wantsAlpha)
            settleAlpha();
        if (!m_wantsColor)
            return writeAlpha(out);
        if (m_shader.lighting == Shader::Lighting::Studio)
            light();
        if (m_shader.emissive != glm::vec3(0))
            addEmission();
        if (m_shader.layout.edges)
            drawEdges();
        writeColors(out);
    }

private:
    HWY_INLINE Quads plane(int i, int place, int index = 0) const {
        return loadQuads(m_tile.records.data() + place + index * RecordLayout::planeSize, m_batch.records + i * lanes);
    }
    HWY_INLINE Floats valueOf(int i, const Quads& plane) const {
        return MulAdd(plane.x, m_x[i], MulAdd(plane.y, m_y[i], plane.z));
    }
    HWY_INLINE Vectors vectorAt(int i, int place) const {
        return {valueOf(i, plane(i, place, 0)), valueOf(i, plane(i, place, 1)), valueOf(i, plane(i, place, 2))};
    }

    HWY_NOINLINE void findNormals() {
        for (int i = 0; i < m_count; ++i) {
            const Quads x = plane(i, 0, 0), y = plane(i, 0, 1), z = plane(i, 0, 2);
            m_normals[i] = {valueOf(i, x), valueOf(i, y), valueOf(i, z)};
            m_colors[i] = {x.w, y.w, z.w};
        }
        for (int i = 0; i < m_count; ++i)
            m_normals[i] = normalized(m_normals[i]);
    }

    HWY_NOINLINE void findUvs(int channel) {
        struct Slopes {
            Floats weightX, weightY, uX, uY, vX, vY;
        };
        PerVector<Slopes> slopes;
        for (int i = 0; i < m_count; ++i) {
            const Quads weight = plane(i, m_shader.layout.weight);
            const Quads u = plane(i, m_shader.layout.uvs, 2 * channel);
            const Quads v = plane(i, m_shader.layout.uvs, 2 * channel + 1);
            m_uvs[i] = {valueOf(i, u), valueOf(i, v), splat(1.0F) / valueOf(i, weight)};
            slopes[i] = {weight.x, weight.y, u.x, u.y, v.x, v.y};
        }
        const Floats aspect = splat(m_shader.channels[channel].aspect);
        const Floats bias = splat(m_tile.mipScale);
        for (int i = 0; i < m_count; ++i) {
            const Slopes& slope = slopes[i];
            const Floats inverse = m_uvs[i].z, u = m_uvs[i].x * inverse, v = m_uvs[i].y * inverse;
            const Floats uAcross = NegMulAdd(u, slope.weightX, slope.uX), uDown = NegMulAdd(u, slope.weightY, slope.uY);
            const Floats vAcross = NegMulAdd(v, slope.weightX, slope.vX) * aspect;
            const Floats vDown = NegMulAdd(v, slope.weightY, slope.vY) * aspect;
            const Floats step = Max(MulAdd(uAcross, uAcross, vAcross * vAcross), MulAdd(uDown, uDown, vDown * vDown));
            m_uvs[i] = {u, v, step * (bias * inverse * inverse)};
        }
        m_channel = channel;
    }

    HWY_NOINLINE void fetch(Material::Slot slot) {
        const Map& map = m_shader.maps[slot];
        if (map.channel != m_channel)
            findUvs(map.channel);
        Sampler(map).sample(m_uvs.data(), m_count, m_texels.data());
    }

    HWY_NOINLINE void applyColorMap() {
        fetch(Material::BaseColor);
        for (int i = 0; i < m_count && m_wantsColor; ++i)
            m_colors[i] = m_colors[i] * decodeSrgb(m_texels[i].rgb());
        for (int i = 0; i < m_count && m_wantsAlpha; ++i)
            m_alpha[i] *= m_texels[i].alpha() * splat(1.0F / 255);
    }

    HWY_NOINLINE void applyVertexColors() {
        for (int i = 0; i < m_count; ++i) {
            const Floats inverse = splat(1.0F) / valueOf(i, plane(i, m_shader.layout.weight));
            if (m_wantsColor)
                m_colors[i] = m_colors[i] * vectorAt(i, m_shader.layout.color) * inverse;
            if (m_wantsAlpha)
                m_alpha[i] *= valueOf(i, plane(i, m_shader.layout.color, 3)) * inverse;
        }
    }

    void settleAlpha() {
        const Floats cutoff = splat(m_shader.alphaCutoff);
        for (int i = 0; i < m_count; ++i)
            m_alpha[i] =
                m_shader.alphaCutoff > 0 ? IfThenElseZero(m_alpha[i] >= cutoff, splat(1.0F)) : saturate(m_alpha[i]);
    }

    HWY_NOINLINE void applyNormalMap() {
        fetch(Material::Normal);
        const Floats strength = splat(m_shader.maps[Material::Normal].settings.strength);
        for (int i = 0; i < m_count; ++i) {
            const Vectors& normal = m_normals[i];
            const Vectors along = vectorAt(i, m_shader.layout.tangent);
            const Vectors tangent = normalized(along - normal * dot(normal, along));
            const Vectors bitangent = cross(normal, tangent) * plane(i, m_shader.layout.tangent).w;
            const Vectors bent = m_texels[i].rgb() - splat(glm::vec3(127.5F));
            m_normals[i] = normalized((tangent * bent.x + bitangent * bent.y) * strength + normal * bent.z);
        }
    }

    template <bool Metal, bool Mapped>
    HWY_NOINLINE void reflect() {
        const View& view = *m_tile.view;
        const float step = view.camera().orthographic ? 0 : float(view.pixelSize());
        const glm::vec2 corner = glm::vec2(m_tile.origin) * (step / subpixels);
        const Floats metallic = splat(m_shader.metallic), roughness = splat(m_shader.roughness);
        const Finish finish(roughness);
        for (int i = 0; i < m_count; ++i) {
            const Floats x = NegMulAdd(m_x[i], splat(step), splat(-corner.x)),
                         y = MulAdd(m_y[i], splat(step), splat(corner.y));
            const Floats z = roughInverseRoot(MulAdd(x, x, MulAdd(y, y, splat(1.0F))));
            const Vectors toEye{x * z, y * z, z};
            if constexpr (Mapped) {
                const Vectors factors = m_texels[i].rgb() * splat(1.0F / 255);
                m_reflected[i] =
                    lightSurface<Metal>(m_normals[i], toEye, metallic * factors.z, Finish(roughness * factors.y));
            } else {
                m_reflected[i] = lightSurface<Metal>(m_normals[i], toEye, metallic, finish);
            }
        }
    }

    HWY_NOINLINE void applyOcclusionMap() {
        fetch(Material::Occlusion);
        const Floats strength = splat(m_shader.maps[Material::Occlusion].settings.strength);
        for (int i = 0; i < m_count; ++i) {
            const Floats open = mix(splat(1.0F), m_texels[i].rgb().x * splat(1.0F / 255), strength);
            m_reflected[i] = {m_reflected[i].tinted * open, m_reflected[i].white * open};
        }
    }

    /// Glass keeps its reflections, and hides what is behind it only as far as it is tinted.
    HWY_NOINLINE void transmit() {
        const Floats transmission = splat(m_shader.transmission), one = splat(1.0F);
        for (int i = 0; i < m_count; ++i) {
            const Vectors& color = m_colors[i];
            const Floats clearness =
                MulAdd(min3(color.x, color.y, color.z), splat(0.5F), splat(0.42F - 0.3F * m_shader.roughness));
            const Floats body = NegMulAdd(transmission, clearness, one);
            const Floats shine = m_reflected[i].white * MulAdd(transmission, splat(1.5F), one);
            const Floats cover = Min(body + shine, one);
            m_reflected[i] = {m_reflected[i].tinted * body / cover, shine / cover};
            m_alpha[i] *= cover;
        }
    }

    HWY_INLINE void light() {
        if (m_shader.maps[Material::Normal])
            applyNormalMap();
        if (m_shader.maps[Material::MetallicRoughness]) {
            fetch(Material::MetallicRoughness);
            m_shader.metallic > 0 ? reflect<true, true>() : reflect<false, true>();
        } else {
            m_shader.metallic > 0 ? reflect<true, false>() : reflect<false, false>();
        }
        if (m_shader.maps[Material::Occlusion])
            applyOcclusionMap();
        if (m_shader.transmission > 0)
            transmit();
        for (int i = 0; i < m_count; ++i) {
            const auto& [tinted, white] = m_reflected[i];
            m_colors[i] = m_colors[i] * tinted + Vectors{white, white, white};
        }
    }

    HWY_NOINLINE void addEmission() {
        const bool mapped = bool(m_shader.maps[Material::Emissive]);
        if (mapped)
            fetch(Material::Emissive);
        const Vectors emissive = splat(m_shader.emissive);
        for (int i = 0; i < m_count; ++i)
            m_colors[i] = m_colors[i] + (mapped ? emissive * decodeSrgb(m_texels[i].rgb()) : emissive);
    }

    /// Dark lines, or light ones on a dark surface. They never hide it wholly, so a dense mesh keeps its form.
    HWY_NOINLINE void drawEdges() {
        for (int i = 0; i < m_count; ++i) {
            const Vectors distances = vectorAt(i, m_shader.layout.edges);
            const Floats ink = saturate(splat(1.1F) - min3(distances.x, distances.y, distances.z)) * splat(0.88F);
            const Vectors color = m_colors[i];
            const Floats wire = saturate(NegMulAdd(max3(color.x, color.y, color.z), splat(4.0F), splat(0.25F)));
            m_colors[i] = color + (Vectors{wire, wire, wire} - color) * ink;
        }
    }

    HWY_NOINLINE void writeColors(glm::u8vec4* out) const {
        for (int i = 0; i < m_count; ++i)
            store(colorsOf(m_colors[i], m_alpha[i]), out + i * lanes);
    }

    void writeAlpha(glm::u8vec4* out) const {
        for (int i = 0; i < m_count; ++i)
            store(hn::ShiftLeft<24>(toInts(m_alpha[i] * splat(255.0F))), out + i * lanes);
    }

    void writeNormals(glm::u8vec4* out) const {
        for (int i = 0; i < m_count; ++i) {
            const Vectors codes = m_normals[i] * splat(127.45F) + splat(glm::vec3(127.51F));
            const Ints byte = splat(255);
            store(packBytes(toInts(codes.x) & byte, toInts(codes.y) & byte, toInts(codes.z) & byte, byte),
                  out + i * lanes);
        }
    }

    PerVector<Floats> m_x, m_y, m_alpha;
    PerVector<Vectors> m_normals, m_colors;
    PerVector<Vectors> m_uvs; ///< u, v, and the square of a pixel's size in u.
    PerVector<Texels> m_texels;
    PerVector<Reflected> m_reflected;
    const Tile& m_tile;
    const Shader& m_shader;
    const ShadingBatch& m_batch;
    const int m_count;
    const bool m_wantsColor, m_wantsAlpha;
    int m_channel = -1; ///< Of `m_uvs`.
};

void shadeBatch(const Tile& tile, const Shader& shader, ShadingBatch& batch, Channels channels, glm::u8vec4* colors) {
    store(splat(int(batch.pixels[batch.count - 1])), batch.pixels + batch.count);
    store(splat(int(batch.records[batch.count - 1])), batch.records + batch.count);
    BatchShader(tile, shader, batch, channels).run(colors);
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cgscene::raster {

HWY_EXPORT(shadeBatch);

void shade(const Tile& tile, const Shader& shader, ShadingBatch& batch, Channels channels, glm::u8vec4* colors) {
    HWY_DYNAMIC_DISPATCH(shadeBatch)(tile, shader, batch, channels, colors);
}

} // namespace cgscene::raster
#endif
