#include "dracodata.h"

#include "schema.h"

#include <draco/compression/decode.h>

namespace cgscene::gltf {
namespace {

int componentTypeOf(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return Int8;
    case draco::DT_UINT8:
        return Uint8;
    case draco::DT_INT16:
        return Int16;
    case draco::DT_UINT16:
        return Uint16;
    case draco::DT_INT32:
    case draco::DT_UINT32:
        return Uint32;
    case draco::DT_FLOAT32:
        return Float;
    default:
        fail(Code::Malformed, tr("Its Draco data is of a type that glTF does not have."));
    }
}

Elements valuesByPoint(const draco::PointAttribute& attribute, std::uint32_t points, const Buffers& buffers) {
    const std::int64_t stride = attribute.byte_stride();
    buffers.spend(points * stride);
    Buffer<char> bytes(points * stride);
    for (std::uint32_t point = 0; point < points; ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute.size())
            fail(Code::Malformed, tr("Its Draco data is damaged."));
        attribute.GetValue(value, &bytes[point * stride]);
    }
    return {std::move(bytes), points, stride, attribute.num_components(), componentTypeOf(attribute.data_type())};
}

} // namespace

DracoData decodeDraco(const Json& extension, const Json& declared, const Accessors& accessors) {
    const Bytes& packed = accessors.buffers().view(extension["bufferView"].index());
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        fail(Code::Malformed, tr("Its Draco data is damaged: {}", decoded.status().error_msg_string()));
    const draco::Mesh& mesh = *decoded.value();

    Buffer<std::uint32_t> triangles;
    triangles.reserve(std::size_t(3) * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face))
            triangles.push_back(corner.value());
    }
    DracoData data{std::move(triangles)};
    for (const Json& id : extension["attributes"].members()) {
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.index());
        if (!attribute)
            fail(Code::Malformed, tr("Its Draco data has no {}.", id.key()));
        Elements& elements = data.attributes[id.key()] =
            valuesByPoint(*attribute, mesh.num_points(), accessors.buffers());
        elements.normalized = declared[id.key()] && accessors.elements(declared[id.key()].index()).normalized;
    }
    return data;
}

} // namespace cgscene::gltf
