#pragma once

#include "scene/array.h"

#include <QByteArray>

namespace cgscene::test {

/// Accessors 0 and 1 are two shapes in one view; 2 and 3 are the times and values of a move.
inline const Array<float> data{0,       0, 0, 1, 0, 0, 1,      1, 0,      0, 1, 0, /**/ 0, 0, 0,
                               1234.5F, 0, 0, 0, 7, 0, /**/ 0, 1, /**/ 0, 0, 0, 0, 5,      0};

inline std::string document(const std::string& members) {
    return R"({"asset": {"version": "2.0"},
  "buffers": [{"byteLength": 116, "uri": "data:application/octet-stream;base64,)" +
           QByteArray(viewOf(data).data(), 116).toBase64().toStdString() + R"("}],
  "bufferViews": [{"buffer": 0, "byteLength": 84, "byteStride": 12}, {"buffer": 0, "byteOffset": 84, "byteLength": 32}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR"},
    {"bufferView": 1, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
  )" + members +
           "}";
}

inline const std::string rich =
    document(R"("extensionsUsed": ["ACME_rig"], "extensions": {"ACME_rig": {"nodes": [2, 3]}},
  "extras": {"id": 9007199254740993, "huge": 123456789012345678901234567890, "text": "a\"]}\\"},
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}, {"primitives": [{"attributes": {"POSITION": 1}}]}],
  "nodes": [{"name": "Root", "children": [2, 1]},
    {"name": "Secret", "mesh": 1},
    {"name": "Kept", "mesh": 0, "translation": [1.50, 0, 0], "extras": {"n": 1e2}},
    {"name": "Elsewhere", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 9, 1]},
    {"name": "Unused"}],
  "animations": [{"name": "Lift", "samplers": [{"input": 2, "output": 3, "interpolation": "STEP"}],
    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
  "scenes": [{"nodes": [0]}, {"nodes": [3]}], "scene": 0)");

} // namespace cgscene::test
