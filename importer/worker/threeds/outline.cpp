#include "outline.h"

#include "formats/files.h"
#include "scene/diagnostic.h"

#include <bit>
#include <cstring>

namespace cgscene::threeds {
namespace {

enum Id : std::uint16_t {
    FloatColor = 0x0010,
    MasterScale = 0x0100,
    Editor = 0x3D3D,
    NamedObject = 0x4000,
    TriangleMesh = 0x4100,
    MeshFrame = 0x4160,
    LightData = 0x4600,
    Spot = 0x4610,
    Multiplier = 0x465B,
    CameraData = 0x4700,
    Main = 0x4D4D,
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
constexpr double framesPerSecond = 30;

struct Chunk {
    std::uint16_t id = 0;
    std::string_view rest;

    template <class T>
    T take() {
        if (rest.size() < sizeof(T))
            fail(Code::Malformed, tr("The 3DS file is damaged: chunk {:04X} is too short.", id));
        T value;
        std::memcpy(&value, rest.data(), sizeof value);
        rest.remove_prefix(sizeof value);
        return value;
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

void readCamera(Object& object, Chunk chunk) {
    object.kind = Object::Kind::Camera;
    object.frame[3] = chunk.take<glm::vec3>();
    object.target = chunk.take<glm::vec3>();
    object.roll = chunk.take<float>();
    // 3D Studio's own rule for the width of view that a lens gives, on a screen of 4 to 3.
    const double width = glm::radians(std::min(2400.0 / chunk.take<float>(), 175.0));
    object.lens = {.name = object.name, .fovY = 2 * std::atan(std::tan(width / 2) * 0.75), .aspect = 4.0 / 3};
}

void readLight(Object& object, Chunk chunk) {
    object.kind = Object::Kind::Light;
    object.frame[3] = chunk.take<glm::vec3>();
    object.light.name = object.name;
    for (Chunk& child : chunk.takeChildren()) {
        if (child.id == FloatColor) {
            object.light.color = child.take<glm::vec3>();
        } else if (child.id == Multiplier) {
            object.light.intensity = child.take<float>();
        } else if (child.id == Spot) {
            object.light.kind = Light::Kind::Spot;
            object.target = child.take<glm::vec3>();
            object.light.innerAngle = glm::radians(child.take<float>()) / 2;
            object.light.outerAngle = glm::radians(child.take<float>()) / 2;
        }
    }
}

void readObjects(Outline& outline, Chunk chunk, int& meshCount) {
    const std::string name = chunk.takeText();
    for (Chunk& child : chunk.takeChildren()) {
        Object object{.name = name};
        if (child.id == TriangleMesh) {
            object.meshNumber = meshCount++;
            for (Chunk& part : child.takeChildren()) {
                if (part.id == MeshFrame)
                    object.frame = part.take<glm::mat4x3>();
            }
        } else if (child.id == CameraData) {
            readCamera(object, child);
        } else if (child.id == LightData) {
            readLight(object, child);
        } else {
            continue;
        }
        outline.objects.push_back(std::move(object));
    }
}

Track readTrack(Chunk chunk, int width) {
    Track track;
    chunk.take<std::array<std::uint16_t, 5>>();
    for (auto count = chunk.take<std::uint32_t>(); count > 0; --count) {
        track.times.push_back(chunk.take<std::int32_t>() / framesPerSecond);
        // Tension, continuity, bias and easing, each if its bit is set.
        for (int extra = std::popcount(chunk.take<std::uint16_t>() & 0x1FU); extra > 0; --extra)
            chunk.take<float>();
        glm::dvec4& value = track.values.emplace_back(0);
        for (int i = 0; i < width; ++i)
            value[i] = chunk.take<float>();
    }
    return track;
}

Node readNode(Chunk chunk, int place) {
    Node node{.isTarget = chunk.id == CameraTargetNode || chunk.id == SpotTargetNode, .id = place};
    if (chunk.id != MeshNode)
        node.kind = chunk.id <= CameraTargetNode ? Object::Kind::Camera : Object::Kind::Light;
    for (Chunk& child : chunk.takeChildren()) {
        switch (child.id) {
        case NodeId:
            node.id = child.take<std::uint16_t>();
            break;
        case NodeHeader:
            node.objectName = child.takeText();
            if (const int parent = child.take<std::array<std::uint16_t, 3>>()[2]; parent != 0xFFFF)
                node.parentId = parent;
            break;
        case InstanceName:
            node.ownName = child.takeText();
            break;
        case Pivot:
            node.pivot = child.take<glm::vec3>();
            break;
        case PositionTrack:
            node.position = readTrack(child, 3);
            break;
        case RotationTrack:
            node.rotation = readTrack(child, 4);
            break;
        case ScaleTrack:
            node.scale = readTrack(child, 3);
            break;
        case RollTrack:
            node.roll = readTrack(child, 1);
        }
    }
    return node;
}

} // namespace

Outline readOutline(std::string_view file) {
    Chunk main{Main, file};
    if (!file.starts_with("MM"))
        fail(Code::UnsupportedFormat, tr("This is not a 3D Studio file, whatever its name says."));
    const std::size_t size =
        file.size() < headerSize ? headerSize : (main.take<std::uint16_t>(), main.take<std::uint32_t>());
    if (size > file.size() || size < headerSize)
        fail(Code::Truncated, tr("The 3DS file has {} of its {}. It may have been copied incompletely.", file.size(),
                                 counted(size, "byte", "bytes")));
    main.rest = main.rest.substr(0, size - headerSize);

    Outline outline;
    int meshCount = 0;
    for (Chunk& section : main.takeChildren()) {
        if (section.id == Keyframer)
            outline.keyframerOffset = section.rest.data() - headerSize - file.data();
        if (section.id != Editor && section.id != Keyframer)
            continue;
        int place = 0;
        for (Chunk& chunk : section.takeChildren()) {
            if (chunk.id == MasterScale)
                outline.inchesPerUnit = chunk.take<float>();
            else if (chunk.id == NamedObject)
                readObjects(outline, chunk, meshCount);
            else if (chunk.id >= MeshNode && chunk.id <= SpotNode)
                outline.nodes.push_back(readNode(chunk, place));
            // Old files number their nodes by place, counting that of the ambient light.
            place += chunk.id > Keyframer && chunk.id <= SpotNode;
        }
    }
    return outline;
}

} // namespace cgscene::threeds
