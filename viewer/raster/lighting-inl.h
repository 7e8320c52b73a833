// The studio: two lights and a soft surround that move with the camera.
#if defined(CGSCENE_RASTER_LIGHTING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_LIGHTING_INL_H
#undef CGSCENE_RASTER_LIGHTING_INL_H
#else
#define CGSCENE_RASTER_LIGHTING_INL_H
#endif

#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

/// The lights are white, so the light that leaves a surface is its colour times `tinted`, plus `white`.
struct Reflected {
    Floats tinted;
    Floats white;
};

/// What shading needs to know of a roughness.
struct Finish {
    Floats gloss;
    Floats lobeSlope;
    Floats lobeBase;
    Floats lobeHeight;

    HWY_INLINE explicit Finish(Floats roughness) {
        // The lights have a size, so even a mirror's highlight has one.
        const Floats alpha = MulAdd(roughness * roughness, splat(0.95F), splat(0.05F));
        gloss = (splat(1.0F) - roughness) * (splat(1.0F) - roughness);
        lobeSlope = MulSub(alpha * alpha, splat(0.5F), splat(0.5F));
        lobeBase = lobeSlope + splat(1.0F);
        lobeHeight = alpha * alpha * splat(0.25F);
    }

    /// The GGX distribution, by the cosine between the mirrored view and a light.
    HWY_INLINE Floats lobe(Floats cosine) const {
        const Floats root = MulAdd(Min(cosine, splat(1.0F)), lobeSlope, lobeBase);
        return lobeHeight * roughInverse(root * root);
    }
};

/// `normal` and `toEye` are of unit length, along the camera's axes.
template <bool Metal>
HWY_INLINE Reflected lightSurface(const Vectors& normal, const Vectors& toEye, Floats metallic, const Finish& finish) {
    const Vectors keyLight = splat(glm::vec3(-0.46F, 0.6F, 0.6545F));
    const Vectors fillLight = splat(glm::vec3(0.8F, -0.05F, 0.598F));
    const Floats key = Max(dot(normal, keyLight), splat(0.0F)), fill = Max(dot(normal, fillLight), splat(0.0F));
    const Floats diffuse =
        MulAdd(key, splat(0.72F), MulAdd(fill, splat(0.22F), MulAdd(normal.y, splat(0.06F), splat(0.15F))));

    const Floats facing = dot(normal, toEye);
    const Vectors mirrored = normal * (facing + facing) - toEye;
    const Floats highlight = finish.lobe(dot(mirrored, keyLight)) * key;
    const Floats grazing = splat(1.0F) - Abs(facing), grazing2 = grazing * grazing;
    const Floats rim = grazing2 * grazing2 * finish.gloss;
    if constexpr (!Metal) {
        const Floats surround = MulAdd(mirrored.y, splat(0.25F), splat(0.4F));
        return {diffuse * splat(0.97F),
                MulAdd(surround, MulAdd(rim, splat(0.7F), splat(0.02F)), highlight * splat(0.07F))};
    }
    // A polished metal shows a horizon, and a rough one is lit much as paint is.
    const Floats height = MulAdd(mirrored.y, MulAdd(finish.gloss, splat(5.0F), splat(1.0F)), splat(0.2F));
    const Floats horizon = height * roughInverseRoot(MulAdd(height, height, splat(1.0F)));
    const Floats surround = MulAdd(horizon, splat(0.24F), MulAdd(mirrored.z, splat(0.1F), splat(0.36F)));
    const Floats highlights = MulAdd(finish.lobe(dot(mirrored, fillLight)) * fill, splat(0.3F), highlight);
    const Floats metal = MulAdd(highlights, splat(0.7F), mix(diffuse * splat(0.7F), surround, Sqrt(finish.gloss)));
    const Floats white = MulAdd(surround, MulAdd(rim, splat(0.7F), splat(0.02F)), highlight * splat(0.07F));
    return {mix(diffuse * splat(0.97F), metal, metallic), NegMulAdd(white, metallic * splat(0.7F), white)};
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
