#pragma once

#include "scene/array.h"

/// The table of image types. It is apart from the decoders, so that the worker need not load them.
namespace cgscene {

enum class Decoder { Png, Jpeg, Qt, Stb, None };

struct ImageKind {
    std::string_view signature;
    std::string_view mimeType;
    std::string_view extension;
    Decoder decoder;
    std::size_t offset = 0;
};

/// By signature. What has none is taken for a TGA.
const ImageKind& kindOf(const Bytes& encoded);

} // namespace cgscene
