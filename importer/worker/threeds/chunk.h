#pragma once

#include "formats/files.h"
#include "scene/diagnostic.h"

#include <cstring>

/// A 3D Studio file is a tree of chunks, each with an id, a size, some data and then its children.
namespace cgscene::threeds {

enum Id : std::uint16_t {
    FloatColor = 0x0010,
    MasterScale = 0x0100,
    Editor = 0x3D3D,
    NamedObject = 0x4000,
    TriangleMesh = 0x4100,
    PointList = 0x4110,
    FaceList = 0x4120,
    FacesOfMaterial = 0x4130,
    UvList = 0x4140,
    SmoothingGroups = 0x4150,
    MeshFrame = 0x4160,
    LightData = 0x4600,
    Spot = 0x4610,
    Multiplier = 0x465B,
    CameraData = 0x4700,
    Main = 0x4D4D,
    MaterialName = 0xA000,
    MaterialData = 0xAFFF,
    Keyframer = 0xB000,
    MeshNode = 0xB002,
    CameraNode,
    CameraTargetNode,
    LightNode,
    SpotTargetNode,
    SpotNode,
    NodeHeader = 0xB010,
    InstanceName,
    Pivot = 0xB013,
    PositionTrack = 0xB020,
    RotationTrack,
    ScaleTrack,
    RollTrack = 0xB024,
    NodeId = 0xB030,
};

constexpr std::size_t headerSize = 6;

/// What is left to read of one. Reading past its end throws `malformed`.
struct Chunk {
    std::uint16_t id = 0;
    std::string_view rest;

    std::string_view takeBytes(std::size_t size) {
        if (rest.size() < size)
            fail(Code::Malformed, tr("The 3DS file is damaged: chunk {:04X} is too short.", id));
        rest.remove_prefix(size);
        return {rest.data() - size, size};
    }

    template <class T>
    T take() {
        T value;
        std::memcpy(&value, takeBytes(sizeof value).data(), sizeof value);
        return value;
    }

    template <class T>
    Buffer<T> takeList(std::size_t count) {
        const std::string_view bytes = takeBytes(count * sizeof(T));
        Buffer<T> values(count);
        bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
        return values;
    }

    /// One that starts with its length.
    template <class T>
    Buffer<T> takeList() {
        return takeList<T>(take<std::uint16_t>());
    }

    std::string takeText() {
        const std::string_view text = rest.substr(0, rest.find('\0'));
        rest.remove_prefix(std::min(rest.size(), text.size() + 1));
        return validUtf8(text);
    }

    std::vector<Chunk> takeChildren() {
        std::vector<Chunk> children;
        while (rest.size() >= headerSize) {
            const auto childId = take<std::uint16_t>();
            const std::size_t size = take<std::uint32_t>();
            if (size < headerSize || size - headerSize > rest.size())
                fail(Code::Malformed,
                     tr("The 3DS file is damaged: chunk {:04X} does not fit into chunk {:04X}.", childId, id));
            children.push_back({childId, rest.substr(0, size - headerSize)});
            rest.remove_prefix(size - headerSize);
        }
        return children;
    }
};

} // namespace cgscene::threeds
