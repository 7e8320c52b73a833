#pragma once

#include "chunk.h"
#include "scene/scene.h"

#include <optional>

/// What a 3D Studio file says about its objects' names and places. Assimp guesses the hierarchy from the order of the
/// nodes, drops objects that have no node, and loses the aim of cameras, so only materials are left to it.
namespace cgscene::threeds {

struct Object {
    enum class Kind { Mesh, Camera, Light };

    Kind kind = Kind::Mesh;
    std::string name;
    Chunk mesh;
    Affine frame{1}; ///< Of a mesh, whose vertices the file has in the world. Otherwise only a position.
    std::optional<glm::dvec3> target;
    double roll = 0; ///< Degrees.
    Lens lens;
    Light light;
};

struct Track {
    std::vector<float> times;       ///< Seconds.
    std::vector<glm::dvec4> values; ///< A rotation is an angle and an axis, and adds to the keys before it.
};

struct Node {
    Object::Kind kind = Object::Kind::Mesh;
    bool isTarget = false;
    int id = 0;
    int parentId = -1;
    std::string objectName;
    std::string ownName;
    glm::dvec3 pivot{0};
    Track position, rotation, scale, roll;
};

struct Outline {
    std::vector<Object> objects;
    std::vector<Node> nodes;
    std::vector<Chunk> materials;
    double inchesPerUnit = 1;
};

/// Throws `truncated` or `malformed`.
Outline readOutline(std::string_view file);

} // namespace cgscene::threeds
