// The way between linear light and sRGB colours, which are four bytes to a lane.
#if defined(CGSCENE_RASTER_COLOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CGSCENE_RASTER_COLOR_INL_H
#undef CGSCENE_RASTER_COLOR_INL_H
#else
#define CGSCENE_RASTER_COLOR_INL_H
#endif

#include "simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cgscene::raster::HWY_NAMESPACE {

// Minimax fits of the sRGB curve. Together they err by under half a code value, so an unlit texel comes out as it is.

/// From 0 to 255.
HWY_INLINE Floats decodeSrgb(Floats code) {
    constexpr float unit = 1.0F / 255;
    Floats curve = MulAdd(code, splat(0.33078808F * unit * unit * unit), splat(0.65593219F * unit * unit));
    curve = MulAdd(MulAdd(curve, code, splat(0.01430232F * unit)), code, splat(0.00154091F));
    return IfThenElse(code < splat(10.5F), code * splat(unit / 12.92F), curve);
}

HWY_INLINE Vectors decodeSrgb(const Vectors& codes) {
    return {decodeSrgb(codes.x), decodeSrgb(codes.y), decodeSrgb(codes.z)};
}

HWY_INLINE Floats encodeSrgb(Floats light) {
    light = saturate(light);
    const Floats root = Sqrt(light);
    const Floats odd = MulAdd(light, splat(215.68651F), splat(369.38597F));
    const Floats even = MulAdd(MulAdd(light, splat(-79.280626F), splat(-241.5323F)), light, splat(-9.4507544F));
    return IfThenElse(light < splat(0.0031308F), light * splat(255 * 12.92F), MulAdd(root, odd, even));
}

HWY_INLINE Ints packBytes(Ints red, Ints green, Ints blue, Ints alpha) {
    return Or3(red, hn::ShiftLeft<8>(green), hn::ShiftLeft<16>(blue)) | hn::ShiftLeft<24>(alpha);
}

HWY_INLINE Ints alphaBytes(Ints colors) {
    return hn::ShiftRight<24>(colors) & splat(255);
}

/// From 0 to 1.
HWY_INLINE Floats alphaOf(Ints colors) {
    return toFloats(alphaBytes(colors)) * splat(1.0F / 255);
}

HWY_INLINE Vectors lightOf(Ints colors) {
    const Ints byte = splat(255);
    return decodeSrgb(Vectors{toFloats(colors & byte), toFloats(hn::ShiftRight<8>(colors) & byte),
                              toFloats(hn::ShiftRight<16>(colors) & byte)});
}

HWY_INLINE Ints colorsOf(const Vectors& light, Floats alpha) {
    return packBytes(toInts(encodeSrgb(light.x)), toInts(encodeSrgb(light.y)), toInts(encodeSrgb(light.z)),
                     toInts(alpha * splat(255.0F)));
}

} // namespace cgscene::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
