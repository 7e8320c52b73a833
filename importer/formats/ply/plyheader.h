#pragma once

#include "formats/flat/textfile.h"

namespace cgscene::ply {

enum class Encoding { Text, LittleEndian, BigEndian };
enum class Type { Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32, Float64 };

constexpr std::size_t sizeOf(Type type) {
    constexpr std::array<std::size_t, 10> sizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[std::size_t(type)];
}

/// What a property means to us.
enum Role {
    X,
    Y,
    Z,
    NormalX,
    NormalY,
    NormalZ,
    Red,
    Green,
    Blue,
    Alpha,
    U,
    V,
    TextureNumber,
    FirstEnd,
    SecondEnd,
    VertexList,
    UvList,
    Unused,
    RoleCount
};

struct Property {
    Role role;
    Type type;
    std::optional<Type> countType; ///< Of a list.
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;

    /// Null if it has none.
    const Property* find(Role role) const;
};

struct Header {
    Encoding encoding = Encoding::Text;
    std::vector<Element> elements;
    std::vector<std::string> textures;
    std::size_t size = 0; ///< The data starts here.
};

/// Takes the whole file, from `decodeText`.
Header parseHeader(const Bytes& bytes);

} // namespace cgscene::ply
