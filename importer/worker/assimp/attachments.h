#pragma once

#include "scene/scene.h"

#include <functional>

struct aiAnimation;
struct aiMetadata;
struct aiScene;
struct aiString;

namespace cgscene::worker {

/// Assimp ties everything to nodes by their names. -1 if there is none.
using NodeNamed = std::function<int(const aiString& name)>;

/// As JSON text.
std::string propertiesOf(const aiMetadata* metadata);

Animation animationOf(const aiAnimation& clip, const NodeNamed& nodeNamed);

/// One that has no node gets a root of its own.
void addLensesAndLights(Scene& scene, const aiScene& source, const NodeNamed& nodeNamed);

} // namespace cgscene::worker
