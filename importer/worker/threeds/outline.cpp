#include "outline.h"

#include <bit>

namespace cgscene::threeds {
namespace {

constexpr double framesPerSecond = 30;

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

void readObjects(Outline& outline, Chunk chunk) {
    const std::string name = chunk.takeText();
    for (Chunk& child : chunk.takeChildren()) {
        Object object{.name = name};
        if (child.id == TriangleMesh) {
            object.mesh = child;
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
    for (Chunk& section : main.takeChildren()) {
        if (section.id != Editor && section.id != Keyframer)
            continue;
        int place = 0;
        for (Chunk& chunk : section.takeChildren()) {
            if (chunk.id == MasterScale)
                outline.inchesPerUnit = chunk.take<float>();
            else if (chunk.id == NamedObject)
                readObjects(outline, chunk);
            else if (chunk.id == MaterialData)
                outline.materials.push_back(chunk);
            else if (chunk.id >= MeshNode && chunk.id <= SpotNode)
                outline.nodes.push_back(readNode(chunk, place));
            // Old files number their nodes by place, counting that of the ambient light.
            place += chunk.id > Keyframer && chunk.id <= SpotNode;
        }
    }
    return outline;
}

} // namespace cgscene::threeds
